package mybatis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	ruleMapper  = "mapper-method"
	noStatement = "no mapper XML or annotation defines a statement for this method"
)

// A Binding is the statement that a method of a mapper runs, or the few that it may be.
type Binding struct{ definitions []*definition }

// Bind finds a method's statement as MyBatis does: in the mapper's namespace, then in those of its supertypes.
func Bind(mapper *model.Class, method string) Binding {
	for _, t := range mapper.Ancestors() {
		class := t.Class
		if class.IsLibrary() {
			continue
		}
		w := class.File().World()
		found := nearest(namespaceNamed(w, class.Qualified).members[member{name: method}], class.File())
		// The file may be meant for another module's interface of the same name.
		if len(found) == 0 || rank(class.File(), found[0].source.file) == unrelated &&
			w.Class(class.Qualified, found[0].source.file) != class {
			found = annotated(w, class).members[member{name: method}]
		}
		if len(found) > 0 {
			return Binding{found}
		}
	}
	return Binding{}
}

// Exists reports whether there is such a statement.
func (b Binding) Exists() bool { return len(b.definitions) > 0 }

// Holes returns the expressions that the statement splices in.
func (b Binding) Holes() (holes []string) {
	for _, d := range b.definitions {
		holes = union(holes, d.shared().holes...)
	}
	return holes
}

// Execute links a call to the statement: to a copy of it if the call settles anything about it.
func (b Binding) Execute(out *link.Out, call model.Call, arguments Arguments, grade fact.Grade) {
	ids := idsOf(b.definitions)
	if len(ids) > 1 {
		grade = fact.SoundSet
	}
	through := ""
	if m := call.Method(); !m.IsLibrary() && !m.HasBody() {
		// A copy of the method keeps it on the path, so that its impact has this caller.
		through = sqlsite.CopyID(out, call, m.ID())
		out.Declare(fact.Declaration{ID: through, Name: m.Name, Kind: "method", Specializes: m.ID()})
		out.Supersede()
		if call.Kind() == ir.MethodRef {
			out.EdgeAt(call.Expr, fact.Passes, through, fact.SoundSet, "copy-for-call")
		} else {
			out.EdgeAt(call.Expr, fact.Dispatches, through, fact.Exact, "copy-for-call")
		}
	}
	var run []string
	for _, id := range ids {
		if dataSource := sqlsite.DataSourceAt(call); arguments.settleAnything() || dataSource != "" {
			id = b.specialize(out, call, id, arguments, dataSource)
		}
		run = append(run, id)
		if through == "" {
			sqlsite.Execute(out, call, id, grade, ruleMapper)
		} else {
			out.Edge(fact.Edge{
				From: through, To: id, Type: fact.Executes, Grade: grade, Line: call.Method().Line(), Rule: ruleMapper,
			})
		}
	}
	if through == "" {
		describeCall(out, call, run)
	} else {
		describeMethod(out, through, call.Method(), run)
	}
}

func (b Binding) specialize(
	out *link.Out, call model.Call, original string, arguments Arguments, dataSource string,
) string {
	id := sqlsite.CopyID(out, call, original)
	if slices.ContainsFunc(out.Shard.Statements, func(s fact.Statement) bool { return s.ID == id }) {
		return id
	}
	for _, d := range b.definitions {
		if d.id == original && !d.isPassedOver(out) {
			statement := fact.Statement{
				ID: id, Name: d.name, Span: sqlsite.Place(out, call), Specializes: original,
				DataSource: cmp.Or(d.dataSource(), dataSource),
			}
			r := d.render(d.statement, arguments)
			d.emit(out, statement, r)
			d.describe(out, id, r)
			d.emitTriggers(out, id, false)
		}
	}
	return id
}

// linkInterface declares an interface's annotated statements and links its methods to theirs.
func linkInterface(out *link.Out, class *model.Class) {
	if !class.Has(ir.Interface) || out.File.Test || !isMapper(out.World, class) {
		return
	}
	for _, s := range annotated(out.World, class).sources {
		s.declare(out)
	}
	for _, m := range class.Methods() {
		if m.HasBody() || m.IsImplied() {
			continue
		}
		linkProviders(out, m)
		ids := idsOf(Bind(class, m.Name).definitions)
		for _, id := range ids {
			out.Edge(fact.Edge{
				From: m.ID(), To: id, Type: fact.Executes, Grade: sqlsite.OneOf(len(ids)), Line: m.Line(),
				Rule: ruleMapper,
			})
		}
		describeMethod(out, m.ID(), m, ids)
		linked := slices.ContainsFunc(out.Shard.Edges, func(e fact.Edge) bool {
			return e.Type == fact.Executes && e.From == m.ID()
		})
		if !linked && len(class.Subtypes()) == 0 {
			out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
				Kind: fact.GapStatement, From: m.ID(), Name: m.Name, Line: m.Line(), Reason: noStatement,
			})
		}
	}
}

func linkProviders(out *link.Out, m *model.Method) {
	for _, a := range m.Annotations() {
		if strings.HasSuffix(annotationKind(a), "Provider") {
			for _, provider := range providers(m, a) {
				out.Edge(fact.Edge{
					From: m.ID(), To: provider.ID(), Type: fact.Dispatches, Grade: fact.Exact, Line: a.Line(),
					Rule: "sql-provider",
				})
			}
		}
	}
}

// baseMappers are the libraries' interfaces that make a mapper of whatever extends them.
var baseMappers = []string{
	"com.baomidou.mybatisplus.core.mapper.BaseMapper", "tk.mybatis.mapper.common.Marker",
	"com.mybatisflex.core.BaseMapper",
}

// readyMade are the statements of those libraries that mapper files and sessions refer to by name.
var readyMade = []string{"selectById", "selectByPrimaryKey", "selectCount", "insert", "updateById", "deleteById"}

type mapperMemo struct{ *model.Class }

func isMapper(w *model.World, class *model.Class) bool {
	return model.Memo(w, mapperMemo{class}, func() bool {
		return class.Is(baseMappers...) || slices.ContainsFunc(class.Ancestors(), func(t *model.Type) bool {
			c := t.Class
			return !c.IsLibrary() && (len(w.Resources(namespaceKey+c.Qualified)) > 0 ||
				c.Annotations().Find(annotations+"Mapper") != nil ||
				annotated(w, c) != &noAnnotations)
		})
	})
}

type subMappersMemo struct{ *model.Class }

// subMappers returns the mappers that extend an interface.
func subMappers(w *model.World, class *model.Class) []*model.Class {
	return model.Memo(w, subMappersMemo{class}, func() []*model.Class {
		return slices.DeleteFunc(slices.Clone(class.Subtypes()), func(sub *model.Class) bool {
			return !sub.Has(ir.Interface) || sub.File().Test || !isMapper(w, sub)
		})
	})
}

// Mappers returns the mapper interfaces that a value of the type can be. It returns none
// for a generic base whose arguments are not known, rather than every mapper there is.
func Mappers(t *model.Type, from *model.File) (mappers []*model.Class) {
	class, w := t.Erasure(), from.World()
	generic := class != nil && len(class.Type().Args) > 0
	switch {
	case class == nil || t.IsVariable() || generic && (sqlsite.IsOpen(t) || t.Arg(0) == nil):
		return nil
	case !generic && !class.IsLibrary() && isMapper(w, class):
		return []*model.Class{class}
	}
	for _, sub := range subMappers(w, class) {
		if len(sub.Type().Args) == 0 && from.Reaches(sub.File()) &&
			sub.Type().AsClass(class).Arg(0).Erasure() == t.Arg(0).Erasure() {
			mappers = append(mappers, sub)
		}
	}
	return mappers
}

// linkMapperCall handles the calls for which the edge from the mapper's method is not the whole truth.
func linkMapperCall(out *link.Out, call model.Call) {
	m := call.Method()
	if m.IsLibrary() || m.HasBody() || !m.Class.Has(ir.Interface) || out.Superseded() {
		return
	}
	if len(subMappers(out.World, m.Class)) > 0 {
		linkInheritedCall(out, call)
	} else if isMapper(out.World, m.Class) {
		b := Bind(m.Class, m.Name)
		if arguments := b.Arguments(call); arguments.settleAnything() ||
			b.Exists() && sqlsite.DataSourceAt(call) != "" {
			b.Execute(out, call, arguments, fact.Exact)
		}
	}
}

// linkInheritedCall links a method that several mappers share to the statement of the one called.
func linkInheritedCall(out *link.Out, call model.Call) {
	mappers := Mappers(call.ReceiverType(), out.File)
	if len(mappers) != 1 {
		mappers = nil
		for _, t := range sqlsite.Receivers(call) {
			mappers = union(mappers, Mappers(t, out.File)...)
		}
	}
	linked := false
	for _, mapper := range mappers {
		if b := Bind(mapper, call.Name()); b.Exists() {
			b.Execute(out, call, b.Arguments(call), sqlsite.OneOf(len(mappers)))
			linked = true
		}
	}
	switch {
	case linked || Bind(call.Method().Class, call.Name()).Exists():
	case slices.ContainsFunc(call.Targets(), func(t model.Target) bool { return t.Method.HasBody() }):
	case len(mappers) == 0:
		out.GapAt(call.Expr, fact.GapStatement, call.Name(), "which mapper is called is not known here")
	default:
		out.GapAt(call.Expr, fact.GapStatement, call.Name(), noStatement)
	}
}
