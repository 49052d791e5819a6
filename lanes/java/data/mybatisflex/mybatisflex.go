// Package mybatisflex links the methods that MyBatis-Flex gives to mappers, services, chains and active records.
//
// A call's name gives the operation and its receiver's type the entity. Its query objects give the columns,
// which code names by a getter, by text, or by a constant of a class that the build generates from the entity.
package mybatisflex

import (
	"cmp"
	_ "embed"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

//go:embed library.stub
var stubTemplate string

const (
	baseMapper   = "com.mybatisflex.core.BaseMapper"
	service      = "com.mybatisflex.core.service.IService"
	wrapperClass = "com.mybatisflex.core.query.QueryWrapper"
	queryChain   = "com.mybatisflex.core.query.QueryChain"
	updateChain  = "com.mybatisflex.core.update.UpdateChain"
	activeRecord = "com.mybatisflex.core.activerecord.Model"
)

// steps return the wrapper that they are called on, or a builder that leads back to it.
const steps = "select from as where and or on leftJoin rightJoin innerJoin fullJoin crossJoin join groupBy having " +
	"orderBy asc desc limit offset forUpdate union unionAll set setRaw withRelations " +
	"eq ne gt ge lt le in notIn between notBetween like likeLeft likeRight notLike isNull isNotNull"

// parameterLists take whatever a step can be given. A function fits no parameter of type Object.
var parameterLists = []string{
	"Object... v", "Consumer<QueryWrapper> nested", "Getter<G> g, Object... v", "Getter<G> g, Getter<H>... more",
	"Object first, Object second, Predicate<Object> test", "Getter<G> g, Object v, Predicate<Object> test",
}

// Framework returns the framework.
func Framework() link.Framework {
	stubs := stubTemplate
	for _, class := range []string{"QueryWrapper", "QueryChain<T>", "UpdateChain<T>"} {
		var methods strings.Builder
		for step := range strings.FieldsSeq(steps) {
			for _, parameters := range parameterLists {
				methods.WriteString("@Identity <G, H> " + class + " " + step + "(" + parameters + ");\n")
			}
		}
		stubs = strings.Replace(stubs, "/*steps of "+class+"*/", methods.String(), 1)
	}
	return link.Framework{Stubs: stubs, Class: linkClass, Call: linkCall}
}

var library = crud.Library{
	Rule: "mybatis-flex", KeySelectsAll: true, StampsInSQL: true,
	Names: [...]string{
		crud.SelectByKey: "selectOneById", crud.SelectMany: "selectListByQuery", crud.Count: "selectCountByQuery",
		crud.Insert: "insert", crud.UpdateByKey: "update", crud.UpdateMany: "updateByQuery",
		crud.DeleteByKey: "deleteById", crud.DeleteMany: "deleteByQuery",
	},
}

// operationsOf returns what a method runs. The library has many variants of each, which start alike.
func operationsOf(call model.Call) []crud.Operation {
	name := call.Name()
	starts := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(name, prefix) {
				return true
			}
		}
		return false
	}
	byKey := strings.Contains(name, "ById") || strings.Contains(name, "ByEntityId")
	pick := func(keyed bool, one, many crud.Operation) []crud.Operation {
		if keyed {
			return []crud.Operation{one}
		}
		return []crud.Operation{many}
	}
	switch {
	case name == "select" || name == "updateChain":
	case starts("insertOrUpdate", "saveOrUpdate"):
		return []crud.Operation{crud.Insert, crud.UpdateByKey}
	case starts("insert", "save"):
		return []crud.Operation{crud.Insert}
	case starts("selectCount", "count", "exists"):
		return []crud.Operation{crud.Count}
	case starts("select", "paginate", "list", "page", "getOne", "getObj", "getBy", "one", "obj"):
		return pick(byKey, crud.SelectByKey, crud.SelectMany)
	case starts("update"):
		onMapper := name == "update" && call.On(baseMapper)
		return pick(byKey || onMapper || name == "updateBatch", crud.UpdateByKey, crud.UpdateMany)
	case starts("delete", "remove"):
		return pick(byKey || name == "delete", crud.DeleteByKey, crud.DeleteMany)
	}
	return nil
}

// storedBy returns the entity's type, for anything that runs the library's statements.
func storedBy(t *model.Type) (stored *model.Type, isStore bool) {
	if t.Is(activeRecord) {
		return t, true
	}
	store := t.As(baseMapper, service, queryChain, updateChain)
	return store.Arg(0), store != nil
}

func linkClass(out *link.Out, class *model.Class) {
	if out.File.Test {
		return
	}
	if class.Annotations().Get(annotations+"Table") != nil {
		entityOf(class.Type()).Declare(out, class, dataSourceOf(class))
	}
	if !class.Has(ir.Interface) || len(class.Type().Args) > 0 {
		return
	}
	if entity := entityOf(class.Type().As(baseMapper).Arg(0)); entity != nil {
		crud.Mapper{Library: &library, Entity: entity, Class: class, DataSource: dataSourceOf(entity.Class)}.Declare(out)
	}
}

func linkCall(out *link.Out, call model.Call) {
	if call.Kind() == ir.New || !call.Method().IsLibrary() {
		return
	}
	declared, isStore := storedBy(call.ReceiverType())
	if !isStore {
		return
	}
	if call.On(updateChain, service) {
		describeChainCall(out, call)
	}
	operations := operationsOf(call)
	if operations == nil || !crud.Inherits(call) {
		return
	}
	types := []*model.Type{call.ReceiverType()}
	if entityOf(declared) == nil {
		types = sqlsite.Receivers(call)
	}
	for _, t := range types {
		stored, _ := storedBy(t)
		entity := entityOf(stored)
		if entity == nil {
			out.GapAt(call.Expr, fact.GapStatement, call.Name(), "the entity is not known here")
			continue
		}
		grade := sqlsite.OneOf(len(types) * len(operations))
		for _, op := range operations {
			mapperOf(out, entity).Run(out, call, op, queryOf(call, entity, op), grade)
		}
	}
}

func mapperOf(out *link.Out, entity *crud.Entity) crud.Mapper {
	mapper := crud.Mapper{Library: &library, Entity: entity}
	all := &model.Type{Class: out.World.Class(baseMapper, nil), Args: []*model.Type{entity.Class.Type()}}
	for _, class := range mybatis.Mappers(all, out.File) {
		mapper.Class = cmp.Or(mapper.Class, class)
	}
	if mapper.Class == nil {
		mapper.DataSource = dataSourceOf(entity.Class)
	}
	return mapper
}
