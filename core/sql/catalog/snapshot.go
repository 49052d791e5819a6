package catalog

import (
	"encoding/json"
	"fmt"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// The marks of a snapshot. The version changes only when an older reader would misread one.
const (
	SnapshotFormat  = "cascade-catalog"
	SnapshotVersion = 1
)

// A Snapshot is the metadata of a live database, as a JSON file holds it.
type Snapshot struct {
	Format   string          `json:"format"`
	Version  int             `json:"version"`
	Dialect  dialect.Dialect `json:"dialect"`
	Database string          `json:"database"`
	// DefaultSchema is the one in which the session found unqualified names.
	DefaultSchema string           `json:"defaultSchema,omitempty"`
	Tables        []SnapshotTable  `json:"tables"`
	Objects       []SnapshotObject `json:"objects,omitempty"`
	// Indexed says that the tables list their indexes, as those of early snapshots do not.
	Indexed bool `json:"indexed,omitempty"`
}

// A SnapshotObject is an enum type or a sequence.
type SnapshotObject struct {
	Kind Kind `json:"kind"`
	Name
	Values []string `json:"values,omitempty"`
	// Table and Column own a sequence. The table is in its schema.
	Table  string `json:"table,omitempty"`
	Column string `json:"column,omitempty"`
}

// A SnapshotTable is a table or view of a Snapshot.
type SnapshotTable struct {
	Name
	Comment string `json:"comment,omitempty"`
	View    bool   `json:"view,omitempty"`
	// Query is a view's definition, where the user may see it.
	Query        string           `json:"query,omitempty"`
	Columns      []SnapshotColumn `json:"columns"`
	ForeignKeys  []ForeignKey     `json:"foreignKeys,omitempty"`
	Materialized bool             `json:"materialized,omitempty"`
	PrimaryName  string           `json:"primaryName,omitempty"`
	Indexes      []Index          `json:"indexes,omitempty"`
	Parents      []Name           `json:"parents,omitempty"`
	Partition    bool             `json:"partition,omitempty"`
}

// A SnapshotColumn says whether there is a default, and never what it is.
type SnapshotColumn struct {
	Name       string   `json:"name"`
	Type       string   `json:"type"`
	NotNull    bool     `json:"notNull,omitempty"`
	HasDefault bool     `json:"hasDefault,omitempty"`
	Primary    bool     `json:"primary,omitempty"`
	Comment    string   `json:"comment,omitempty"`
	Counter    bool     `json:"counter,omitempty"`
	Always     bool     `json:"always,omitempty"`
	Generated  bool     `json:"generated,omitempty"`
	Inputs     []string `json:"inputs,omitempty"`
	Invisible  bool     `json:"invisible,omitempty"`
	// Sequence is the one that its default draws from.
	Sequence *Name `json:"sequence,omitempty"`
}

// DecodeSnapshot reads a snapshot and checks its marks.
func DecodeSnapshot(text []byte) (*Snapshot, error) {
	var s Snapshot
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, fmt.Errorf("the snapshot is damaged: %w", err)
	}
	if s.Format != SnapshotFormat || s.Version != SnapshotVersion {
		return nil, fmt.Errorf(
			"this is version %d of format %q, and Cascade reads version %d of %q: run `cascade catalog fetch` again",
			s.Version, s.Format, SnapshotVersion, SnapshotFormat)
	}
	return &s, nil
}

// Changes returns the steps that build the snapshot's tables.
func (s *Snapshot) Changes(file string) []Change {
	place := Place{File: file, Line: 1}
	exact := s.Dialect == dialect.PostgreSQL
	var changes []Change
	for _, o := range s.Objects {
		object := &Object{ObjectName: ObjectName{o.Kind, o.Name}, Place: place, Values: o.Values}
		if o.Table != "" {
			object.Table, object.Column = Name{Schema: o.Schema, Name: o.Table}, o.Column
		}
		if o.Kind == Type || o.Kind == Sequence {
			changes = append(changes, Change{Op: CreateObject, Place: place, Database: s.Database, Object: object})
		}
	}
	for _, t := range s.Tables {
		table := &Table{
			Comment: t.Comment, Place: place, View: t.View, Materialized: t.Materialized, Query: t.Query,
			ForeignKeys: t.ForeignKeys,
			PrimaryName: t.PrimaryName, Indexes: t.Indexes, Parents: t.Parents, Partition: t.Partition, Drifted: !s.Indexed,
		}
		for _, c := range t.Columns {
			table.Columns = append(table.Columns, Column{
				Name: c.Name, Type: c.Type, Comment: c.Comment, Place: place, NotNull: c.NotNull, Primary: c.Primary,
				HasDefault: c.HasDefault, Counter: c.Counter, Always: c.Always, Generated: c.Generated, Inputs: c.Inputs,
				Invisible: c.Invisible,
			})
			if c.Sequence != nil {
				table.Columns[len(table.Columns)-1].Uses = []ObjectName{{Sequence, *c.Sequence}}
			}
		}
		changes = append(changes, Change{
			Op: CreateTable, Table: t.Name, Place: place, Database: s.Database, Definition: table, Exact: exact,
		})
	}
	return changes
}
