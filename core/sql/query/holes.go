package query

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func holesIn(tokens sqlscan.Tokens) []string {
	var holes []string
	for _, t := range tokens {
		for _, source := range fact.ParseText(t.Text).Holes {
			if !slices.Contains(holes, source) {
				holes = append(holes, source)
			}
		}
	}
	return holes
}

func markHoles(name string) string { return fact.ParseText(name).FillAll(HoleMark) }

// fillHoles puts in each hole's place the least SQL that lets the rest parse.
// It also reports whether a hole could bring names of its own into scope.
func fillHoles(tokens sqlscan.Tokens) (filled sqlscan.Tokens, open bool) {
	var clauses clauseTracker
	for i, t := range tokens {
		clause, before, after := clauses.step(t), filled.At(len(filled)-1), tokens.At(i+1)
		whole := t.Kind == sqlscan.Hole && strings.LastIndex(t.Text, "${") == 0 && strings.HasSuffix(t.Text, "}")
		if !whole || before.Is(".") || after.Is(".") {
			filled = append(filled, t)
			continue
		}
		open = open || clause == "" || clause == "from" || clause == "on" || clause == "select" && !isOperator(before)
		filled = append(filled, words(filling(clause, before, after))...)
	}
	return filled, open
}

func filling(clause string, before, after sqlscan.Token) string {
	switch {
	case before.Kind == sqlscan.End, before.Is("union", "all", "insert", "delete"), before.Is("select") &&
		(startsOperand(after) || after.Is("*")):
		return ""
	case endsOperand(before):
		return fillingAfterOperand(clause, after)
	case before.Is("(") && after.Is(")") && (clause == "from" || clause == ""), before.Is("as") && clause == "":
		return "select ${}"
	case clause == "limit":
		return "1"
	case before.Is("in", "values", "exists"), before.Is(",") && clause == "values" && after.Kind == sqlscan.End:
		return "(${})"
	case clause == "set" && before.Is("set", ",") && startsOperand(after):
		return "${} = 1,"
	case clause == "set" && before.Is("set", ",") && !after.Is("=", ")"):
		return "${} = 1"
	case startsOperand(after) && !after.Is("(") && clause == "select" && before.Is(","):
		return "${},"
	case startsOperand(after) && !after.Is("(") && isCondition(clause):
		return "${} and"
	}
	return "${}"
}

func fillingAfterOperand(clause string, after sqlscan.Token) string {
	switch {
	case clause == "from" && after.Is("and", "or"):
		return "where ${}"
	case clause == "update" && (after.Is("where") || after.Kind == sqlscan.End):
		return "set ${} = 1"
	case clause == "into" && after.Is("values", "select"):
		return "(${})"
	case clause == "into" && after.Kind == sqlscan.End:
		return "values (${})"
	case isCondition(clause) && startsOperand(after):
		return "and"
	case clause == "set" && startsOperand(after):
		return ","
	}
	return ""
}

func isCondition(clause string) bool {
	return clause == "where" || clause == "on" || clause == "having"
}

func isOperator(t sqlscan.Token) bool { return t.Kind == sqlscan.Symbol && !t.Is(",", ")") }

func endsOperand(t sqlscan.Token) bool {
	if t.Kind == sqlscan.Symbol {
		return t.Is(")", "]")
	}
	return !t.Is(joiningWords...) && !t.Is("not", "case", "exists", "interval", "distinct", "table", "update", "top")
}

func startsOperand(t sqlscan.Token) bool {
	if t.Kind == sqlscan.Symbol || t.Kind == sqlscan.End || t.Kind == sqlscan.Hole {
		return t.Is("(")
	}
	return !t.Is(joiningWords...) && !t.Is("not", "order", "group", "left", "right", "inner", "cross", "full", "for",
		"end", "asc", "desc", "fetch")
}

// joiningWords stand between operands.
var joiningWords = []string{
	"select", "from", "where", "and", "or", "xor", "on", "by", "set", "join", "in", "like", "ilike", "between", "when",
	"then", "else",
	"having", "values", "into", "limit", "offset", "as", "is", "union", "using", "escape", "regexp", "returning",
}

// words makes tokens of replacement text.
func words(text string) sqlscan.Tokens {
	tokens := sqlscan.Scan(text, "", 0)
	for i := range tokens {
		tokens[i].Spaced = true
	}
	return tokens
}

// A clauseTracker knows which clause each token of a statement is in.
type clauseTracker struct {
	current string
	outer   []string
}

// step moves past t and returns the keyword of its clause.
func (c *clauseTracker) step(t sqlscan.Token) string {
	switch {
	case t.Nesting() > 0:
		c.outer = append(c.outer, c.current)
	case t.Nesting() < 0 && len(c.outer) > 0:
		c.current, c.outer = c.outer[len(c.outer)-1], c.outer[:len(c.outer)-1]
	case t.Is("update") && c.current != "":
		c.current = "set" // of an upsert
	case t.Is("join"):
		c.current = "from"
	case t.Is("offset"):
		c.current = "limit"
	case t.Is("select", "from", "where", "on", "by", "having", "set", "into", "values", "limit", "update"):
		c.current = strings.ToLower(t.Text)
	}
	return c.current
}
