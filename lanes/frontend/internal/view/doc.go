// Package view says what a page shows and what its controls change, for templates, JSX and table definitions alike.
//
// A template is not linked. When its file's values are summarised it is read again, as a tree of elements, and each
// framework walks that tree with a [Reader]. Expressions are parsed here, by one forgiving parser for the dialects of
// Vue, Angular and the servers, into the same nodes that scripts have, so package values reads them as it does any code.
//
// A table meets its columns through the flow of values, wherever each is written: a table hands its rows to whatever
// it was given as columns, and an object that is spelled like a column shows one field of the rows that reach it.
package view
