package mikro

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
)

// This file reads the three ways to define an entity into one form: decorators, EntitySchema and defineEntity.

// A definition is an entity or an embeddable as the code describes it.
type definition struct {
	name string
	// class is the entity's, if it has one.
	class   ir.Node
	options *eval.Value
	// properties include the inherited ones. Bases lists the definitions that it extends, nearest first.
	properties []*property
	bases      []ir.Node
	filters    []*eval.Value
	isOpen     bool
}

// A property is one field of a definition.
type property struct {
	name string
	node ir.Node
	// kind is that of a relation, such as "m:1", or "embedded". It is empty for a column.
	kind    string
	options *eval.Value
	// target is the class, schema or name at the other end.
	target *eval.Value
	// isGenerated says that the database may give the value, which is then read back.
	isGenerated bool
}

// definitions yields the classes and the calls that define the entities of the unit's file.
func definitions(u *script.Unit) iter.Seq[ir.Node] {
	return func(yield func(ir.Node) bool) {
		for _, kind := range []ir.Kind{ir.Class, ir.New, ir.Call} {
			for n := range u.File.Root().Find(kind) {
				if isDefinition(u, n) && !yield(n) {
					return
				}
			}
		}
	}
}

func isDefinition(u *script.Unit, n ir.Node) bool {
	if n.Kind() == ir.Class {
		_, ok := decorator.Of(u, n, nil).Find(scope, "Entity")
		return ok
	}
	callee := n.Get(ir.Callee)
	return (callee.Text() == "EntitySchema" || callee.Text() == "defineEntity") && u.Eval(callee, nil).From(scope)
}

// definitionAt returns the node that defines what a value names, be it a class, an instance or a schema.
func definitionAt(u *script.Unit, v *eval.Value) ir.Node {
	if v.Kind == eval.Function {
		v = u.Call(v, eval.With())
	}
	if v.From(scope) && len(v.Items) > 0 && v.Path != "EntitySchema#" {
		return definitionAt(u, v.Items[0]) // Ref<User>, Collection<User>, InferEntity<typeof User>
	}
	if v.Kind == eval.Class || v.Kind == eval.Instance {
		if _, library := u.Ancestry(v); library != nil && library.From(scope) &&
			library.Path == "defineEntity().class#" {
			return library.Base.Base.Node
		}
		return v.Node
	}
	if v.From(scope) && v.Args != nil {
		return v.Node
	}
	return ir.Node{}
}

func readDefinition(u *script.Unit, n ir.Node, outer []ir.Node) *definition {
	if n.Kind() == ir.Class {
		return readClass(u, n)
	}
	options := u.Eval(n.Get(ir.Arg), nil)
	d := &definition{options: options, class: ormcall.Only(u.Member(options, "class"), eval.Class).Node}
	d.name = cmp.Or(d.class.Text(), ormcall.Text(u.Member(options, "name")))
	if base := definitionAt(u, u.Member(options, "extends")); base.Exists() && !slices.Contains(outer, base) {
		inherited := readDefinition(u, base, append(outer, n))
		d.properties, d.bases = inherited.properties, append([]ir.Node{base}, inherited.bases...)
	}
	properties := u.Member(options, "properties")
	if properties.Kind == eval.Function {
		properties = u.Call(properties, eval.With(eval.Library(scope+"/core", "p")))
	}
	props, rest := u.Props(properties)
	for _, p := range props {
		d.add(schemaProperty(u, p))
	}
	filters, _ := u.Props(u.Member(options, "filters"))
	for _, p := range filters {
		d.filters = append(d.filters, u.Value(p))
	}
	d.isOpen = rest != nil
	return d
}

func (d *definition) add(p *property) {
	d.properties = slices.DeleteFunc(d.properties, func(other *property) bool { return other.name == p.name })
	d.properties = append(d.properties, p)
}

var kinds = map[string]string{
	"manytoone": "m:1", "onetoone": "1:1", "onetomany": "1:m", "manytomany": "m:n", "embedded": "embedded",
}

var yes = &eval.Value{Kind: eval.Literal, Text: "true"}

// schemaProperty reads an object of options, or the calls of a property builder, each of which sets one.
func schemaProperty(u *script.Unit, prop eval.Prop) *property {
	v := u.Value(prop)
	if v.Kind == eval.Function {
		v = u.Call(v, eval.With())
	}
	p := &property{name: prop.Name, node: prop.Node, options: v}
	steps := chain.Behind(v)
	if steps == nil {
		kind := eval.OneOf(u.Member(v, "kind"), u.Member(v, "reference")).Present()
		p.kind = cmp.Or(kinds[strings.ToLower(strings.ReplaceAll(kind.Text, "_", ""))], ormcall.Text(kind))
		p.target = eval.OneOf(u.Member(v, "entity"),
			ormcall.Only(u.Member(v, "type"), eval.String)).Present().Alternatives()[0]
		return p
	}
	p.kind, p.target, p.options = kinds[strings.ToLower(steps[0].Name)], u.Arg(steps[0].Args, 0), eval.Merge()
	p.options.Fields = []eval.Prop{eval.NewProp("type", eval.Text(steps[0].Name))}
	for _, s := range steps {
		value := u.Arg(s.Args, 0)
		if value.Absent() {
			value = yes
		}
		p.options.Fields = append(p.options.Fields, eval.NewProp(s.Name, value))
	}
	return p
}

var propertyDecorators = strings.Fields(`
	PrimaryKey Property Enum Formula Embedded ManyToOne OneToOne OneToMany ManyToMany`)

func readClass(u *script.Unit, class ir.Node) *definition {
	own, _ := decorator.Of(u, class, nil).Find(scope, "Entity", "Embeddable")
	d := &definition{name: class.Text(), class: class, options: own.Options(u)}
	frames, library := u.Ancestry(u.InstanceOf(u.Eval(class, nil)))
	d.isOpen = library != nil && !library.From(scope)
	for _, frame := range slices.Backward(frames) {
		if frame.Node != class {
			d.bases = append([]ir.Node{frame.Node}, d.bases...)
		}
		for _, filter := range decorator.Of(u, frame.Node, frame) {
			if filter.Name == "Filter" && filter.From(scope) {
				d.filters = append(d.filters, filter.Options(u))
			}
		}
		for member := range frame.Node.All(ir.Item) {
			if applied, ok := decorator.Of(u, member, frame).Find(scope, propertyDecorators...); ok {
				d.add(decoratedProperty(u, member, frame, applied))
			}
		}
	}
	return d
}

func decoratedProperty(u *script.Unit, member ir.Node, frame *eval.Env, d decorator.Decorator) *property {
	p := &property{name: member.Text(), node: member, kind: kinds[strings.ToLower(d.Name)],
		options: eval.Merge(d.Options(u))}
	set := func(name string, v *eval.Value) { p.options.Fields = append(p.options.Fields, eval.NewProp(name, v)) }
	switch second := d.Arg(u, 1); {
	case d.Name == "PrimaryKey":
		set("primary", yes)
	case d.Name == "Formula":
		set("formula", d.Arg(u, 0))
	case second.Kind == eval.Function || second.Kind == eval.String:
		// The second argument is the other side, which owns the relation unless this one says that it does.
		set("mappedBy", second)
	}
	if member.Get(ir.Value).Exists() {
		set("initial", yes)
	}
	if member.Has(ir.Optional) {
		set("nullable", yes)
	}
	// Without a target among the arguments, a metadata provider takes it from the field's type.
	p.target = eval.OneOf(ormcall.Only(d.Arg(u, 0), eval.Function, eval.String),
		u.Member(p.options, "entity")).Present()
	if p.target.Absent() && p.kind != "" {
		p.target = u.Type(member.Get(ir.Type), frame).Present().Alternatives()[0]
		if !member.Get(ir.Type).Exists() {
			p.target = u.Eval(member.Get(ir.Value), frame)
		}
		if p.target.Kind == eval.List {
			set("array", yes)
			p.target = eval.OneOf(u.Elements(p.target)...)
		}
	}
	return p
}
