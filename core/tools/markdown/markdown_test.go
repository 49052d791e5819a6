package markdown

import "testing"

func TestRepositoryTextStaysInsideItsSpan(t *testing.T) {
	for text, want := range map[string]string{
		"<img src=x> @all":    "`<img src=x> @all`",
		"a`b``c":              "``` a`b``c ```",
		"one\n# two\x1b[31m ": "`one\\n# two\\x1b[31m `",
	} {
		if got := Code(text); got != want {
			t.Errorf("Code(%q) = %s, want %s", text, got, want)
		}
	}
	if got := plain("see [this](http://x)."); got != "`see [this](http://x).`" {
		t.Errorf("a link stayed live: %s", got)
	}
}
