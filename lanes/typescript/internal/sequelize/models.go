package sequelize

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/jinzhu/inflection"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Configuration matches the file in which sequelize-cli keeps the connection's options.
const Configuration = "**/config/config.json"

// models are all those of the project.
type models struct {
	byNode  map[ir.Node]*orm.Entity
	byTable map[string]*orm.Entity
	// attributes holds the name of every attribute that has a column.
	attributes map[string]bool
}

// withAccessor returns the models whose rows have a generated method, in the order of their tables.
func (m models) withAccessor(method string) (owners []*orm.Entity) {
	for _, table := range slices.Sorted(maps.Keys(m.byTable)) {
		if _, a := accessor(m.byTable[table], method, ""); a != nil && modelOf(m.byTable[table]).node.Exists() {
			owners = append(owners, m.byTable[table])
		}
	}
	return owners
}

// A model is what Sequelize knows of an entity beyond its mapping.
type model struct {
	node ir.Node
	// options are the model's own, over the connection's defaults.
	options *eval.Value
	// scopes are objects or functions, by name.
	scopes map[string]*eval.Value
	// hooks are functions, by event.
	hooks   ormcall.Listeners
	dialect string
	// onPostgres says that an insert returns its whole row.
	onPostgres     bool
	isSynchronised bool
}

// A field is where an attribute is declared.
type field struct {
	node ir.Node
	// isDeclared is false for what Sequelize adds, and allowsNull is set where the model says so in words.
	isDeclared, allowsNull bool
	// refersTo is the class that @ForeignKey names.
	refersTo ir.Node
	// through is the model of an association's join table, if it has one.
	through *orm.Entity
}

func modelOf(e *orm.Entity) *model { m, _ := e.Source.(*model); return m }

func fieldOf(a *orm.Attribute) *field { f, _ := a.Source.(*field); return f }

type modelsKey struct{}

// modelsOf gives no models while they are being read, as when a scope holds a query.
func modelsOf(u *script.Unit) models { return script.Shared(u, modelsKey{}, readModels) }

// A loader reads the models.
type loader struct {
	models
	u     *script.Unit
	inits map[ir.Node]*eval.Args
	// associations wait until every model has its columns.
	associations []association
}

func readModels(u *script.Unit) models {
	l := &loader{u: u, inits: map[ir.Node]*eval.Args{}}
	l.byNode, l.byTable, l.attributes = map[ir.Node]*orm.Entity{}, map[string]*orm.Entity{}, map[string]bool{}
	for _, call := range u.Lookup(setupKey) {
		if call.Get(ir.Callee).Text() == "init" {
			l.inits[initialised(u, call)] = &eval.Args{Call: call}
		}
	}
	for _, n := range u.Lookup(modelKey) {
		if e := l.read(n); e != nil {
			l.byNode[n], l.byTable[e.Primary.Table] = e, e
		}
	}
	for _, call := range u.Lookup(setupKey) {
		l.setUp(call)
	}
	l.associate()
	for _, e := range l.byNode {
		for _, a := range e.Attributes {
			l.attributes[a.Name] = l.attributes[a.Name] || a.Column.Name != ""
		}
	}
	return l.models
}

// read returns nil for a class that only serves as a base.
func (l *loader) read(n ir.Node) *orm.Entity {
	u, args, name := l.u, l.inits[n], n.Text()
	var options *eval.Value
	attributes := eval.Undefined
	table, isDecorated := find(decorator.Of(u, n, nil), "Table")
	switch {
	case n.Kind() == ir.Call:
		args = &eval.Args{Call: n}
		name, attributes, options = ormcall.Text(u.Arg(args, 0)), u.Arg(args, 1), u.Arg(args, 2)
	case args != nil:
		attributes, options = u.Arg(args, 0), u.Arg(args, 1)
	case isDecorated:
		options = table.Options(u)
	default:
		return nil
	}
	m := &model{node: n, scopes: map[string]*eval.Value{}, hooks: ormcall.Listeners{}}
	defaults := l.defaults(m)
	m.options, m.isSynchronised = eval.Merge(defaults, ormcall.Only(options, eval.Object)), u.IsPublished(syncKey)
	m.onPostgres = m.dialect == "postgres" || m.dialect == "" && u.PackageOf(n.File.Path).Has("pg")
	e := &orm.Entity{Name: cmp.Or(l.text(m, "modelName"), name), Source: m}
	e.Primary.Table = l.tableName(e)
	props, rest := u.Props(attributes)
	for _, p := range props {
		l.add(e, l.attribute(e, p.Name, p.Node, u.Value(p), p.Node.Get(ir.Value)))
	}
	e.Open = rest != nil
	if n.Kind() == ir.Class {
		l.readClass(e)
	}
	l.addAutomatic(e)
	l.readOptions(m)
	return e
}

// defaults returns the options that the connection gives every model.
func (l *loader) defaults(m *model) *eval.Value {
	u := l.u
	object := eval.Merge()
	for _, file := range u.Glob(Configuration) {
		var environments map[string]struct {
			Dialect string
			Define  map[string]any
		}
		if u.PackageOf(file).Dir != u.PackageOf(m.node.File.Path).Dir ||
			json.Unmarshal(u.Read(file), &environments) != nil {
			continue
		}
		chosen := environments["development"]
		m.dialect = chosen.Dialect
		for name := range strings.FieldsSeq(`
			underscored freezeTableName timestamps paranoid createdAt updatedAt deletedAt`) {
			switch value := chosen.Define[name].(type) {
			case string:
				object.Fields = append(object.Fields, eval.NewProp(name, eval.Text(value)))
			case bool:
				literal := &eval.Value{Kind: eval.Literal, Text: map[bool]string{true: "true", false: "false"}[value]}
				object.Fields = append(object.Fields, eval.NewProp(name, literal))
			}
		}
	}
	for _, property := range ormcall.Nearest(u, defaultsKey, m.node.File.Path) {
		object.Items = append(object.Items, u.Eval(property, nil))
	}
	return object
}

func (l *loader) text(m *model, option string) string {
	return ormcall.Text(l.u.Member(m.options, option))
}

func (l *loader) is(m *model, option string) bool { return ormcall.On(l.u.Member(m.options, option)) }

// underscored returns a name as the model stores it.
func (l *loader) underscored(m *model, name string) string {
	if l.is(m, "underscored") {
		return underscore(name)
	}
	return name
}

func underscore(name string) string { return orm.SnakeCase(name, orm.EveryCapital) }

// plural keeps the case of the name's own letters, which the library's irregular words do not.
func plural(name string) string {
	if name == "" {
		return ""
	}
	lower := inflection.Plural(strings.ToLower(name))
	shared := 0
	for shared < min(len(name), len(lower)) && strings.EqualFold(name[shared:shared+1], lower[shared:shared+1]) {
		shared++
	}
	return name[:shared] + lower[shared:]
}

func (l *loader) tableName(e *orm.Entity) string {
	m := modelOf(e)
	name := l.underscored(m, plural(e.Name))
	if l.is(m, "freezeTableName") {
		name = e.Name
	}
	return ormcall.Qualified(l.text(m, "schema"), cmp.Or(l.text(m, "tableName"), name))
}

// add adds an attribute in place of an earlier one of its name.
func (*loader) add(e *orm.Entity, a *orm.Attribute) {
	e.Attributes = append(slices.DeleteFunc(e.Attributes,
		func(other *orm.Attribute) bool { return other.Name == a.Name }), a)
}

// attribute reads a definition, which is a type or an object of options.
func (l *loader) attribute(
	e *orm.Entity, name string, at ir.Node, definition *eval.Value, written ir.Node,
) *orm.Attribute {
	u := l.u
	c := readColumn(u, definition, written)
	a := &orm.Attribute{Name: name, Table: e.Primary.Table, Source: &field{node: at, isDeclared: true}}
	if c.Type == "virtual" {
		return a
	}
	options := ormcall.Only(definition, eval.Object)
	fieldOf(a).allowsNull = ormcall.On(u.Member(options, "allowNull"))
	given := ormcall.Text(eval.OneOf(u.Member(options, "field"), u.Member(options, "columnName")))
	a.Column = fact.Column{
		Name: cmp.Or(given, l.underscored(modelOf(e), name)), Type: c.Type, NotNull: c.NotNull,
		HasDefault: c.HasDefault,
	}
	a.Traits = orm.Key.If(c.Primary) | orm.SetOnInsert.If(!u.Member(options, "defaultValue").Absent())
	a.Column.HasDefault = a.Column.HasDefault || a.Is(orm.SetOnInsert)
	return a
}

// readClass reads what decorators say, those of the furthest base first.
func (l *loader) readClass(e *orm.Entity) {
	u, m := l.u, modelOf(e)
	frames, _ := u.Ancestry(u.InstanceOf(u.Eval(m.node, nil)))
	for _, frame := range slices.Backward(frames) {
		own := decorator.Of(u, frame.Node, frame)
		if d, ok := find(own, "DefaultScope"); ok {
			m.scopes["defaultScope"] = d.Arg(u, 0)
		}
		if d, ok := find(own, "Scopes"); ok {
			l.addScopes(m, called(u, d.Arg(u, 0)))
		}
		for member := range frame.Node.All(ir.Item) {
			if member.Get(ir.Decorator).Exists() {
				l.readMember(e, member, decorator.Of(u, member, frame))
			}
		}
	}
}

// called returns what a function gives, or else the value itself.
func called(u *script.Unit, v *eval.Value) *eval.Value {
	if v.Kind == eval.Function {
		return u.Call(v, eval.With())
	}
	return v
}

func (l *loader) readMember(e *orm.Entity, member ir.Node, all decorator.List) {
	u, m := l.u, modelOf(e)
	for _, d := range all {
		name := strings.ToLower(d.Name[:min(1, len(d.Name))]) + d.Name[min(1, len(d.Name)):]
		switch {
		case !slices.ContainsFunc(packages, d.From):
		case isHook(name) && member.Kind() == ir.Function:
			m.hooks[name] = append(m.hooks[name], u.Eval(member, nil))
		case slices.Contains(associationKinds, name):
			l.associations = append(l.associations, l.decorated(e, member, name, d))
		case name == "createdAt" || name == "updatedAt" || name == "deletedAt":
			table, _ := find(decorator.Of(u, m.node, nil), "Table")
			if _, isColumn := find(all, "Column"); !isColumn && u.Member(table.Options(u), name).Text == "false" {
				return // @Table is applied last, so it can switch off what a base class declares
			}
			m.options.Fields = append(m.options.Fields, eval.NewProp(name, eval.Text(member.Text())),
				eval.NewProp("timestamps", yes))
			if name == "deletedAt" {
				m.options.Fields = append(m.options.Fields, eval.NewProp("paranoid", yes))
			}
		}
	}
	has := func(names ...string) bool { _, ok := find(all, names...); return ok }
	if !has("Column", "Attribute", "ForeignKey", "CreatedAt", "UpdatedAt", "DeletedAt") {
		return
	}
	column, _ := find(all, "Column", "Attribute")
	a := l.attribute(e, member.Text(), member, column.Arg(u, 0), column.Args.Node(0))
	a.Traits |= orm.Key.If(has("PrimaryKey")) | orm.SetOnInsert.If(has("Default"))
	allowed, isSaid := find(all, "AllowNull")
	fieldOf(a).allowsNull = fieldOf(a).allowsNull || isSaid && allowed.Arg(u, 0).Text != "false"
	a.Column.NotNull = a.Column.NotNull || allowed.Arg(u, 0).Text == "false" || has("NotNull", "PrimaryKey")
	a.Column.HasDefault = a.Column.HasDefault || has("Default", "AutoIncrement")
	if key, ok := find(all, "ForeignKey"); ok {
		fieldOf(a).refersTo = called(u, key.Arg(u, 0)).Node
	}
	l.add(e, a)
}

var yes = &eval.Value{Kind: eval.Literal, Text: "true"}

// automatic returns the attribute of a name, which it adds if the model does not declare it.
func (l *loader) automatic(e *orm.Entity, name, typ string) *orm.Attribute {
	if found := (orm.Path{Entity: e}).Child(name).Attributes; found != nil {
		return found[0]
	}
	a := &orm.Attribute{Name: name, Table: e.Primary.Table, Source: &field{node: modelOf(e).node.Get(ir.Extends)}}
	a.Column = fact.Column{Name: l.underscored(modelOf(e), name), Type: typ}
	e.Attributes = append(e.Attributes, a)
	return a
}

// addAutomatic adds the key and the columns that Sequelize keeps by itself.
func (l *loader) addAutomatic(e *orm.Entity) {
	u, m := l.u, modelOf(e)
	if len(e.With(orm.Key)) == 0 {
		id := l.automatic(e, "id", "integer")
		id.Traits, id.Column.NotNull, id.Column.HasDefault = id.Traits|orm.Key, true, true
	}
	hasStamps := u.Member(m.options, "timestamps").Text != "false"
	for _, stamp := range []struct {
		name   string
		traits orm.Traits
		isOn   bool
	}{
		{"createdAt", orm.SetOnInsert | orm.NoUpdate, hasStamps}, {"updatedAt", orm.SetOnUpdate, hasStamps},
		{"deletedAt", 0, hasStamps && l.is(m, "paranoid")},
		{"version", orm.SetOnInsert | orm.Version, !ormcall.Off(u.Member(m.options, "version"))},
	} {
		if !stamp.isOn || u.Member(m.options, stamp.name).Text == "false" {
			continue
		}
		typ := "timestamp"
		if stamp.name == "version" {
			typ = "integer"
		}
		a := l.automatic(e, cmp.Or(l.text(m, stamp.name), stamp.name), typ)
		a.Traits, a.Column.HasDefault = a.Traits|stamp.traits, true
		if stamp.name == "deletedAt" {
			e.SoftDelete = a.Column.Name
		}
	}
	rekey(e)
}

// rekey sets the entity's row from its attributes.
func rekey(e *orm.Entity) {
	e.Primary = orm.NewEntity(e.Name, e.Primary.Table, e.Attributes).Primary
	e.Rows = []orm.Row{e.Primary}
}

func (l *loader) readOptions(m *model) {
	u := l.u
	if scope := u.Member(m.options, "defaultScope"); !scope.Absent() {
		m.scopes["defaultScope"] = scope
	}
	l.addScopes(m, u.Member(m.options, "scopes"))
	hooks, _ := u.Props(u.Member(m.options, "hooks"))
	for _, p := range hooks {
		m.hooks[p.Name] = append(m.hooks[p.Name], u.Value(p))
	}
}

func (l *loader) addScopes(m *model, scopes *eval.Value) {
	props, _ := l.u.Props(scopes)
	for _, p := range props {
		m.scopes[p.Name] = l.u.Value(p)
	}
}

// modelAt returns the model that an expression names. Inside associate(models) only its name says which.
func (l *loader) modelAt(v *eval.Value, written ir.Node) *orm.Entity {
	if v.Kind == eval.Unknown || isFrom(v) && v.This == nil {
		if definition := written.Definition(); definition.Kind() == ir.Part {
			written = definition
		}
		v = cmp.Or(modelNamed(l.u, written.Text(), written.File.Path), v)
	}
	for _, s := range subjectsOf(v) {
		return l.byNode[s.node]
	}
	return nil
}

// setUp reads a call that adds to a model.
func (l *loader) setUp(call ir.Node) {
	u, args := l.u, &eval.Args{Call: call}
	receiver := call.Get(ir.Callee).Get(ir.Base)
	e := l.modelAt(u.Eval(receiver, nil), receiver)
	if e == nil {
		return
	}
	m, first := modelOf(e), u.Arg(args, 0)
	last := u.Arg(args, max(0, len(u.AllArgs(args))-1))
	switch name := call.Get(ir.Callee).Text(); {
	case slices.Contains(associationKinds, name):
		l.associations = append(l.associations, association{
			source: e, kind: name, at: call, target: first, written: args.Node(0), options: u.Arg(args, 1),
		})
	case name == "addScope":
		m.scopes[ormcall.Text(first)] = u.Arg(args, 1)
	case name == "addHook":
		m.hooks[ormcall.Text(first)] = append(m.hooks[ormcall.Text(first)], last)
	case name == "removeAttribute":
		e.Attributes = slices.DeleteFunc(e.Attributes,
			func(a *orm.Attribute) bool { return a.Name == ormcall.Text(first) })
		rekey(e)
	case isHook(name):
		m.hooks[name] = append(m.hooks[name], last)
	}
}
