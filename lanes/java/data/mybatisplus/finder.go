package mybatisplus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// A finder gathers the mappers that one call can go through.
type finder struct {
	out     *link.Out
	mappers []crud.Mapper
	missed  bool
}

func mappersOf(out *link.Out, call model.Call) (mappers []crud.Mapper, complete bool) {
	f := finder{out: out}
	switch roleOf(call) {
	case onChain:
		f.addChain(call.Receiver())
	case onHelper:
		f.addHelper(call)
	case onRecord:
		for _, t := range sqlsite.Receivers(call) {
			f.addEntity(t, "")
		}
	case onFacade:
		for _, class := range servicesBehind(call) {
			f.addStore(class.Type())
		}
	case onLibraryBase:
		for _, mapper := range mappersOfLibraryBase(call) {
			f.addStore(mapper)
		}
	default:
		f.addStores(call)
	}
	return f.mappers, len(f.mappers) > 0 && !f.missed
}

func storedBy(t *model.Type) *model.Type { return cmp.Or(t.As(baseMapper), t.As(service)).Arg(0) }

func (f *finder) addStores(call model.Call) {
	if store := call.Receiver(); store.Exists() {
		f.addValue(store)
	} else {
		f.addStore(call.Frame.Substitute(call.ReceiverType()))
	}
}

// addValue asks for the context only when the declared type leaves the entity open.
func (f *finder) addValue(store model.Expr) {
	types := []*model.Type{store.Type()}
	if types[0].IsVariable() || entityOf(storedBy(types[0])) == nil {
		types = store.Actual()
	}
	if len(types) == 1 && entityOf(storedBy(types[0])) == nil {
		if beans := f.beans(store); len(beans) > 0 {
			types = beans
		}
	}
	for _, t := range types {
		f.addStore(t)
	}
}

// beans returns the types of a raw service or mapper that is fetched from the container by class or by name.
func (f *finder) beans(store model.Expr) (types []*model.Type) {
	for _, origin := range store.Origins() {
		lookup, _ := origin.Call()
		if lookup.Name() != "getBean" && lookup.Name() != "getMapper" {
			return nil
		}
		types = append(types, sqlsite.Classes(lookup.Arg(0))...)
		if !lookup.Arg(0).Type().Is("java.lang.String") {
			continue
		}
		for _, name := range sqlsite.Strings(lookup.Arg(0)) {
			for _, class := range store.Type().Erasure().Subtypes() {
				if strings.EqualFold(class.Name, name) && f.out.File.Reaches(class.File()) {
					types = append(types, class.Type())
				}
			}
		}
	}
	return types
}

func (f *finder) addStore(t *model.Type) {
	entity := entityOf(storedBy(t))
	if entity == nil {
		f.missed = true
		return
	}
	mapperType, dataSource := t, ""
	if t.Is(service) {
		implementation := f.implementation(t)
		mapperType = implementation.As(serviceBase).Arg(0)
		dataSource = sqlsite.DataSource(implementation.Erasure().Annotations())
	}
	classes := mybatis.Mappers(mapperType, f.out.File)
	if len(classes) == 0 {
		f.addEntity(entity.Class.Type(), dataSource)
	}
	for _, class := range classes {
		f.add(crud.Mapper{Entity: entity, Class: class, DataSource: dataSource})
	}
}

// implementation returns the class behind a service's interface, if the project has just one.
func (f *finder) implementation(t *model.Type) (found *model.Type) {
	if t.Is(serviceBase) {
		return t
	}
	for _, sub := range t.Erasure().Subtypes() {
		if sub.IsConcrete() && sub.Is(serviceBase) && f.out.File.Reaches(sub.File()) &&
			storedBy(sub.Type()).Erasure() == storedBy(t).Erasure() {
			if found != nil {
				return nil
			}
			found = sub.Type()
		}
	}
	return found
}

type mappersMemo struct{}

func (f *finder) addEntity(t *model.Type, dataSource string) {
	entity := entityOf(t)
	if entity == nil || !entity.Class.IsConcrete() {
		f.missed = true
		return
	}
	w := f.out.World
	byEntity := model.Memo(w, mappersMemo{}, func() map[*model.Class][]*model.Class {
		all := map[*model.Class][]*model.Class{}
		for _, root := range mapperRoots {
			for _, class := range w.Class(root, nil).Subtypes() {
				if class.Has(ir.Interface) && len(class.Type().Args) == 0 && !class.File().Test {
					stored := storedBy(class.Type()).Erasure()
					all[stored] = append(all[stored], class)
				}
			}
		}
		return all
	})
	mapper := crud.Mapper{Entity: entity, DataSource: dataSource}
	// The library keeps one mapper for each entity; any of them runs the same SQL.
	if i := slices.IndexFunc(byEntity[entity.Class], func(c *model.Class) bool {
		return f.out.File.Reaches(c.File())
	}); i >= 0 {
		mapper.Class = byEntity[entity.Class][i]
	}
	f.add(mapper)
}

func (f *finder) add(mapper crud.Mapper) {
	mapper.Library = &library
	if !slices.Contains(f.mappers, mapper) {
		f.mappers = append(f.mappers, mapper)
	}
}

// addChain goes back to where the chain was started: on a service, or with a mapper or a class.
func (f *finder) addChain(wrapper model.Expr) {
	for _, origin := range wrapper.Origins() {
		switch start, _ := origin.Call(); {
		case start.On(service):
			f.addStores(start)
		case start.Arg(0).Type().Is(baseMapper):
			f.addValue(start.Arg(0))
		case start.Arg(0).Exists():
			f.addHelper(start)
		default:
			f.addEntity(wrapper.Frame.Substitute(wrapper.Type()).As(wrapperClass).Arg(0), "")
		}
	}
}

// addHelper takes the entity from a class, a wrapper, an entity or a collection of them.
func (f *finder) addHelper(call model.Call) {
	args := call.Args()
	at := slices.IndexFunc(args, func(arg model.Expr) bool { return arg.Type().Is("java.lang.Class", wrapperClass) })
	t := call.Frame.Substitute(call.Arg(max(at, 0)).Type())
	if at >= 0 {
		t = cmp.Or(t.As(wrapperClass), t).Arg(0)
	} else {
		t = cmp.Or(t.Element(), t)
	}
	// In a base mapper's own method the receiver is at hand, which spares a look at every mapper.
	if call.Frame.Class.Is(baseMapper) && !call.Frame.Method.Has(ir.Static) &&
		storedBy(call.Frame.This()).Erasure() == t.Erasure() {
		f.addStore(call.Frame.This())
		return
	}
	f.addEntity(t, "")
}
