package mybatisplus

import (
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

const wrappers = "com.baomidou.mybatisplus.core.toolkit.Wrappers"

// describeWrapperCall makes a wrapper an object that holds the values which its set method is given, and no others.
func describeWrapperCall(out *link.Out, call model.Call) {
	if !call.Method().IsLibrary() || call.Kind() != ir.Call && call.Kind() != ir.New {
		return
	}
	switch {
	case call.Kind() == ir.Call && call.On(wrapperTypes...):
		if call.Name() == "set" {
			values.Describe(out, call, describeSet)
		}
	case call.On(wrapperTypes...), call.On(service, wrappers) && call.Type().Is(wrapperClass, chainWrapper):
		values.Describe(out, call, func(s *values.Site) flow.Value { return s.Object() })
	}
}

func describeSet(s *values.Site) flow.Value {
	args := withoutFlags(s.Call)
	if len(args) < 2 {
		return s.Receiver()
	}
	key := flow.AnyKey
	if name := args[0].Const(); name.Kind == model.String {
		key = crud.SetKey(name.Text)
	} else if args[0].Kind() == ir.MethodRef {
		key = crud.SetKey(shape.PropertyAfter(args[0].Name(), "get", "is", ""))
	}
	s.Add(s.Receiver().Field(key), s.Arg(s.Count()-len(args)+1), s.Line)
	return s.Receiver()
}
