package impact

import (
	"strings"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Flow is the tool that walks down.
func Flow() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "flow", Command: "flow", Summary: "What a screen, endpoint or method runs, down to the columns",
		Description: "What a screen, endpoint, job or method runs: the endpoints, code, SQL, tables and columns below it, graded, with read/write access.",
		Params:      []tools.Param{targetParam, ModeParam, aroundParam, explainParam, linksParam},
	}, runFlow)
}

type flowAnswer struct {
	header
	Endpoints  rows `json:"endpoints,omitempty"`
	Tables     rows `json:"tables,omitempty"`
	Statements rows `json:"statements,omitempty"`
	Columns    rows `json:"columns,omitempty"`
	Around     rows `json:"around,omitempty"`
	Symbols    rows `json:"symbols,omitempty"`
	paths
}

func runFlow(call *tools.Call) (*flowAnswer, error) {
	q, err := newQuestion(call, Endpoints, Tables, Statements, Columns, Symbols)
	if err != nil {
		return nil, err
	}
	down := walk.Down
	if call.Bool(aroundParam.Name) {
		down = walk.DownAround
	}
	q.reach = down(q.g, walk.Members(q.g, q.target), FloorOf(call)).ByValue()
	q.reach = q.reach.WithEvidence(EvidenceFor(call, q.snapshot))
	answer := &flowAnswer{header: q.header()}
	if answer.paths, err = q.paths(); err != nil || answer.Path != nil {
		return answer, err
	}
	answer.Endpoints, answer.Tables, answer.Statements = q.page(Endpoints), q.page(Tables), q.page(Statements)
	answer.Columns, answer.Symbols = q.page(Columns), q.page(Symbols)
	answer.Around = AroundPage(call, AroundRows(q.reach))
	if isData(q.g, q.target) {
		call.Note(tools.Limit{Kind: "direction", Message: "Data runs nothing.", Remedy: "`impact` lists what reads and writes it"})
	}
	call.Note(observedLimits(q.reach)...)
	call.Note(q.funnelLimits()...)
	call.Note(Limits(q.snapshot, q.reach)...)
	return answer, nil
}

func (a *flowAnswer) Print(out *term.Printer) {
	a.header.print(out, "Flow of", Titled{"Endpoints", a.Endpoints}, Titled{"Statements", a.Statements},
		Titled{"Tables", a.Tables}, Titled{"Columns", a.Columns}, Titled{aroundTitle, a.Around},
		Titled{"Symbols", a.Symbols})
	a.paths.print(out)
	PrintLowerFloor(out, a.LowerFloorAdds)
}

// printColumns gives the columns of one table that share a grade and access one entry.
func printColumns(out *term.Printer, columns []tools.Row) {
	const lineBytes = 72
	var table [][]term.Cell
	lineOf := map[string]int{}
	for _, column := range columns {
		owner, _, _ := strings.Cut(column.Label(), "."+column.Name)
		owner = strings.TrimSpace(owner + " " + column.Aside())
		key := column.Grade + strings.Join(column.Access, "") + " " + owner
		if i, ok := lineOf[key]; ok && len(table[i][3].Text) < lineBytes {
			table[i][3].Text += ", " + column.Name
			continue
		}
		lineOf[key] = len(table)
		table = append(table, []term.Cell{
			tools.GradeCell(column.Grade), tools.AccessCell(column.Access), term.Plain.Of(owner), term.Plain.Of(column.Name),
		})
	}
	out.Table(table)
}
