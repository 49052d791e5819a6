package link

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// linkInitializer leads from a class's constructors to the code of an instance field or block.
// A function kept in a field runs where the field is read instead.
func (o *Out) linkInitializer(class *model.Class, frame *model.Frame) {
	if !frame.RunsOnCreation() || !callsProject(frame) {
		return
	}
	edge := fact.Edge{To: frame.Original(), Type: fact.Dispatches, Grade: fact.Exact, Rule: "initializer"}
	spelt := false
	for _, m := range class.Constructors() {
		if m.HasBody() {
			edge.From, edge.Line, spelt = m.ID(), m.Line(), true
			o.Edge(edge)
		}
	}
	// A creation that finds no constructor in the source calls the class.
	if !spelt {
		edge.From, edge.Line = class.ID(), class.Line()
		o.Edge(edge)
	}
}

func callsProject(frame *model.Frame) bool {
	for call := range frame.Calls() {
		if call.Kind() != ir.MethodRef && (!call.Method().IsLibrary() || !call.ReceiverType().Erasure().IsLibrary()) {
			return true
		}
	}
	_, provided := frame.ProviderCalls()
	return provided != nil
}
