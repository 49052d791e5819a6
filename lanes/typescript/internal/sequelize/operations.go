package sequelize

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

type operation func(r reader, t target, args *eval.Args)

var modelOperations, rowOperations = map[string]operation{}, map[string]operation{}

func init() {
	add := func(to map[string]operation, run operation, methods string) {
		for name := range strings.FieldsSeq(methods) {
			to[name] = run
		}
	}
	add(modelOperations, reader.find, "findAll findOne findAndCountAll findOrBuild")
	add(modelOperations, reader.findByKey, "findByPk findById")
	add(modelOperations, reader.count, "count")
	add(modelOperations, reader.aggregate, "max min sum aggregate")
	add(modelOperations, reader.findOrCreate, "findOrCreate findCreateFind")
	add(modelOperations, reader.create, "create")
	add(modelOperations, reader.bulkCreate, "bulkCreate")
	add(modelOperations, reader.upsert, "upsert")
	add(modelOperations, reader.update, "update")
	add(modelOperations, reader.destroy, "destroy truncate")
	add(modelOperations, reader.restore, "restore")
	add(modelOperations, reader.increment, "increment decrement")
	add(rowOperations, reader.save, "save")
	add(rowOperations, reader.set, "set setAttributes setDataValue")
	add(rowOperations, reader.changed, "changed")
	add(rowOperations, reader.reload, "reload")
	for name := range strings.FieldsSeq("update destroy restore increment decrement") {
		rowOperations[name] = modelOperations[name]
	}
}

// operationFor returns nil for a method that runs no query. The entity may be nil.
func operationFor(e *orm.Entity, isRow bool, method string) operation {
	if !isRow {
		return modelOperations[method]
	}
	if run := rowOperations[method]; run != nil {
		return run
	}
	if _, a := accessor(e, method, ""); a == nil &&
		(!strings.HasPrefix(method, "$") || !slices.Contains(accessorVerbs, method[1:])) {
		return nil
	}
	return func(r reader, t target, args *eval.Args) { r.throughAssociation(t, method, args) }
}

func (r reader) arg(args *eval.Args, position int) *eval.Value { return r.Unit().Arg(args, position) }

// hooks links the functions that the model has for the events, before and after each. What those before it set in
// a row is written in the mode, if there is one.
func (r reader) hooks(e *orm.Entity, events string, mode fact.Mode) {
	for event := range strings.FieldsSeq(events) {
		if mode == "" {
			r.Notify(modelOf(e).hooks, "before"+event)
			r.Notify(modelOf(e).hooks, "after"+event)
		} else {
			r.NotifyStore(modelOf(e).hooks, event, e, mode)
		}
	}
}

// bulkHooks is hooks for an operation on many rows, which runs those of a row only if it is told to.
func (r reader) bulkHooks(t target, options *eval.Value, event, others string, mode fact.Mode) {
	if !t.isRow {
		r.hooks(t.e, "Bulk"+event, "")
	}
	if t.isRow || ormcall.On(r.Option(options, "individualHooks")) {
		r.hooks(t.e, event+" "+others, mode)
	}
}

func (r reader) find(t target, args *eval.Args) {
	r.criteria(t.e, r.layers(t.e, t.value, r.arg(args, 0)), r.selection)
	r.hooks(t.e, "Find", "")
}

func (r reader) findByKey(t target, args *eval.Args) {
	r.Rule("key").Use(r.Root(t.e))
	r.find(t, eval.With(r.arg(args, 1)))
}

func (r reader) reload(t target, args *eval.Args) {
	r.findByKey(target{subject: subject{value: eval.Anything}, e: t.e}, eval.With(eval.Anything, r.arg(args, 0)))
}

func (r reader) count(t target, args *eval.Args) {
	options := r.arg(args, 0)
	r.criteria(t.e, r.layers(t.e, t.value, options), nil)
	r.inside(t.e, func() { r.name(t.e, ormcall.Only(r.Option(options, "col"), eval.String)) })
}

func (r reader) aggregate(t target, args *eval.Args) {
	all := r.Unit().AllArgs(args)
	r.count(t, eval.With(ormcall.Only(eval.OneOf(all[min(1, len(all)):]...), eval.Object, eval.Unknown)))
	r.inside(t.e, func() { r.name(t.e, r.arg(args, 0)) })
}

func (r reader) findOrCreate(t target, args *eval.Args) {
	r.find(t, args)
	options := r.arg(args, 0)
	where := r.Unit().Filter(r.Option(options, "where"),
		func(name string) bool { return !strings.HasPrefix(name, "$") })
	r.create(t, eval.With(eval.ListOf(where, r.option(options, "defaults"))))
}

func (r reader) create(t target, args *eval.Args) {
	r.store(t.e, r.arg(args, 0), r.arg(args, 1), fact.Insert)
	r.hooks(t.e, "Validate Create Save", fact.Insert)
}

func (r reader) bulkCreate(t target, args *eval.Args) {
	options := r.arg(args, 1)
	r.store(t.e, r.arg(args, 0), options, fact.Insert)
	if !modelOf(t.e).onPostgres { // there a missing key is DEFAULT, and elsewhere NULL
		r.Maybe(true).Rule("key").Whole().Supply(fact.Insert, t.e.Primary.Table, t.e.Primary.Key...)
	}
	r.Rule("conflict").Names(t.e, r.option(options, "updateOnDuplicate"), fact.Write)
	r.bulkHooks(t, options, "Create", "Save", fact.Insert)
}

func (r reader) upsert(t target, args *eval.Args) {
	r.store(t.e, r.arg(args, 0), r.arg(args, 1), fact.Insert)
	r.store(t.e, r.arg(args, 0), r.arg(args, 1), fact.Write)
	r.hooks(t.e, "Validate Upsert", fact.Insert)
}

// store writes the attributes that are given. Sequelize drops other keys, and those that the option
// "fields" leaves out.
func (r reader) store(e *orm.Entity, values, options *eval.Value, mode fact.Mode) {
	u := r.Unit()
	if mode == fact.Insert {
		r.Rule("listed-in-insert").Whole().Use(r.Root(e))
		r.returning(e, options)
	}
	if fields := r.option(options, "fields"); fields.Kind == eval.List {
		r.Stamp(e, mode)
		r.Rule("value").Tolerant().Names(e, fields, mode)
		return
	}
	var objects []*eval.Value
	for _, object := range eval.OneOf(r.Elements(values)...).Alternatives() {
		objects = append(objects, u.Filter(object, func(name string) bool {
			return r.Attribute(e, name) != nil || object.Kind == eval.Object && object.Node.Exists()
		}))
	}
	nests := mode == fact.Insert && !r.option(options, "include").Absent()
	r.inside(e, func() {
		r.Tolerant().Values(e, eval.OneOf(objects...), mode, func(q ormcall.Query, a *orm.Attribute, p eval.Prop) {
			if nests && a.Target != nil && !ormcall.IsTyped(p) {
				r.with(q).store(a.Target, u.Value(p), options, mode)
				q.Link(a, mode, mode)
			}
		})
	})
}

// returning reads the row that PostgreSQL gives back after a change, unless the options say otherwise.
func (r reader) returning(e *orm.Entity, options *eval.Value) {
	switch given := r.option(options, "returning"); {
	case !modelOf(e).onPostgres || given.Text == "false":
	case given.Kind == eval.List:
		r.Rule("returning").Tolerant().Names(e, given, fact.Read)
	default:
		r.Rule("returning").Whole().Columns(fact.Read, r.Stored(e, fact.Read)...)
	}
}

// advance compares and raises the version of a row that is changed through its instance.
func (r reader) advance(t target) {
	for _, a := range t.e.With(orm.Version) {
		if t.isRow {
			r.Rule("version").Whole().Columns(fact.Read, a)
			r.Rule("version").Whole().Supply(fact.Write, a.Table, a.Column.Name)
		}
	}
}

// markDeleted sets or clears the soft-delete column. For an instance that is a save like any other.
func (r reader) markDeleted(t target) {
	r.Rule("paranoid").Touch(fact.Write, t.e.Primary.Table, t.e.SoftDelete)
	if t.isRow {
		r.Stamp(t.e, fact.Write)
		r.advance(t)
	}
}

// choose reads which rows an operation is on: the row itself, or those that the options select.
func (r reader) choose(t target, options *eval.Value) {
	if t.isRow {
		r.Rule("key").Whole().Use(r.Root(t.e))
		return
	}
	if !ormcall.On(r.option(options, "force")) && r.option(options, "paranoid").Text != "false" {
		r.Rule("paranoid").Whole().Touch(fact.Read, t.e.Primary.Table, t.e.SoftDelete)
	}
	r.inside(t.e, func() {
		r.each(r.layers(t.e, t.value, options), "where", func(r reader, v *eval.Value) { r.Filter(t.e, v) })
	})
}

func (r reader) update(t target, args *eval.Args) {
	options := r.arg(args, 1)
	r.choose(t, options)
	r.store(t.e, r.named(args), options, fact.Write)
	r.advance(t)
	if !ormcall.Off(ormcall.Only(r.option(options, "returning"), eval.Literal, eval.List)) {
		r.returning(t.e, options)
	}
	r.bulkHooks(t, options, "Update", "Validate Save", fact.Write)
}

// named returns the values of a method that takes an object, or a name and a value.
func (r reader) named(args *eval.Args) *eval.Value {
	first := r.arg(args, 0)
	names := first.Constants()
	if names == nil {
		if first.Kind == eval.String {
			return &eval.Value{Open: first.Open}
		}
		return first
	}
	r.Unit().Need(first)
	object := eval.Merge()
	for _, name := range names {
		name, _, _ = strings.Cut(name, ".")
		object.Fields = append(object.Fields, eval.NewProp(name, eval.Anything))
	}
	return object
}

func (r reader) destroy(t target, args *eval.Args) {
	options := r.arg(args, 0)
	r.choose(t, options)
	force := r.option(options, "force")
	isSoft := t.e.SoftDelete != "" && !ormcall.On(force)
	if isSoft {
		r.markDeleted(t)
	}
	if !isSoft || !ormcall.Off(force) && force.Kind != eval.Unknown {
		r.Maybe(isSoft).Touch(fact.Delete, t.e.Primary.Table)
	}
	r.bulkHooks(t, options, "Destroy", "", "")
}

func (r reader) restore(t target, args *eval.Args) {
	r.choose(t, r.arg(args, 0))
	r.markDeleted(t)
	r.bulkHooks(t, r.arg(args, 0), "Restore", "", "")
}

func (r reader) increment(t target, args *eval.Args) {
	names := r.arg(args, 0)
	if names.Kind == eval.Object {
		names = r.Unit().Call(eval.Library(eval.Global, "Object.keys"), eval.With(names))
	}
	r.choose(t, r.arg(args, 1))
	r.Stamp(t.e, fact.Write)
	r.Rule("version").Whole().Columns(fact.Write, t.e.With(orm.Version)...)
	r.returning(t.e, r.arg(args, 1))
	r.Rule("value").Names(t.e, names, fact.Read)
	r.Rule("value").Names(t.e, names, fact.Write)
}

func (r reader) set(t target, args *eval.Args) {
	unknown := r.Maybe(true).Rule("changed-attribute").Entries(r.named(args), func(q ormcall.Query, p eval.Prop) {
		if a := q.Attribute(t.e, p.Name); a != nil && a.Column.Name != "" {
			q.Columns(fact.Write, a)
		}
	})
	r.AnyColumn(t.e, fact.Write, unknown...)
}

// changed reads changed('name', true), which has the next save() write a value that was changed in place.
func (r reader) changed(t target, args *eval.Args) {
	if ormcall.On(r.arg(args, 1)) {
		r.set(t, args)
	}
}

// save inserts a row that was built, and otherwise updates it.
func (r reader) save(t target, args *eval.Args) {
	made := t.value.Args
	if t.value.Base != nil && t.value.Base.Base.Text == "build" {
		made = t.value.Base.Args
	}
	if made == nil || t.via != nil {
		r.choose(t, eval.Undefined)
		r.store(t.e, eval.Undefined, r.arg(args, 0), fact.Write)
		r.advance(t)
		r.hooks(t.e, "Validate Update Save", fact.Write)
		return
	}
	r.create(t, eval.With(r.arg(made, 0), r.arg(args, 0)))
	for assignment := range made.Call.Enclosing(ir.Function).Find(ir.Assign) {
		target := assignment.Get(ir.Target)
		a := r.Attribute(t.e, target.Text())
		if a != nil && target.Kind() == ir.Member && target.Get(ir.Base).Definition().Contains(made.Call) {
			r.Maybe(true).Rule("value").Columns(fact.Insert, a)
		}
	}
}
