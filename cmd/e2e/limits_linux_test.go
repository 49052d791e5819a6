package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// capped allows each process 1 GiB and 20 seconds of CPU. The wall time is generous, for busy machines.
const capped = "ulimit -d 1048576; ulimit -t 20; timeout 120 cascade "

const (
	javaDir     = "orders/src/main/java/shop/"
	resourceDir = "orders/src/main/resources/"
	oddMapper   = resourceDir + "mappers/Odd.xml"
)

func nested(open, inner, end string) string {
	return strings.Repeat(open, 50_000) + inner + strings.Repeat(end, 50_000)
}

func mapperWith(doctype, body string) string {
	return `<!DOCTYPE mapper [` + doctype + `]><mapper namespace="Odd">` + body + `<select id="sound">SELECT email FROM customers</select></mapper>`
}

// doubling repeats a definition, in which each level names the one below it twice.
func doubling(format string) string {
	var text strings.Builder
	for level := 1; level <= 40; level++ {
		fmt.Fprintf(&text, format, level, level-1)
	}
	return text.String()
}

// A limitCase adds files to the shop, whose own graph must stay whole.
type limitCase struct {
	files map[string]string
	// says is in the output of analyze or overview, and keeps in the export.
	says, keeps string
}

func limitCases() map[string]limitCase {
	type files = map[string]string
	const (
		tooDeep     = "nested deeper than the limit of 5000 levels"
		sqlTooDeep  = "more than 200 nested parentheses"
		soundSelect = `"statement:Odd.sound","to":"column:customers.email"`
	)
	parentheses := nested("(", "1", ")")
	padding := func(mebibytes int) string { return strings.Repeat("// padding, 16.\n", mebibytes<<16) }
	return map[string]limitCase{
		"parentheses in Java":       {files{javaDir + "Odd.java": "class Odd { int n = " + parentheses + "; }"}, tooDeep, ""},
		"parentheses in TypeScript": {files{"shipping/src/odd.ts": "export const n =\n" + nested("(\n", "1", ")\n")}, tooDeep, ""},
		"parentheses in JavaScript": {files{"web/src/odd.js": "export const n =\n" + nested("(\n", "1", ")\n")}, tooDeep, ""},
		"parentheses in a Vue template": {
			files{"web/src/Odd.vue": `<script setup>function save() {}</script><template><p @click="` + nested("(", "save()", ")") + `"/></template>`}, tooDeep, "",
		},
		"parentheses in DDL": {
			files{"db/views.sql": "CREATE TABLE odd (n INT DEFAULT " + parentheses + ", m INT);\nCREATE VIEW deep AS SELECT " + parentheses + " AS n FROM odd;"},
			sqlTooDeep, "column:odd.m",
		},
		"parentheses in a mapper": {files{oddMapper: mapperWith("", `<select id="deep">SELECT `+parentheses+`</select>`)}, sqlTooDeep, soundSelect},
		"elements in a mapper": {
			files{oddMapper: mapperWith("", `<select id="deep">SELECT 1 `+nested(`<if test="a">`, "", "</if>")+`</select>`)}, "nested more than 100 deep", "",
		},
		"elements in a pom":          {files{"odd/pom.xml": "<project>" + nested("<a>", "", "</a>") + "</project>"}, "nested more than 200 deep", ""},
		"elements in a Vue template": {files{"web/src/Odd.vue": "<template>" + nested("<div>", "", "</div>") + "</template>"}, "", "file:web/src/Odd.vue"},
		"cycles in inheritance": {files{
			javaDir + "Hen.java":  "package shop; class Hen extends Egg implements Lays { void lay() { hatch(); gone(); } } interface Lays extends Lays {}",
			javaDir + "Egg.java":  "package shop; class Egg extends Hen { void hatch() { lay(); } }",
			"shipping/src/hen.ts": "export class Hen extends Egg { lay() { this.hatch(); this.gone(); } }\nclass Egg extends Hen { hatch() {} }",
		}, "", `"symbol:shop.Hen.lay()","to":"symbol:shop.Egg.hatch()"`},
		"a cycle of re-exports": {files{
			"shipping/src/a.ts": "export * from './b';\nexport { lost } from './b';",
			"shipping/src/b.ts": "export * from './a';\nexport { lost } from './a';\nexport function found() {}",
			"shipping/src/c.ts": "import { found, lost, absent } from './a';\nexport function use() { found(); lost(); absent(); }",
		}, "", `c.ts#use","to":"symbol:shipping/src/b.ts#found"`},
		"a cycle of tsconfig files": {files{
			"shipping/src/odd/tsconfig.json":      `{"extends": "./tsconfig.base.json"}`,
			"shipping/src/odd/tsconfig.base.json": `{"extends": "./tsconfig.json", "compilerOptions": {"paths": {"#b": ["./b.ts"]}}}`,
			"shipping/src/odd/a.ts":               "import { found } from '#b';\nexport function use() { found(); }",
			"shipping/src/odd/b.ts":               "export function found() {}",
		}, "", `a.ts#use","to":"symbol:shipping/src/odd/b.ts#found"`},
		"a cycle of includes": {files{oddMapper: mapperWith("",
			`<sql id="a"><include refid="b"/></sql><sql id="b"><include refid="a"/></sql><select id="loop">SELECT <include refid="a"/> FROM orders</select>`,
		)}, "includes itself", soundSelect},
		"includes that double": {files{oddMapper: mapperWith("",
			`<sql id="f0">id,</sql>`+doubling(`<sql id="f%d"><include refid="f%[2]d"/><include refid="f%[2]d"/></sql>`)+
				`<select id="huge">SELECT <include refid="f40"/> id FROM orders</select>`,
		)}, "more than 20000 elements in a statement", soundSelect},
		"entities that double": {files{oddMapper: mapperWith(
			`<!ENTITY e0 "id,">`+doubling(`<!ENTITY e%d "&e%[2]d;&e%[2]d;">`), `<select id="huge">SELECT &e40; id FROM orders</select>`,
		)}, "entity e40", soundSelect},
		"YAML aliases that double": {files{resourceDir + "application-odd.yml": "a0: &a0 [x]\n" + doubling("a%d: &a%[1]d [*a%[2]d, *a%[2]d]\n")}, "too many values", ""},
		"oversized Java":           {files{javaDir + "Odd.java": "class Odd {}\n" + padding(8)}, "limit of 8 MiB", ""},
		"oversized TypeScript":     {files{"shipping/src/odd.ts": "export const n = 1;\n" + padding(8)}, "limit of 8 MiB", ""},
		"an oversized mapper":      {files{oddMapper: mapperWith("", "<!--"+padding(32)+"-->")}, "limit of 32 MiB", ""},
	}
}

func TestPastALimitTheRestIsAnalysed(t *testing.T) {
	t.Parallel()
	clean := cascade(t, newShop(t), "export")
	analyze := func(t *testing.T, root string, says ...string) (export string) {
		t.Helper()
		expectText(t, shell(t, root, capped+"analyze; cascade overview"), says...)
		export = shell(t, root, capped+"export")
		expectNoneBeyond(t, "lost", clean, export)
		return export
	}
	for name, c := range limitCases() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := newShop(t)
			for file, text := range c.files {
				writeFile(t, root, file, text)
			}
			if !strings.Contains(analyze(t, root, c.says), c.keeps) {
				t.Errorf("the export lacks %s", c.keeps)
			}
		})
	}
	t.Run("an external entity", func(t *testing.T) {
		t.Parallel()
		root, outside := newShop(t), t.TempDir()
		writeFile(t, outside, "columns.txt", "email")
		writeFile(t, root, oddMapper, mapperWith(`<!ENTITY columns SYSTEM "file://`+outside+`/columns.txt">`, `<select id="outer">SELECT &columns; FROM customers</select>`))
		if strings.Contains(analyze(t, root, "entity columns"), `Odd.outer","to":"column:customers.email"`) {
			t.Error("the entity's file was read")
		}
	})
	// Discovery leaves these out, but lanes also open files that an import or a convention names.
	t.Run("pipes and loops that lanes look for", func(t *testing.T) {
		t.Parallel()
		root := newShop(t)
		writeFile(t, root, "web/src/odd.js", "import './pipe.js';\nimport './self.js';\nimport './up/src/up/src/self.js';")
		writeFile(t, root, "web/tsconfig.json", `{"extends": "./pipe.json"}`)
		for _, pipe := range []string{"web/src/pipe.js", "web/pipe.json", "web/.env", "pom.xml", javaDir + "Pipe.java", resourceDir + "application.properties"} {
			must(t, syscall.Mkfifo(filepath.Join(root, pipe), 0o644))
		}
		must(t, os.Symlink("self.js", filepath.Join(root, "web/src/self.js")))
		must(t, os.Symlink("..", filepath.Join(root, "web/src/up")))
		analyze(t, root, "regular file", "symbolic links are not followed")
	})
}
