package liquibase

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// A Changelog is one file by itself, for judging the change sets that are new in it.
type Changelog struct {
	Sets []*ChangeSet
	// Includes says that it takes in other files, whose change sets run between its own.
	Includes bool
}

// A ChangeSet is one that may or may not run.
type ChangeSet struct {
	// ID is its author and id. Content is the same for the same change set, wherever and however it is laid out.
	ID, Content string

	node    *node
	applies bool
	// position is its place among those of its file.
	position int
	// in has the changelog's file, dialect and properties.
	in expander
}

// ReadChangelog takes any format. A text that is no changelog has no change sets.
// whole is the replay that the file is a part of, if that is known.
func ReadChangelog(file, text string, d dialect.Dialect, whole Replay) (log Changelog) {
	var document *Document
	if IsFormatted(text) {
		document = parseFormatted(text, d)
	} else {
		document, _ = Parse([]byte(text)) // building the schema has reported any fault
	}
	if document == nil {
		return log
	}
	e := expander{dialect: d, file: file}
	e.Properties = map[string]string{}
	maps.Copy(e.Properties, whole.Properties)
	runs := !whole.Idle[file] && applies(document.root, d)
	for _, n := range document.root.children {
		switch n.name {
		case "property":
			e.entry(n, applies(n, d))
		case "include", "includeAll":
			log.Includes = true
		case "changeSet":
			var content strings.Builder
			n.describe(&content)
			log.Sets = append(log.Sets, &ChangeSet{
				ID: n.id(), Content: content.String(),
				node: n, applies: runs && applies(n, d), position: len(log.Sets), in: e,
			})
		}
	}
	return log
}

func (n *node) id() string { return n.attributes["author"] + ":" + n.attributes["id"] }

func (n *node) describe(to *strings.Builder) {
	fmt.Fprint(to, "(", n.name, n.attributes, strings.Fields(n.text))
	for _, child := range n.children {
		child.describe(to)
	}
	to.WriteString(")")
}

// MayFail reports whether the migration goes on after an error in it.
func (s *ChangeSet) MayFail() bool { return s.node.attributes["failOnError"] == "false" }

// RunsAlways reports whether every later migration runs it again.
func (s *ChangeSet) RunsAlways() bool {
	return s.node.attributes["runAlways"] == "true" || s.node.attributes["alwaysRun"] == "true"
}

// RunsOnChange reports whether it runs again once it is edited.
func (s *ChangeSet) RunsOnChange() bool { return s.node.attributes["runOnChange"] == "true" }

// RunsLast reports whether it comes after all others, wherever it stands.
func (s *ChangeSet) RunsLast() bool { return s.node.attributes["runOrder"] == "last" }

// Precedes reports whether a change set in a file, or the script in it if set is nil, runs before another change set.
func (r Replay) Precedes(file string, set, other *ChangeSet) bool {
	if set != nil && file == other.in.file {
		return set.position < other.position
	}
	at := func(file string, set *ChangeSet) int {
		return slices.IndexFunc(r.order, func(t turn) bool {
			return t.file == file && (t.set == "" || set != nil && t.set == set.ID)
		})
	}
	first := at(file, set)
	return first >= 0 && first < at(other.in.file, other)
}

// IsConditional reports whether something may keep it from running, or from stopping the migration.
func (s *ChangeSet) IsConditional() bool { return !s.applies || s.MayFail() || s.guard() != nil }

// guard returns the preconditions that skip it where they do not hold. Others stop the migration, or only warn.
func (s *ChangeSet) guard() *node {
	conditions := s.node.child("preConditions")
	if conditions == nil {
		return nil
	}
	for _, event := range []string{"onFail", "onError"} {
		if action := strings.ToUpper(conditions.attributes[event]); action == "MARK_RAN" || action == "CONTINUE" {
			return conditions
		}
	}
	return nil
}

// RunsOn reports whether it may, and whether it must, run on a database with this schema.
func (s *ChangeSet) RunsOn(c *catalog.Catalog) (may, must bool) {
	if !s.applies || s.guard() == nil {
		return s.applies, s.applies
	}
	holds := precondition(s.guard(), s.in.dialect, func(n *node) truth { return s.in.exists(n, c) })
	return holds != no, holds == yes
}

// exists judges the preconditions that ask for a table, a view or a column.
func (e *expander) exists(n *node, c *catalog.Catalog) truth {
	table, column := cmp.Or(e.value(n, "tableName"), e.value(n, "viewName")), e.value(n, "columnName")
	if n.name != "tableExists" && n.name != "viewExists" && n.name != "columnExists" ||
		table == "" || strings.Contains(table+column, "${") {
		return maybe
	}
	name := catalog.Name{Schema: e.schema(n, "schemaName"), Name: table}
	switch t := c.Target(&catalog.Change{Op: catalog.LoseTrack, Table: name}); {
	case t == nil:
		return no
	case column == "" || t.Column(column) != nil:
		return yes
	case t.Open:
		return maybe
	}
	return no
}
