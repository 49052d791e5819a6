package sequelize

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A reader reads the arguments of one call.
type reader struct {
	ormcall.Query
	*progress
}

type progress struct {
	// aliases are the names that raw SQL can qualify a column with.
	aliases map[string]*orm.Entity
	// including lists the models whose options are being read, the main one first.
	including []*orm.Entity
	// selection is what the call returns of the main model.
	selection *rowflow.Selection
}

func newReader(b statement.Builder) reader {
	u := b.Unit
	r := reader{progress: &progress{aliases: map[string]*orm.Entity{}, selection: &rowflow.Selection{}}}
	r.Query = ormcall.New(b, &ormcall.Style{
		Groups:   []string{"$and", "$or", "$not"},
		EntityOf: func(class ir.Node) *orm.Entity { return subject{node: class}.entity(u) },
		Keys: func(q ormcall.Query, v *eval.Value) ([]eval.Prop, bool) {
			return nil, isExpression(v) && r.with(q).expression(v)
		},
		Condition: func(q ormcall.Query, e *orm.Entity, a *orm.Attribute, p eval.Prop) bool {
			return r.with(q).condition(e, a, p)
		},
		Value: func(q ormcall.Query, _ *orm.Attribute, p eval.Prop) { r.with(q).operand(p) },
	}, "sequelize-model")
	return r
}

func (r reader) with(q ormcall.Query) reader { return reader{q, r.progress} }

func (r reader) current() *orm.Entity { return r.including[len(r.including)-1] }

// inside runs read with a model as the one that bare names belong to.
func (r reader) inside(e *orm.Entity, read func()) {
	r.aliases[e.Name], r.aliases[e.Primary.Table] = e, e
	r.including = append(r.including, e)
	read()
	r.including = r.including[:len(r.including)-1]
}

// A layer is one object of options: a scope's, or the call's own.
type layer struct {
	*eval.Value
	maybe bool
}

// layers returns the options of the scopes that a model is used with, and then those given.
func (r reader) layers(e *orm.Entity, model, given *eval.Value) (all []layer) {
	u, scopes := r.Unit(), modelOf(e).scopes
	names := eval.ListOf(eval.Text("defaultScope"))
	if made := model.Base; made != nil && made.Args != nil &&
		strings.HasSuffix(strings.ToLower(made.Base.Text), "scope") {
		names = eval.ListOf(u.AllArgs(made.Args)...)
	} else if made != nil && made.Args != nil && made.Base.Text == "unscoped" {
		names = eval.ListOf()
	}
	for _, arg := range u.Elements(names) {
		for _, element := range r.Elements(arg) {
			for _, name := range element.Alternatives() {
				if options := r.scope(scopes, name); options != nil {
					all = append(all, layer{options, element.Kind == eval.Union || arg.Kind == eval.Union})
				}
			}
		}
	}
	return append(all, layer{Value: given})
}

// scope returns the options of one argument of scope(…), or nil.
func (r reader) scope(scopes map[string]*eval.Value, name *eval.Value) *eval.Value {
	u, args := r.Unit(), eval.With()
	u.Need(ormcall.Only(name, eval.String, eval.Unknown))
	if method := u.Member(ormcall.Only(name, eval.Object), "method"); !method.Absent() {
		parts := append(r.Elements(method), eval.Undefined)
		name, args = parts[0], eval.With(parts[1:]...)
	}
	text, isNamed := name.Constant()
	switch scope := scopes[text]; {
	case name.Kind == eval.Object:
		return name
	case !isNamed && name.Kind != eval.Literal:
		r.Gap(name, "the scope is not known here")
	case scope != nil && scope.Kind == eval.Function:
		return u.Call(scope, args)
	case scope != nil:
		return scope
	}
	return nil
}

// each calls read with one option of every layer that has it.
func (r reader) each(layers []layer, name string, read func(r reader, v *eval.Value)) {
	for _, one := range layers {
		if v := r.option(one.Value, name); !v.Absent() {
			read(r.with(r.Maybe(one.maybe).Rule(name)), v)
		}
	}
}

// option is Option, except that a value of one of Sequelize's types of options is not taken to set it.
func (r reader) option(options *eval.Value, name string) *eval.Value {
	var values []*eval.Value
	for _, v := range r.Option(options, name).Alternatives() {
		if !isFrom(v) || v.Args != nil || v.Text != name || name == "where" {
			values = append(values, v)
		} else {
			r.Unit().Need(v)
		}
	}
	return eval.OneOf(values...)
}

// criteria reads the options that choose rows. If they are returned, it also reads and notes what they hold.
func (r reader) criteria(e *orm.Entity, layers []layer, returned *rowflow.Selection) {
	r.Touch(fact.Read, e.Primary.Table)
	if r.Option(layers[len(layers)-1].Value, "paranoid").Text != "false" {
		r.Rule("paranoid").Whole().From(e)
	}
	r.inside(e, func() {
		r.each(layers, "include", func(r reader, v *eval.Value) {
			r.Rule("key").Whole().Use(r.Root(e)) // by which the joined rows are told apart
			r.includes(e, v, returned)
		})
		for _, name := range []string{"where", "having", "on"} {
			r.each(layers, name, func(r reader, v *eval.Value) { r.Filter(e, v) })
		}
		if returned != nil {
			r.attributes(e, layers, returned) // first, since an order may use their aliases
		}
		for _, name := range []string{"order", "group"} {
			r.each(layers, name, func(r reader, v *eval.Value) { r.orders(e, v) })
		}
	})
}

// attributes reads what a query returns: the attributes listed, or else all but those excluded.
func (r reader) attributes(e *orm.Entity, layers []layer, returned *rowflow.Selection) {
	u := r.Unit()
	isListed, excluded := false, map[string]bool{}
	r.each(layers, "attributes", func(r reader, v *eval.Value) {
		lists := ormcall.Only(v, eval.List)
		isListed = isListed || v.Kind == eval.List
		for _, alternative := range v.Present().Alternatives() {
			if alternative.Kind == eval.Object {
				lists = eval.OneOf(lists, u.Member(alternative, "include"))
				for _, name := range eval.OneOf(r.Elements(u.Member(alternative, "exclude"))...).Constants() {
					excluded[name] = v.Kind == eval.Object
				}
			} else if alternative.Kind != eval.List {
				r.AnyColumn(e, fact.Read, alternative)
			}
		}
		u.Need(lists)
		for _, element := range u.Elements(lists) {
			for _, one := range element.Alternatives() {
				if one.Kind == eval.List { // [expression, alias]
					r.aliases[ormcall.Text(u.Member(one, "1"))] = nil
					one = u.Member(one, "0")
				}
				r.name(e, one)
				returned.Only = append(returned.Only, one.Constants()...)
			}
		}
	})
	returned.Partial = isListed
	for _, a := range r.Stored(e, fact.Read) {
		if !isListed && !excluded[a.Name] && !a.IsLink() {
			r.Rule("whole-model").Whole().Use(a.Path())
		} else if excluded[a.Name] {
			returned.Omit = append(returned.Omit, a.Name)
		}
	}
}

// name reads a string that names an attribute, or an expression.
func (r reader) name(e *orm.Entity, v *eval.Value) {
	unknown := r.Spelled(v, func(q ormcall.Query, name string) {
		if _, isAlias := r.aliases[name]; !isAlias || r.Attribute(e, name) != nil {
			r.with(q).column(e, name)
		}
	})
	r.AnyColumn(e, fact.Read, slices.DeleteFunc(unknown, func(v *eval.Value) bool {
		return v.Kind == eval.Literal || isExpression(v) && r.expression(v)
	})...)
}

// column reads "name", "name.key" inside a JSON column, or "association.name".
func (r reader) column(e *orm.Entity, path string) {
	names := strings.Split(strings.NewReplacer("$", "", "->", ".", `"`, "").Replace(path), ".")
	for len(names) > 1 {
		to := r.aliases[names[0]]
		if a := r.Attribute(e, names[0]); a != nil {
			to = a.Target
		}
		if to == nil {
			break
		}
		e, names = to, names[1:]
	}
	name, _, _ := strings.Cut(names[0], "::")
	if name != "*" && (len(names) == 1 || r.Attribute(e, name) != nil) {
		r.Named(e, name, fact.Read)
	}
}

// orders reads an order or a grouping. An element may be a list: the models that lead to a column, it and a direction.
func (r reader) orders(e *orm.Entity, v *eval.Value) {
	u := r.Unit()
	for _, element := range eval.OneOf(r.Elements(v)...).Alternatives() {
		if element.Kind != eval.List {
			r.name(e, element)
			continue
		}
		at := e
		for _, part := range u.Elements(element) {
			if a, to := r.association(at, part); to != nil && (part.Kind != eval.String || a != nil) {
				at = to
				continue
			}
			r.name(at, part)
			break
		}
	}
}

// association returns what an include names: a model, an association, or an object that has one of them.
func (r reader) association(e *orm.Entity, v *eval.Value) (*orm.Attribute, *orm.Entity) {
	u, model, name := r.Unit(), v, ormcall.Text(v)
	if v.Kind == eval.Object {
		model = u.Member(v, "model")
		v = u.Member(v, "association")
		name = ormcall.Text(v)
	}
	if isFrom(v) && v.Args == nil { // User.associations.posts
		name = v.Text
	}
	var to *orm.Entity
	for _, s := range subjectsOf(model.Present()) {
		if s.via == nil {
			to = cmp.Or(to, s.entity(u))
		}
	}
	for _, a := range e.Attributes {
		isMade := isFrom(v) && v.Args != nil && fieldOf(a).node == v.Node // the result of User.hasMany(…)
		if a.IsLink() && (a.Name == name || isMade || name == "" && to != nil && a.Target == to) {
			return a, cmp.Or(a.Target, to)
		}
	}
	return nil, to
}

func (r reader) includes(e *orm.Entity, v *eval.Value, returned *rowflow.Selection) {
	u := r.Unit()
	u.Need(ormcall.Only(v, eval.List))
	for _, element := range r.Elements(v) {
		for _, one := range element.Present().Alternatives() {
			q := r.with(r.Maybe(element.Kind == eval.Union || v.Kind == eval.Union))
			switch {
			case one.Kind == eval.Literal:
			case one.Kind == eval.Object && !u.Member(one, "all").Absent():
				for _, a := range e.Attributes {
					if a.IsLink() && a.Target != nil {
						q.include(a, a.Target, eval.Undefined, returned)
					}
				}
			default:
				q.includeOne(e, one, returned)
			}
		}
	}
}

func (r reader) includeOne(e *orm.Entity, v *eval.Value, returned *rowflow.Selection) {
	u, options := r.Unit(), ormcall.Only(v, eval.Object)
	a, to := r.association(e, v)
	name := cmp.Or(ormcall.Text(u.Member(options, "as")), ormcall.Text(u.Member(options, "association")),
		ormcall.Text(v))
	if name != "" {
		if a = r.Attribute(e, name); a != nil {
			to = cmp.Or(a.Target, to)
		} else {
			r.Doubting("the association may be declared in a way that was not read").Lacks(e, "association", name)
		}
	}
	if to == nil {
		r.Gap(eval.OneOf(v, u.Member(options, "model")), "the included model is not known here")
		return
	}
	if options.Absent() {
		options = &eval.Value{Kind: eval.Object, Fields: []eval.Prop{eval.NewProp("model", v)}}
	}
	r.include(a, to, options, returned)
}

// maxIncluding is how often a model may include itself, as it does without end if its default scope does.
const maxIncluding = 3

func (r reader) include(a *orm.Attribute, to *orm.Entity, options *eval.Value, returned *rowflow.Selection) {
	u := r.Unit()
	if len(slices.DeleteFunc(slices.Clone(r.including), func(e *orm.Entity) bool { return e != to })) >= maxIncluding {
		return
	}
	if a != nil {
		r.aliases[a.Name] = to
		r.join(a)
	}
	related, link := returned, returned
	if returned != nil {
		related, link = &rowflow.Selection{}, &rowflow.Selection{}
	}
	if a != nil && returned != nil {
		related = returned.With(a.Name)
	}
	if a != nil && fieldOf(a).through != nil {
		r.criteria(fieldOf(a).through, []layer{{Value: u.Member(options, "through")}}, link)
	}
	if a != nil && a.Link.Extra != nil && returned != nil {
		r.readJoinTable(a, r.Option(u.Member(options, "through"), "attributes"))
	}
	r.criteria(to, r.layers(to, u.Member(options, "model").Present().Alternatives()[0], options), related)
}

// join reads the columns that tie an association's ends.
func (r reader) join(a *orm.Attribute) {
	link := *a
	link.Target = nil // whether its deleted rows are left out is up to the options
	r.Rule("association").Join(link.Path())
}

// condition reads the keys of a filter that are no plain attributes.
func (r reader) condition(e *orm.Entity, a *orm.Attribute, p eval.Prop) bool {
	switch {
	case a != nil && !a.IsLink() || slices.Contains([]string{"$and", "$or", "$not"}, p.Name):
		return false
	case ormcall.IsTyped(p):
		r.LacksKey(e, "field", p)
	case !strings.HasPrefix(p.Name, "$") || strings.HasSuffix(p.Name, "$"):
		r.column(e, p.Name)
		r.operand(p)
	}
	return true
}

// operand reads the expressions inside what a column is compared with or set to.
func (r reader) operand(p eval.Prop) {
	u, written := r.Unit(), p.Node.Get(ir.Value)
	if kind := written.Kind(); kind == ir.String || kind == ir.Literal || kind == ir.Member {
		if p.Name == "$col" && r.including != nil {
			r.column(r.including[0], written.Text())
		}
		return
	}
	for _, v := range u.Value(p).Alternatives() {
		if isExpression(v) {
			r.expression(v)
		} else if v.Kind == eval.Object && written.Kind() == ir.Object {
			r.Entries(v, func(q ormcall.Query, inner eval.Prop) { r.with(q).operand(inner) })
		}
	}
}

var expressions = strings.Fields("literal col fn cast where and or json")

func isExpression(v *eval.Value) bool {
	return isFrom(v) && v.Args != nil && slices.Contains(expressions, chain.Name(v.Base))
}

// expression reads the result of literal, col, fn and their like. It reports whether it could.
func (r reader) expression(v *eval.Value) bool {
	if r.including == nil {
		return false
	}
	u, e := r.Unit(), r.current()
	switch chain.Name(v.Base) {
	case "literal":
		aliases := maps.Clone(r.aliases)
		table := func(name string) *orm.Entity { return modelsOf(u).byTable[name] }
		r.Tolerant().Fragment(ormcall.Scope{Main: e, Aliases: aliases, Table: table}, u.Arg(v.Args, 0), fact.Read)
	case "col", "json":
		r.name(e, u.Arg(v.Args, 0))
	case "and", "or":
		r.Filter(e, eval.ListOf(u.AllArgs(v.Args)...))
	default:
		for _, arg := range eval.OneOf(u.AllArgs(v.Args)...).Alternatives() {
			if isExpression(arg) && arg.Node != v.Node {
				r.expression(arg)
			}
		}
	}
	return true
}
