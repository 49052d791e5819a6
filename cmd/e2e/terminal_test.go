package e2e

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/core/ui/term"
)

func TestNothingFromTheRepositorySteersTheTerminal(t *testing.T) {
	t.Parallel()
	const noise = "\x1b[2J\a\u009b31m\u202e"
	p := newToy(t, "-- schema.sql --\nCREATE TABLE orders (total INT COMMENT 'sum"+noise+"') ENGINE=InnoDB;\n"+
		"-- web.toy --\nfunc load"+noise+"\n  route /orders"+noise+"\n  sql SELECT total FROM orders\n")
	for command, code := range map[string]int{
		"impact orders.total": 0, "impact orders.total --json": 0, "browse column": 0, "code outline web.toy": 0,
		"code briefing --list entryPoints": 0, "impact orders.total --format brief": 0,
		"code snippet --file web.toy": 0, "export": 0, "flow symbol:load": 1,
	} {
		output := p.exits(code, command, "[2J")
		if strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && term.Unsafe(r) }) {
			t.Errorf("cascade %s printed %q", command, output)
		}
	}
}
