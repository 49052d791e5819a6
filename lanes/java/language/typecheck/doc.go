// Package typecheck says what the expressions of one declaration mean: their types, the fields that they
// name, the methods that they call, and their constant values. Its answers are the same for every caller.
//
// A [Binder] works as the compiler does. It finds the candidates for a call, chooses among overloads, and
// infers type arguments from the arguments and from the type that the place expects. Unlike the compiler
// it types an expression only when asked, and lacks the libraries: where an argument's type is unknown,
// the overloads that it does not rule out are kept as alternatives.
//
// The type of a lambda's parameter depends on the overload chosen, and the choice on the types of the
// arguments. To break that circle, overloads are chosen by shallow types, which look neither into
// lambdas nor at where a value goes.
//
// Kotlin has rules of its own for finding what a name means, in the files named kotlin_*. A search goes
// through the implicit receivers from the innermost out, and then through the imports. It fills in the
// same [Callee] as Java's rules do, so dispatch, data flow and the frameworks have no Kotlin copy: a
// property with an accessor is a call, arguments stand in the order of the parameters, and an
// extension's receiver is its first argument. Only a library's extension reads as a member of its
// receiver, since that is how frameworks know it.
package typecheck
