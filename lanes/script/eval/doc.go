// Package eval answers "what may this expression be?" from file summaries, without running anything.
//
// It is an abstract interpreter that works on demand. Asked about one node, it follows that node
// back through constants, imports, fields, written types and return values, and gives a [Value]: a
// string with holes for its unknown parts, a function or class of the project, a path into a
// library, or a union of such values. Values are immutable, never nil, and lazy: an object
// literal's properties and a call's arguments are evaluated only when someone asks for them. A
// promise and what it resolves to are the same Value.
//
// An [Env] is a calling context, which supplies arguments and the receiver. Without one, a value
// that comes from a parameter has that parameter in its Open mask, which tells the linker that a
// caller may know more.
//
// A cycle gives Unknown. So does reaching a cap, which is also noted in [Limits], so that the
// linker can report it. A remembered answer remembers its caps.
package eval
