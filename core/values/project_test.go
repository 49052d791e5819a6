package values_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/core/analysis/code"
	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/analysis/web"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

const schema = `CREATE TABLE item (id int, price int, secret text, status int);
CREATE TABLE stock (id int, price int);
CREATE VIEW offer AS SELECT id, price AS amount FROM item;`

// A project is what a lane would send, written by hand. The lanes' own tests go through real source.
type project struct {
	*testing.T
	shard fact.Shard
	// others hold only the declarations of further files.
	others []*fact.Shard
	set    flow.Set
	g      *graph.Graph
}

func newProject(t *testing.T) *project {
	return &project{T: t, shard: fact.Shard{Key: "app.x", File: "app.x"}}
}

// A function is a builder that also adds the graph's edges.
type function struct {
	*flow.Builder
	p  *project
	id string
}

// function declares one. It has no summary if write is nil.
func (p *project) function(name string, write func(function)) {
	f := function{flow.NewBuilder(fact.SymbolPrefix + name), p, fact.SymbolPrefix + name}
	p.shard.Declarations = append(p.shard.Declarations, fact.Declaration{ID: f.id, Name: name, Kind: "function"})
	if write != nil {
		write(f)
		p.set.Add(f.Builder)
	}
}

// inFile moves the declarations that declare makes to a file of their own.
func (p *project) inFile(path string, declare func()) {
	before := len(p.shard.Declarations)
	declare()
	p.others = append(p.others, &fact.Shard{Key: path, File: path, Declarations: slices.Clone(p.shard.Declarations[before:])})
	p.shard.Declarations = p.shard.Declarations[:before]
}

// endpoint serves POST /name with a function that takes the request and returns the response.
func (p *project) endpoint(name string, write func(function)) {
	p.function(name, write)
	p.shard.Endpoints = append(p.shard.Endpoints, fact.Endpoint{Method: "POST", Path: "/" + name, Handler: fact.SymbolPrefix + name})
	b := flow.NewBinding(fact.SymbolPrefix + name)
	b.Encode(b.Response(), b.Call(flow.Call{Targets: []string{fact.SymbolPrefix + name}}, flow.Value{}, b.Request()), 0, "")
	p.set.Add(b)
}

func (p *project) edge(from, to string, how fact.EdgeType) {
	p.shard.Edges = append(p.shard.Edges, fact.Edge{From: from, To: to, Type: how, Grade: fact.Exact})
}

func (f function) call(name string, arguments ...flow.Value) flow.Value {
	f.p.edge(f.id, fact.SymbolPrefix+name, fact.Calls)
	return f.Call(flow.Call{Targets: []string{fact.SymbolPrefix + name}}, flow.Value{}, arguments...)
}

func (f function) runs(sql string) string {
	id := fmt.Sprint(fact.StatementPrefix, len(f.p.shard.Statements))
	f.p.shard.Statements = append(f.p.shard.Statements, fact.Statement{ID: id, SQL: []string{sql}})
	f.p.edge(f.id, id, fact.Executes)
	return id
}

func (f function) query(sql string) flow.Value {
	row := f.Object()
	f.MapColumns(row, f.Row(f.runs(sql)), 0, "", true)
	return row
}

func (f function) returns(v flow.Value) { f.Add(f.Return(), v, 0) }

func (f function) object(key string, v flow.Value) flow.Value {
	object := f.Object()
	f.Assign(object.Field(key), v, 0)
	return object
}

type schemaFile struct{}

func (schemaFile) Hashes(paths []string) []string { return paths }

func (schemaFile) Open(string) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(schema)), nil
}

func (p *project) node(id string) graph.Ref {
	if p.g == nil {
		p.shard.Values = p.set.Pack()
		shards := []*fact.Shard{&p.shard}
		bound, err := new(data.Binder).Bind(p.Context(), data.Input{
			Files: []data.SchemaFile{{Path: "schema.sql"}}, Source: schemaFile{}, Shards: shards,
		})
		if err != nil {
			p.Fatal(err)
		}
		parts := slices.Concat([]*graph.Part{code.Shard(&p.shard)}, bound.Parts, new(web.Joiner).Update(shards, nil).Parts)
		for _, other := range p.others {
			parts = append(parts, code.Shard(other))
		}
		p.g = graph.NewAssembler().Assemble(parts, bound.Files, map[string][]byte{data.SectionName: bound.Section})
	}
	n, found := p.g.Find(id)
	if !found {
		p.Fatalf("no %s", id)
	}
	return n
}

func (p *project) expect(got []string, want ...string) {
	p.Helper()
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("(-want +got):\n%s", diff)
	}
}

func (p *project) lineage(column string) (rows []string) {
	n := p.node("column:" + column)
	for _, f := range values.Of(p.g).OfColumn(n, graph.SoundSet).Findings {
		kind := []string{"request", "response", "shown", "entered", "field", "column", "output", "unfollowed"}[f.Kind]
		row := strings.Join(strings.Fields(fmt.Sprintln(kind, p.g.Name(f.Node), f.Path, f.Name)), " ")
		if f.Derived {
			row += " derived"
		}
		if f.Node != n {
			rows = append(rows, row)
		}
	}
	return rows
}

// above lists the endpoints above a node, and holds each against the walk down from it.
func (p *project) above(id string, access walk.Access) (rows []string) {
	p.Helper()
	n := p.node(id)
	up := walk.Up(p.g, []graph.Ref{n}, graph.SoundSet, access).ByValue()
	for endpoint := range p.g.OfKind(graph.KindEndpoint) {
		hit, isAbove := up.Hit(endpoint)
		if isAbove {
			rows = append(rows, strings.Join(slices.Concat([]string{p.g.Name(endpoint)}, hit.Access.Names(), []string{hit.Grade.String()}), " "))
		}
		below, isBelow := walk.Down(p.g, []graph.Ref{endpoint}, graph.SoundSet).ByValue().Hit(n)
		if access == walk.AnyAccess && (isAbove != isBelow || !slices.Equal(hit.Access.Names(), below.Access.Names())) {
			p.Errorf("%s: upwards it is %v %v, and downwards %v %v", p.g.Name(endpoint), isAbove, hit.Access.Names(), isBelow, below.Access.Names())
		}
	}
	return rows
}
