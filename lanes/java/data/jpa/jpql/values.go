package jpql

import (
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// An Item is one value that a query returns, or that an update stores.
type Item struct {
	// Name is the alias of a result.
	Name string
	// Into is the attribute that an update stores it in.
	Into orm.Path
	// Paths and Parameters are what it is made from. A parameter is spelt without its ":" or "?".
	Paths      []orm.Path
	Parameters []string
	// Computed says that it is more than one path or parameter.
	Computed bool
}

// describe reads an expression once more, without touching anything.
func (r *reader) describe(tokens []token, s *scope) Item {
	item := Item{Computed: len(tokens) != 1}
	for i, t := range tokens {
		switch {
		case t.kind == group:
			inner := r.describe(t.inner, s)
			item.Paths, item.Parameters = append(item.Paths, inner.Paths...), append(item.Parameters, inner.Parameters...)
			item.Computed = true
		case t.parameter != "":
			item.Parameters = append(item.Parameters, t.parameter)
		case t.kind == word && at(tokens, i+1).kind != group:
			if path := s.follow(t.text); path.Known() {
				item.Paths = append(item.Paths, path)
			}
		}
	}
	return item
}

func (s *scope) follow(dotted string) orm.Path {
	names := strings.Split(dotted, ".")
	path, declared := s.lookup(names[0])
	if declared {
		names = names[1:]
	} else if len(s.roots) > 0 {
		path = s.roots[0]
	}
	for _, name := range names {
		path = path.Child(name)
	}
	return path
}

func (r *reader) describeSelection(item []token, s *scope) {
	name := ""
	if last := at(item, len(item)-1); len(item) > 1 && last.kind == word && !last.is("end") {
		name, item = last.text, item[:len(item)-1]
		if at(item, len(item)-1).is("as") {
			item = item[:len(item)-1]
		}
	}
	described := r.describe(item, s)
	if at(item, 0).is("count") {
		described.Paths = nil
	}
	described.Name = name
	r.Selected = append(r.Selected, described)
}
