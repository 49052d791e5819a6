// Package data binds the lanes' statements and entities to the project's
// schema, and gives the statement, table and column nodes with their edges.
//
// SQL is analysed here, and not in the lanes, because every lane finds some and none sees the whole
// schema. A run first loads the schema files and adds the tables that entities supply. Then each shard
// is bound by itself: its SQL is parsed, and the names in it are resolved against that schema.
//
// A bound shard names tables and columns by id only. So it is kept for as long as the shard and the
// schema's shape stay the same, where the shape covers names and keys but no line numbers. What depends
// on all shards together is made last: nodes for the tables that code names and no schema declares, and
// for the foreign-key actions and generated columns that some statement sets off.
//
// The schema and the statements are also stored with the graph, as its data section, so that a check
// can bind them to another schema without running a lane.
package data

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// SectionName is the name under which Result.Section is stored with the graph.
const SectionName = "data"

// Patterns returns the globs of the files that discovery should offer as
// candidates. One without a slash matches a file's name in any folder.
func Patterns() []string {
	return []string{
		"*.{sql,SQL,ddl,DDL}",
		"*{changelog,Changelog,changeLog,ChangeLog,liquibase}*.{xml,yaml,yml,json}",
		"**/{db,liquibase,changelog,changelogs,changesets,migration,migrations}/**/*.{xml,yaml,yml}",
		"**/{liquibase,changelog,changelogs,changesets}/**/*.json",
	}
}

// A SchemaFile is a file that may hold schema.
type SchemaFile = schema.File

// Input is everything that one run depends on.
type Input struct {
	// Files are those that match Patterns, test code included, and the explicit ones.
	Files []SchemaFile
	// Source holds them.
	Source schema.Source
	// Dialect is the user's choice, or empty. See CheckDialect.
	Dialect string
	// Shards are those of every lane, in a stable order. A shard that has not
	// changed since the last run should be the same pointer.
	Shards []*fact.Shard
}

// A Result is the data layer of one generation.
type Result struct {
	// Parts keep their addresses for as long as their inputs stay the same.
	Parts []*graph.Part
	// Files are the schema files used. Parts hold their file nodes.
	Files []graph.File
	// Read lists those and the others whose content was looked at. The result stands while they stay the same.
	Read schema.Probes
	// Notes tell the user, in a few lines, what was read, what was left out and why.
	Notes       []string
	Diagnostics []graph.Diagnostic
	// Counts has an entry for each file that holds SQL statements or schema.
	Counts map[string]Count
	// Section is to be stored with the graph under SectionName.
	Section []byte
}

// A Count says how many of a file's statements were understood.
type Count = schema.Count

// CheckDialect reports whether name is empty or a dialect that Bind knows.
func CheckDialect(name string) error {
	_, err := dialect.Parse(name)
	return err
}
