package values

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A program is the Flows of a Row.
type program struct{ steps []step }

// A step moves a value to a place. With no place, the value is only evaluated.
type step struct {
	place, value    *term
	merges, returns bool
}

type term struct {
	root      string
	selectors []selector
}

// A selector is a step to a part, or else a call.
type selector struct {
	name      string
	arguments []*term
}

var (
	outputs = []string{flow.Log, flow.Message, flow.Export, flow.Cache}
	roots   = strings.Fields("args rest receiver result new a b absent plain unknown made tuple sent received")
)

func mustParse(text string) *program {
	p := &program{}
	for statement := range strings.SplitSeq(text, ";") {
		var s step
		statement, s.returns = strings.CutPrefix(strings.TrimSpace(statement), "return ")
		if place, value, assigns := strings.Cut(statement, " = "); assigns {
			s.place = mustParseTerm(place)
			statement, s.merges = strings.CutPrefix(value, "...")
		}
		s.value = mustParseTerm(statement)
		p.steps = append(p.steps, s)
	}
	return p
}

func mustParseTerm(text string) *term {
	t, rest := parseTerm(strings.ReplaceAll(text, " ", ""))
	if t == nil || rest != "" {
		panic(fmt.Sprintf("%q is no value of a row", text))
	}
	return t
}

func parseTerm(text string) (*term, string) {
	word := func() (name string) {
		end := strings.IndexAny(text+".", ".[(),")
		name, text = text[:end], text[end:]
		return name
	}
	t := &term{root: word()}
	if _, isArgument := argumentIndex(t.root); !isArgument && !slices.Contains(roots, t.root) && !slices.Contains(outputs, t.root) {
		return nil, text
	}
	for text != "" && text[0] != ',' && text[0] != ')' {
		var s selector
		switch opener := text[0]; {
		case strings.HasPrefix(text, flow.Element):
			s.name, text = flow.Element, text[len(flow.Element):]
		case strings.HasPrefix(text, ".("):
			end := strings.IndexByte(text+")", ')')
			s.name, text = text[1:end]+")", strings.TrimPrefix(text[end:], ")")
		case opener == '.':
			text = text[1:]
			s.name = word()
		case opener == '(':
			for text = text[1:]; !strings.HasPrefix(text, ")"); text = strings.TrimPrefix(text, ",") {
				var argument *term
				if argument, text = parseTerm(text); argument == nil {
					return nil, text
				}
				s.arguments = append(s.arguments, argument)
			}
			text = text[1:]
		default:
			return nil, text
		}
		t.selectors = append(t.selectors, s)
	}
	return t, text
}

func argumentIndex(root string) (int, bool) {
	digits, isArgument := strings.CutPrefix(root, "arg")
	index, err := strconv.Atoi(digits)
	return index, isArgument && err == nil
}

// An execution applies a program to one call.
type execution struct {
	*Call
	// written has the arguments: the call itself, or an operator inside it.
	written  ir.Node
	receiver flow.Value
	locals   map[string]flow.Value
}

// Apply writes flows, in the words of a Row, for the call.
func (c *Call) Apply(flows *Flows) flow.Value { return (*program)(flows).apply(c, c.Node, c.On) }

// Flows are those of a Row, parsed.
type Flows program

// MustParse reads the flows of a Row, and panics if they are malformed.
func MustParse(text string) *Flows { return (*Flows)(mustParse(text)) }

func (p *program) apply(c *Call, written ir.Node, receiver flow.Value) flow.Value {
	x := &execution{Call: c, written: written, receiver: receiver}
	for _, s := range p.steps {
		values := x.evaluate(s.value)
		switch {
		case s.returns && len(values) == 1:
			return values[0]
		case s.returns:
			return c.Either(c.Line, values...)
		case s.place != nil:
			x.store(s, values)
		}
	}
	if result, made := x.locals["result"]; made {
		return result
	}
	return c.Opaque()
}

func (x *execution) store(s step, values []flow.Value) {
	switch root := s.place.root; {
	case slices.Contains(outputs, root):
		x.Output(root, x.written.Get(ir.Callee).Source(), x.Line, values...)
		return
	case root == "sent":
		for _, v := range values {
			x.Send(v)
		}
		return
	}
	for _, place := range x.evaluate(s.place) {
		for _, v := range values {
			if s.merges {
				x.Merge(place, v, x.Line, "")
			} else {
				x.Add(place, v, x.Line)
			}
		}
	}
}

func (x *execution) evaluate(t *term) []flow.Value {
	if index, isArgument := argumentIndex(t.root); isArgument {
		return x.writtenArgument(index, t.selectors)
	}
	var values []flow.Value
	selectors := t.selectors
	switch t.root {
	case "args":
		values = x.arguments(x.written, 0)
	case "rest":
		values = x.arguments(x.written, 1)
	case "made":
		values, selectors = []flow.Value{x.Computed(x.Line, x.all(selectors[0].arguments)...)}, selectors[1:]
	case "tuple":
		values, selectors = []flow.Value{x.Tuple(x.Line, x.all(selectors[0].arguments)...)}, selectors[1:]
	default:
		values = []flow.Value{x.root(t.root)}
	}
	for i := range values {
		values[i] = x.selected(values[i], selectors)
	}
	return values
}

// writtenArgument reads an argument as far as possible in its syntax, so that a function in it is written with its arguments.
func (x *execution) writtenArgument(index int, selectors []selector) []flow.Value {
	n := Bare(x.written.Nth(ir.Arg, index))
	if !n.Exists() {
		if x.written.Get(ir.Arg).Kind() != ir.Spread {
			return nil
		}
		n = x.written.Get(ir.Arg)
	}
	for len(selectors) > 0 && selectors[0].name != "" && isPlainLiteral(n) && selectors[0].name != flow.AnyKey {
		if n, selectors = Bare(Property(n, selectors[0].name)), selectors[1:]; !n.Exists() {
			return nil
		}
	}
	switch {
	case n.Kind() == ir.Spread:
		return []flow.Value{x.selected(x.argument(x.written, index), selectors)}
	case len(selectors) == 0 || selectors[0].name != "":
		if n.Kind() == ir.Function && len(selectors) > 0 {
			return nil // a row may describe several overloads
		}
		return []flow.Value{x.selected(x.Once(n), selectors)}
	case n.Kind() == ir.Object || n.Kind() == ir.Array || n.Kind() == ir.String || n.Kind() == ir.Literal:
		return nil
	}
	return []flow.Value{x.selected(x.Run(n, x.all(selectors[0].arguments)...), selectors[1:])}
}

func isPlainLiteral(n ir.Node) bool {
	for entry := range n.Children() {
		if entry.Kind() != ir.Property || entry.Get(ir.Key).Exists() {
			return false
		}
	}
	return n.Kind() == ir.Object
}

// Property returns the expression that an object literal has under a name.
func Property(literal ir.Node, name string) ir.Node {
	for entry := range literal.Children() {
		if entry.Kind() == ir.Property && entry.Text() == name {
			return entry.Get(ir.Value)
		}
	}
	return ir.Node{}
}

func (x *execution) root(name string) flow.Value {
	switch name {
	case "receiver":
		return x.receiver
	case "absent":
		return x.Absent()
	case "plain":
		return x.Opaque()
	case "unknown":
		return x.Unknown(x.written.Get(ir.Callee).Source(), x.Line)
	case "received":
		return x.Receive()
	}
	key := strings.Replace(name, "new", "result", 1)
	if _, known := x.locals[key]; !known {
		if x.locals == nil {
			x.locals = map[string]flow.Value{}
		}
		x.locals[key] = x.Local()
		if name == "new" || name == "b" {
			x.locals[key] = x.Object()
		}
	}
	return x.locals[key]
}

func (x *execution) selected(v flow.Value, selectors []selector) flow.Value {
	for _, s := range selectors {
		if s.name != "" {
			v = v.Field(s.name)
		} else {
			v = x.Invoke(v, x.Line, x.all(s.arguments)...)
		}
	}
	return v
}

// all evaluates the arguments of a call in a row.
func (x *execution) all(terms []*term) (values []flow.Value) {
	for _, t := range terms {
		found := x.evaluate(t)
		if _, isArgument := argumentIndex(t.root); found == nil && isArgument {
			found = append(found, x.Absent())
		}
		values = append(values, found...)
	}
	return values
}
