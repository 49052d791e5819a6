package values

import (
	"path"
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/hashmap"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Hooks say what a framework does to values. Any may be nil, and the first that answers wins.
type Hooks struct {
	// File adds summaries that no function stands for, such as those of templates and bindings.
	File func(f *File)
	// Call sees a call or new that has no Model, before the project's functions and the rows do.
	Call func(c *Call) (flow.Value, bool)
	// Adds recognises code of which this lane says more than the one that owns the file.
	Adds func(u *script.Unit, code ir.Node) bool
	// If sees each if statement, after its condition.
	If func(w *Writer, statement ir.Node)
	// Operator sees each library call among the arguments of a pipe, with the stream that comes to it.
	Operator func(c *Call, operator ir.Node, stream flow.Value) (flow.Value, bool)
	// Element sees each JSX element.
	Element func(w *Writer, element ir.Node) (flow.Value, bool)
	// Member sees each member that is read or assigned to, and gives its place.
	Member func(w *Writer, member ir.Node) ([]flow.Value, bool)
	// Object sees each object literal with its value. It claims the literal by reading the properties itself.
	Object func(w *Writer, literal ir.Node, object flow.Value) (claimed bool)
	// Role says how the framework calls a function, or returns nil.
	Role func(w *Writer, fn ir.Node) *Role
	// Injected gives the value of a decorated field or constructor's parameter.
	Injected func(w *Writer, n ir.Node) (flow.Value, bool)
	// Declared sees each variable that a call initialises, after that call.
	Declared func(w *Writer, variable ir.Node, value flow.Value)
	// Shape adds what decorators say to the Shape of a class.
	Shape func(f *File, class ir.Node, shape *flow.Shape)
	// Single returns the name of the shared slot that v is, if the framework keeps v for all the code that names it.
	// Asked about a Class, it answers for its instances.
	Single func(u *script.Unit, v *eval.Value) string
}

// A Role is what a framework does with a function that it calls itself.
type Role struct {
	Arguments []flow.Value
	// Returned, unless it is nil, takes each value that the function returns, with the expression for it.
	Returned func(v flow.Value, written ir.Node)
}

// A File gathers the summaries of one unit.
type File struct {
	Unit *script.Unit
	Set  *flow.Set

	hooks []Hooks
	// captured says of each local variable seen so far whether several summaries use it.
	captured hashmap.Map[ir.Node, bool]
	// singles holds the results of singleClass.
	singles hashmap.Map[ir.Node, string]
	kept    map[string]any
}

// Framework returns the hook that writes the summaries. It goes after every framework that makes facts.
func Framework(hooks ...Hooks) script.Framework {
	return script.Framework{File: func(u *script.Unit) {
		if u.Out.Test || len(u.File.Cells) == 0 || u.Exhausted() {
			return
		}
		set, _ := spareSets.Get().(*flow.Set)
		f := &File{Unit: u, Set: set, hooks: hooks, kept: map[string]any{}}
		// What evaluation gives up on here becomes an unknown value, and costs no edge.
		limits := u.TakeLimits()
		f.summarise()
		u.TakeLimits()
		u.AddLimits(limits)
		u.Allow(eval.FileAllowance)
		u.Out.Values = set.Pack()
		set.Reset()
		spareSets.Put(set)
	}}
}

var spareSets = sync.Pool{New: func() any { return &flow.Set{} }}

func (f *File) summarise() {
	u := f.Unit
	root := u.File.Root()
	f.write(u.File.ID(), "", root, nil)
	for i := range u.File.Declarations {
		n := u.File.At(u.File.Declarations[i].Node)
		if n.Kind() != ir.Class && n.Get(ir.Value).Kind() == ir.Class {
			n = n.Get(ir.Value)
		}
		if n.Kind() == ir.Class && u.Owned {
			f.addShape(n)
		}
		if n.Kind() == ir.Class && !n.Has(ir.Interface) && !eval.ConstructorOf(n).Exists() || hasSummary(n) ||
			f.standsAlone(n) {
			f.write(n.Symbol(), "", n, nil)
		}
	}
	for _, copied := range u.Copies() {
		f.write(copied.ID, copied.ID, copied.Code, copied.Env)
	}
	for i := range f.hooks {
		if hook := f.hooks[i].File; hook != nil {
			hook(f)
		}
	}
}

func (f *File) write(id, copyID string, code ir.Node, env *eval.Env) {
	// The file's owner says the same, unless this lane has found more.
	if !f.Unit.Owned && copyID == "" && !f.addsTo(code) {
		return
	}
	spare, _ := spareTables.Get().(*tables)
	w := &Writer{Builder: flow.NewBuilder(id), File: f, tables: spare, copyID: copyID, env: env, root: code}
	w.summarise()
	f.Set.Add(w.Builder)
	spare.release()
}

func (f *File) addsTo(code ir.Node) bool {
	for call := range code.Find(ir.Call) {
		t := f.Unit.TraceOf("", call)
		if t != nil && (t.Notes != nil || slices.ContainsFunc(t.Targets, func(t script.Target) bool { return t.Copied })) {
			return true
		}
	}
	return slices.ContainsFunc(f.hooks, func(h Hooks) bool { return h.Adds != nil && h.Adds(f.Unit, code) })
}

// First reports whether the file is asked about a key for the first time.
func (f *File) First(key string) bool {
	_, known := f.kept[key]
	f.kept[key] = nil
	return !known
}

// Keep returns what was made under a key the first time that the file was asked for it.
func Keep[T any](f *File, key string, create func() T) T {
	kept, known := f.kept[key].(T)
	if !known {
		kept = create()
		f.kept[key] = kept
	}
	return kept
}

// hasSummary reports whether a declaration stands for a function.
func hasSummary(declaration ir.Node) bool {
	return mainFunction(declaration).Get(ir.Body).Exists()
}

// mainFunction returns the function that a declaration is, holds, or hands to a wrapper.
func mainFunction(declaration ir.Node) ir.Node {
	switch declaration.Kind() {
	case ir.Function:
		return declaration
	case ir.Var, ir.Field, ir.Property, ir.Default, ir.Assign:
	default:
		return ir.Node{}
	}
	value := Bare(declaration.Get(ir.Value))
	if value.Kind() == ir.Function {
		return value
	}
	if declaration.Kind() == ir.Field {
		return ir.Node{} // its class's constructor runs it
	}
	for ; value.Kind() == ir.Call; value = value.Get(ir.Arg) {
		for arg := range value.All(ir.Arg) {
			if arg.Kind() == ir.Function && arg.Declaration() == nil {
				return arg
			}
		}
	}
	return ir.Node{}
}

// Bare returns an expression without the casts and awaits around it.
func Bare(n ir.Node) ir.Node {
	for n.Kind() == ir.Cast || n.Kind() == ir.Unary && n.Text() == "await" {
		n = n.Get(ir.Value)
	}
	return n
}

// runsFragments reports whether a file's fragments are scripts. Those of a component repeat parts of its template.
func runsFragments(file *ir.File) bool { return path.Ext(file.Path) != ".vue" }
