package data_test

import (
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/cascade-graph/cascade/core/analysis/data"
)

func encoded(t *testing.T, e encoding.Encoding, text string) []byte {
	raw, err := e.NewEncoder().String(text)
	must(t, err)
	return []byte(raw)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for name, e := range map[string]encoding.Encoding{
		"UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16 LE":         unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":         unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, path := range paths {
			archive, err := txtar.ParseFile(path)
			must(t, err)
			p := newProject(t, archive)
			for file, text := range p.files {
				p.files[file] = encoded(t, e, strings.ReplaceAll(string(text), "\n", "\r\n"))
			}
			if diff := cmp.Diff(p.want, p.describe(t)); diff != "" {
				t.Errorf("%s in %s with CRLF (-want +got)\n%s", path, name, diff)
			}
		}
	}
}

func TestCommentsInOtherCharacterSets(t *testing.T) {
	for _, c := range []struct {
		name, comment string
		encoding      encoding.Encoding
	}{
		{"gbk", "订单錦", simplifiedchinese.GBK}, // the last character ends in the byte of a backslash
		{"latin1", "café", charmap.ISO8859_1},
	} {
		body := "-- " + c.comment + "\nCREATE TABLE `a` (x int COMMENT '" + c.comment + "', y int /* " + c.comment + " */);\nCREATE TABLE b (z int);"
		p := parseProject(t, "-- schema.sql --\nSET NAMES "+c.name+";"+body)
		want := p.describe(t)
		p.files["schema.sql"] = encoded(t, c.encoding, "SET NAMES "+c.name+";"+body)
		if diff := cmp.Diff(want, p.describe(t)); diff != "" {
			t.Errorf("declared %s (-want +got)\n%s", c.name, diff)
		}
		p.files["schema.sql"] = encoded(t, c.encoding, body)
		if got := p.describe(t); !strings.Contains(got, "| y int\ntable:b") || !strings.Contains(got, "a COMMENT is not UTF-8") {
			t.Errorf("undeclared %s lost a column or table, or went unreported:\n%s", c.name, got)
		}
	}
}

type repeated struct {
	text   string
	offset int
}

func (r *repeated) Read(buffer []byte) (int, error) {
	n := copy(buffer, r.text[r.offset:])
	r.offset = (r.offset + n) % len(r.text)
	return n, nil
}

// heapWatcher notes the most memory in use as it is read.
type heapWatcher struct {
	io.Reader
	reads int
	peak  uint64
}

func (w *heapWatcher) Read(buffer []byte) (int, error) {
	var stats runtime.MemStats
	if w.reads++; w.reads%64 == 0 {
		runtime.ReadMemStats(&stats)
	}
	w.peak = max(w.peak, stats.HeapAlloc)
	return w.Reader.Read(buffer)
}

func TestALargeDumpIsStreamed(t *testing.T) {
	const inserts = 800
	insert := "INSERT INTO `a` VALUES " + strings.Repeat(`(1,'it\'s; a "row"',NULL,-2.5),`, 2000) + "(2,'',NULL,0);\n"
	dump := &heapWatcher{Reader: io.MultiReader(
		strings.NewReader("CREATE TABLE `a` (id int);\n"),
		io.LimitReader(&repeated{text: insert}, inserts*int64(len(insert))),
		strings.NewReader("CREATE TABLE `last` (id int);\n"))}
	runtime.GC()
	result, err := new(data.Binder).Bind(t.Context(), data.Input{
		Files: []data.SchemaFile{{Path: "dump.sql"}}, Source: stream{dump},
	})
	must(t, err)
	nodes := result.Parts[0].Nodes
	if last := nodes[len(nodes)-1]; last.ID != "column:last.id" || last.Span.Line != inserts+2 {
		t.Errorf("the last node is %s at line %d", last.ID, last.Span.Line)
	}
	if size := uint64(inserts * len(insert)); dump.peak == 0 || dump.peak > size/2 {
		t.Errorf("reading %d bytes took %d bytes of heap", size, dump.peak)
	}
}

func TestDeepSQLIsRefused(t *testing.T) {
	const depth = 50_000
	nested := strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth)
	for _, dialect := range []string{"mysql", "postgresql"} {
		p := parseProject(t, "-- options --\ndialect "+dialect+
			"\n-- schema.sql --\nCREATE TABLE a (x int DEFAULT "+nested+"); CREATE VIEW v AS SELECT "+nested+";"+
			"\n-- queries --\nnested: SELECT "+nested+
			"\nchained: SELECT 1"+strings.Repeat(" + 1", depth)+
			"\nnegated: SELECT "+strings.Repeat("NOT ", depth)+"1"+
			"\nwithin-limits: SELECT "+strings.Repeat("(", 190)+"x"+strings.Repeat(" + 1", 2900)+strings.Repeat(")", 190)+" FROM a")
		got := p.describe(t)
		for want, count := range map[string]int{"gap cap-reached nested parentheses": 1, "gap cap-reached operators": 2, "within-limits: reads(a a.x)\n": 1} {
			if strings.Count(got, want) != count {
				t.Errorf("%s: want %q %d times in\n%.2000s", dialect, want, count, got)
			}
		}
	}
}

func BenchmarkDump(b *testing.B) {
	table := "CREATE TABLE `a` (\n" + strings.Repeat("  `name` varchar(64) NOT NULL DEFAULT '' COMMENT 'What it is called',\n", 20) + "  PRIMARY KEY (`name`)\n);\n"
	for name, text := range map[string]string{
		"definitions": table,
		"rows":        "INSERT INTO `a` VALUES " + strings.Repeat(`(1042,'A row\'s text, of a usual length',NULL,-2.5,'2020-01-01 10:00:00'),`, 200) + "(2);\n",
	} {
		b.Run(name, func(b *testing.B) {
			size := int64(len(text)) * (8 << 20 / int64(len(text)))
			b.SetBytes(size)
			for b.Loop() {
				_, err := new(data.Binder).Bind(b.Context(), data.Input{
					Files:  []data.SchemaFile{{Path: "dump.sql"}},
					Source: stream{io.LimitReader(&repeated{text: text}, size)},
				})
				must(b, err)
			}
		})
	}
}

// A stream is one file that can be read once.
type stream struct{ io.Reader }

func (stream) Hashes(paths []string) []string { return paths }

func (s stream) Open(string) (io.ReadCloser, error) { return io.NopCloser(s.Reader), nil }
