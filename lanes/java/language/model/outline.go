package model

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// An outline digests what other files can see of a file: each member under the names that
// find it, and all the rest as the header. Comparing two says whom an edit can affect.
type outline struct {
	tree    *ir.File
	imports map[string]uint64 // by simple name
	header  uint64
	members map[string]uint64
	// all covers the members in their order.
	all uint64
}

func mix(digest, value uint64) uint64 { return (digest ^ value ^ digest>>29) * 1099511628211 }

func outlineOf(tree *ir.File) *outline {
	o := &outline{tree: tree, imports: map[string]uint64{}, members: map[string]uint64{}, header: maphash.String(seed, tree.Package)}
	for n := range tree.Each(0, ir.Import) {
		name, digest := tree.Text(n), o.digest(n, false)
		if tree.Nodes[n].Op&ir.ImportAll != 0 || strings.HasPrefix(name, "lombok") {
			o.header = mix(o.header, digest)
		} else {
			o.imports[simpleName(name)] = mix(o.imports[simpleName(name)], digest)
		}
	}
	for n := range tree.Each(0, ir.Class) {
		o.addClass(n)
	}
	return o
}

// addClass adds a class, and those inside it.
func (o *outline) addClass(class ir.ID) {
	tree := o.tree
	own := o.digest(class, false)
	o.header = mix(o.header, own)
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
			if o.addClassesIn(n) || whole || o.mentions(n, "Builder") {
				o.header = mix(o.header, o.digest(n, true))
			}
		}
	}
	o.header = mix(o.header, 1)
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

func (o *outline) addMember(n ir.ID, place uint64) {
	name := o.tree.Text(n)
	digest, names := mix(place, o.digest(n, false)), []string{name}
	if o.tree.Kind(n) == ir.Field { // with the accessors and constructors that it may imply
		names = append(names, o.tree.Text(o.tree.Parent(n)))
		for _, verb := range []string{"get", "is", "set", "with"} {
			names = append(names, verb+capitalise(name), verb+strings.TrimPrefix(name, "is"))
		}
	}
	for _, name := range names {
		o.members[name] = mix(o.members[name], digest)
	}
	o.all = mix(o.all, digest)
}

// mentions reports whether an annotation on n, or an element of one, has one of the names.
func (o *outline) mentions(n ir.ID, names ...string) bool {
	for a := range o.tree.Each(n, ir.Annotation) {
		for inner := a; inner < o.tree.Nodes[a].End; inner++ {
			if slices.Contains(names, simpleName(o.tree.Text(inner))) {
				return true
			}
		}
	}
	return false
}

// digest covers n without the declarations inside it, and with the imports of the names in it.
func (o *outline) digest(n ir.ID, withBody bool) uint64 {
	tree, node := o.tree, &o.tree.Nodes[n]
	first, _, _ := strings.Cut(tree.Text(n), ".")
	digest := mix(mix(uint64(node.Kind)<<8|uint64(node.Op), maphash.String(seed, tree.Text(n))), o.imports[first])
	switch {
	case node.Kind.IsDecl():
		digest = mix(digest, uint64(tree.Decl(n).Flags))
	case node.Kind == ir.TypeRef:
		digest = mix(digest, uint64(node.Ref))
	case node.Kind == ir.Block && !withBody && tree.Kind(node.Parent).IsDecl():
		return digest
	}
	for child := range tree.Children(n) {
		if !tree.Kind(child).IsDecl() {
			digest = mix(digest, o.digest(child, withBody))
		} else if node.Kind != ir.Class {
			digest = mix(digest, 2)
		}
	}
	return mix(digest, 1)
}

// changedKeys appends the keys of what differs between two versions of the file at path.
func changedKeys(path string, old, next *ir.File, changed []Key) []Key {
	header := keyOf(keyHeader, path)
	if old == nil || next == nil {
		return append(changed, header)
	}
	before, after := outlineOf(old), outlineOf(next)
	if before.header != after.header {
		return append(changed, header)
	}
	if before.all != after.all {
		changed = append(changed, keyOf(keyMembers, path))
	}
	for name, digest := range before.members {
		if after.members[name] != digest {
			changed = append(changed, memberKey(header, name))
		}
		delete(after.members, name)
	}
	for name := range after.members {
		changed = append(changed, memberKey(header, name))
	}
	return changed
}

func memberKey(header Key, name string) Key { return header*31 ^ keyOf(keyMembers, name) }

// membersNamed returns c's members, of which the caller reads only those of one name.
func (c *Class) membersNamed(name string) *members {
	if !c.IsLibrary() {
		c.w.read(memberKey(c.file.header.keys[0], name))
	}
	return c.members()
}

// allMembers returns c's members to a caller that reads them all.
func (c *Class) allMembers() *members {
	if !c.IsLibrary() {
		c.w.read(keyOf(keyMembers, c.file.Path))
	}
	return c.members()
}
