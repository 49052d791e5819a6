// Package ormcall reads the arguments of a call on a JavaScript ORM, for any library.
//
// These libraries spell their queries alike. A filter is an object whose keys are attributes, a
// selection is an object of flags or a list of names, a relation nests the same shapes for its own
// entity, and a query builder takes pieces of SQL. An adapter reads the project's models into the
// entities of package orm, describes its dialect of these shapes with a Style, and maps each method
// to a few calls on a Query.
//
// A Query is an orm.Plan that also knows the call. Like a plan it is a small value: Maybe and Rule
// return a variant that adds to the same statement. The readers hand such a variant to their
// visitors, so that whatever lies under a conditional key is graded as conditional too.
//
// Every reader gives one of three answers for a name. If the entity has it, its columns are touched.
// If the entity lacks it, the statement gets a fault, which is certain only when the source spells
// the name out. If the argument cannot be followed, any column may be meant: the statement gets a
// gap, and the function is linked again for each caller that knows more.
package ormcall
