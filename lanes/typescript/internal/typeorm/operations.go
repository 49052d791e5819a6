package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

type operation func(ormcall.Query, *orm.Entity, *eval.Args)

var operations = map[string]operation{}

func init() {
	add := func(op operation, methods string) {
		for name := range strings.FieldsSeq(methods) {
			operations[name] = op
		}
	}
	add(find, "find findOne findOneOrFail findAndCount findByIds findOneById findRoots")
	add(findBy, "findBy findOneBy findOneByOrFail findAndCountBy")
	add(findRelatives, "findDescendants findAncestors findDescendantsTree findAncestorsTree")
	add(countRelatives, "countDescendants countAncestors")
	add(findTrees, "findTrees")
	add(preload, "preload")
	add(reload, "reload")
	add(exists, "exist exists")
	add(existsBy, "existsBy")
	add(counting(exists), "count")
	add(counting(existsBy), "countBy")
	add(aggregate, "sum average minimum maximum")
	add(save, "save")
	add(insert, "insert")
	add(upsert, "upsert")
	add(update, "update")
	add(updateAll, "updateAll")
	add(increment, "increment decrement")
	add(deleteBy, "delete clear deleteAll")
	add(remove, "remove")
	add(softDelete("SoftRemove"), "softDelete")
	add(softDelete("Recover"), "restore")
	add(softRemove("SoftRemove"), "softRemove")
	add(softRemove("Recover"), "recover")
}

func newQuery(b statement.Builder) ormcall.Query {
	return ormcall.New(b, &ormcall.Style{
		Sharing: sharing(b.Unit), Condition: relationCondition, Doubt: doubtOf,
		EntityOf: func(class ir.Node) *orm.Entity { return entityOf(b.Unit, class) },
	}, "typeorm-entity")
}

// relationCondition reads a relation that is compared with an id, a row or an operator, and not with more conditions.
func relationCondition(q ormcall.Query, _ *orm.Entity, a *orm.Attribute, p eval.Prop) bool {
	if a == nil || !a.IsLink() {
		return false
	}
	switch condition := q.Unit().Value(p).Present().Alternatives()[0]; {
	case condition.Kind == eval.Object || condition.Kind == eval.List:
		return false
	case a.InRow():
		q.Use(a.Path())
	case condition.Kind == eval.Instance || condition.From(pkg):
		q.Follow(a)
	default:
		return false
	}
	return true
}

// criteria reads conditions, or the ids that stand for them.
func criteria(q ormcall.Query, e *orm.Entity, v *eval.Value) {
	conditions := eval.OneOf(q.Elements(v.Present())...).Alternatives()
	if slices.ContainsFunc(conditions, isID) {
		q.Rule("id").Use(q.Root(e))
	}
	q.Rule("where").Filter(e, eval.OneOf(slices.DeleteFunc(slices.Clone(conditions), isID)...))
}

func isID(v *eval.Value) bool {
	isPrimitive := v.Kind == eval.External && v.Package == eval.Global
	return isPrimitive || v.Kind == eval.String || v.Kind == eval.Literal && !v.Absent()
}
