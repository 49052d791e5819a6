// Package model resolves Java from source alone, and is what framework packages build on.
//
// # Declarations
//
// A [World] hands out [Class], [Method], [Field] and [Annotation] values. A [Type] is a class
// with its arguments, and nil when unknown; the methods of these five accept nil, so that
// look-ups can be chained. A library class is known by the name that imports give it, so
// Is("javax.persistence.Entity") also holds under a wildcard import. Its members and
// supertypes are known only if a framework supplies a stub: see [NewLibrary].
//
// # Code
//
// A [Frame] is a method's body in some context, and an [Expr] is an expression in a frame.
// Expr.Type and Call.Method are static: they are cheap, and the same in every context.
// Expr.Actual, Origins, Uses and package stringvalue follow values, and so may reach the receiver
// or a parameter. In an original frame that records a [Need]. The linker then copies the method
// for each caller, and in the copy the same question gets the caller's answer. So a
// framework never asks for a copy. It recognises its calls by static type first, and follows
// only the values that it must.
//
// # Types
//
// Nothing is resolved until it is asked for. A binder types the expressions of one declaration as
// the compiler does: it finds the candidates for a call, chooses among overloads, and infers type
// arguments from the arguments and from the type that the place expects. No library is on the class
// path, so whether a value fits a type can be "maybe", and the result of a library method with no
// stub is an opaque type, which remembers only which of the project's types went into the call.
//
// Dispatch and data flow depend on each other, which is why both are here: the overrides that a
// call runs depend on where its receiver came from, and following a value enters those overrides.
//
// # Kotlin
//
// Kotlin has rules of its own for finding what a name means, in the files named kotlin_*. They fill
// in the same meanings as Java's rules, so dispatch, data flow and the frameworks have no Kotlin copy.
// An Expr reads as the Java that it compiles to: a property with an accessor is a Call, arguments
// stand in the order of the parameters, and an extension's receiver is its first argument. Only a
// library's extension reads as a member of its receiver, since that is how frameworks know it.
//
// # Limits
//
// Each bound that can leave something out is a fact.Cap. The model notes the caps that it reached,
// and the linker turns them into gaps of the code that asked.
//
// # Dependencies
//
// Every accessor records what it read, which is how an edit links only what it can affect:
// see package index.
// A framework therefore keeps no state of its own between calls: what it computes once for
// many files goes through [Memo]. A world belongs to one goroutine.
package model
