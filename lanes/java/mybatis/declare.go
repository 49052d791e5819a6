package mybatis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/link"
	"github.com/cascade-graph/cascade/lanes/java/model"
	"github.com/cascade-graph/cascade/lanes/java/sqlsite"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const keySuffix = "!selectKey"

// declare adds the source's statements, fragments and result maps to its file's shard.
func (s *source) declare(out *link.Out) {
	for _, d := range s.definitions {
		if d.sort == statementSort {
			d.declareStatement(out)
			continue
		}
		// Annotations are part of their method, which is declared already.
		if s.file.Resource() != nil {
			out.Declare(fact.Declaration{
				ID: d.id, Name: d.name, Kind: d.Tag, Signature: "<" + d.Tag + ` id="` + d.name + `">`, Span: d.Span, Digest: d.Digest,
			})
		}
	}
}

func (d *definition) declareStatement(out *link.Out) {
	base := fact.Statement{ID: d.id, Name: d.name, Span: d.Span, Digest: d.Digest, DataSource: d.dataSource()}
	d.emit(out, base, d.shared())
	d.emitTriggers(out, d.id, true)
	var keyed []string
	for i := range d.statement.Keys {
		key := &d.statement.Keys[i]
		if slices.Contains(keyed, strings.ToLower(key.Database)) {
			continue
		}
		keyed = append(keyed, strings.ToLower(key.Database))
		base.ID, base.Name, base.Span, base.Digest = sqlsite.Extend(d.id, keySuffix), d.name+keySuffix, key.Span, key.Digest
		d.emit(out, base, d.render(key, Arguments{}))
	}
}

// emit adds a statement for each variant of the rendering.
func (d *definition) emit(out *link.Out, statement fact.Statement, r *rendering) {
	for _, v := range r.variants {
		statement.SQL, statement.Dialect = v.sql, strings.ToLower(v.database)
		out.Shard.Statements = append(out.Shard.Statements, statement)
	}
	for _, fragment := range r.fragments {
		if statement.Specializes == "" {
			out.Edge(fact.Edge{From: statement.ID, To: fragment.id, Type: fact.Uses, Line: statement.Span.Line})
		}
	}
	for _, problem := range slices.Concat(r.problems, d.statement.Problems) {
		d.gap(out, statement.ID, problem)
	}
}

func (d *definition) gap(out *link.Out, from, reason string) {
	out.Shard.Gaps = union(out.Shard.Gaps, fact.Gap{Kind: fact.GapStatement, From: from, Name: d.name, Line: d.Span.Line, Reason: reason})
}

func (d *definition) dataSource() string {
	class := d.source.file.World().Class(d.source.xml.Namespace, d.source.file)
	if class.IsLibrary() {
		return ""
	}
	var method *model.Method
	if methods := class.MethodsNamed(d.name); len(methods) > 0 {
		method = methods[0]
	}
	return sqlsite.DataSource(method.Annotations(), class.Annotations())
}

// emitTriggers links the statement, or a copy of it, to its key query and its nested selects.
func (d *definition) emitTriggers(out *link.Out, from string, original bool) {
	if keys := d.statement.Keys; len(keys) > 0 {
		out.Edge(fact.Edge{
			From: from, To: sqlsite.Extend(d.id, keySuffix), Type: fact.Executes, Grade: fact.Exact, Line: keys[0].Span.Line, Rule: "select-key",
		})
	}
	t := triggers{out: out, statement: d, from: from, original: original}
	for _, reference := range d.statement.ResultMaps {
		t.visit(d.source, reference, nil, fact.Exact)
	}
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

// maxResultMaps bounds a walk over maps that extend or hold one another in a circle.
const maxResultMaps = 1000

// visit follows a reference to a result map, without the properties that a map below it overrides.
func (t *triggers) visit(in *source, reference string, hidden []string, grade fact.Grade) {
	candidates := in.resolve(resultMapSort, reference)
	if len(candidates) == 0 {
		t.statement.gap(t.out, t.from, "no result map is named "+reference)
		return
	}
	d := cmp.Or(t.statement.choose(candidates, t.statement.database), candidates[0])
	key := visit{d, strings.Join(hidden, " ")}
	if slices.Contains(t.seen, key) || len(t.seen) >= maxResultMaps {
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
