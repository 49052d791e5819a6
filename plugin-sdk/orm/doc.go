// Package orm says which tables and columns the operations of an object-relational mapper touch.
// It knows no language and no library, so an adapter for a library has only two jobs: to read the
// project's mapping into entities, and to turn each call into operations on a plan.
//
// An [Entity] is a mapped type with the names that the database sees. Its [Attribute] values are
// columns, embedded groups of columns, or relations to other entities. [Traits] say how the mapper
// treats each one: that it is the key, is loaded lazily, or is never updated.
//
// A [Plan] gathers what one statement touches, and ends as a [fact.Statement]:
//
//	plan := orm.NewPlan("derived-query")
//	plan.Use(plan.Walk(plan.From(order), "customer", "email")) // a condition, with its join
//	plan.Load(order)                                           // the result, with its eager relations
//	plan.Fill(&statement)
//
// A plan is a small value that carries the grade and rule of whatever is added through it.
// [Plan.At], [Plan.Maybe] and [Plan.Whole] return a variant that adds to the same statement, so
// nothing has to be restored afterwards. A grade can only fall. When a column is touched twice in
// one mode, the surer access is kept, and of two equally sure ones the one that names the column.
//
// Load, Persist, Save and Remove follow eager relations and cascades, and end at cycles. A library
// that behaves otherwise builds its operations from [Plan.Touch] and [Plan.Columns].
//
// Under [Sharing], each of those operations is declared once with its entity, and a statement
// only runs it.
//
// Entities may point at each other directly. An adapter that reads one entity at a time marks its
// relations [Deferred] and gives the plan a [Resolver], so that a statement depends only on the
// entities that it reaches.
package orm
