package structure

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Architecture is the tool that shows how folders depend on each other.
func Architecture() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:        "architecture",
		Command:     "code architecture",
		Summary:     "Folders and how they depend on each other",
		Structure:   true,
		Description: "Folders and their dependencies by type, with examples.",
		Params:      []tools.Param{depthParam},
	}, runArchitecture)
}

type architectureAnswer struct {
	Depth        int                      `json:"depth"`
	Groups       *tools.Page[*group]      `json:"groups,omitempty"`
	Dependencies *tools.Page[*dependency] `json:"dependencies,omitempty"`
	Unresolved   *tools.Page[*dependency] `json:"unresolved,omitempty"`
	External     *tools.Page[*dependency] `json:"external,omitempty"`
}

func runArchitecture(call *tools.Call) (*architectureAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	all := groupFiles(snapshot.Graph, call.Int("depth"))
	internal, external := all.dependencies()
	built := tools.Built(snapshot.Graph, graph.KindFile)
	call.Note(groupsAreFolders)
	return &architectureAnswer{
		Depth:        all.depth,
		Groups:       tools.List(all.groups).Built(built),
		Dependencies: tools.List(internal.sorted()).Built(built),
		Unresolved: tools.List(all.unresolved().sorted()).
			Minor().
			Built(built),
		External: tools.List(external.sorted()).Minor().Built(built),
	}, nil
}

func (a *architectureAnswer) Print(out *term.Printer) {
	a.Groups.Print(out, fmt.Sprintf("Groups at depth %d", a.Depth), (*group).cells)
	a.Dependencies.Print(out, "Dependencies", (*dependency).cells)
	a.Unresolved.Print(out, "Unresolved", (*dependency).cells)
	a.External.Print(out, "External", (*dependency).cells)
}

func (g *group) cells() []term.Cell {
	some := func(count int, noun string) term.Cell {
		if count == 0 {
			return term.Cell{}
		}
		return term.Dim.Of(tools.Count(count, noun))
	}
	return []term.Cell{
		term.Plain.Of(g.Name), some(g.Files, "file"), some(g.Declarations, "declaration"),
		some(g.Tests, "test file"), some(g.Endpoints, "endpoint"), some(g.Screens, "screen"),
	}
}

func (d *dependency) cells() []term.Cell {
	return []term.Cell{
		term.Plain.Of(
			d.From,
		),
		term.Plain.Of("→ " + strings.TrimPrefix(d.To, "package:")),
		term.Cyan.Of(d.Type),
		term.Plain.Of(strconv.Itoa(d.Count)),
		term.ShortPlace(d.Examples[0].File, d.Examples[0].Line),
	}
}
