package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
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
	if v.Node.Exists() && c.e.timesActive(v.Node) < maxReentry {
		c.e.active = append(c.e.active, v.Node)
		for child := range v.Node.All(ir.Item) {
			c.entry(child, v, maybe)
		}
		for _, change := range c.e.changes(v.Node).nodes {
			c.entry(change, v, true)
		}
		c.e.active = c.e.active[:len(c.e.active)-1]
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
	if key := keyNode(n); !key.Get(ir.Key).Exists() && !fact.HasHole(key.Text()) {
		c.props = append(c.props, Prop{Name: key.Text(), Node: n, Maybe: maybe, owner: object})
		return
	}
	keys := c.e.keyOf(n, object.Env).Alternatives()
	var dictionary *Value // which stands for all the keys that are not known
	for _, key := range keys {
		if name, ok := keyName(key); ok {
			c.props = append(c.props, Prop{Name: name, Node: n, Maybe: maybe || len(keys) > 1, owner: object})
		} else if dictionary != nil {
			dictionary.Open |= key.Open
		} else {
			dictionary = &Value{Kind: Object, Base: c.e.propertyValue(n, object), Open: key.Open}
			c.rest = append(c.rest, dictionary)
		}
	}
}

func (c *collector) instance(v *Value, maybe bool) {
	library := c.e.ancestry(v, func(frame *Env) bool {
		c.props = slices.Grow(c.props, len(frame.Node.Fields()))
		for _, field := range frame.Node.Fields() {
			if field.Text() == anyKey {
				c.rest = append(c.rest, &Value{Kind: Object, Base: c.e.Type(field.Get(ir.Type), frame)})
			} else {
				c.props = append(c.props, Prop{Name: field.Text(), Node: field, Maybe: maybe || field.Has(ir.Optional), owner: v})
			}
		}
		return true
	})
	// A library's class adds behaviour, while its interface or factory may add data.
	if library != nil && (v.Node.Has(ir.Interface) || library.Kind != External || strings.Contains(library.Path, "()")) {
		c.add(library.opened(v.Open), maybe)
	}
}

// spreadOf returns the expression that an entry merges in: a spread, an
// argument of Object.assign, or the source of a copy such as to[key] = from[key].
func spreadOf(entry ir.Node) ir.Node {
	switch {
	case entry.Kind() == ir.Spread:
		return entry.Get(ir.Value)
	case entry.Role() == ir.Arg:
		return entry
	}
	target := entry.Get(ir.Target)
	if key := target.Get(ir.Key).Definition(); key.Exists() {
		for read := range entry.Own(ir.Index) {
			if from := read.Get(ir.Base); read.Get(ir.Key).Definition() == key && from.Definition() != target.Get(ir.Base).Definition() {
				return from
			}
		}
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
	entries := make([]ir.Node, 0, 8)
	for entry := range object.Node.All(ir.Item) {
		if entry.Text() == name && !entry.Get(ir.Value).Has(ir.Setter) || entry.Text() == "" {
			entries = append(entries, entry)
		}
	}
	own, changes := len(entries), e.changes(object.Node)
	for _, change := range changes.nodes {
		if key := keyNode(change); key.Kind() != ir.Member || key.Text() == name || change.Role() == ir.Arg {
			if !precedes(e.reading, change) {
				entries = append(entries, change)
			}
		}
	}
	if slices.Contains(changes.leftOut, name) {
		e.reached |= limitAdjustments
	}
	for i, entry := range slices.Backward(entries) {
		if i >= own && e.timesActive(entry) > 0 {
			continue // x.a = f(x.a) reads the earlier value
		}
		found, sure := e.entryValue(entry, object, name)
		if s.take(found, sure && i < own); s.sure {
			return
		}
	}
}

// respread recognises the spread in this.a = { ...this.a }. It returns a node that all of that field's have in common.
func respread(entry ir.Node) ir.Node {
	read, target := entry.Get(ir.Value), entry.Parent().Parent().Get(ir.Target)
	isOwn := func(n ir.Node) bool {
		return n.Kind() == ir.Member && n.Get(ir.Base).Kind() == ir.This && n.Text() == target.Text()
	}
	if entry.Kind() != ir.Spread || !isOwn(read) || !isOwn(target) {
		return ir.Node{}
	}
	for first := range entry.Enclosing(ir.Class).Find(ir.Member) {
		if isOwn(first) {
			return first.Get(ir.Base)
		}
	}
	return ir.Node{}
}

func (e *Evaluator) entryValue(entry ir.Node, object *Value, name string) (found *Value, sure bool) {
	if spread := spreadOf(entry); spread.Exists() {
		guard := entry
		if field := respread(entry); field.Exists() {
			// The search that is under way visits every assignment to the field. Each order of them adds nothing.
			if guard = field; e.timesActive(field) > 0 {
				e.refusals++
				return nil, false
			}
		}
		e.guarded(guard, maxReentry, func() *Value {
			part := e.Eval(spread, object.Env)
			if found, sure = e.find(part, name); found != nil {
				found = found.opened(part.Open)
			}
			return nil
		})
		return found, sure
	}
	if key := keyNode(entry); key.Text() == name && !key.Get(ir.Key).Exists() {
		return e.propertyValue(entry, object), true
	}
	if entry.Text() == "" && entry.Kind() == ir.Property && e.timesActive(entry) > 0 {
		// { [key]: counts[key] + 1 } would be entered again for every key that there may be.
		e.refusals++
		return Anything, false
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
