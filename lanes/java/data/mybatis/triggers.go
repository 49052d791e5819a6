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
// For the original it returns the columns that its result maps read, and the references that lead nowhere.
func (d *definition) emitTriggers(out *link.Out, from string, original bool) ([]fact.Result, []fact.Fault) {
	if keys := d.statement.Keys; len(keys) > 0 {
		out.Edge(fact.Edge{
			From: from, To: fact.ExtendID(d.id, keySuffix), Type: fact.Executes, Grade: fact.Exact,
			Line: keys[0].Span.Line, Rule: "select-key",
		})
	}
	t := triggers{out: out, statement: d, from: from, original: original}
	for _, reference := range d.statement.ResultMaps {
		t.visit(d.source, reference, mapUse{grade: fact.Exact})
	}
	return t.results, t.faults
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
	// open holds the maps being visited, which a map that holds itself under a prefix comes back to.
	open    []*definition
	results []fact.Result
	faults  []fact.Fault
}

func (t *triggers) missing(cause string) {
	t.statement.gap(t.out, t.from, cause)
	t.faults = union(t.faults, missingElement(cause))
}

type visit struct {
	resultMap      *definition
	hidden, prefix string
}

// resultMapCap bounds a walk over maps that extend or hold one another in a circle.
var resultMapCap = fact.Cap{Most: 1000, Of: "result maps below one statement"}

// A mapUse says how a statement comes to a result map.
type mapUse struct {
	grade fact.Grade
	// prefix goes in front of the map's columns.
	prefix string
	// extender is the type of the map that extends this one, and hidden the properties that it overrides.
	extender *model.Class
	hidden   []string
	// lost names the property that the map's object should go to, if its holder lacks it.
	lost string
}

// visit follows a reference to a result map.
func (t *triggers) visit(in *source, reference string, use mapUse) {
	candidates := in.resolve(resultMapSort, reference)
	if len(candidates) == 0 {
		t.missing("no result map is named " + reference)
		return
	}
	d := cmp.Or(t.statement.choose(candidates, t.statement.database), candidates[0])
	key := visit{d, strings.Join(use.hidden, " "), use.prefix}
	if slices.Contains(t.seen, key) || slices.Contains(t.open, d) && use.prefix != "" {
		return
	}
	if resultMapCap.Exceeded(len(t.seen) + 1) {
		sqlsite.ReportCap(t.out, resultMapCap, t.from, t.statement.Span.Line)
		return
	}
	t.seen, t.open = append(t.seen, key), append(t.open, d)
	defer func() { t.open = t.open[:len(t.open)-1] }()
	if t.original {
		t.results = append(t.results, d.results(use)...)
		t.out.Edge(fact.Edge{
			From: t.from, To: cmp.Or(d.resultMap.Method, d.id), Type: fact.Uses, Line: t.statement.Span.Line,
		})
	}
	for _, mapping := range d.resultMap.Links {
		if slices.Contains(use.hidden, mapping.Property) {
			continue
		}
		grade := use.grade
		if mapping.Conditional {
			grade = fact.SoundSet
		}
		if mapping.Select != "" {
			t.execute(d.source, mapping.Select, grade)
		}
		if mapping.ResultMap != "" {
			lost := cmp.Or(use.lost, lostAssociation(cmp.Or(use.extender, d.mappedClass()), mapping.Property))
			t.visit(d.source, mapping.ResultMap, mapUse{
				grade: grade, prefix: use.prefix + mapping.ColumnPrefix, lost: lost,
			})
		}
	}
	if d.resultMap.Extends != "" {
		use.hidden, use.extender = union(slices.Clone(use.hidden), d.resultMap.Overrides...), cmp.Or(use.extender,
			d.mappedClass())
		t.visit(d.source, d.resultMap.Extends, use)
	}
}

func (t *triggers) execute(in *source, reference string, grade fact.Grade) {
	ids := idsOf(in.resolve(statementSort, reference))
	if len(ids) == 0 {
		ids = inherited(in.file, reference, in.xml.Namespace)
	}
	if len(ids) == 0 {
		t.missing("no statement is named " + reference + ", which a result map selects with")
	}
	if len(ids) > 1 {
		grade = fact.SoundSet
	}
	for _, id := range ids {
		t.out.Edge(fact.Edge{
			From: t.from, To: id, Type: fact.Executes, Grade: grade, Line: t.statement.Span.Line, Rule: "nested-select",
		})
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
