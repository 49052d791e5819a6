package mybatisflex

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// describeChainCall makes an update chain an object that holds the values which its set method is given.
func describeChainCall(out *link.Out, call model.Call) {
	switch name := call.Name(); {
	case name == "updateChain",
		(name == "of" || name == "create") && call.Arg(0).Type().Is("java.lang.Class", baseMapper):
		values.Describe(out, call, func(s *values.Site) flow.Value { return s.Object() })
	case name == "set" && len(call.Args()) > 1:
		key := call.Arg(0).Name()
		if call.Arg(0).Kind() == ir.MethodRef {
			key = shape.PropertyAfter(key, "get", "is", "")
		}
		values.Describe(out, call, func(s *values.Site) flow.Value {
			s.Add(s.Receiver().Field(crud.SetKey(key)), s.Arg(1), s.Line)
			return s.Receiver()
		})
	}
}

// writesNulls reports whether a call stores the fields that are null too. Only a mapper's plain insert does by default.
func writesNulls(call model.Call) bool {
	if flag := call.Arg(1); flag.Type().Is("boolean", "java.lang.Boolean") {
		return flag.Const().Text != "true"
	}
	name := call.Name()
	return call.On(baseMapper) && strings.HasPrefix(name, "insert") && !strings.Contains(name, "Selective")
}
