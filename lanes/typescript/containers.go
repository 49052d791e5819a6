package typescript

import (
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
)

// fromContainer gives what a dependency container returns: an instance of the
// class that it is asked for, or else of the type argument.
func fromContainer(u *script.Unit, call *eval.Value) *eval.Value {
	isContainer := call.From("typedi") || call.From("tsyringe") || call.From("inversify") || call.From("awilix")
	if !isContainer || call.Base.Text != "get" && call.Base.Text != "resolve" {
		return nil
	}
	if class := u.Arg(call.Args, 0); class.Kind == eval.Class {
		return u.InstanceOf(class)
	}
	if len(call.Items) == 1 {
		return call.Items[0]
	}
	return eval.Anything
}
