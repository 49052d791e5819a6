// Package witness lets running applications judge the graph. README.md says how to run it and how to add one.
//
// Each application gets a database server of its own and runs under its platform's OpenTelemetry instrumentation.
// The test sends its requests one at a time, and so has two kinds of evidence.
//
// The traces say which tables and columns the SQL of each endpoint named. `cascade observe` reads them, as it would a
// user's.
//
// The rows before and after each request say which values really changed. They need no SQL parser, and they show what
// no trace can: whether a stored value was new, and what the database's own keys and triggers did.
package witness
