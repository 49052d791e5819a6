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
	DefaultSchema string          `json:"defaultSchema,omitempty"`
	Tables        []SnapshotTable `json:"tables"`
}

// A SnapshotTable is a table or view of a Snapshot.
type SnapshotTable struct {
	Name
	Comment string `json:"comment,omitempty"`
	View    bool   `json:"view,omitempty"`
	// Query is a view's definition, where the user may see it.
	Query       string           `json:"query,omitempty"`
	Columns     []SnapshotColumn `json:"columns"`
	ForeignKeys []ForeignKey     `json:"foreignKeys,omitempty"`
}

// A SnapshotColumn says whether there is a default, and never what it is.
type SnapshotColumn struct {
	Name       string `json:"name"`
	Type       string `json:"type"`
	NotNull    bool   `json:"notNull,omitempty"`
	HasDefault bool   `json:"hasDefault,omitempty"`
	Primary    bool   `json:"primary,omitempty"`
	Comment    string `json:"comment,omitempty"`
}

// DecodeSnapshot reads a snapshot and checks its marks.
func DecodeSnapshot(text []byte) (*Snapshot, error) {
	var s Snapshot
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, fmt.Errorf("the snapshot is damaged: %w", err)
	}
	if s.Format != SnapshotFormat || s.Version != SnapshotVersion {
		return nil, fmt.Errorf("this is version %d of format %q, and Cascade reads version %d of %q: run `cascade catalog fetch` again",
			s.Version, s.Format, SnapshotVersion, SnapshotFormat)
	}
	return &s, nil
}

// Changes returns the steps that build the snapshot's tables.
func (s *Snapshot) Changes(file string) []Change {
	place := Place{File: file, Line: 1}
	changes := make([]Change, len(s.Tables))
	for i, t := range s.Tables {
		table := &Table{Comment: t.Comment, Place: place, View: t.View, Query: t.Query, ForeignKeys: t.ForeignKeys}
		for _, c := range t.Columns {
			table.Columns = append(table.Columns, Column{
				Name: c.Name, Type: c.Type, Comment: c.Comment, Place: place, NotNull: c.NotNull, Primary: c.Primary, HasDefault: c.HasDefault,
			})
		}
		changes[i] = Change{Op: CreateTable, Table: t.Name, Place: place, Database: s.Database, Definition: table}
	}
	return changes
}
