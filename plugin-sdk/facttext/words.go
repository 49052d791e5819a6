package facttext

import (
	"fmt"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Each function here gives one word of a line, or "" when there is nothing to say.

func short(id string) string { return strings.TrimPrefix(id, fact.SymbolPrefix) }

func flag(word string, set bool) string {
	if !set {
		return ""
	}
	return word
}

func field(name, value string) string { return flag(name+"="+value, value != "") }

func list[T any](name string, values []T) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = short(fmt.Sprint(value))
	}
	return field(name, strings.Join(words, ","))
}

func line(number int) string { return flag(fmt.Sprintf("L%d", number), number > 0) }

func lines(span fact.Span) string {
	return line(span.Line) + flag(fmt.Sprintf("-%d", span.EndLine), span.EndLine > span.Line)
}

func rule(name string) string { return flag("("+name+")", name != "") }

// grade is for optional grades, where Exact goes without saying.
func grade(g fact.Grade) string { return flag(string(g), g != fact.Exact) }

func columnName(table, column string) string { return table + flag("."+column, column != "") }
