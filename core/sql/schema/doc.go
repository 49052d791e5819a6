// Package schema decides which files are a project's schema, replays them into
// one catalog for each database, and says which tables each module can see.
//
// Loading has four steps. Paths first rule out rollbacks, tests, templates and other
// dialects, and the rest are read (load.go, names.go). The files are then grouped into
// units, each a dump or a series of migrations (units.go), and dumps of other systems are
// dropped by the tables that the code names (usage.go). Units that describe the same tables
// are gathered into one database (build.go). Last, each database's units are applied: the most
// trusted dump first, then the migrations that it does not already show (replay.go).
//
// The result is a Layout. Tables that lanes declare are added to a copy of it (layout.go), so
// that an edit to code seldom reads a schema file again. A Scope is one module's view of the
// layout: the databases that it may use, ordered by how sure that is (scope.go).
package schema
