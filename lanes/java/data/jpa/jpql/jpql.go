// Package jpql reads JPQL and HQL into the tables and columns that they touch.
//
// It finds clauses and paths and does not check the grammar, so a query that is
// partly built at run time still yields what its known text says.
package jpql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Result says what in a query stayed unknown.
type Result struct {
	// Entities lists the names that are no entity's, and Holes the text spliced in at run time.
	Entities, Holes []string
	Paths           []UnknownPath
	// TooDeep says that the query exceeds Nesting, and was not read.
	TooDeep bool
	// Selected is the select list, and Constructor the class that is made from it, if there is one.
	Selected    []Item
	Constructor string
	// Assigned is what an update stores.
	Assigned []Item
}

// An UnknownPath starts at something known, and has a name that does not resolve.
type UnknownPath struct {
	From  orm.Path
	Names []string
	// Text is the path as the query spells it, if it starts with a variable. It may be a constant's name after all.
	Text string
	// Bare says that the query names no variable in front of it.
	Bare bool
}

// Read adds what the query touches to the plan. entity finds one by name, or returns nil.
func Read(query string, entity func(name string) *orm.Entity, plan orm.Plan) Result {
	r := &reader{plan: plan, entity: entity}
	r.read(query)
	return r.Result
}

// ReadOrder adds to the plan what one more ordering of the query touches, and nothing else.
// The query itself is read into scratch, to learn its variables.
func ReadOrder(query, ordering string, entity func(name string) *orm.Entity, scratch, plan orm.Plan) Result {
	r := &reader{plan: scratch, entity: entity}
	r.read(query)
	r.plan, r.Result = plan, Result{}
	if s := r.outermost; s != nil && len(s.roots) > 0 && !slices.Contains(s.results, strings.ToLower(ordering)) {
		names := strings.Split(ordering, ".")
		if start, ok := s.lookup(names[0]); ok {
			plan.Use(r.walk(start, names[1:]))
		} else {
			plan.Use(r.walk(s.roots[0], names))
		}
	}
	return r.Result
}

func (r *reader) read(query string) {
	tokens, ok := tokenize(query)
	r.TooDeep = !ok
	r.query(tokens, &scope{}, true)
}

type reader struct {
	Result
	plan      orm.Plan
	entity    func(name string) *orm.Entity
	outermost *scope
}

// A scope holds the variables of one query block. An unknown path marks a
// variable whose members are nobody's attributes, such as a derived table.
type scope struct {
	outer   *scope
	aliases map[string]orm.Path
	roots   []orm.Path
	// results are the names that the select list gives, in lower case.
	results []string
}

func (s *scope) declare(alias string, path orm.Path) {
	if s.aliases == nil {
		s.aliases = map[string]orm.Path{}
	}
	s.aliases[strings.ToLower(alias)] = path
}

func (s *scope) lookup(alias string) (orm.Path, bool) {
	for ; s != nil; s = s.outer {
		if path, ok := s.aliases[strings.ToLower(alias)]; ok {
			return path, true
		}
	}
	return orm.Path{}, false
}

// query reads a statement or subquery. Only the outermost one loads what it selects.
func (r *reader) query(tokens []token, outer *scope, outermost bool) {
	if at(tokens, 0).is("with") {
		outer = &scope{outer: outer}
		tokens = r.commonTables(tokens[1:], outer)
	}
	for _, block := range splitAt(tokens, "union", "intersect", "except") {
		if at(block, 0).is("all") {
			block = block[1:]
		}
		if at(block, 0).kind == group {
			r.query(block[0].inner, outer, outermost)
		} else {
			r.block(block, &scope{outer: outer}, outermost)
		}
	}
}

func (r *reader) commonTables(tokens []token, s *scope) []token {
	for i, t := range tokens {
		switch {
		case t.is("select", "from", "update", "delete", "insert"):
			return tokens[i:]
		case t.kind == word && at(tokens, i+1).is("as"):
			s.declare(t.text, orm.Path{})
		case t.kind == group:
			r.query(t.inner, s, false)
		}
	}
	return nil
}

// clauses groups a block's tokens under the keyword that starts each clause.
func clauses(tokens []token) map[string][]token {
	found := map[string][]token{}
	current := "where"
	for i, t := range tokens {
		before := at(tokens, i-1)
		switch {
		case t.is("select", "update", "delete", "insert", "set", "where", "having", "values"),
			t.is("from") && (!before.is("distinct") || !at(tokens, i-2).is("is", "not")),
			t.is("group", "order") && at(tokens, i+1).is("by"):
			current = strings.ToLower(t.text)
			found[current] = append(found[current], []token{}...)
		default:
			found[current] = append(found[current], t)
		}
	}
	return found
}

func (r *reader) block(tokens []token, s *scope, outermost bool) {
	if outermost {
		r.outermost = s
	}
	c := clauses(tokens)
	has := func(clause string) bool { _, ok := c[clause]; return ok }
	r.insert(c["insert"])
	fetches := r.from(slices.Concat(c["update"], c["delete"], c["from"]), s, !has("update") && !has("delete"))
	if (has("update") || has("delete")) && len(s.roots) > 0 {
		r.plan.Restrict(s.roots[0].Entity)
	}
	switch {
	case has("delete"):
		if len(s.roots) > 0 {
			r.plan.DeleteRows(s.roots[0].Entity)
		}
	case has("update"):
		r.assignments(c["set"], s)
	case has("select"):
		r.selection(c["select"], s, outermost && !has("insert"))
	case outermost && len(s.roots) > 0:
		r.plan.Select(s.roots[0])
		r.Selected = []Item{{Paths: s.roots[:1]}}
	}
	for _, fetched := range fetches {
		r.plan.Select(fetched)
	}
	for _, clause := range []string{"where", "group", "having", "order", "values"} {
		r.expression(c[clause], s)
	}
}

func (r *reader) insert(tokens []token) {
	if at(tokens, 0).is("into") {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return
	}
	root := r.plan.Root(r.named(tokens[0].text))
	for _, attribute := range at(tokens, 1).inner {
		if attribute.kind == word {
			r.plan.Columns(fact.Insert, r.walk(root, strings.Split(attribute.text, ".")).Attributes...)
		}
	}
}

func (r *reader) assignments(tokens []token, s *scope) {
	for _, assignment := range splitAt(tokens, ",") {
		if at(assignment, 0).kind == word {
			path := r.path(assignment[0].text, s)
			if !path.Known() {
				r.bare(assignment[0].text, s)
			}
			r.plan.Columns(fact.Write, path.Attributes...)
			assignment = assignment[1:]
			item := r.describe(assignment[min(1, len(assignment)):], s)
			item.Into = path
			r.Assigned = append(r.Assigned, item)
		}
		r.expression(assignment, s)
	}
}

func (r *reader) selection(tokens []token, s *scope, load bool) {
	for _, item := range splitAt(tokens, ",") {
		if at(item, 0).is("distinct") {
			item = item[1:]
		}
		if len(item) == 1 && item[0].kind == group && !isQuery(item[0].inner) {
			item = item[0].inner
		}
		if last := at(item, len(item)-1); len(item) > 1 && last.kind == word {
			s.results = append(s.results, strings.ToLower(last.text))
		}
		if load && !at(item, 0).is("new") {
			r.describeSelection(item, s)
		}
		switch first, second := at(item, 0), at(item, 1); {
		case first.is("new"):
			r.Constructor = second.text
			r.selection(at(item, 2).inner, s, load)
		case load && first.kind == word && (len(item) == 1 || second.is("as") ||
			(len(item) == 2 && second.kind == word)):
			r.plan.Select(r.path(first.text, s))
		default:
			r.expression(item, s)
		}
	}
}

func isQuery(tokens []token) bool { return at(tokens, 0).is("select", "from", "with") }
