package liquibase

import (
	"cmp"
	"fmt"
	"path"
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
	// Load returns a file's content as a changelog or as a script. Both are nil for anything else.
	Load(path string) (*Document, *ddl.Script)
}

// A Replay is what a changelog does, with all that it includes.
type Replay struct {
	Changes []catalog.Change
	// Files lists the changelog and everything that it refers to.
	Files  []string
	Faults []graph.Diagnostic
}

// Expand replays the changelog at root for a dialect.
func Expand(root string, files Files, d dialect.Dialect) Replay {
	e := &expander{files: files, dialect: d, properties: map[string]string{}}
	e.include(root, true)
	return e.Replay
}

type expander struct {
	Replay
	files      Files
	dialect    dialect.Dialect
	properties map[string]string
	// file and optional describe the change set being read.
	file     string
	optional bool
}

// include reads a file. One that does not apply is still listed, so that it is
// not taken for a script of its own.
func (e *expander) include(file string, applies bool) {
	if slices.Contains(e.Files, file) {
		return
	}
	e.Files = append(e.Files, file)
	document, script := e.files.Load(file)
	if script != nil && applies {
		for _, change := range script.Changes {
			change.Optional = change.Optional || e.optional
			e.Changes = append(e.Changes, change)
		}
	}
	if document == nil {
		return
	}
	outer := e.file
	e.file = file
	for _, n := range document.root.children {
		e.entry(n, applies && e.applies(n))
	}
	e.file = outer
}

func (e *expander) entry(n *node, applies bool) {
	switch n.name {
	case "property":
		if _, set := e.properties[n.attributes["name"]]; applies && !set {
			e.properties[n.attributes["name"]] = e.value(n, "value")
		}
	case "include":
		e.refer(n, "file", applies)
	case "includeAll":
		e.includeAll(n, applies)
	case "changeSet":
		e.optional = n.child("preConditions") != nil || n.attributes["failOnError"] == "false"
		for _, change := range n.children {
			if change.name == "sqlFile" || change.name == "createView" && change.attributes["path"] != "" {
				e.refer(change, "path", applies && e.applies(change))
			} else if rolledBack := change.child("sqlFile"); rolledBack != nil {
				e.refer(rolledBack, "path", false)
			} else if applies && e.applies(change) {
				e.change(change)
			}
		}
		e.optional = false
	}
}

// applies reports whether an element is meant for this dialect, outside tests.
func (e *expander) applies(n *node) bool {
	if context := cmp.Or(n.attributes["context"], n.attributes["contextFilter"]); strings.TrimPrefix(context, "@") == "test" || n.attributes["ignore"] == "true" {
		return false
	}
	list := n.attributes["dbms"]
	if conditions := n.child("preConditions"); conditions != nil && conditions.child("dbms") != nil {
		list = conditions.child("dbms").attributes["type"]
	}
	chosen := true
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, negated := strings.CutPrefix(name, "!")
		if name == "all" || e.dialect == "" || dialect.Named(name).Family() == e.dialect.Family() {
			return !negated
		}
		chosen = chosen && negated
	}
	return chosen
}

// value returns an attribute with the properties in it filled in.
func (e *expander) value(n *node, attribute string) string { return e.expand(n.attributes[attribute]) }

func (e *expander) expand(text string) string {
	var done strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed || done.Len() > maxAliased {
			return done.String() + text
		}
		value, known := e.properties[name]
		if !known {
			value = "${" + name + "}"
		}
		done.WriteString(before + value)
		text = after
	}
}

func (e *expander) refer(n *node, attribute string, applies bool) {
	for _, wanted := range e.locations(n, attribute) {
		if slices.Contains(e.files.Paths(), wanted) {
			e.include(wanted, applies)
			return
		}
	}
	if applies && n.attributes["errorIfMissing"] != "false" {
		e.fault(n.line, fmt.Sprintf("the changelog includes %q, which is not among the schema files found; name it with --ddl", e.value(n, attribute)))
	}
}

func (e *expander) includeAll(n *node, applies bool) {
	for _, folder := range e.locations(n, "path") {
		inside := slices.DeleteFunc(slices.Clone(e.files.Paths()), func(file string) bool { return !strings.HasPrefix(file, folder+"/") })
		for _, file := range inside {
			e.include(file, applies)
		}
		if len(inside) > 0 {
			return
		}
	}
}

// locations returns what a reference may mean. Unless it is relative to the
// changelog, it starts at the class path, which is some folder above it.
func (e *expander) locations(n *node, attribute string) []string {
	reference := strings.ReplaceAll(e.value(n, attribute), `\`, "/")
	reference = reference[strings.IndexByte(reference, ':')+1:]
	var found []string
	for dir := path.Dir(e.file); ; dir = path.Dir(dir) {
		found = append(found, path.Join(dir, reference))
		if n.attributes["relativeToChangelogFile"] == "true" || dir == "." || dir == "/" {
			break
		}
	}
	if len(found) > 1 { // beside the changelog is the least likely
		found = append(found[1:], found[0])
	}
	return found
}

func (e *expander) fault(line int, message string) {
	e.Faults = append(e.Faults, graph.Diagnostic{File: e.file, Line: line, Message: message})
}
