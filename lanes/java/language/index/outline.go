package index

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// An outline digests the parts of a file that others can depend on: each member under the names
// that find it, its code, its lines, and all the rest as the header.
type outline struct {
	task *lane.Task
	path lane.Key
	tree *ir.File
	// texts digests each of the tree's strings, with the import that gives it its meaning.
	texts []lane.Key

	header, members, fields, annotated lane.Key
}

func defineOutline(task *lane.Task, path lane.Key, tree *ir.File) {
	o := &outline{task: task, path: path, tree: tree, header: lane.NewKey(tree.Package)}
	o.addImports()
	for n := range tree.Each(0, ir.Class) {
		o.addClass(n)
	}
	o.addRegions()
	task.Define(path.And(Header), o.header)
	task.Define(path.And(Members), o.members)
	task.Define(path.And(Fields), o.fields)
	task.Define(path.And(Annotated), o.annotated)
}

// addImports counts the import of one name as part of whatever spells that name.
func (o *outline) addImports() {
	var all lane.Key
	byName := map[string]lane.Key{}
	for n := range o.tree.Each(0, ir.Import) {
		name, op := o.tree.Text(n), o.tree.Nodes[n].Op
		digest := lane.Key(op).With(name)
		alias := o.tree.Child(n, ir.Name)
		if alias != 0 {
			digest = digest.With(o.tree.Text(alias))
		}
		all = all.And(digest)
		if op&ir.ImportAll != 0 || strings.HasPrefix(name, "lombok") || alias != 0 || o.isOperator(name) {
			o.header = o.header.And(digest)
		} else {
			byName[ir.SimpleName(name)] = byName[ir.SimpleName(name)].And(digest)
		}
	}
	o.task.Define(o.path.And(Imports), all)
	o.texts = make([]lane.Key, len(o.tree.Strings))
	for i, text := range o.tree.Strings {
		first, _, _ := strings.Cut(text, ".")
		o.texts[i] = byName[first].With(text)
	}
}

// operators are the functions that Kotlin calls where the code does not spell their name.
var operators = strings.Fields("plus minus times div rem plusAssign minusAssign timesAssign divAssign remAssign " +
	"unaryMinus not compareTo invoke getValue")

func (o *outline) isOperator(imported string) bool {
	return o.tree.Kotlin && slices.Contains(operators, ir.SimpleName(imported))
}

// addClass adds a class, and those inside it.
func (o *outline) addClass(class ir.ID) {
	tree := o.tree
	o.header = o.header.And(o.digest(class, false))
	place := o.header
	// An annotation's defaults and Lombok's factories are reached by no member's name.
	whole := tree.Decl(class).Flags&ir.AnnotationType != 0 || o.mentions(class, "staticName", "staticConstructor")
	for n := range tree.Children(class) {
		switch kind := tree.Kind(n); {
		case kind == ir.Class:
			o.addClass(n)
		case kind.IsDecl():
			o.addMember(n, place)
			// The id and scope of a class in a member depend on the code around it.
			holdsClasses := o.addClassesIn(n)
			if holdsClasses || whole || o.mentions(n, "Builder") {
				o.header = o.header.And(o.digest(n, true))
			}
		}
	}
	o.header = o.header.And(1)
}

func (o *outline) addClassesIn(member ir.ID) (found bool) {
	for n := member; n < o.tree.Nodes[member].End; n++ {
		if o.tree.Kind(n) == ir.Class {
			o.addClass(n)
			found, n = true, o.tree.Nodes[n].End-1
		}
	}
	return found
}

func (o *outline) addMember(n ir.ID, place lane.Key) {
	name, digest, member := o.tree.Text(n), place.And(o.digest(n, false)), o.path.And(Member)
	o.task.Define(member.With(name), digest)
	o.members = o.members.And(digest)
	if o.tree.Kind(n) != ir.Field {
		if o.tree.Decl(n).Flags&ir.Accessor != 0 {
			o.fields = o.fields.And(digest) // it can give its property a type
		}
		if o.tree.Child(n, ir.Annotation) != 0 {
			o.annotated = o.annotated.And(digest)
		}
		return
	}
	o.fields = o.fields.And(digest)
	// A field may imply constructors and accessors.
	o.task.Define(member.With(o.tree.Text(o.tree.Parent(n))), digest)
	property := ir.Capitalise(name)
	flag, isFlag := strings.CutPrefix(name, "is")
	for _, verb := range [...]string{"get", "is", "set", "with"} {
		o.task.Define(member.With(verb+property), digest)
		if isFlag {
			o.task.Define(member.With(verb+flag), digest)
		}
	}
}

// addRegions defines the code and the lines of each region.
func (o *outline) addRegions() {
	tree := o.tree
	var rest lane.Key
	for n := ir.ID(1); int(n) < len(tree.Nodes); n++ {
		if kind := tree.Kind(n); !kind.IsDecl() || kind == ir.Class {
			rest = rest.And(lane.Key(tree.Nodes[n].Line))
			continue
		}
		o.addRegion(n)
		n = tree.Nodes[n].End - 1
	}
	o.task.Define(o.path.And(Lines).With(RegionName(tree, 0)), rest)
}

// addRegion covers the classes inside the member too, with their code.
func (o *outline) addRegion(member ir.ID) {
	tree, name := o.tree, RegionName(o.tree, member)
	var code, lines lane.Key
	for n := member; n < tree.Nodes[member].End; n++ {
		node := &tree.Nodes[n]
		code, lines = code.And(o.own(n)).And(lane.Key(node.End-n)), lines.And(lane.Key(node.Line))
		if tree.Kind(n-1) == ir.Assign {
			o.task.Define(o.path.And(Assigned).With(tree.Text(n)), lane.NewKey(name))
		}
	}
	o.task.Define(o.path.And(Code).With(name), code)
	o.task.Define(o.path.And(Lines).With(name), lines)
}

// mentions reports whether an annotation on n, or an element of one, has one of the names.
func (o *outline) mentions(n ir.ID, names ...string) bool {
	for a := range o.tree.Each(n, ir.Annotation) {
		for inner := a; inner < o.tree.Nodes[a].End; inner++ {
			if slices.Contains(names, ir.SimpleName(o.tree.Text(inner))) {
				return true
			}
		}
	}
	return false
}

// own covers node n alone.
func (o *outline) own(n ir.ID) lane.Key {
	node := &o.tree.Nodes[n]
	digest := o.texts[node.Text].And(lane.Key(node.Kind)<<8 | lane.Key(node.Op))
	switch {
	case node.Kind.IsDecl():
		return digest.And(lane.Key(o.tree.Decl(n).Flags))
	case node.Kind == ir.TypeRef, node.Kind == ir.ArgName:
		return digest.And(lane.Key(node.Ref))
	case node.Kind == ir.Invoked, node.Kind == ir.Return && node.Ref != 0:
		return digest.And(lane.Key(node.Ref - n))
	case node.Kind == ir.Local, node.Kind == ir.Call, node.Kind == ir.New, node.Kind == ir.Delegate:
		return digest.And(lane.Key(node.Ref - n)) // which variable it is, or where the arguments start
	}
	return digest
}

// digest covers n without the declarations inside it.
func (o *outline) digest(n ir.ID, withBody bool) lane.Key {
	tree, node, digest := o.tree, &o.tree.Nodes[n], o.own(n)
	if node.Kind == ir.Block && !withBody && tree.Kind(node.Parent).IsDecl() {
		return digest
	}
	for child := n + 1; child < node.End; child = tree.Nodes[child].End {
		if !tree.Kind(child).IsDecl() {
			digest = digest.And(o.digest(child, withBody))
		} else if node.Kind != ir.Class {
			digest = digest.And(2)
		}
	}
	return digest.And(1)
}

// RegionName returns the name under which the Code and Lines of a member, or at zero of the rest, are kept.
func RegionName(tree *ir.File, member ir.ID) string {
	if member == 0 {
		return "."
	}
	return tree.Text(member)
}
