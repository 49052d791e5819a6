package e2e

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// shopExtras make each kind of configuration file, from its first line on, show in the export.
const shopExtras = `
-- .gitignore --
ignored/
-- .cascade/profile.json --
{
  "version": 1,
  "exclude": ["excluded/"]
}
-- ignored/Ignored.java --
class Ignored {}
-- excluded/Excluded.java --
class Excluded {}
-- web/.env --
VITE_API=/api
-- web/src/stock.js --
import axios from 'axios';
export const stock = () => axios.get(import.meta.env.VITE_API + '/products');
-- shipping/tsconfig.json --
{
  "compilerOptions": {
    "paths": { "#parcels": ["./src/parcels.service.ts"] }
  }
}
-- shipping/src/audit.ts --
import { ParcelsService } from '#parcels';
export const audit = (parcels: ParcelsService) => parcels.ofOrder(1);
-- orders/src/main/resources/mappers/Names.xml --
<?xml version="1.0" encoding="UTF-8"?>
<mapper namespace="Names">
  <select id="订单">SELECT id FROM orders WHERE note = '订单'</select>
</mapper>
`

// A saving gives a file's text as some editor or tool would write it.
type saving func(name, text string) string

func (s saving) only(extensions ...string) saving {
	return func(name, text string) string {
		if !slices.Contains(extensions, path.Ext(name)) {
			return text
		}
		return s(name, text)
	}
}

func replacing(pairs ...string) saving {
	return func(_, text string) string { return strings.NewReplacer(pairs...).Replace(text) }
}

// encodedAs also corrects an XML declaration.
func encodedAs(label string, e encoding.Encoding) saving {
	return func(name, text string) string {
		encoded, err := e.NewEncoder().String(strings.Replace(text, `encoding="UTF-8"`, `encoding="`+label+`"`, 1))
		if err != nil {
			panic(name + ": " + err.Error())
		}
		return encoded
	}
}

// commentedIn puts a comment at the end of the first line, so that no line moves.
func commentedIn(e encoding.Encoding, words string) saving {
	forms := map[string]string{
		".java": " // _", ".ts": " // _", ".js": " // _", ".vue": " // _", ".prisma": " // _", ".sql": " -- _",
		".xml": "<!-- _ -->", ".html": "<!-- _ -->", ".yml": " # _", ".env": "\n# _", ".gitignore": "\n# _",
	}
	return func(name, text string) string {
		form := forms[path.Ext(name)]
		if path.Base(name) == "tsconfig.json" {
			form = " // _"
		}
		return strings.Replace(text, "\n", strings.Replace(form, "_", encodedAs("", e)(name, words), 1)+"\n", 1)
	}
}

func withData(_, schema string) string {
	rows := strings.Repeat(`(1,'it\'s; CREATE TABLE decoy (id INT); -- ','/* \\'),`, 2000)
	return schema + strings.Repeat("INSERT INTO `customers` VALUES "+rows+"(2,'','');\n", 40)
}

var savings = map[string]saving{
	"BOM":                      encodedAs("UTF-8", unicode.UTF8BOM),
	"CRLF":                     replacing("\n", "\r\n"),
	"UTF-16LE dump and XML":    encodedAs("UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)).only(".sql", ".xml"),
	"UTF-16BE dump and XML":    encodedAs("UTF-16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)).only(".sql", ".xml"),
	"XML declared as GBK":      encodedAs("GBK", simplifiedchinese.GBK).only(".xml"),
	"comments in GBK":          commentedIn(simplifiedchinese.GBK, "订单 乗"), // the last byte is that of a backslash
	"comments in Latin-1":      commentedIn(charmap.ISO8859_1, "Größe, café"),
	"relaxed tsconfig":         replacing(`"paths": {`, `/* aliases */ "paths": {`, `.ts"] }`, `.ts",], }, // "paths": {}`).only(".json"),
	"dump that is mostly data": saving(withData).only(".sql"),
}

func TestEveryWayOfSavingGivesTheSameExport(t *testing.T) {
	t.Parallel()
	clean := cascade(t, newShopWithExtras(t), "export")
	expectText(t, clean, `stock.js#stock","to":"endpoint:GET /products"`, `audit.ts#audit","to":"symbol:shipping/src/parcels.service.ts#ParcelsService.ofOrder"`, "Names.订单")
	if strings.Contains(clean, "Ignored") || strings.Contains(clean, "Excluded") {
		t.Fatal("the clean project's .gitignore or profile is not obeyed")
	}
	for name, save := range savings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectSameLines(t, exportSavedAs(t, save), clean)
		})
	}
	// Ids keep the DDL's spelling, and signatures the statement's.
	for name, save := range map[string]saving{
		"upper-case DDL":        saving(func(_, text string) string { return strings.ToUpper(text) }).only(".sql"),
		"upper-case statements": replacing("FROM orders o", "FROM ORDERS O", "o.total", "O.TOTAL", "order_items", "ORDER_ITEMS").only(".xml", ".java"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectSameLines(t, strings.ToLower(exportSavedAs(t, save)), strings.ToLower(clean))
		})
	}
	t.Run("paths with spaces and Hangul", func(t *testing.T) {
		t.Parallel()
		root := filepath.Join(t.TempDir(), "내 작업", "shop")
		for file, text := range filesUnder(t, newShopWithExtras(t)) {
			odd := replacing("db/", "데이터 베이스/", "OrderMapper.xml", "주문 매퍼.xml", "views/", "내 화면/", "parcels.service", "소포 service")
			writeFile(t, root, odd("", file), odd("", text))
		}
		plain := replacing("데이터 베이스", "db", "주문 매퍼.xml", "OrderMapper.xml", "내 화면", "views", "소포 service", "parcels.service")
		expectSameLines(t, plain("", cascade(t, root, "export")), clean)
	})
}

func exportSavedAs(t *testing.T, save saving) string {
	t.Helper()
	root, changed := newShopWithExtras(t), false
	for file, text := range filesUnder(t, root) {
		saved := save(file, text)
		changed = changed || saved != text
		writeFile(t, root, file, saved)
	}
	if !changed {
		t.Fatal("no file was saved differently")
	}
	return cascade(t, root, "export")
}

func TestSecretsInConfigurationAreStoredNowhere(t *testing.T) {
	t.Parallel()
	const secret = "Tr0ub4dor"
	root := newShopWithExtras(t)
	replaceInFile(t, root, "orders/src/main/resources/application.yml", "localhost/shop", "localhost/shop?password="+secret+"\n    password: "+secret)
	writeFile(t, root, "web/.env", "VITE_API=/api\nVITE_TOKEN="+secret+"\nSESSION="+secret+"\n")
	writeFile(t, root, "shipping/.env", "SHIPPING_DATABASE_URL=postgresql://shop:"+secret+"@localhost/shipping\n")
	printed := cascade(t, root, "analyze", "--json") + cascade(t, root, "overview", "--json") + cascade(t, root, "export")
	kept := filesUnder(t, filepath.Join(root, ".cascade"))
	expectText(t, kept["pack/graph.pack"], "orders.total")
	kept["the output"] = printed
	for name, text := range kept {
		if strings.Contains(text, secret) {
			t.Errorf("%s holds the secret", name)
		}
	}
}

func newShopWithExtras(t *testing.T) string {
	t.Helper()
	root := newShop(t)
	for _, file := range txtar.Parse([]byte(shopExtras)).Files {
		writeFile(t, root, file.Name, string(file.Data))
	}
	return root
}

// filesUnder maps the path of each file in a folder to its content.
func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, source := map[string]string{}, os.DirFS(dir)
	must(t, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(source, name)
		files[name] = string(data)
		return err
	}))
	return files
}

func expectSameLines(t *testing.T, got, want string) {
	t.Helper()
	expectNoneBeyond(t, "missing", want, got)
	expectNoneBeyond(t, "surplus", got, want)
}

// expectNoneBeyond reports the lines of text that other lacks.
func expectNoneBeyond(t *testing.T, fault, text, other string) {
	t.Helper()
	allowed := slices.Sorted(strings.Lines(other))
	beyond := slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool {
		_, found := slices.BinarySearch(allowed, line)
		return found
	})
	if len(beyond) > 0 {
		t.Errorf("%d lines are %s, first:\n%s", len(beyond), fault, strings.Join(beyond[:min(len(beyond), 5)], ""))
	}
}
