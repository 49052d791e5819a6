package jpa

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/jpql"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// entityNamed finds an entity as JPQL does: by its own name or its class's full one, and not by the simple one.
func (s *statement) entityNamed(name string) *orm.Entity {
	e := s.entities.Named(name, s.file)
	if e == nil || e.Name != name && mapping.Class(e).Qualified != name {
		return nil
	}
	return e
}

func (s *statement) jpql(text string) {
	digest := fnv.New64a()
	_, _ = fmt.Fprint(digest, s.digest, strings.Fields(text))
	s.digest = digest.Sum64()
	result := jpql.Read(text, s.entityNamed, s.At(fact.Exact, "jpql"))
	s.query = cmp.Or(s.query, &result)
	s.report(result)
}

// report turns what a query left unknown into faults and gaps.
func (s *statement) report(result jpql.Result) {
	if result.TooDeep {
		s.reached(jpql.Nesting)
	}
	for _, name := range result.Entities {
		s.gap(fact.GapStatement, name, "the query names it, but no entity maps it")
		// A dotted name may be a path from a variable that the unknown text declares.
		if len(result.Holes) == 0 || !strings.Contains(name, ".") {
			s.AddFault(fact.Fault{
				Cause: "no entity is named " + name, Doubt: "a library or a mapping file may declare it",
				Tolerated: true,
			})
		}
	}
	for _, path := range result.Paths {
		doubt := ""
		switch {
		case s.isConstant(path):
			continue
		case len(result.Holes) > 0:
			doubt = "part of the query is only known at run time"
		case path.Bare:
			doubt = "Hibernate before version 6 takes a bare name for a column's"
		}
		s.missing(path.From, path.Names, doubt)
	}
	for _, hole := range result.Holes {
		s.gap(fact.GapHole, hole, "this part of the query is only known at run time")
	}
}

// isConstant recognises Task.State.DONE and org.acme.Kind.A in a query that has a variable named like their start.
func (s *statement) isConstant(path jpql.UnknownPath) bool {
	at := strings.LastIndexByte(path.Text, '.')
	if at < 0 {
		return false
	}
	owner := path.Text[:at]
	if e := path.From.Entity; e != nil {
		if first, _, _ := strings.Cut(owner, "."); first == mapping.Class(e).Name {
			owner = mapping.Class(e).Qualified + owner[len(first):]
		}
	}
	field := s.out.World.Class(owner, s.file).Field(path.Text[at+1:])
	return field != nil && field.Has(ir.Static)
}

// Spring Data lets "%" touch a parameter, and Hibernate puts the brackets around a list itself.
var (
	parameter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`%?(\?\d+|[:?][#$]\{[^}]*\})%?|%:\w+%?|:\w+%`)
	})
	bareList = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(in)\s+(\?|:\w+)`) })
)

// native hands SQL to the core, with JPA's own forms of parameter made plain.
func (s *statement) native(text string, result *orm.Entity) {
	text = strings.NewReplacer(`\:`, ":", "{h-schema}", "", "{h-catalog}", "", "{h-domain}", "").Replace(text)
	s.sql = cmp.Or(s.sql, text)
	s.AddSQL(bareList().ReplaceAllString(parameter().ReplaceAllString(text, "?"), "$1 (?)"))
	if result != nil {
		s.FetchEager(result)
	}
}

// entityGraph fetches what Spring Data's @EntityGraph asks for.
func (s *statement) entityGraph(a *model.Annotation, e *orm.Entity) {
	plan, root := s.At(fact.Exact, "entity-graph"), s.Root(e)
	for _, path := range a.Value("attributePaths").Items() {
		names := strings.Split(path.Text, ".")
		if !plan.Fetch(root, names...) && path.Kind == model.String {
			s.missing(root, names, "")
		}
	}
	s.namedGraph(a.Text("value"), e)
}

func (s *statement) namedGraph(name string, e *orm.Entity) {
	if name == "" {
		return
	}
	for _, t := range mapping.Class(e).Ancestors() {
		for _, graph := range mapping.Repeated(t.Class.Annotations(), "NamedEntityGraph", "NamedEntityGraphs") {
			if written := graph.Text("name"); written == name || (written == "" && name == e.Name) {
				s.fetchNodes(graph, graph, s.Root(e), map[string]bool{})
				return
			}
		}
	}
	s.gap(fact.GapStatement, name, "no entity graph of "+e.Name+" has this name")
}

func (s *statement) fetchNodes(graph, part *model.Annotation, from orm.Path, seen map[string]bool) {
	for _, node := range mapping.Nested(part, "attributeNodes") {
		path := from.Child(node.Text("value"))
		s.At(fact.Exact, "entity-graph").Select(path)
		for _, subgraph := range mapping.Nested(graph, "subgraphs") {
			if name := subgraph.Text("name"); name == node.Text("subgraph") && !seen[name] {
				seen[name] = true
				s.fetchNodes(graph, subgraph, path, seen)
			}
		}
	}
}
