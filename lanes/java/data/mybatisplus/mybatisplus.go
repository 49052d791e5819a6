// Package mybatisplus links the methods that MyBatis-Plus and its join extension give to
// mappers, services, entities and wrappers.
//
// A call is read in three steps. Its name gives the operation. Its receiver gives the mappers that it
// can go through, and so the entity (finder.go). Its arguments give the query: package chain finds the
// calls on each wrapper, and the table in methods.go says which of their arguments name columns. Package
// crud then makes the statements.
package mybatisplus

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework returns the framework.
func Framework() link.Framework {
	return link.Framework{Stubs: stubs(), Class: linkClass, Call: linkCall}
}

var library = crud.Library{
	Rule: "mybatis-plus", Splice: splice,
	Names: [...]string{
		crud.SelectByKey: "selectById", crud.SelectMany: "selectList", crud.Count: "selectCount", crud.Insert: "insert",
		crud.UpdateByKey: "updateById", crud.UpdateMany: "update", crud.DeleteByKey: "deleteById",
		crud.DeleteMany: "delete",
	},
}

// operationsOf returns what a method of a mapper, service, active record, chain or static helper runs.
func operationsOf(method string) []crud.Operation {
	switch method {
	case "selectById", "selectBatchIds", "selectByIds", "getById", "getOptById", "listByIds", "getByIdDeep",
		"selectByIdDeep":
		return []crud.Operation{crud.SelectByKey}
	case "selectList", "selectOne", "selectPage", "selectMaps", "selectMapsPage", "selectObjs", "selectByMap",
		"selectAll", "selectMap", "selectObj",
		"list", "listByMap", "listMaps", "listObjs", "getOne", "getOneOpt", "getMap", "getObj", "page", "pageMaps",
		"one", "oneOpt",
		"selectJoinList", "selectJoinOne", "selectJoinPage", "selectJoinMap", "selectJoinMaps", "selectJoinMapsPage",
		"keyMap", "map", "group":
		return []crud.Operation{crud.SelectMany}
	case "selectCount", "count", "exists", "selectJoinCount":
		return []crud.Operation{crud.Count}
	case "insert", "save", "saveBatch", "insertBatch", "insertBatchSomeColumn", "insertAllColumn":
		return []crud.Operation{crud.Insert}
	case "insertOrUpdate", "saveOrUpdate", "saveOrUpdateBatch", "insertOrUpdateBatch", "insertOrUpdateAllColumn":
		return []crud.Operation{crud.SelectByKey, crud.Insert, crud.UpdateByKey}
	case "updateById", "updateBatchById", "alwaysUpdateSomeColumnById", "updateAllColumnById",
		"updateAllColumnBatchById", "deleteLogic":
		return []crud.Operation{crud.UpdateByKey}
	case "update", "updateJoin", "updateJoinAndNull":
		return []crud.Operation{crud.UpdateMany}
	case "deleteById", "deleteBatchIds", "deleteByIds", "deleteByIdWithFill", "removeById", "removeByIds",
		"removeBatchByIds":
		return []crud.Operation{crud.DeleteByKey}
	case "delete", "deleteByMap", "deleteJoin", "remove", "removeByMap":
		return []crud.Operation{crud.DeleteMany}
	}
	return nil
}

func linkClass(out *link.Out, class *model.Class) {
	if out.File.Test {
		return
	}
	if annotation(class.Annotations(), "TableName") != nil && class.IsConcrete() {
		if entity := entityOf(class.Type()); entity != nil {
			entity.Declare(out, class, dataSourceOf(out.World, entity))
		}
	}
	if !class.Has(ir.Interface) || len(class.Type().Args) > 0 {
		return
	}
	entity := entityOf(class.Type().As(baseMapper).Arg(0))
	if entity == nil {
		return
	}
	if annotation(entity.Class.Annotations(), "TableName") == nil {
		entity.Declare(out, class, dataSourceOf(out.World, entity))
	}
	mapper := crud.Mapper{Library: &library, Entity: entity, Class: class, DataSource: dataSourceOf(out.World, entity)}
	mapper.Declare(out)
	for _, m := range class.Methods() {
		for _, op := range operationsOf(m.Name) {
			if isReadyMade(m) {
				mapper.LinkMethod(out, m, op)
			}
		}
	}
}

type dataSourcesMemo struct{}

// dataSourceOf returns the data source that the entity's mapper or service chooses, if one does.
func dataSourceOf(w *model.World, entity *crud.Entity) string {
	return model.Memo(w, dataSourcesMemo{}, func() map[*model.Class]string {
		chosen := map[*model.Class]string{}
		for _, class := range w.Annotated(sqlsite.DataSourceAnnotation) {
			if stored := storedBy(class.Type()).Erasure(); !class.File().Test {
				chosen[stored] = cmp.Or(chosen[stored], sqlsite.DataSource(class.Annotations()))
			}
		}
		return chosen
	})[entity.Class]
}

// isReadyMade reports whether a method without a body is the library's, or stands for one of its.
func isReadyMade(m *model.Method) bool {
	switch {
	case m.IsLibrary() || !m.Class.Is(baseMapper):
		return true
	case m.Name == "insertBatchSomeColumn" || m.Name == "alwaysUpdateSomeColumnById" || m.Name == "deleteByIdWithFill":
		return true // injected on request, and declared by the project
	}
	return slices.ContainsFunc(m.Class.Type().As(baseMapper).Class.MethodsNamed(m.Name), (*model.Method).IsLibrary)
}

func linkCall(out *link.Out, call model.Call) {
	reportSetting(out, call)
	if call.Kind() == ir.New || call.Kind() == ir.Delegate || startsChain(call) {
		describeWrapperCall(out, call)
		return
	}
	operations := operationsOf(call.Name())
	if operations == nil || roleOf(call) == noRole || !crud.Inherits(call) || !isReadyMade(call.Method()) {
		linkWrittenCall(out, call)
		describeWrapperCall(out, call)
		return
	}
	mappers, complete := mappersOf(out, call)
	if !complete {
		out.GapAt(call.Expr, fact.GapStatement, call.Name(), "the entity is not known here")
	}
	if m := call.Method(); !m.IsLibrary() && m.Class.Is(baseMapper) {
		out.Supersede()
	}
	grade := sqlsite.OneOf(len(mappers) * len(operations))
	if roleOf(call) == onLibraryBase {
		grade = fact.SoundSet
	}
	for _, mapper := range mappers {
		for _, op := range operations {
			mapper.Run(out, call, op, queryOf(call, mapper.Entity, op), grade)
		}
		if len(operations) > 1 && slices.ContainsFunc(call.Args(), isWrapper) {
			mapper.Run(out, call, crud.UpdateMany, queryOf(call, mapper.Entity, crud.UpdateMany), fact.SoundSet)
		}
	}
}

// linkWrittenCall puts a wrapper, and the orders of a page, into a statement of the project's own.
func linkWrittenCall(out *link.Out, call model.Call) {
	m := call.Method()
	if m.IsLibrary() || m.HasBody() || !m.Class.Has(ir.Interface) {
		return
	}
	argument := func(class string) model.Expr {
		return call.Arg(slices.IndexFunc(m.Parameters(), func(p model.Parameter) bool { return p.Type.Is(class) }))
	}
	wrapper, page := argument(wrapperClass), argument(pageClass)
	if !wrapper.Exists() && !page.Exists() {
		return
	}
	mappers := mybatis.Mappers(call.ReceiverType(), out.File)
	if len(mappers) == 0 && m.Class.Is(baseMapper) {
		for _, t := range sqlsite.Receivers(call) {
			mappers = append(mappers, mybatis.Mappers(t, out.File)...)
		}
	}
	for _, mapper := range mappers {
		b := mybatis.Bind(mapper, m.Name)
		if !b.Exists() {
			continue
		}
		arguments, paged := b.Arguments(call), newReader(call, nil)
		paged.readPage(page)
		arguments.Order = slices.DeleteFunc(paged.query.Texts(crud.Order), fact.HasHole)
		if wrapper.Exists() {
			r := newReader(call, nil)
			r.readWrapper(wrapper)
			splice(r.query, b, &arguments)
		}
		if wrapper.Exists() || len(arguments.Order) > 0 {
			b.Execute(out, call, arguments, sqlsite.OneOf(len(mappers)))
		}
	}
}
