package link

import (
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Dispatch adds a target that a framework routes the call to, through a copy where the target needs one.
func (o *Out) Dispatch(call model.Call, target model.Target, grade fact.Grade, rule string) {
	ids, _ := o.idsFor(call, target)
	for _, id := range ids {
		o.EdgeAt(call.Expr, fact.Dispatches, id, grade, rule)
	}
}
