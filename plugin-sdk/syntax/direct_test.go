package syntax

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	grammar "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
)

const sample = "\uFEFF// first\n" + `import a, {b as of} from "é𝄞"
const get = async ({x, y = [1]}, ...[z]) => ({x, y}) /* between */ / 2
label: for (let async of [/=/g, ` + "`a${{b}}c`" + `]) { continue
label }
class A extends B { static async *get() { yield
new.target } }
({a, b: [c]} = <p q="1">text {a}</p>)
// last
`

// agree checks that the direct parser takes a text just if it has no error, and then makes tree-sitter's tree.
func agree(t *testing.T, l *Language, text string) {
	t.Helper()
	want, err := l.parseWithRecovery([]byte(text))
	if err != nil || want[0].flags&flagHasError != 0 {
		want = nil
	}
	if got := l.parseDirectly([]byte(text)); !slices.Equal(got, want) {
		t.Errorf("%q:\n got %v\nwant %v", text, got, want)
	}
}

func TestDirectParserMakesTheSameTree(t *testing.T) {
	l := NewLanguage(grammar.Language())
	if l.parseDirectly([]byte(sample)) == nil {
		t.Fatal("the sample was declined")
	}
	for at := range len(sample) {
		agree(t, l, sample[:at])
		agree(t, l, sample[at:])
		agree(t, l, sample[:at]+sample[at+1:])
	}
}

func TestDirectParserReadsBadBytesAlike(t *testing.T) {
	l := NewLanguage(grammar.Language())
	for _, bad := range []string{"\x00", "\x80", "\xC0\x80", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"} {
		for _, place := range []string{"a%", "'%'", "// %", "`%`"} {
			agree(t, l, strings.Replace(place, "%", bad, 1))
		}
	}
}

func TestDirectParserTakesLongListsAndLeavesDeepTrees(t *testing.T) {
	l := NewLanguage(grammar.Language())
	agree(t, l, strings.Repeat("run(1);\n", 20_000))

	deep := []byte(strings.Repeat("[", 1000) + strings.Repeat("]", 1000))
	if l.parseDirectly(deep) != nil {
		t.Error("a deep tree was not declined")
	}
	if tree, err := l.Parse(deep); err != nil || tree.Root().HasError() {
		t.Errorf("tree-sitter did not take over: %v", err)
	}
}

// oneStateGrammar has the layout of grammar.h, with only the parts that say whether the direct parser can run it.
type oneStateGrammar struct {
	version  uint32
	_        [4]uint32
	states   uint32
	_        [4]uint32
	_        [12]uintptr
	lexModes *[2]uint16
	_        [16]uintptr
}

func TestDirectParserLeavesGrammarsThatItCannotRun(t *testing.T) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	for _, test := range []struct {
		name     string
		version  uint32
		lexState uint16
		runs     bool
	}{
		{"usual", 14, 0, true},
		{"older", 13, 0, false},
		{"with reserved words", 15, 0, false},
		{"with comments of several tokens", 14, math.MaxUint16, false},
	} {
		g := &oneStateGrammar{version: test.version, states: 1, lexModes: &[2]uint16{test.lexState}}
		pinner.Pin(g.lexModes)
		if runs := NewLanguage(unsafe.Pointer(g)).table != nil; runs != test.runs {
			t.Errorf("%s: runs is %v", test.name, runs)
		}
	}
}

func TestTreeIsSparedByTheReleaseOfOthers(t *testing.T) {
	l := NewLanguage(grammar.Language())
	var group sync.WaitGroup
	for lines := range 4 {
		group.Go(func() {
			text := []byte(strings.Repeat("run(1);\n", lines))
			want, _ := l.parseWithRecovery(text)
			for range 50 {
				kept, _ := l.Parse(text)
				other, _ := l.Parse([]byte(sample))
				other.Release()
				if !slices.Equal(kept.nodes, want) {
					t.Errorf("the tree of %d lines changed", lines)
				}
				kept.Release()
			}
		})
	}
	group.Wait()
}
