package catalog_test

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/gate"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/catalog"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// fixedProject serves one graph that a test wrote by hand.
type fixedProject struct{ snapshot *project.Snapshot }

func (p fixedProject) Name() string { return p.snapshot.Project }
func (p fixedProject) Root() string { return p.snapshot.Root }

func (p fixedProject) Snapshot(context.Context, func(project.Progress)) (*project.Snapshot, error) {
	return p.snapshot, nil
}

func (fixedProject) Compare(context.Context, string, func(project.Progress)) (*project.Comparison, error) {
	return nil, errors.ErrUnsupported
}

func (fixedProject) Files(context.Context) (files, output []string, err error) { return nil, nil, nil }

func (fixedProject) MatchesSaved(context.Context) bool { return true }

func (p fixedProject) Status() project.Status {
	return project.Status{Snapshot: p.snapshot, Refresh: project.Idle}
}

func shopProject(t *testing.T) fixedProject { return editedShop(t, func(*graph.Part) {}) }

func editedShop(t *testing.T, edit func(*graph.Part)) fixedProject {
	t.Helper()
	text, err := os.ReadFile("testdata/shop.graph")
	if err != nil {
		t.Fatal(err)
	}
	b := builder{t: t}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			b.read(strings.Split(line, " | "))
		}
	}
	edit(&b.part)
	return fixedProject{&project.Snapshot{
		Graph:   graph.NewAssembler().Assemble([]*graph.Part{&b.part}, b.files, nil),
		Project: "shop", Generation: "g1", Freshness: project.Current, Verdict: gate.Passed, Scope: project.Scope{Roots: []string{"."}},
	}}
}

func shopService(t *testing.T) *tools.Service { return tools.NewService(catalog.All(), shopProject(t)) }

// A builder reads the notation that testdata/shop.graph explains.
type builder struct {
	t     *testing.T
	part  graph.Part
	files []graph.File
	file  graph.Node
	last  graph.Node
}

var flagsByName = map[string]graph.Flags{
	"test": graph.Test, "synthetic": graph.Synthetic, "transactional": graph.Transactional, "primary": graph.Primary,
	"implicit": graph.Implicit, "superseded": graph.Superseded,
}

func (b *builder) read(fields []string) {
	attributes, flags := map[string]string{}, graph.Flags(0)
	for _, field := range fields[1:] {
		key, value, _ := strings.Cut(field, "=")
		attributes[key], flags = value, flags|flagsByName[key]
	}
	first, last, _ := strings.Cut(attributes["line"], "-")
	var span fact.Span
	span.Line, _ = strconv.Atoi(first)
	span.EndLine, _ = strconv.Atoi(last)
	word, rest, _ := strings.Cut(fields[0], " ")
	if edge, ok := graph.ParseEdgeType(word); ok {
		link := graph.Link{From: b.last.ID, To: rest, Type: edge, Flags: flags, Line: span.Line, Rule: attributes["rule"]}
		if edge.Graded() {
			link.Grade = graph.GradeOf(attributes["grade"])
		}
		b.part.Links = append(b.part.Links, link)
	} else if word == "gap" {
		gap := graph.Gap{Kind: fact.GapKind(rest), App: b.file.App, Line: span.Line, Name: attributes["name"]}
		if span.Line > 0 {
			gap.From, gap.File = b.last.ID, b.file.File
		}
		b.part.Gaps = append(b.part.Gaps, gap)
	} else {
		b.node(fields[0], span, flags, attributes)
	}
}

func (b *builder) node(id string, span fact.Span, flags graph.Flags, attributes map[string]string) {
	prefix, name, _ := strings.Cut(id, ":")
	kind, ok := graph.ParseKind(prefix)
	if !ok {
		b.t.Fatalf("%q is no node, edge or gap", id)
	}
	if kind == graph.KindFile {
		b.file = graph.Node{ID: id, File: name, App: attributes["app"], Flags: flags}
		b.files = append(b.files, graph.File{Path: name, Lane: "any", Status: fact.Status(attributes["status"])})
		name = name[strings.LastIndexByte(name, '/')+1:]
	}
	name, _, _ = strings.Cut(name, " @")
	name, _, _ = strings.Cut(name, "(")
	parent := b.file.ID
	if dot := strings.LastIndexByte(name, '.'); kind != graph.KindFile && kind != graph.KindPackage && dot > 0 {
		if kind == graph.KindColumn {
			parent = "table:" + name[:dot]
		} else if attributes["kind"] != "class" && attributes["kind"] != "interface" && attributes["kind"] != "function" {
			parent = "symbol:" + name[:dot]
		}
		name = name[dot+1:]
	}
	b.last = graph.Node{
		ID: id, Kind: kind, Name: name, Subkind: attributes["kind"], File: b.file.File, Span: span, App: b.file.App,
		Comment: attributes["comment"], Specializes: attributes["copy"], Flags: flags | b.file.Flags,
	}
	if kind == graph.KindPackage {
		b.last.File = ""
	}
	b.part.Nodes = append(b.part.Nodes, b.last)
	if (kind == graph.KindSymbol || kind == graph.KindColumn) && b.last.Specializes == "" {
		b.part.Links = append(b.part.Links, graph.Link{From: parent, To: id, Type: graph.Contains, Line: span.Line})
	}
}
