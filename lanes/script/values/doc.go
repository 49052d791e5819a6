// Package values says how values move through scripts, as the summaries of package flow.
//
// It runs when a file has been linked, and reads what each call was found to run from the unit's
// traces. Every declared function, every copy and the file's own top level gets a summary. A function
// with no name is written into the summary around it.
//
// # What stands for what
//
// A promise, a stream and a reference stand for what they hold. A function that is used as a value is
// an object with the steps of flow.Builder.Invoke. A variable that several summaries use, and an
// object of which a framework keeps one, such as an injected service or a component, is a shared slot.
//
// # Libraries
//
// What a library's function does with its arguments is a library row with the role "values". A call that
// no row describes gives an unknown value. Where a row cannot say enough, a framework has two ways:
// [Describe] gives one call a [Model] while it is linked, as a database client does for a query, and
// [Hooks] see every call, function, object and element of a lane.
//
// A server calls [Bind] to say where its handlers find the request and leave the response.
package values
