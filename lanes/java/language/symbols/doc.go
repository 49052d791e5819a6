// Package symbols resolves declarations from source alone: classes, their members, annotations and types.
//
// A [World] is one goroutine's view of a [Program]. Nothing in it is resolved until it is asked for, and
// nothing is ever invalidated: when the program changes, the world is thrown away. What makes that cheap
// is that each accessor records what it read (see package dependency), so only the files that an edit
// can affect ask again. File.Tree and the Node of a declaration are the exceptions. They are for the
// packages that read code, which say for themselves which part they read.
//
// No library is on the class path. A library class has the members that a stub lists (see package stubs),
// and is otherwise known by name alone. So whether a value fits a type can be [Maybe], and a library
// method with no stub returns an opaque type, which remembers only which of the project's types went in.
//
// Members that the source only implies are declared like written ones: Lombok's accessors and builders,
// a record's, and those by which Java knows a Kotlin property.
//
// Two things about a declaration lie in its code: the value of a constant, and a type that Kotlin
// infers. For those the world asks its [Bodies], so that this package need not import the type checker.
package symbols
