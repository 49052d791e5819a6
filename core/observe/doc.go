// Package observe holds what really ran against the graph.
//
// Spans come in any order, and a child usually before its parent. So a Session first reduces each span to a few
// numbers: its id, its parent's, and which endpoint it serves or which SQL it ran. Those records are sorted into
// buckets by trace, and full buckets go to a temporary file, so memory does not grow with the input. SQL is kept
// once for each shape, and only in memory.
//
// A Report then takes one bucket at a time, and gives each query to the nearest span above it that starts a run: a
// request, a message or a job. Traces seldom say whether a filter or the handler sent a query, so the graph is asked:
// what only a filter is known to touch is that filter's, and what nothing is known to touch is the endpoint's.
//
// Whatever cannot be tied to one source is counted and left out. Evidence that may be false would be worse than none.
package observe
