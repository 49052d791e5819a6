package verdict

import (
	"fmt"
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
)

// addCodeMigrations deals with the migrations that no lane reads. What one seems
// to drop is only a guess, so the statements that use it are unsure, not breaks.
func addCodeMigrations(report *check.Report, g *graph.Graph, model *data.Model, migrations []check.Script) {
	old := map[mention.Drop]bool{}
	for _, migration := range migrations {
		for _, drop := range mention.Drops(migration.Before) {
			old[mention.Drop{Table: drop.Table, Name: drop.Name}] = true
		}
	}
	for _, migration := range migrations {
		for _, drop := range mention.Drops(migration.After) {
			if old[mention.Drop{Table: drop.Table, Name: drop.Name}] {
				continue
			}
			removal := check.NewRemoval(model.Layout, drop.Table, drop.Name)
			if drop.Table == "" && !mention.IsMigration(migration.File) && !isDeclared(g, removal) {
				continue // it is a scratch table of that code
			}
			report.Removed = append(report.Removed, removal)
			doubt := fmt.Sprintf("%s:%d seems to take it away, in code that is not read", migration.File, drop.Line)
			for _, user := range usersOf(g, removal) {
				f := check.Finding{Kind: check.UnreadChange, Cause: "it uses " + removal.String(), Doubt: doubt}
				if f.File, f.Line = g.Path(user), g.Node(user).Span.Line; g.Kind(user) == graph.KindStatement {
					f.Statement = g.ID(user)
				} else {
					f.Symbol = g.ID(user)
				}
				if !mention.IsMigration(f.File) {
					report.Unsure = append(report.Unsure, f)
				}
			}
		}
	}
}

func isDeclared(g *graph.Graph, removal check.Removal) bool {
	return slices.ContainsFunc(nodesOf(g, removal), func(n graph.Ref) bool { return !g.Flags(n).Has(graph.Undeclared) })
}

// usersOf returns the statements and mappings that name a table or column.
func usersOf(g *graph.Graph, removal check.Removal) []graph.Ref {
	var users []graph.Ref
	for _, n := range nodesOf(g, removal) {
		for e := range g.In(n) {
			names := e.Type.Graded() && !e.Flags.Has(graph.Implicit) && g.Kind(e.From) == graph.KindStatement
			if user := g.Original(e.From); (names || e.Type == graph.Maps) && !slices.Contains(users, user) {
				users = append(users, user)
			}
		}
	}
	return users
}

// nodesOf allows for another case convention, as a migration may name a model's field.
func nodesOf(g *graph.Graph, removal check.Removal) []graph.Ref {
	var nodes []graph.Ref
	for table := range g.OfKind(graph.KindTable) {
		if removal.Table == "" && mention.SameName(g.Name(table), removal.Name) {
			nodes = append(nodes, table)
		}
		if removal.Table == "" || !mention.SameName(g.Name(table), removal.Table) {
			continue
		}
		for _, e := range g.Out(table) {
			if e.Type == graph.Contains && mention.SameName(g.Name(e.To), removal.Name) {
				nodes = append(nodes, e.To)
			}
		}
	}
	return nodes
}
