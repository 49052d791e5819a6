package values

import (
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file says which values decide something. A template's conditions are among what it shows.

// condition is Value for an expression that is tested.
func (w *Writer) condition(n ir.Node) flow.Value {
	w.deciding++
	v := w.Value(n)
	w.deciding--
	w.test(v, n)
	return v
}

func (w *Writer) test(v flow.Value, at ir.Node) {
	if w.Names == nil && w.displaying == 0 {
		w.Test(v, at.Line())
	}
}

// testKey is for "key in object".
func (w *Writer) testKey(object flow.Value, key ir.Node) {
	if key.Kind() == ir.String {
		w.test(object.Field(key.Text()), key)
	} else {
		w.test(object.Field(flow.AnyKey), key)
	}
}

// testOperands is for a library's call in a condition, whose result may carry nothing of what it has looked at.
func (c *Call) testOperands() {
	object := c.On
	c.test(object, c.Node)
	for arg := range c.Node.All(ir.Arg) {
		switch kind := arg.Kind(); {
		case kind == ir.String && (c.Name == "has" || c.Name == "hasOwn" || c.Name == "hasOwnProperty"):
			c.testKey(object, arg)
		case kind == ir.Function: // as for every and some
			c.test(c.results.Value(arg), arg)
		case kind != ir.Object && kind != ir.Array && !c.namesFunction(arg):
			object = c.Once(arg)
			c.test(object, arg)
		}
	}
}
