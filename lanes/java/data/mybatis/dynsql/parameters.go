package dynsql

import (
	"regexp"
	"slices"
	"strings"
)

// IfSet ends the name of a parameter that is left out of the SQL when it is null.
const IfSet = "?"

// Bound returns a node for SQL with "#{…}" in it.
func Bound(sql string) Node {
	n := Node{Text: BindParameters(sql)}
	for rest := sql; strings.Contains(sql, "#{") && rest != ""; {
		before, after, found := strings.Cut(rest, "#{")
		n.Parameters = append(n.Parameters, make([]string, strings.Count(before, "?"))...)
		end := closingBrace(after, 0)
		if !found || end < 0 {
			break
		}
		name := after[:strings.IndexAny(after, ",:}")]
		n.Parameters, rest = append(n.Parameters, strings.TrimSpace(name)), after[end+1:]
	}
	return n
}

// A loop is a Foreach around the place that is being expanded.
type loop struct {
	item, collection string
	outer            *loop
}

var subscript = regexp.MustCompile(`\[[^\]]*\]`)

// resolve writes a path that starts at a loop's item as one from its collection, as in "pets.[].name".
func (l *loop) resolve(path string) string {
	if strings.Contains(path, "[") {
		path = subscript.ReplaceAllString(path, ".[]")
	}
	head, _, _ := strings.Cut(path, ".")
	for ; l != nil; l = l.outer {
		if l.item == head {
			return l.collection + ".[]" + path[len(head):]
		}
	}
	return path
}

// parametersOf names each "?" of a node's text, into which more of them may have been spliced.
func (e *expander) parametersOf(n *Node, text string, s scope) []string {
	if !e.env.NameParameters {
		return nil
	}
	var names []string
	for i, part := range strings.Split(n.Text, "?") {
		if i > 0 && i <= len(n.Parameters) {
			names = append(names, s.nameOf(e.splice(n.Parameters[i-1], s)))
		}
		if strings.Contains(part, "${") {
			names = append(names, make([]string, strings.Count(e.splice(part, s), "?"))...)
		}
	}
	if count := strings.Count(text, "?"); len(names) != count {
		return make([]string, count)
	}
	return names
}

func (s scope) nameOf(path string) string {
	if path == "" || strings.ContainsAny(path, "${( ") {
		return ""
	}
	name := s.loop.resolve(path)
	for b := s.parent; b != nil; b = b.parent {
		if b.test.requires(path) {
			return name + IfSet
		}
	}
	return name
}

var emptinessTest = regexp.MustCompile(`is(?:Empty|Blank)\(\s*([\w.]+)\s*\)$`)

// requires reports whether the test fails where a path leads to null.
func (t *test) requires(path string) bool {
	switch {
	case t.op == opAnd && !t.negated:
		return slices.ContainsFunc(t.operands, func(operand test) bool { return operand.requires(path) })
	case t.op != opEquals || !t.negated:
		return false
	case t.value == "true":
		found := emptinessTest.FindStringSubmatch(t.subject)
		return found != nil && found[1] == path
	}
	return t.value == "null" && t.subject == path
}

// outsideQuotes keeps the names of those "?" that are parameters.
func outsideQuotes(sql string, names []string) (kept []string) {
	if strings.Count(sql, "?") != len(names) {
		return nil
	}
	var quote byte
	for _, c := range []byte(sql) {
		switch {
		case c == '?':
			if quote == 0 {
				kept = append(kept, names[0])
			}
			names = names[1:]
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"' || c == '`'):
			quote = c
		}
	}
	return kept
}
