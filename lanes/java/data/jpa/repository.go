package jpa

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const repositoryDefinition = "org.springframework.data.repository.RepositoryDefinition"

// repositoryTypes have the entity as their first argument.
var repositoryTypes = []string{
	"org.springframework.data.repository.Repository",
	"org.springframework.data.jpa.repository.JpaSpecificationExecutor",
	"org.springframework.data.repository.query.QueryByExampleExecutor",
	"org.springframework.data.querydsl.QuerydslPredicateExecutor",
	"io.hypersistence.utils.spring.repository.BaseJpaRepository",
}

func domainOf(repository *model.Type) *model.Type {
	return cmp.Or(repository.As(repositoryTypes...).Arg(0),
		repository.Erasure().Annotations().Get(repositoryDefinition).Value("domainClass").Type)
}

// standsAlone reports whether a query method means the same for every repository that has
// it, and so has a statement of its own. Any other gets one at each call.
func standsAlone(m *model.Method) bool {
	return !m.IsLibrary() && !m.HasBody() && m.Class.Has(ir.Interface) && len(m.Class.Type().Args) == 0
}

// linkRepository gives each query method its statement. One that a plain interface
// declares gets it here too, since only the repository knows the entity.
func linkRepository(out *link.Out, class *model.Class) {
	domain := domainOf(class.Type())
	if !class.Has(ir.Interface) || domain.IsVariable() {
		return
	}
	if root := mapping.Of(out.World).Aggregate(domain.Erasure()); root != nil && !mapping.NamesTable(domain.Erasure()) {
		declareAggregate(out, root, class)
	}
	for _, m := range class.AllMethods() {
		inherited := m.Class != class
		if !standsAlone(m) || (inherited && roleOf(out.World, m.Class.Type()) == repository) ||
			fragmentOf(class.Type(), m).Method != nil {
			continue
		}
		s := newStatement(out, out.File, "repository-method")
		for _, e := range s.storedBy(model.Expr{}, domain) {
			s.method(e, class.Type(), m.Name, m)
		}
		declared := fact.Statement{
			ID: model.StatementID(meta.MemberID(class, m), ""), Name: class.Name + "." + m.Name, Span: m.Span(),
		}
		edge := fact.Edge{From: m.ID(), Grade: fact.Exact, Rule: "repository-method"}
		if inherited {
			declared.Span, edge.Grade = fact.Span{Line: class.Line()}, fact.SoundSet
		} else {
			declared.Digest, edge.Line = out.Declaration(m.ID()).Digest, m.Line()
		}
		s.emit(declared, edge)
		s.describeMethod(class, m)
	}
}

func linkRepositoryCall(out *link.Out, call model.Call) {
	if call.Kind() == ir.New || call.Kind() == ir.Delegate || call.Method().HasBody() || call.Method().IsImplied() {
		return
	}
	if m := call.Method(); m != nil && m.Class.IsJDK() {
		return
	}
	receivers := []*model.Type{call.ReceiverType()}
	if domain := domainOf(receivers[0]); (domain == nil || domain.IsVariable() || receivers[0].IsVariable()) &&
		call.Receiver().Exists() {
		receivers = call.Receiver().Actual()
	}
	var s *statement
	for _, receiver := range receivers {
		linkLifecycle(out, call, domainOf(receiver), true)
		m := call.Method()
		if m != nil && call.Receiver().Kind() != ir.Super {
			m = receiver.Erasure().Implementation(m)
		}
		if fragment := fragmentOf(receiver, m); fragment.Method != nil {
			out.Dispatch(call, fragment, fact.Exact, "repository-fragment")
		} else if !m.HasBody() && !standsAlone(m) && !out.File.Test {
			if s == nil {
				s = newStatement(out, call.Frame.File(), "repository-method")
				s.Plan = among(s.Plan, receivers)
			}
			s.inheritedMethod(call, receiver, m)
		} else if standsAlone(m) && len(receivers) == 1 && !out.File.Test {
			linkSortedCall(out, call, receiver, m)
		}
	}
	if s != nil {
		s.emitCall(call, "repository-method")
	}
}

func (s *statement) inheritedMethod(call model.Call, receiver *model.Type, m *model.Method) {
	for _, e := range s.storedBy(call.Expr, domainOf(receiver)) {
		s.method(e, receiver, call.Name(), m)
		s.loadForMerge(call, e)
		s.sort(e, queryOn(receiver, m), sortedBy(call))
		// A specification's code has a statement of its own, but an example's does not.
		isExample := func(arg model.Expr) bool { return arg.Type().Is(dataDomain + "Example") }
		if slices.ContainsFunc(call.Args(), isExample) {
			s.At(fact.SoundSet, "query-by-example").Scan(e)
		}
	}
}

// fragmentOf finds the code that Spring Data runs for a method: in the fragment's class
// with "Impl" added, in the repository's, or in a base class of the project's own.
func fragmentOf(repository *model.Type, m *model.Method) model.Target {
	class := repository.Erasure()
	if m.IsLibrary() || m.HasBody() || class.IsLibrary() || !class.Has(ir.Interface) {
		return model.Target{}
	}
	candidates := meta.Running(m.Class.Subtypes(), class.File())
	candidates = slices.DeleteFunc(candidates, func(c *model.Class) bool {
		return !c.IsConcrete() || (c.Name != m.Class.Name+"Impl" && c.Name != class.Name+"Impl" &&
			!c.Is("org.springframework.data.jpa.repository.support.SimpleJpaRepository"))
	})
	if beside := class.File().World().Class(class.Qualified+"Impl", class.File()); !beside.IsLibrary() {
		candidates = slices.Insert(candidates, 0, beside)
	}
	for _, candidate := range candidates {
		code := candidate.Implementation(m)
		if !code.HasBody() {
			continue
		}
		receiver := candidate.Type()
		if given := repository.AsClass(m.Class); given != nil && len(receiver.Args) > 0 &&
			len(given.Args) == len(receiver.Args) {
			receiver = &model.Type{Class: candidate, Args: given.Args}
		}
		return model.Target{Method: code, Receivers: []*model.Type{receiver}}
	}
	return model.Target{}
}
