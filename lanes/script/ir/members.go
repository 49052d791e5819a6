package ir

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/hashmap"
)

// A class is the index of a Class node.
type class struct {
	members, statics names
	constructor      int32
	fields           []Node
	assignments      []Node
}

// names finds nodes by their Text. A class has few members, so going through their hashes beats a map, which would have
// to be made and then fetched from several places in memory.
type names struct {
	hashes []uint32
	nodes  []int32
}

func hashOfName(name string) uint32 { return uint32(hashmap.Text(name).Hash()) }

func (s *names) add(n Node) {
	s.hashes, s.nodes = append(s.hashes, hashOfName(n.Text())), append(s.nodes, n.At)
}

// last returns the latest node of a name, since the last of several overloads is the implementation.
func (s *names) last(file *File, name string) Node {
	wanted := hashOfName(name)
	for i, hash := range slices.Backward(s.hashes) {
		if hash == wanted && file.At(s.nodes[i]).Text() == name {
			return file.At(s.nodes[i])
		}
	}
	return Node{}
}

// Member returns the method, getter, field or promoted parameter that a Class itself declares under a name.
func (n Node) Member(name string, static bool) Node {
	if static {
		return n.class().statics.last(n.File, name)
	}
	return n.class().members.last(n.File, name)
}

// Constructor returns a Class's own constructor.
func (n Node) Constructor() Node { return n.File.At(n.class().constructor) }

// Fields returns those of a Class's instances, with the parameters of its constructor that declare one. Nobody may
// change them.
func (n Node) Fields() []Node { return slices.Clip(n.class().fields) }

// AssignmentsToThis returns those to a member of "this", anywhere in a Class or Function. Nobody may change them.
func (n Node) AssignmentsToThis() []Node {
	if n.Kind() == Class {
		return n.class().assignments
	}
	return assignmentsToThis(n)
}

var noClass class

func (n Node) class() *class {
	if n.Kind() != Class {
		return &noClass
	}
	f := n.File
	f.indexed.Do(f.indexClasses)
	position, _ := slices.BinarySearch(f.classStarts, n.At)
	return &f.classes[position]
}

func (f *File) indexClasses() {
	for at := range f.Cells {
		if f.Cells[at].Kind == Class {
			f.classStarts = append(f.classStarts, int32(at))
		}
	}
	f.classes = make([]class, len(f.classStarts))
	for i, at := range f.classStarts {
		f.classes[i].index(Node{f, at})
	}
}

func (c *class) index(n Node) {
	c.assignments = assignmentsToThis(n)
	for member := range n.All(Item) {
		if member.Kind() == Field && !member.Has(Static) {
			c.fields = append(c.fields, member)
		}
		switch {
		case member.Has(Constructor):
			c.constructor = member.At
			c.fields = append(c.fields, promoted(member)...)
		case member.Text() == "" || member.Has(Setter):
		case member.Has(Static):
			c.statics.add(member)
		default:
			c.members.add(member)
		}
	}
	for _, param := range promoted(n.File.At(c.constructor)) {
		if param.Text() != "" {
			c.members.add(param)
		}
	}
}

func promoted(constructor Node) (params []Node) {
	for param := range constructor.All(Param) {
		if param.Has(Promoted) {
			params = append(params, param)
		}
	}
	return params
}

func assignmentsToThis(code Node) (assignments []Node) {
	for assignment := range code.Find(Assign) {
		if assignment.Get(Target).Get(Base).Kind() == This {
			assignments = append(assignments, assignment)
		}
	}
	return assignments
}
