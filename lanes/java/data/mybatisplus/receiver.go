package mybatisplus

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// The library's classes. The stubs put its other and older ones below these.
const (
	baseMapper   = "com.baomidou.mybatisplus.core.mapper.BaseMapper"
	service      = "com.baomidou.mybatisplus.extension.repository.IRepository"
	serviceBase  = "com.baomidou.mybatisplus.extension.repository.AbstractRepository"
	activeRecord = "com.baomidou.mybatisplus.extension.activerecord.Model"
	wrapperClass = "com.baomidou.mybatisplus.core.conditions.Wrapper"
	chainWrapper = "com.baomidou.mybatisplus.extension.conditions.ChainWrapper"
	joinWrapper  = "com.github.yulichang.interfaces.MPJBaseJoin"
)

var (
	staticHelpers = []string{
		"com.baomidou.mybatisplus.extension.toolkit.Db", "com.baomidou.mybatisplus.extension.toolkit.SimpleQuery",
	}
	// mapperRoots are the interfaces that a project's mappers name.
	mapperRoots = []string{
		baseMapper, "com.github.yulichang.base.MPJBaseMapper", "com.baomidou.mybatisplus.mapper.BaseMapper",
	}
)

// A role says what a call is made on.
type role uint8

const (
	noRole  role = iota
	onStore      // a mapper or a service
	onRecord
	onChain
	onHelper
	onFacade      // an interface of the project, which a service implements with what it inherits
	onLibraryBase // a class, or its interface, that gives its mapper to another library's base class
)

func roleOf(call model.Call) role {
	switch {
	case call.On(baseMapper, service):
		return onStore
	case call.On(activeRecord):
		return onRecord
	case call.On(chainWrapper, joinWrapper):
		// On a wrapper these names add to the query instead of running it.
		if strings.HasPrefix(call.Name(), "select") || call.Name() == "exists" && len(call.Args()) > 0 {
			return noRole
		}
		return onChain
	case call.On(staticHelpers...):
		return onHelper
	case len(servicesBehind(call)) > 0:
		return onFacade
	case len(mappersOfLibraryBase(call)) > 0:
		return onLibraryBase
	}
	return noRole
}

// mappersOfLibraryBase returns the mappers among the type arguments of the unknown classes that the receiver
// may extend.
func mappersOfLibraryBase(call model.Call) (mappers []*model.Type) {
	receiver := call.ReceiverType().Erasure()
	if receiver.IsLibrary() || !call.Method().IsLibrary() || len(receiver.Type().Args) > 0 {
		return nil
	}
	for _, class := range append([]*model.Class{receiver}, receiver.Subtypes()...) {
		for _, t := range class.Ancestors() {
			at := slices.IndexFunc(t.Args, func(arg *model.Type) bool {
				return !arg.IsVariable() && arg.Is(baseMapper)
			})
			if at >= 0 && t.Class.IsLibrary() && !t.Class.IsJDK() && call.Frame.File().Reaches(class.File()) {
				mappers = append(mappers, t.Args[at])
			}
		}
	}
	return mappers
}

func servicesBehind(call model.Call) (classes []*model.Class) {
	m := call.Method()
	if m.IsLibrary() || m.HasBody() || !m.Class.Has(ir.Interface) {
		return nil
	}
	for _, sub := range call.ReceiverType().Erasure().Subtypes() {
		if sub.IsConcrete() && sub.Is(service) && !sub.Implementation(m).HasBody() &&
			call.Frame.File().Reaches(sub.File()) {
			classes = append(classes, sub)
		}
	}
	// Which of several a generic interface means is not for this call to say.
	if len(classes) > 1 && len(m.Class.Type().Args) > 0 {
		given := call.Frame.Substitute(call.ReceiverType()).AsClass(m.Class).Arg(0)
		return slices.DeleteFunc(classes, func(c *model.Class) bool {
			return c.Type().AsClass(m.Class).Arg(0).Erasure() != given.Erasure()
		})
	}
	return classes
}

// startsChain tells update() and Db.update(Class), which only make a wrapper, from the updates that run.
func startsChain(call model.Call) bool {
	return call.Name() == "update" && call.Type().Is(chainWrapper)
}
