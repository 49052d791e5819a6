// Package catalog models a database, and the changes that migrations make to it.
//
// A Catalog holds tables and views with their columns, keys, indexes and checks, and beside them the Objects that
// statements can name: types, sequences, routines and triggers. Scripts, changelogs and snapshots all become a list
// of Changes, and Apply makes one at a time, with what the server would do besides: a rename is followed by views
// and keys, a drop takes dependent objects along, and a partition gets its parent's new column.
//
// Apply is lenient, because most of what it replays has already run somewhere, and one misunderstood line must not
// cost the rest. Where PostgreSQL or MySQL would refuse a change, it records an Obstacle and makes the change anyway.
// A schema check reports only the obstacles that a proposal or a branch adds.
//
// Names are found without regard to case, preferring the very spelling. Those from PostgreSQL's own DDL are marked
// Exact, so that a check can tell when a spelling would not be found there.
package catalog
