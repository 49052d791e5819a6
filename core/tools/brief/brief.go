// Package brief writes a response as text: for an agent within a small budget, and for a person without one.
package brief

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"sort"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// A Speller rewrites the tools and arguments that advice names, for the interface in use.
type Speller func(advice string) string

// Print writes a response for a person.
func Print(w io.Writer, response *tools.Response, spell Speller) error {
	response.CutForText(response.TextSteps())
	out := newPrinter(w, response, spell)
	response.Print(out)
	return out.Flush()
}

// Encode returns a response in the format that its call asked for.
func Encode(response *tools.Response) []byte {
	if response.Format == tools.Brief {
		return Text(response, nil)
	}
	return response.JSON()
}

// Text returns a response for an agent. Its lists are cut evenly until the whole fits the call's budget.
func Text(response *tools.Response, spell Speller) []byte {
	var text bytes.Buffer
	out := newPrinter(&text, response, spell)
	out.Compact = true
	isTooLong := func(steps int) bool {
		text.Reset()
		out.Restart()
		response.CutForText(steps)
		response.Print(out)
		_ = out.Flush() // a buffer takes every write
		return text.Len() > response.TextBudget()
	}
	if response.Error != nil {
		return errorText(response.Error, out, &text)
	}
	if most := response.TextSteps(); isTooLong(most) {
		isTooLong(max(sort.Search(most, isTooLong)-1, 1))
	}
	return text.Bytes()
}

func newPrinter(w io.Writer, response *tools.Response, spell Speller) *term.Printer {
	out := term.NewPrinter(w)
	if out.Spell = spell; response.Snapshot != nil {
		out.Names = target.NewNamer(response.Snapshot)
	}
	return out
}

func errorText(failure *tools.Error, out *term.Printer, text *bytes.Buffer) []byte {
	out.Line(term.Plain.Of(fmt.Sprintf("%s: %s", cmp.Or(failure.Code, "error"), failure.Message)))
	for _, id := range failure.Candidates {
		out.Table([][]term.Cell{{term.Plain.Of(id)}})
	}
	if failure.Remedy != "" {
		out.Advice("→ " + failure.Remedy)
	}
	_ = out.Flush()
	return text.Bytes()
}
