package statement

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// Entries calls visit for each property of an argument that is an object, a
// list of objects or one of several. It returns the parts that are not known.
// An object known only by its type is read by that type, and callers may know more.
func (b *Builder) Entries(v *eval.Value, maybe bool, visit func(p eval.Prop)) (unknown []*eval.Value) {
	if b.visited++; b.visited > maxVisited {
		return []*eval.Value{eval.Anything}
	}
	u := b.Unit
	alternatives := v.Alternatives()
	maybe = maybe || len(alternatives) > 1
	for _, alternative := range alternatives {
		objects := []*eval.Value{alternative}
		if alternative.Kind == eval.List {
			objects = u.Elements(alternative)
		}
		for _, object := range objects {
			props, rest := u.Props(object)
			for _, part := range rest {
				if validated, ok := validatedProps(u, part); ok {
					u.Need(part)
					props = append(props, validated...)
				} else {
					unknown = append(unknown, part)
				}
			}
			for _, p := range props {
				if p.Node.Kind() == ir.Field {
					u.Need(p.Owner())
				}
				if p.Node.Exists() && slices.Contains(b.inside, p.Node) {
					continue // an argument that is built by recursion holds itself
				}
				p.Maybe, b.inside = p.Maybe || maybe, append(b.inside, p.Node)
				visit(p)
				b.inside = b.inside[:len(b.inside)-1]
			}
		}
	}
	return unknown
}

// Option returns a member of a call's argument, which is not known if the argument is not.
func Option(u *script.Unit, args *eval.Value, name string) *eval.Value {
	var values []*eval.Value
	for _, v := range args.Alternatives() {
		option := u.Member(v, name)
		if v.Kind == eval.Instance {
			u.Need(v)
			if member, _ := u.Holder(v, name); !member.Exists() {
				option = eval.Undefined
			}
		}
		if v.Kind == eval.Literal {
			option = eval.Undefined
		}
		values = append(values, option)
	}
	return eval.OneOf(values...)
}

// Off reports whether an option is switched off or left out.
func Off(v *eval.Value) bool { return v.Absent() || v.Kind == eval.Literal && v.Text == "false" }
