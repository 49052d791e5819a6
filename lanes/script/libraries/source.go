package libraries

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A Found is what a call has at a source. Its Value is Undefined when the call fills none of the places.
type Found struct {
	*eval.Value
	// Written is the expression, where the place is a whole argument.
	Written ir.Node
	// Root is that of the first place that the call fills.
	Root library.Root
}

// At returns what a call has at the first place of a source that it fills. Where a value may be absent, the later
// places are its alternatives. If suits is given, a value that it refuses counts as absent.
func At(u *script.Unit, site *script.Site, source library.Source, suits func(*eval.Value) bool) Found {
	r := reader{u, site, suits}
	return r.first(source.Places(), nil, nil)
}

type reader struct {
	u     *script.Unit
	site  *script.Site
	suits func(*eval.Value) bool
}

func sameRoot(a, b *library.Place) bool {
	return a.Root == b.Root && a.Position == b.Position && a.Text == b.Text
}

// first reads the places in turn. While it looks at one alternative of a root, known holds that and its place.
func (r reader) first(places []library.Place, knownAt *library.Place, known *eval.Value) Found {
	if len(places) == 0 {
		return Found{Value: eval.Undefined}
	}
	place, rest := &places[0], places[1:]
	root, written := r.root(place)
	if knownAt != nil && sameRoot(place, knownAt) {
		root = known
	}
	found := Found{Root: place.Root}
	if len(place.Members) == 0 {
		found.Written = written
	}
	var values []*eval.Value
	for _, alternative := range root.Alternatives() {
		for _, v := range r.members(alternative, place, rest).Alternatives() {
			if !v.Absent() && (r.suits == nil || r.suits(v)) {
				values = append(values, v)
				continue
			}
			later := r.first(rest, place, alternative)
			if len(values) == 0 {
				found.Written, found.Root = later.Written, later.Root
			}
			values = append(values, later.Value)
		}
	}
	found.Value = eval.OneOf(values...)
	return found
}

func (r reader) members(v *eval.Value, place *library.Place, rest []library.Place) *eval.Value {
	for i, name := range place.Members {
		if v.Kind == eval.List { // such as several events in one call
			v = eval.OneOf(r.u.Elements(v)...)
		}
		switch v.Kind {
		case eval.String, eval.Literal, eval.Function:
			return eval.Undefined
		case eval.Unknown, eval.External:
			// Such a value would offer any name, so a place that takes it whole is the better reading.
			if slices.ContainsFunc(rest, func(p library.Place) bool { return sameRoot(&p, place) && len(p.Members) == i }) {
				return eval.Undefined
			}
		default:
		}
		v = r.u.Member(v, name)
	}
	return v
}

func (r reader) root(place *library.Place) (*eval.Value, ir.Node) {
	u, args := r.u, r.site.Args
	switch place.Root {
	case library.Argument:
		return u.Arg(args, place.Position), args.Node(place.Position)
	case library.LastArgument:
		last := max(0, len(u.AllArgs(args))-1)
		return u.Arg(args, last), args.Node(last)
	case library.EveryArgument:
		return eval.OneOf(u.AllArgs(args)...), ir.Node{}
	case library.Receiver:
		return r.receiver(), ir.Node{}
	case library.ReceiverArgument:
		for v := r.receiver(); v != nil; v = v.Base {
			if given := u.Arg(v.Args, place.Position); v.Args != nil && !u.Path(given, place.Members...).Absent() {
				return given, v.Args.Node(place.Position)
			}
		}
	case library.FunctionName:
		return eval.Text(Name(r.site)), ir.Node{}
	case library.Constant:
		return eval.Text(place.Text), ir.Node{}
	default:
	}
	return eval.Undefined, ir.Node{}
}

// receiver returns the object that a method is read from, or a function that a call made.
func (r reader) receiver() *eval.Value {
	switch callee := r.site.Callee; {
	case callee.Kind == eval.Function && callee.This != nil:
		return callee.This
	case callee.Kind == eval.External && callee.Args == nil && callee.Base != nil:
		return callee.Base
	default:
		return callee
	}
}

// Name returns the name of the function that a site calls.
func Name(site *script.Site) string {
	if d := site.Callee.Node.Declaration(); d != nil && site.Callee.Kind == eval.Function {
		return d.Name
	}
	if site.Callee.Kind == eval.External {
		return site.Callee.Text
	}
	return site.Args.Call.Get(ir.Callee).Text()
}

// NoFunction suits a place that an overload may fill with a callback.
func NoFunction(v *eval.Value) bool { return v.Kind != eval.Function }

// Method returns the HTTP method of a route or request. It is unknown for a function whose name has none.
func Method(u *script.Unit, site *script.Site, source library.Source) *eval.Value {
	found := At(u, site, source, func(v *eval.Value) bool {
		text, constant := v.Constant()
		return !constant || text == Name(site) || !slices.ContainsFunc([]rune(text), func(r rune) bool { return r < 'A' })
	})
	if found.Root != library.FunctionName {
		return found.Value
	}
	if method := library.MethodNamed(found.Text); method != "" {
		return eval.Text(method)
	}
	return &eval.Value{Open: site.Callee.Open} // as in client[method](url)
}
