package route

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Handlers returns the code that a library runs when it calls a handler given in the frame being linked. A lambda is
// declared under the name.
func Handlers(out *link.Out, handler model.Expr, name string) []string {
	if reference, ok := handler.Call(); ok && handler.Kind() == ir.MethodRef {
		if id := reference.Method().ID(); id != "" && reference.Method().HasBody() {
			return []string{id}
		}
	}
	for _, m := range handler.Type().Erasure().MethodsNamed("handle") {
		if m.HasBody() {
			return []string{m.ID()}
		}
	}
	if class := handler.Type().Erasure(); handler.Kind() != ir.Lambda && !class.IsLibrary() {
		// An object of a class with one public method is there for that method.
		public := slices.DeleteFunc(slices.Clone(class.Methods()), func(m *model.Method) bool {
			return !m.HasBody() || !m.Has(ir.Public)
		})
		if len(public) == 1 {
			return []string{public[0].ID()}
		}
	}
	// A lambda is part of the method around it, which reaches what every route does.
	// So the route gets a node of its own, with the edges and the gaps of its lines.
	first, last := handler.Line(), lastLine(handler)
	id := DeclareHandler(out, name, first, last)
	for _, edge := range out.Shard.Edges {
		if edge.From == out.From() && edge.Type.Graded() && edge.Line >= first && edge.Line <= last {
			edge.From = id
			out.Edge(edge)
		}
	}
	for _, gap := range out.Shard.Gaps {
		if gap.From == out.From() && gap.Line >= first && gap.Line <= last {
			gap.From = id
			out.Shard.Gaps = append(out.Shard.Gaps, gap)
		}
	}
	return []string{id}
}

func lastLine(e model.Expr) int {
	tree, last := e.Frame.File().Summary(), 0
	for _, node := range tree.Nodes[e.Node():tree.Nodes[e.Node()].End] {
		last = max(last, int(node.Line))
	}
	return last
}

// DeclareHandler declares some lines of the frame being linked as a handler of their own, and returns its id.
func DeclareHandler(out *link.Out, name string, first, last int) string {
	id := HandlerID(out.From(), name)
	span := fact.Span{Line: first, EndLine: last}
	out.Declare(fact.Declaration{ID: id, Name: name, Kind: "route", Parent: out.From(), Span: span, Synthetic: true})
	return id
}

// HandlerID returns the id of a handler that is declared inside other code.
func HandlerID(within, name string) string { return fact.ExtendID(within, "["+name+"]") }
