// Package tkmapper links the methods that tk.mybatis gives to a mapper.
package tkmapper

import (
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

// Framework returns the framework.
func Framework() link.Framework {
	var methods strings.Builder
	for test := range strings.FieldsSeq("IsNull IsNotNull EqualTo NotEqualTo GreaterThan GreaterThanOrEqualTo " +
		"LessThan LessThanOrEqualTo In NotIn Between NotBetween Like NotLike Condition AllEqualTo") {
		methods.WriteString("@Identity Criteria and" + test + "(Object... v); @Identity Criteria or" + test +
			"(Object... v);\n")
	}
	return link.Framework{
		Stubs: strings.Replace(stubTemplate, "/*methods*/", methods.String(), 1), Class: linkClass, Call: linkCall,
	}
}

var library = crud.Library{
	Rule: "tk-mapper",
	Names: [...]string{
		crud.SelectByKey: "selectByPrimaryKey", crud.SelectMany: "select", crud.Count: "selectCount",
		crud.Insert:      "insert",
		crud.UpdateByKey: "updateByPrimaryKey", crud.UpdateMany: "updateByExample",
		crud.DeleteByKey: "deleteByPrimaryKey", crud.DeleteMany: "delete",
	},
}

func operationOf(method string) (op crud.Operation, known bool) {
	switch method {
	case "selectByPrimaryKey", "existsWithPrimaryKey", "selectByIds", "selectByIdList":
		return crud.SelectByKey, true
	case "select", "selectOne", "selectAll", "selectByExample", "selectOneByExample", "selectByCondition",
		"selectByRowBounds", "selectByExampleAndRowBounds":
		return crud.SelectMany, true
	case "selectCount", "selectCountByExample", "selectCountByCondition":
		return crud.Count, true
	case "insert", "insertSelective", "insertList", "insertUseGeneratedKeys":
		return crud.Insert, true
	case "updateByPrimaryKey", "updateByPrimaryKeySelective":
		return crud.UpdateByKey, true
	case "updateByExample", "updateByExampleSelective", "updateByCondition", "updateByConditionSelective":
		return crud.UpdateMany, true
	case "deleteByPrimaryKey", "deleteByIds", "deleteByIdList":
		return crud.DeleteByKey, true
	case "delete", "deleteByExample", "deleteByCondition":
		return crud.DeleteMany, true
	}
	return 0, false
}

// storedBy returns the argument of the first of the library's interfaces above a type, and whether there is one.
func storedBy(t *model.Type) (entity *model.Type, isMapper bool) {
	for _, ancestor := range t.Erasure().Ancestors() {
		if class := ancestor.Class; strings.HasPrefix(class.Qualified, "tk.mybatis.mapper.") &&
			strings.HasSuffix(class.Name, "Mapper") {
			return t.AsClass(class).Arg(0), true
		}
	}
	return nil, false
}

func linkClass(out *link.Out, class *model.Class) {
	if !class.Has(ir.Interface) || len(class.Type().Args) > 0 || out.File.Test {
		return
	}
	stored, _ := storedBy(class.Type())
	if entity := entityOf(stored); entity != nil {
		entity.Declare(out, class, sqlsite.DataSource(class.Annotations()))
		crud.Mapper{Library: &library, Entity: entity, Class: class}.Declare(out)
	}
}

func linkCall(out *link.Out, call model.Call) {
	op, known := operationOf(call.Name())
	if !known || !call.Method().IsLibrary() {
		return
	}
	declared, isMapper := storedBy(call.ReceiverType())
	if !isMapper {
		return
	}
	types := []*model.Type{call.ReceiverType()}
	if types[0].IsVariable() || entityOf(declared) == nil {
		types = sqlsite.Receivers(call)
	}
	for _, t := range types {
		stored, _ := storedBy(t)
		mapper := crud.Mapper{Library: &library, Entity: entityOf(stored)}
		if mapper.Entity == nil {
			out.GapAt(call.Expr, fact.GapStatement, call.Name(), "the entity is not known here")
			continue
		}
		if classes := mybatis.Mappers(t, out.File); len(classes) > 0 {
			mapper.Class = classes[0]
		}
		query := queryOf(call, mapper.Entity, op)
		query.WritesNulls = !strings.HasSuffix(call.Name(), "Selective")
		mapper.Run(out, call, op, query, sqlsite.OneOf(len(types)))
	}
}
