// Package values follows values through a program by composing the summaries that its lanes sent
// (see package flow in the SDK). Nothing here runs during analysis: a question unpacks only the
// summaries that it meets, and parses only the SQL that it needs.
//
// # The search
//
// One solver serves every question, forwards ("where does this go?") or backwards ("where is this
// from?"). Its unit is a state: the value is at this access path, in this slot of this function.
// A call is entered once for each path, in a context that remembers its callers and hands its exits
// back to them alone, so two callers of one helper never swap values. A search starts in no context,
// and from there leaves a function for all of its callers.
//
// Objects are shared by reference. Going forwards, a store therefore also runs against the copies that
// gave the object its other names. Going backwards, the object is followed along those copies, looking
// only for stores into it. Order matters in one way: an assignment that is certain hides what came before.
//
// # The questions
//
// Lineage runs both searches from a column, a field or a line of a template, and crosses HTTP where the
// graph has matched a request. The other two narrow a walk of the graph. A write passes on only to the
// callers that can give the column a value, and a keyed dispatch only to the callers that can give the
// handler's key. Both search backwards, note in which function each origin lies, and leave a trail of
// the callers in between. Wherever a summary is missing the origin is unknown, and the caller is kept.
package values
