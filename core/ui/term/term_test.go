package term

import (
	"strings"
	"testing"
)

func TestTableAlignsAndEscapes(t *testing.T) {
	for color, want := range map[bool]string{
		false: "  品牌     x\n  a\\x1b\\n  y\n",
		true:  "  \x1b[1m品牌\x1b[0m     x\n  a\\x1b\\n  y\n",
	} {
		var text strings.Builder
		p := NewPrinter(&text)
		p.color = color
		p.Table([][]Cell{{Bold.Of("品牌"), {}, Plain.Of("x")}, {Plain.Of("a\x1b\n"), {}, Plain.Of("y"), {}}})
		if err := p.Flush(); err != nil || text.String() != want {
			t.Errorf("got %q, %v; want %q", text.String(), err, want)
		}
	}
}

func TestBlockKeepsOnlyLineEndsAndTabs(t *testing.T) {
	if got, want := Block("a\r\n\tb\rc\u202e\u009b"), "a\n\tb\\rc\\u202e\\u009b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
