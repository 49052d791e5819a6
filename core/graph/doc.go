// Package graph holds one generation of the merged facts: the impact graph and
// the structure index together, in flat arrays that load without decoding.
//
// Each contributor gives a [Part], whose nodes and links are named by id. An [Assembler]
// turns a part's strings into numbers once, so that putting a graph together again after
// an edit is only integer work. In the result, nodes are ordered by id and edges by their
// source, with a second index by target, and every string lies in one table. The file on
// disk is those arrays as they lie in memory.
//
// Two kinds of node exist for the sake of walks, and no answer shows either. A copy is a
// method or statement as one caller runs it: it makes a walk more exact, and answers show
// its original. A shared node is what many nodes have in common: it keeps the graph small,
// and answers step over it.
package graph
