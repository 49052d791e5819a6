// Package ir is the summary of one Java or Kotlin file: its declarations and the
// expressions in their bodies, as one flat tree in source order.
//
// A summary depends on nothing but the file's bytes. Local variables are
// already bound; every other name is left for packages symbols and typecheck.
//
// Kotlin is written down as the Java that it compiles to, as far as syntax can tell. A property is
// a Field, and a written accessor a Method. A creation is a Call, a Return's Ref is the Method or
// Lambda that it leaves, a Lambda's Text is its label, and a Var can hold a parameter's default.
// An Import with an alias has it as a child, and a declaration with an inferred type has no TypeRef.
package ir

import "iter"

// An ID is a node's index in its file. Zero is the file itself, and stands for "none".
type ID = int32

// A Node is followed by its descendants, up to End.
type Node struct {
	Kind   Kind
	Op     uint8
	Text   int32 // index in File.Strings
	Line   int32 // of the name, where the node has one
	End    ID
	Parent ID
	Ref    int32
}

// A Decl holds what only declarations have.
type Decl struct {
	Node      ID
	Flags     Flags
	Signature int32 // index in File.Strings

	Start, End         int32
	Line, Column       int32
	EndLine, EndColumn int32
	// Digest covers the declaration's own tokens, without nested declarations.
	Digest uint64
}

// A File is immutable once extracted.
type File struct {
	Package string
	Strings []string
	Nodes   []Node
	Decls   []Decl
	// Digest covers the tokens outside every declaration.
	Digest uint64
	// ErrorLine is the line of the first syntax error, if there is one.
	ErrorLine int32
	Kotlin    bool
}

// Kind returns the kind of node n.
func (f *File) Kind(n ID) Kind { return f.Nodes[n].Kind }

// Text returns the name, value or operator of node n.
func (f *File) Text(n ID) string { return f.Strings[f.Nodes[n].Text] }

// Parent returns the node that holds n.
func (f *File) Parent(n ID) ID { return f.Nodes[n].Parent }

// Decl returns the details of declaration n.
func (f *File) Decl(n ID) *Decl { return &f.Decls[f.Nodes[n].Ref] }

// Contains reports whether inner is outer or lies inside it.
func (f *File) Contains(outer, inner ID) bool { return outer <= inner && inner < f.Nodes[outer].End }

// Children yields the children of n.
func (f *File) Children(n ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for c, end := n+1, f.Nodes[n].End; c < end && yield(c); c = f.Nodes[c].End {
		}
	}
}

// Each yields the children of n that have the given kind.
func (f *File) Each(n ID, kind Kind) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for c, end := n+1, f.Nodes[n].End; c < end; c = f.Nodes[c].End {
			if f.Nodes[c].Kind == kind && !yield(c) {
				return
			}
		}
	}
}

// Child returns the first child of n that has the given kind, or zero.
func (f *File) Child(n ID, kind Kind) ID {
	for c := range f.Each(n, kind) {
		return c
	}
	return 0
}

// Nth returns child i of n, or zero.
func (f *File) Nth(n ID, i int) ID {
	for c := range f.Children(n) {
		if i == 0 {
			return c
		}
		i--
	}
	return 0
}

// Last returns the last child of n, or zero.
func (f *File) Last(n ID) ID {
	var last ID
	for last = range f.Children(n) {
	}
	return last
}

// Value returns the last child of n if it is an expression, or zero.
func (f *File) Value(n ID) ID {
	if last := f.Last(n); f.Kind(last).IsExpr() {
		return last
	}
	return 0
}

// Args returns the arguments of a Call, New or Delegate.
func (f *File) Args(n ID) []ID {
	if f.Kind(n) == MethodRef {
		return nil
	}
	var room [16]ID
	args := room[:0]
	for c, end := f.Nodes[n].Ref, f.Nodes[n].End; c < end && f.Kind(c) != Class; c = f.Nodes[c].End {
		args = append(args, c)
	}
	return append([]ID(nil), args...)
}

// Enclosing returns the nearest node above n that has the given kind, or zero.
func (f *File) Enclosing(n ID, kind Kind) ID {
	for n = f.Parent(n); n != 0 && f.Kind(n) != kind; n = f.Parent(n) {
	}
	return n
}

// Owner returns the nearest declaration above n, or zero.
func (f *File) Owner(n ID) ID {
	for n = f.Parent(n); n != 0 && !f.Kind(n).IsDecl(); n = f.Parent(n) {
	}
	return n
}

// Results returns the expressions whose value a Method, Lambda or Switch gives.
func (f *File) Results(n ID) []ID {
	kind := f.Kind(n)
	if value := f.Value(n); kind == Lambda && value != 0 {
		return []ID{value}
	}
	if f.Kotlin && kind != Switch {
		return f.returnedFrom(n)
	}
	exit := Return
	if kind == Switch {
		exit = Yield
	}
	var results []ID
	for c, end := n+1, f.Nodes[n].End; c < end; c++ {
		switch node := &f.Nodes[c]; {
		case node.Kind == exit && node.End > c+1:
			results = append(results, c+1)
		case node.Kind == Lambda, node.Kind == Class, node.Kind == kind:
			c = node.End - 1
		}
	}
	return results
}

// returnedFrom also looks inside lambdas, from which Kotlin can leave the function around them.
func (f *File) returnedFrom(n ID) (results []ID) {
	for c, end := n+1, f.Nodes[n].End; c < end; c++ {
		if node := &f.Nodes[c]; node.Kind == Return && node.Ref == n && node.End > c+1 {
			results = append(results, c+1)
		}
	}
	return results
}

// MemberAround returns the method, field or initializer that holds n, looking through classes, or zero.
func (f *File) MemberAround(n ID) ID {
	for n = f.Owner(n); n != 0 && f.Kind(n) == Class; n = f.Owner(n) {
	}
	return n
}

// IsAssigned reports whether the operation around n changes what n names.
func (f *File) IsAssigned(n ID) bool {
	return f.Parent(n) == n-1 && (f.Kind(n-1) == Assign || f.Kind(n-1) == Unary && f.Text(n-1) == "++")
}

// IsParameter reports whether a Var is a method's or a lambda's parameter.
func (f *File) IsParameter(variable ID) bool {
	parent := f.Kind(f.Parent(variable))
	return parent == Method || parent == Lambda
}
