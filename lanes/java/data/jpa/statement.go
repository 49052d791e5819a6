package jpa

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A statement is being gathered.
type statement struct {
	orm.Plan
	out      *link.Out
	entities mapping.Model
	// file holds the code, which for a copy is not the file being linked.
	file *model.File
	gaps []fact.Gap
	// line is where the file being linked calls the code, if the statement is a copy.
	line int
	// open says that only a caller can tell which entity is meant.
	open bool
	// digest covers the text of its JPQL, which tells an edited query from one whose entities have changed.
	digest uint64
	moved
}

func newStatement(out *link.Out, file *model.File, rule string) *statement {
	entities := mapping.Of(out.World)
	return &statement{Plan: entities.Sharing().NewPlan(rule), out: out, entities: entities, file: file}
}

func (s *statement) gap(kind fact.GapKind, name, reason string) {
	if gap := (fact.Gap{Kind: kind, Name: name, Reason: reason}); !slices.Contains(s.gaps, gap) {
		s.gaps = append(s.gaps, gap)
	}
}

func (s *statement) reached(limit fact.Cap) {
	gap := limit.Gap("", 0)
	s.gap(gap.Kind, gap.Name, gap.Reason)
}

// missing reports a path that does not resolve, as a fault if the entities surely lack one of its names.
// doubt is the caller's own reason not to be sure.
func (s *statement) missing(from orm.Path, names []string, doubt string) {
	s.gap(fact.GapStatement, strings.Join(names, "."), "the query names it, but no entity maps it")
	if fault, found := mapping.Missing(from, names...); found {
		fault.Doubt = cmp.Or(fault.Doubt, doubt)
		s.AddFault(fault)
	}
}

// entitiesOf returns the entities that the types stand for, and says so if one is unknown.
func (s *statement) entitiesOf(at model.Expr, types ...*model.Type) (found []*orm.Entity) {
	for _, t := range types {
		e := s.entities.Entity(t.Erasure())
		switch {
		case e != nil:
			if !slices.Contains(found, e) {
				found, s.subjects = append(found, e), append(s.subjects, e)
			}
		case s.leftToCallers(at):
			s.open = true
		case t.Erasure().IsLibrary() || t.IsVariable():
			s.gap(fact.GapStatement, at.String(), "the entity is not known here")
		default:
			s.gap(fact.GapStatement, t.Erasure().Name,
				"it is no JPA entity with annotations, so its tables are not known")
		}
	}
	return found
}

// leftToCallers reports whether each caller gets a copy of this code, in which more is known.
func (s *statement) leftToCallers(at model.Expr) bool {
	return at.Exists() && !s.out.InCopy() && at.Frame.Need() != dataflow.Need{}
}

// emit adds the statement, its gaps, and the edge to it.
func (s *statement) emit(declared fact.Statement, edge fact.Edge) {
	if s.Empty() && len(s.gaps) == 0 && !s.open {
		return
	}
	s.Fill(&declared)
	if slices.ContainsFunc(s.subjects, mapping.IsGuessed) {
		for i := range declared.Accesses {
			declared.Accesses[i].Doubtful = true
		}
	}
	s.id = declared.ID
	declared.Digest = cmp.Or(declared.Digest, s.digest)
	if declared.Span.Line == 0 {
		for i := range declared.Faults {
			declared.Faults[i].Line = s.line
		}
	}
	s.out.Shard.Statements = append(s.out.Shard.Statements, declared)
	edge.To, edge.Type = declared.ID, fact.Executes
	s.out.Edge(edge)
	s.out.Shard.Edges = append(s.out.Shard.Edges, s.Runs(declared.ID)...)
	for _, gap := range s.gaps {
		gap.From, gap.Line = declared.ID, cmp.Or(edge.Line, declared.Span.Line)
		s.out.Shard.Gaps = append(s.out.Shard.Gaps, gap)
	}
}

// emitAt adds a statement that belongs to the code being linked. The label tells it from that code's others.
func (s *statement) emitAt(at model.Expr, label, name string, grade fact.Grade, rule string) {
	declared := fact.Statement{
		ID: model.StatementID(s.out.From(), "#"+label), Name: name, Span: fact.Span{Line: at.Line()},
	}
	if s.out.InCopy() {
		declared.Specializes, declared.Span = model.StatementID(at.Frame.Original(), "#"+label), fact.Span{}
		s.line = sqlsite.Place(s.out, at.Frame.Caller).Line
	}
	// A flush or a lazy load is placed at the first of many causes, which need not all be in a task.
	async := label != "flush" && label != "lazy" && s.out.IsDeferred(at)
	s.emit(declared, fact.Edge{From: s.out.From(), Grade: grade, Line: at.Line(), Rule: rule, Async: async})
}

// callLabel tells a call from the others of that name in its method.
func callLabel(call model.Call) string {
	label, earlier := call.Name(), 0
	for other := range call.Frame.Calls() {
		if other.Node() < call.Node() && other.Name() == label {
			earlier++
		}
	}
	if earlier > 0 {
		label += "~" + strconv.Itoa(earlier+1)
	}
	return label
}

func (s *statement) emitCall(call model.Call, rule string) {
	grade := fact.Exact
	if call.Kind() == ir.MethodRef {
		grade = fact.SoundSet
	}
	s.emitAt(call.Expr, callLabel(call), call.ReceiverType().Erasure().Name+"."+call.Name(), grade, rule)
	s.describeCall(call)
}

// among lowers the grade when there are several candidates.
func among[T any](plan orm.Plan, candidates []T) orm.Plan {
	if len(candidates) > 1 {
		return plan.At(fact.SoundSet, "one-of-several-entities")
	}
	return plan
}

// classesIn returns the types that an expression of type Class<T> can stand for.
func classesIn(e model.Expr) (types []*model.Type) {
	if literal := e.Const(); literal.Kind == model.ClassValue {
		return []*model.Type{literal.Type}
	}
	for _, t := range e.Actual() {
		types = append(types, t.As("java.lang.Class").Arg(0))
	}
	return types
}

var containers = []string{
	"java.util.Optional", "java.util.stream.Stream", "java.util.concurrent.Future",
	"java.util.concurrent.CompletableFuture",
	"org.springframework.http.HttpEntity", "java.lang.Iterable",
	"reactor.core.publisher.Mono", "reactor.core.publisher.Flux", "kotlinx.coroutines.flow.Flow",
}

// contentOf looks through collections, pages, Optional and the like.
func contentOf(t *model.Type) *model.Type {
	var seen []*model.Class
	for t != nil {
		container := t.As(containers...)
		switch {
		case t.Dims > 0:
			t = t.Element()
		// A class can iterate over itself, so one that comes again must have been one of the arguments.
		case container == nil, slices.Contains(seen, t.Erasure()) && len(container.Arg(0).String()) >= len(t.String()):
			return t
		default:
			seen, t = append(seen, t.Erasure()), container.Arg(0)
		}
	}
	return nil
}
