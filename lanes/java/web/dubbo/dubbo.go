// Package dubbo follows a call through a Dubbo reference to the classes that export its interface.
package dubbo

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	apache  = "org.apache.dubbo.config.annotation."
	alibaba = "com.alibaba.dubbo.config.annotation."
)

// Framework returns the framework.
func Framework() link.Framework { return link.Framework{Call: linkCall} }

func linkCall(out *link.Out, call model.Call) {
	contract := call.ReceiverType().Erasure()
	if contract == nil || contract.IsJDK() || call.Method().HasBody() || !isReference(call, contract) {
		return
	}
	found := false
	for _, class := range contract.Subtypes() {
		if exports(class, contract) && out.DispatchTo(call, class, "dubbo") {
			found = true
		}
	}
	if !found && !out.File.Test {
		out.GapAt(call.Expr, fact.GapCall, call.Name(), "no class here exports "+contract.Name+" through Dubbo")
	}
}

func isReference(call model.Call, contract *model.Class) bool {
	if !contract.IsLibrary() && !contract.Has(ir.Interface) {
		return false
	}
	if !call.Receiver().Exists() {
		return false
	}
	if slices.Contains(interfacesOf(call.Frame.File(), "reference"), contract.Qualified) {
		return true
	}
	annotations := call.Receiver().Field().Annotations()
	return len(annotations) > 0 && annotations.Find(apache+"DubboReference", apache+"Reference", alibaba+"Reference") != nil
}

func exports(class, contract *model.Class) bool {
	return class.IsConcrete() && !class.File().Test && (class.Annotations().Find(apache+"DubboService", apache+"Service", alibaba+"Service") != nil ||
		slices.Contains(interfacesOf(class.File(), "service"), contract.Qualified))
}

type elementsMemo struct {
	*layout.Module
	name string
}

// interfacesOf returns what the <dubbo:reference> or <dubbo:service> elements around a file name.
func interfacesOf(file *model.File, element string) []string {
	w := file.World()
	return model.Memo(w, elementsMemo{file.Module, element}, func() (names []string) {
		for _, e := range w.Config.For(file.Module).Elements(element) {
			if name := e.Attr("interface"); name != "" {
				names = append(names, name)
			}
		}
		return names
	})
}
