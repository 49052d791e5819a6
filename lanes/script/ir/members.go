package ir

// A memberKey names a member of one of a file's classes. The constructor has the empty name.
type memberKey struct {
	name   string
	class  int32
	static bool
}

// Member returns the method, getter, field or promoted parameter that a Class itself declares under a name.
func (n Node) Member(name string, static bool) Node {
	if name == "" {
		return Node{}
	}
	return n.member(memberKey{name, n.At, static})
}

// Constructor returns a Class's own constructor.
func (n Node) Constructor() Node { return n.member(memberKey{class: n.At}) }

func (n Node) member(key memberKey) Node {
	if n.Kind() != Class {
		return Node{}
	}
	n.File.indexed.Do(n.File.indexMembers)
	return n.File.At(n.File.members[key])
}

func (f *File) indexMembers() {
	f.members = map[memberKey]int32{}
	for at := range f.Cells {
		if f.Cells[at].Kind == Class {
			f.indexClass(Node{f, int32(at)})
		}
	}
}

func (f *File) indexClass(class Node) {
	var constructor Node
	// The last of several overloads is the implementation.
	for member := range class.All(Item) {
		switch {
		case member.Has(Constructor):
			constructor = member
			f.members[memberKey{class: class.At}] = member.At
		case member.Text() != "" && !member.Has(Setter):
			f.members[memberKey{member.Text(), class.At, member.Has(Static)}] = member.At
		}
	}
	for param := range constructor.All(Param) {
		if param.Has(Promoted) {
			f.members[memberKey{param.Text(), class.At, false}] = param.At
		}
	}
}
