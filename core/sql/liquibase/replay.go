package liquibase

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// Files gives access to what a changelog can include.
type Files interface {
	// Paths lists the files, in order.
	Paths() []string
	// ClassPath lists, in order, those that are deployed with a changelog.
	ClassPath(changelog string) []string
	// Load returns a file's content as a changelog or as a script. Both are nil for anything else.
	Load(path string) (*Document, *ddl.Script)
}

// A Replay is what a changelog does, with all that it includes.
type Replay struct {
	Changes []catalog.Change
	// Files lists the changelog and everything that it refers to.
	Files []string
	// Common lists the scripts among them that run whatever the database is, where that is not known.
	Common []string
	Faults []graph.Diagnostic
	// Idle says of each file whether conditions rule it out wherever it is named.
	Idle map[string]bool
	// Properties are all that the files set.
	Properties map[string]string

	order []turn
}

// A turn is that of a change set, or of a whole script in SQL.
type turn struct{ file, set string }

// Expand replays the changelog at root for a dialect.
func Expand(root string, files Files, d dialect.Dialect) Replay {
	e := &expander{files: files, dialect: d}
	e.Idle, e.Properties = map[string]bool{}, map[string]string{}
	e.include(root, true)
	return e.Replay
}

type expander struct {
	Replay
	files   Files
	dialect dialect.Dialect
	// file and optional describe the change set being read.
	file     string
	optional bool
	// specific says that what is being read is only for some databases.
	specific bool
}

// include reads a file. One that does not apply is still listed, so that it is
// not taken for a script of its own.
func (e *expander) include(file string, runs bool) {
	if wasIdle, isListed := e.Idle[file]; !isListed {
		e.Files = append(e.Files, file)
	} else if !wasIdle || !runs {
		return
	}
	e.Idle[file] = !runs
	document, script := e.files.Load(file)
	if script != nil && runs {
		if !e.specific {
			e.Common = append(e.Common, file)
		}
		for _, change := range script.Changes {
			change.Optional = change.Optional || e.optional
			e.Changes = append(e.Changes, change)
		}
	}
	if document == nil {
		e.order = append(e.order, turn{file: file})
		return
	}
	outer := e.file
	e.file = file
	for _, n := range document.root.children {
		e.entry(n, runs && applies(n, e.dialect))
	}
	e.file = outer
}

func (e *expander) entry(n *node, runs bool) {
	outer := e.specific
	defer func() { e.specific = outer }()
	e.specific = outer || e.dialect == "" && namesDatabase(n)
	switch n.name {
	case "property":
		if _, set := e.Properties[n.attributes["name"]]; runs && !set {
			e.Properties[n.attributes["name"]] = e.value(n, "value")
		}
	case "include":
		e.refer(n, "file", runs)
	case "includeAll":
		e.includeAll(n, runs)
	case "changeSet":
		e.order = append(e.order, turn{e.file, n.id()})
		e.optional = n.child("preConditions") != nil || n.attributes["failOnError"] == "false"
		for _, change := range n.children {
			definesInFile := (change.name == "createView" || change.name == "createProcedure") && change.attributes["path"] != ""
			if change.name == "sqlFile" || definesInFile {
				e.refer(change, "path", runs && applies(change, e.dialect))
			} else if rolledBack := change.child("sqlFile"); rolledBack != nil {
				e.refer(rolledBack, "path", false)
			} else if runs && applies(change, e.dialect) {
				e.change(change)
			}
		}
		e.optional = false
	}
}

// namesDatabase reports whether an element, or one in it, has a condition on the kind of database.
func namesDatabase(n *node) bool {
	return n.name == "dbms" || n.attributes["dbms"] != "" || slices.ContainsFunc(n.children, namesDatabase)
}

// value returns an attribute with the properties in it filled in.
func (e *expander) value(n *node, attribute string) string { return e.expand(n.attributes[attribute]) }

// maxExpanded stops properties that are defined by one another from filling memory.
const maxExpanded = 1 << 20

func (e *expander) expand(text string) string {
	var done strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return done.String() + text
		}
		if done.Len() > maxExpanded {
			e.fault(0, "its properties expand to too much text, so the rest are not filled in")
			return done.String() + text
		}
		value, known := e.Properties[name]
		if !known {
			value = "${" + name + "}"
		}
		done.WriteString(before + value)
		text = after
	}
}

func (e *expander) fault(line int, message string) {
	e.Faults = append(e.Faults, graph.Diagnostic{File: e.file, Line: line, Message: message})
}
