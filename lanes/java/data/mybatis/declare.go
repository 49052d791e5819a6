package mybatis

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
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
		if d.sort == resultMapSort {
			d.linkTargets(out)
		}
		// Annotations are part of their method, which is declared already.
		if s.file.Resource() != nil {
			out.Declare(fact.Declaration{
				ID: d.id, Name: d.name, Kind: d.Tag, Signature: "<" + d.Tag + ` id="` + d.name + `">`, Span: d.Span,
				Digest: d.Digest,
			})
		}
	}
}

func (d *definition) declareStatement(out *link.Out) {
	if d.isPassedOver(out) {
		d.passOver(out)
		return
	}
	base := fact.Statement{ID: d.id, Name: d.name, Span: d.Span, Digest: d.Digest, DataSource: d.dataSource()}
	own := base
	own.Results, own.Faults = d.emitTriggers(out, d.id, true)
	own.Faults = append(own.Faults, d.linkParameters(out)...)
	for _, problem := range d.shared().problems {
		own.Faults = append(own.Faults, missingElement(problem))
	}
	d.emit(out, own, d.shared())
	d.linkResultType(out)
	d.describe(out, d.id, d.shared())
	var keyed []string
	for i := range d.statement.Keys {
		key := &d.statement.Keys[i]
		if slices.Contains(keyed, strings.ToLower(key.Database)) {
			continue
		}
		keyed = append(keyed, strings.ToLower(key.Database))
		base.ID, base.Name = fact.ExtendID(d.id, keySuffix), d.name+keySuffix
		base.Span, base.Digest = key.Span, key.Digest
		d.emit(out, base, d.render(key, Arguments{}))
	}
}

// passOver counts a variant that never runs, and links only its parts, which a rename must still reach.
func (d *definition) passOver(out *link.Out) {
	out.Shard.VariantsLeftOut++
	var used []*definition
	if dynsql.HasInclude(d.statement.Body) {
		used = slices.Clone(d.shared().fragments)
	}
	for _, reference := range d.statement.ResultMaps {
		if resultMap := d.choose(d.source.resolve(resultMapSort, reference), d.database); resultMap != nil {
			used = append(used, resultMap)
		}
	}
	for _, element := range used {
		out.Edge(fact.Edge{From: d.id, To: element.id, Type: fact.Uses, Line: d.Span.Line})
	}
}

// emit adds a statement for each variant of the rendering.
func (d *definition) emit(out *link.Out, statement fact.Statement, r *rendering) {
	statement.Scoped = TenantColumns(out.File)
	for _, v := range r.variants {
		statement.SQL, statement.Parameters, statement.Dialect = v.sql, v.parameters, strings.ToLower(v.database)
		out.Shard.Statements = append(out.Shard.Statements, statement)
	}
	for _, fragment := range r.fragments {
		if statement.Specializes == "" {
			out.Edge(fact.Edge{From: statement.ID, To: fragment.id, Type: fact.Uses, Line: statement.Span.Line})
		}
	}
	for _, reached := range r.caps {
		sqlsite.ReportCap(out, reached, statement.ID, statement.Span.Line)
	}
	for _, problem := range slices.Concat(r.problems, d.statement.Problems) {
		d.gap(out, statement.ID, problem)
	}
}

// missingElement is the fault of a reference that leads nowhere in the project, and so counts only against a change.
func missingElement(cause string) fact.Fault {
	return fact.Fault{Cause: cause, Doubt: "a library's mapper may have it", Tolerated: true}
}

func (d *definition) gap(out *link.Out, from, reason string) {
	out.Shard.Gaps = union(out.Shard.Gaps, fact.Gap{
		Kind: fact.GapStatement, From: from, Name: d.name, Line: d.Span.Line, Reason: reason,
	})
}

// mapper returns the interface that the source's namespace names, or nil.
func (s *source) mapper() *model.Class {
	if class := s.file.World().Class(s.xml.Namespace, s.file); !class.IsLibrary() {
		return class
	}
	return nil
}

// method returns the mapper's method for a statement, or nil.
func (d *definition) method() *model.Method {
	for _, m := range d.source.mapper().MethodsNamed(d.name) {
		if !m.HasBody() {
			return m
		}
	}
	return nil
}

func (d *definition) dataSource() string {
	return sqlsite.DataSource(d.method().Annotations(), d.source.mapper().Annotations())
}
