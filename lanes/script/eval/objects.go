package eval

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A Prop is one property of an object. Evaluator.Value gives its value.
type Prop struct {
	Name string
	// Node is the Property, Field or assignment that supplies it, if any.
	Node ir.Node
	// Maybe is set when the property is there only in some cases.
	Maybe bool

	owner *Value
	value *Value
}

// NewProp returns a property for an Object's Fields.
func NewProp(name string, value *Value) Prop { return Prop{Name: name, value: value} }

// Owner returns the object or instance that supplies the property.
func (p Prop) Owner() *Value { return cmp.Or(p.owner, Anything) }

// Value returns a property's value.
func (e *Evaluator) Value(p Prop) *Value {
	switch {
	case p.value != nil:
		return p.value
	case p.owner.Kind != Object || p.owner.Node.Kind() == ir.Namespace:
		return e.Member(p.owner, p.Name)
	}
	return e.propertyValue(p.Node, p.owner).opened(p.owner.Open)
}

func (e *Evaluator) propertyValue(n ir.Node, object *Value) *Value {
	if object.Node.Kind() == ir.Enum && !n.Get(ir.Value).Exists() {
		return &Value{Kind: Literal, Text: strconv.Itoa(n.Position())}
	}
	v := e.guarded(n, maxReentry, func() *Value { return e.Eval(n.Get(ir.Value), object.Env) })
	if v.Kind != Function || v.This != nil || v.Node.Has(ir.Arrow) {
		return v
	}
	bound := *v
	bound.This = object
	if v.Node.Has(ir.Getter) {
		return e.Call(&bound, With())
	}
	return &bound
}

// Props lists the properties of an object, module or instance in source order;
// a name may repeat. Rest holds the parts whose properties are not known.
func (e *Evaluator) Props(v *Value) (props []Prop, rest []*Value) {
	c := collector{e: e}
	c.add(v, false)
	return c.props, c.rest
}

type collector struct {
	e     *Evaluator
	props []Prop
	rest  []*Value
}

func (c *collector) add(v *Value, maybe bool) {
	if !c.e.descend() {
		c.rest = append(c.rest, Anything)
		return
	}
	defer c.e.ascend()
	switch v.Kind {
	case Union:
		for _, alternative := range v.Items {
			c.add(alternative, true)
		}
	case Object:
		c.object(v, maybe)
	case Module:
		for _, name := range c.e.exportNames(v.Node.File, map[*ir.File]bool{}) {
			c.props = append(c.props, Prop{Name: name, Maybe: maybe, owner: v})
		}
	case Instance:
		c.instance(v, maybe)
	case Literal, String:
	default:
		c.rest = append(c.rest, v)
	}
}

func (c *collector) object(v *Value, maybe bool) {
	for _, part := range v.Items {
		c.add(part.opened(v.Open), maybe)
	}
	if v.Base != nil {
		c.rest = append(c.rest, v)
	}
	if v.Node.Exists() && c.e.active[v.Node] < maxReentry {
		c.e.active[v.Node]++
		for child := range v.Node.All(ir.Item) {
			c.entry(child, v, maybe)
		}
		for _, change := range changes(v.Node) {
			c.entry(change, v, true)
		}
		c.e.active[v.Node]--
	}
	for _, field := range v.Fields {
		field.Maybe = field.Maybe || maybe
		if field.owner != nil {
			field.owner = field.owner.opened(v.Open)
		}
		c.props = append(c.props, field)
	}
}

func (c *collector) entry(n ir.Node, object *Value, maybe bool) {
	if object.Node.Kind() == ir.Namespace && !n.Has(ir.Exported) {
		return
	}
	if spread := spreadOf(n); spread.Exists() {
		c.add(c.e.Eval(spread, object.Env).opened(object.Open), maybe)
		return
	}
	keys := c.e.keyOf(n, object.Env).Alternatives()
	for _, key := range keys {
		if name, ok := keyName(key); ok {
			c.props = append(c.props, Prop{Name: name, Node: n, Maybe: maybe || len(keys) > 1, owner: object})
		} else {
			c.rest = append(c.rest, &Value{Kind: Object, Base: c.e.propertyValue(n, object), Open: key.Open})
		}
	}
}

func (c *collector) instance(v *Value, maybe bool) {
	library := c.e.ancestry(v, func(frame *Env) bool {
		for _, field := range Fields(frame.Node) {
			if field.Text() == anyKey {
				c.rest = append(c.rest, &Value{Kind: Object, Base: c.e.Type(field.Get(ir.Type), frame)})
			} else {
				c.props = append(c.props, Prop{Name: field.Text(), Node: field, Maybe: maybe || field.Has(ir.Optional), owner: v})
			}
		}
		return true
	})
	if library != nil {
		c.add(library.opened(v.Open), maybe)
	}
}

// spreadOf returns the expression that an entry merges in: a spread, or an
// argument of Object.assign.
func spreadOf(entry ir.Node) ir.Node {
	switch {
	case entry.Kind() == ir.Spread:
		return entry.Get(ir.Value)
	case entry.Role() == ir.Arg:
		return entry
	}
	return ir.Node{}
}

// keyNode returns the node that names a Property or an assignment's target.
func keyNode(entry ir.Node) ir.Node {
	if entry.Kind() == ir.Assign {
		return entry.Get(ir.Target)
	}
	return entry
}

func (e *Evaluator) keyOf(entry ir.Node, env *Env) *Value {
	n := keyNode(entry)
	if key := n.Get(ir.Key); key.Exists() {
		return e.Eval(key, env)
	}
	return Text(n.Text())
}

// property looks a name up in an Object, from the last entry back to the first
// that surely supplies it.
func (e *Evaluator) property(object *Value, name string) (*Value, bool) {
	if object.Node.Kind() == ir.Namespace {
		if n := namespaceMember(object.Node, name); n.Exists() {
			return e.Eval(n, nil), true
		}
		return nil, false
	}
	var s search
	for _, field := range slices.Backward(object.Fields) {
		if field.Name == name && !s.sure {
			s.take(e.Value(field), !field.Maybe)
		}
	}
	if object.Node.Exists() && !s.sure {
		e.searchLiteral(&s, object, name)
	}
	for _, part := range slices.Backward(object.Items) {
		if !s.sure {
			s.take(e.find(part, name))
		}
	}
	if object.Base != nil && !s.sure && !isPromiseMethod(name) {
		s.take(object.Base, false)
	}
	if s.values == nil {
		return nil, false
	}
	slices.Reverse(s.values)
	return OneOf(s.values...), s.sure
}

type search struct {
	values []*Value
	sure   bool
}

func (s *search) take(v *Value, sure bool) {
	if v != nil {
		s.values, s.sure = append(s.values, v), sure
	}
}

func (e *Evaluator) searchLiteral(s *search, object *Value, name string) {
	var entries []ir.Node
	for entry := range object.Node.All(ir.Item) {
		if entry.Text() == name && !entry.Get(ir.Value).Has(ir.Setter) || entry.Text() == "" {
			entries = append(entries, entry)
		}
	}
	own := len(entries)
	for _, change := range changes(object.Node) {
		if key := keyNode(change); key.Kind() != ir.Member || key.Text() == name || change.Role() == ir.Arg {
			if !precedes(e.reading, change) {
				entries = append(entries, change)
			}
		}
	}
	for i, entry := range slices.Backward(entries) {
		if e.active[entry] > 0 && i >= own {
			continue // x.a = f(x.a) reads the earlier value
		}
		found, sure := e.entryValue(entry, object, name)
		if s.take(found, sure && i < own); s.sure {
			return
		}
	}
}

// precedes reports whether a read of x.a comes before an assignment to it takes effect.
func precedes(read, change ir.Node) bool {
	target := change.Get(ir.Target)
	return read.File == change.File && (read.At < change.At || change.Contains(read)) && read.Text() == target.Text() &&
		read.Enclosing(ir.Function) == change.Enclosing(ir.Function) && read.Get(ir.Base).Definition() == target.Get(ir.Base).Definition()
}

// altered adds to an object what is assigned to it through a parameter or variable that did not make it.
func altered(v *Value, variable ir.Node, env *Env) *Value {
	return v.each(func(object *Value) *Value {
		if object.Kind != Object || variable.Contains(object.Node) && variable.Kind() == ir.Var || len(changes(variable)) == 0 {
			return object
		}
		return &Value{Kind: Object, Node: variable, Env: env, Items: []*Value{object}, Declared: object.Declared, Open: object.Open}
	})
}

func (e *Evaluator) entryValue(entry ir.Node, object *Value, name string) (found *Value, sure bool) {
	if spread := spreadOf(entry); spread.Exists() {
		e.guarded(entry, maxReentry, func() *Value {
			part := e.Eval(spread, object.Env)
			if found, sure = e.find(part, name); found != nil {
				found = found.opened(part.Open)
			}
			return nil
		})
		return found, sure
	}
	key := e.guarded(entry, maxReentry, func() *Value { return e.keyOf(entry, object.Env) })
	for _, alternative := range key.Alternatives() {
		if text, ok := keyName(alternative); text == name || !ok && !isPromiseMethod(name) {
			return e.propertyValue(entry, object), ok && key.Kind != Union
		}
	}
	return nil, false
}

// Filter returns an object with the properties of v that keep accepts.
func (e *Evaluator) Filter(v *Value, keep func(name string) bool) *Value {
	if v.Kind == List || v.Kind == Unknown || v.Kind == External {
		return v
	}
	props, rest := e.Props(v)
	props = slices.DeleteFunc(props, func(p Prop) bool { return !keep(p.Name) })
	return &Value{Kind: Object, Items: rest, Fields: props, Open: v.Open}
}

// aliases returns the expressions that name the literal or function at n: the
// uses of the variable that holds it, or of the property that does.
func aliases(n ir.Node) []ir.Node {
	if n.Get(ir.Target).Kind() == ir.Ident {
		return slices.Collect(n.Uses())
	}
	if n.Kind() == ir.Parameter || n.Kind() == ir.Var || n.Kind() == ir.Part {
		return nil
	}
	for n.Parent().Kind() == ir.Cast {
		n = n.Parent()
	}
	holder := n.Parent()
	switch {
	case n.Role() != ir.Value:
	case holder.Kind() == ir.Var, holder.Kind() == ir.Assign:
		return slices.Collect(holder.Uses())
	case holder.Kind() == ir.Property:
		return membersNamed(aliases(holder.Parent()), holder.Text())
	case holder.Kind() == ir.Field:
		return membersNamed(slices.Collect(holder.Parent().Find(ir.This)), holder.Text())
	}
	return nil
}

func membersNamed(bases []ir.Node, name string) (members []ir.Node) {
	for _, base := range bases {
		if member := base.Parent(); member.Kind() == ir.Member && member.Text() == name {
			members = append(members, member)
		}
	}
	return members
}

// changes returns the assignments to properties of the literal at n, and the
// arguments that Object.assign merges into it.
func changes(n ir.Node) (found []ir.Node) {
	for _, alias := range aliases(n) {
		for alias.Parent().Kind() == ir.Cast {
			alias = alias.Parent()
		}
		parent := alias.Parent()
		switch {
		case alias.Role() == ir.Base && parent.Role() == ir.Target && parent.Parent().Kind() == ir.Assign:
			found = append(found, parent.Parent())
		case alias.Role() == ir.Arg && parent.Get(ir.Arg) == alias && isObjectAssign(parent.Get(ir.Callee)):
			found = append(found, slices.Collect(parent.All(ir.Arg))[1:]...)
		}
	}
	return found
}

func isObjectAssign(callee ir.Node) bool {
	return callee.Text() == "assign" && callee.Get(ir.Base).Text() == "Object"
}

// attached returns a property that was assigned to a function.
func (e *Evaluator) attached(fn ir.Node, name string, env *Env) *Value {
	for _, change := range changes(fn) {
		if target := change.Get(ir.Target); target.Kind() == ir.Member && target.Text() == name {
			return e.guarded(change, 1, func() *Value { return e.Eval(change, env) })
		}
	}
	return nil
}
