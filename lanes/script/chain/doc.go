// Package chain reads builder chains: everything that code does to one builder,
// from the call that makes it to the call that runs it.
//
// A chain is rarely one expression. Code keeps the builder in a variable, adds
// to it under conditions, hands it to helpers, gets it back from them, and is
// given further builders in callbacks. The reader starts at the call that makes
// the builder and follows the value forwards through all of these. The result
// is a list of steps in source order. It does not tell the paths through the
// code apart: a step that only some of them take is marked Optional.
//
// A chain is reported where its builder first appears in a function: at the
// library's call, or at the call of a helper or the read of a field that gives
// one. In the second case the chain also holds the steps that the helper took,
// so that an adapter sees the tables and aliases that later steps rely on.
//
// The package knows no library. An adapter describes one with a Library, calls
// At from its Call hook, and gives the steps their meaning.
package chain
