package mybatis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// emitTriggers links the statement, or a copy of it, to its key query and its nested selects.
func (d *definition) emitTriggers(out *link.Out, from string, original bool) {
	if keys := d.statement.Keys; len(keys) > 0 {
		out.Edge(fact.Edge{
			From: from, To: model.ExtendID(d.id, keySuffix), Type: fact.Executes, Grade: fact.Exact, Line: keys[0].Span.Line, Rule: "select-key",
		})
	}
	t := triggers{out: out, statement: d, from: from, original: original}
	for _, reference := range d.statement.ResultMaps {
		t.visit(d.source, reference, nil, fact.Exact)
	}
}

// LinkResultMap links a statement that a library adds to a mapper to the nested selects of a result map.
func LinkResultMap(out *link.Out, statement fact.Statement, mapper *model.Class, reference string) {
	d := definition{
		member: member{name: statement.Name}, Element: &mapperxml.Element{Span: statement.Span},
		statement: &mapperxml.Statement{ResultMaps: []string{reference}},
		source:    &source{file: mapper.File(), xml: &mapperxml.File{Namespace: mapper.Qualified}},
	}
	d.emitTriggers(out, statement.ID, statement.Specializes == "")
}

// triggers walks the result maps of one statement.
type triggers struct {
	out       *link.Out
	statement *definition
	from      string
	original  bool
	seen      []visit
}

type visit struct {
	resultMap *definition
	hidden    string
}

// resultMapCap bounds a walk over maps that extend or hold one another in a circle.
var resultMapCap = fact.Cap{Most: 1000, Of: "result maps below one statement"}

// visit follows a reference to a result map, without the properties that a map below it overrides.
func (t *triggers) visit(in *source, reference string, hidden []string, grade fact.Grade) {
	candidates := in.resolve(resultMapSort, reference)
	if len(candidates) == 0 {
		t.statement.gap(t.out, t.from, "no result map is named "+reference)
		return
	}
	d := cmp.Or(t.statement.choose(candidates, t.statement.database), candidates[0])
	key := visit{d, strings.Join(hidden, " ")}
	if slices.Contains(t.seen, key) {
		return
	}
	if resultMapCap.Exceeded(len(t.seen) + 1) {
		sqlsite.ReportCap(t.out, resultMapCap, t.from, t.statement.Span.Line)
		return
	}
	t.seen = append(t.seen, key)
	if t.original {
		t.out.Edge(fact.Edge{From: t.from, To: cmp.Or(d.resultMap.Method, d.id), Type: fact.Uses, Line: t.statement.Span.Line})
	}
	for _, mapping := range d.resultMap.Links {
		if slices.Contains(hidden, mapping.Property) {
			continue
		}
		grade := grade
		if mapping.Conditional {
			grade = fact.SoundSet
		}
		if mapping.Select != "" {
			t.execute(d.source, mapping.Select, grade)
		}
		if mapping.ResultMap != "" {
			t.visit(d.source, mapping.ResultMap, nil, grade)
		}
	}
	if d.resultMap.Extends != "" {
		t.visit(d.source, d.resultMap.Extends, union(slices.Clone(hidden), d.resultMap.Overrides...), grade)
	}
}

func (t *triggers) execute(in *source, reference string, grade fact.Grade) {
	ids := idsOf(in.resolve(statementSort, reference))
	if len(ids) == 0 {
		ids = inherited(in.file, reference, in.xml.Namespace)
	}
	if len(ids) == 0 {
		t.statement.gap(t.out, t.from, "no statement is named "+reference+", which a result map selects with")
	}
	if len(ids) > 1 {
		grade = fact.SoundSet
	}
	for _, id := range ids {
		t.out.Edge(fact.Edge{From: t.from, To: id, Type: fact.Executes, Grade: grade, Line: t.statement.Span.Line, Rule: "nested-select"})
	}
}

// inherited returns the id of a statement that a library's base mapper adds to a namespace.
func inherited(from *model.File, reference, current string) []string {
	space, name := split(reference, current)
	class := from.World().Class(space, from)
	if class.IsLibrary() || !class.Is(baseMappers...) || !slices.Contains(readyMade, name) {
		return nil
	}
	return []string{sqlsite.MemberID(class, name)}
}
