package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A reader turns one call into accesses.
type reader struct {
	statement.Builder
	// maybe is set while reading a part that is there only in some cases.
	maybe bool
	depth int
}

// maxDepth ends a chain of relations that leads back to itself.
const maxDepth = 8

type operation func(*reader, *entity, *eval.Args)

var operations = func() map[string]operation {
	all := map[string]operation{}
	for names, op := range map[string]operation{
		"find findOne findOneOrFail findAndCount findByIds findOneById findRoots": (*reader).find,
		"findBy findOneBy findOneByOrFail findAndCountBy":                         (*reader).findBy,
		"findDescendants findAncestors findDescendantsTree findAncestorsTree":     (*reader).findRelatives,
		"countDescendants countAncestors":                                         (*reader).countRelatives,
		"findTrees":                                                               (*reader).findTrees,
		"preload reload":                                                          (*reader).reload,
		"count exist exists":                                                      (*reader).count,
		"countBy existsBy":                                                        (*reader).countBy,
		"sum average minimum maximum":                                             (*reader).aggregate,
		"save":                                                                    (*reader).save,
		"insert":                                                                  (*reader).insert,
		"upsert":                                                                  (*reader).upsert,
		"update":                                                                  (*reader).update,
		"increment decrement":                                                     (*reader).increment,
		"delete clear deleteAll":                                                  (*reader).delete,
		"remove":                                                                  (*reader).remove,
		"softDelete restore":                                                      (*reader).softDelete,
		"softRemove recover":                                                      (*reader).softRemove,
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = op
		}
	}
	return all
}()

func (r *reader) touch(table, column string, mode fact.Mode, rule string) {
	r.Add(fact.Access{Table: table, Column: column, Mode: mode, Grade: statement.Grade(r.maybe), Rule: rule})
}

func (r *reader) touchAll(e *entity, columns []column, mode fact.Mode, rule string) {
	for _, c := range columns {
		r.touch(e.table, c.name, mode, rule)
	}
}

// implied adds columns that the code does not name.
func (r *reader) implied(e *entity, columns []column, mode fact.Mode, maybe bool, rule string) {
	for _, c := range columns {
		if mode == fact.Insert && c.noInsert || mode == fact.Write && (c.noUpdate || c.primary || c.role == "CreateDateColumn") {
			continue
		}
		r.Add(fact.Access{Table: e.table, Column: c.name, Mode: mode, Grade: statement.Grade(r.maybe || maybe), Implicit: true, Rule: rule})
	}
}

func (r *reader) anyColumn(e *entity, mode fact.Mode, unknown []*eval.Value) {
	for _, v := range unknown {
		r.implied(e, storedColumns(r.Unit, e), mode, true, "unfollowed-argument")
		r.Unfollowed(v)
	}
}

// within runs read one level deeper, as something that happens only sometimes if maybe is set.
func (r *reader) within(maybe bool, read func()) {
	if r.depth < maxDepth {
		outer := r.maybe
		r.maybe, r.depth = outer || maybe, r.depth+1
		read()
		r.maybe, r.depth = outer, r.depth-1
	}
}

func (r *reader) each(e *entity, v *eval.Value, mode fact.Mode, visit func(eval.Prop)) {
	r.anyColumn(e, mode, r.Entries(v, false, func(p eval.Prop) { r.within(p.Maybe, func() { visit(p) }) }))
}

// join follows a relation, and returns the entity at its other end or nil.
func (r *reader) join(e *entity, rel *relation) *entity {
	l := linkOf(r.Unit, e, rel)
	if l.to == nil {
		return nil
	}
	r.touch(l.to.table, "", fact.Read, "relation")
	for i, key := range l.keys {
		r.Join(key, l.references[i], statement.Grade(r.maybe))
	}
	return l.to
}

func (r *reader) wholeRow(e *entity) {
	r.implied(e, slices.DeleteFunc(storedColumns(r.Unit, e), func(c column) bool { return c.hidden }), fact.Read, false, "whole-entity")
}

// eager loads the relations that always come with an entity.
func (r *reader) eager(e *entity) {
	for _, rel := range e.relations {
		if rel.eager {
			r.within(false, func() { r.load(r.join(e, rel)) })
		}
	}
}

func (r *reader) load(e *entity) {
	if e != nil {
		r.wholeRow(e)
		r.eager(e)
	}
}

func (r *reader) visible(e *entity) {
	r.touch(e.table, "", fact.Read, "typeorm-entity")
	r.implied(e, e.withRole("DeleteDateColumn", "TableInheritance"), fact.Read, false, "default-filter")
}

// criteria reads conditions, or the ids that stand for them.
func (r *reader) criteria(e *entity, v *eval.Value) {
	var conditions []*eval.Value
	for _, alternative := range v.Present().Alternatives() {
		if alternative.Kind == eval.List {
			alternative = eval.OneOf(r.Unit.Elements(alternative)...)
		}
		for _, c := range alternative.Alternatives() {
			if isID(c) {
				r.touchAll(e, e.primary(), fact.Read, "id")
			} else {
				conditions = append(conditions, c)
			}
		}
	}
	r.filter(e, eval.OneOf(conditions...), "where")
}

func isID(v *eval.Value) bool {
	return v.Kind == eval.String || v.Kind == eval.Literal && !v.Absent() || v.Kind == eval.External && v.Package == eval.Global
}

// filter reads a where or an order.
func (r *reader) filter(e *entity, v *eval.Value, what string) {
	r.each(e, v, fact.Read, func(p eval.Prop) {
		rel := e.relation(p.Name)
		if rel == nil {
			r.touchAll(e, r.embedded(e, p), fact.Read, what)
			return
		}
		l, condition := linkOf(r.Unit, e, rel), r.Unit.Value(p)
		if kind := condition.Present().Alternatives()[0].Kind; l.inline && kind != eval.Object && kind != eval.List {
			for _, key := range l.keys {
				r.touch(key.Table, key.Column, fact.Read, what)
			}
		} else if to := r.join(e, rel); to != nil && kind != eval.Instance {
			r.filter(to, condition, what)
		}
	})
}

// embedded returns the columns of a property, narrowed to those that a nested object names.
func (r *reader) embedded(e *entity, p eval.Prop) (columns []column) {
	all := e.columnsOf(p.Name)
	if len(all) < 2 {
		return all
	}
	inner, rest := r.Unit.Props(r.Unit.Value(p))
	for _, part := range inner {
		columns = append(columns, e.columnsOf(p.Name+"."+part.Name)...)
	}
	if columns == nil || rest != nil {
		return all
	}
	return columns
}
