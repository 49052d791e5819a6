package jdbc

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// readInCode start the names of the libraries whose SQL and query languages other packages read.
var readInCode = []string{
	"java.", "jakarta.persistence.", "javax.persistence.", "org.hibernate.", "org.apache.ibatis.", "org.mybatis.", "com.baomidou.",
	"org.jooq.", "io.quarkus.hibernate.",
}

// reportUnseen finds the SQL that is written as an argument and became no statement, and offers the row for it.
func (l linker) reportUnseen(out *link.Out, frame *model.Frame) {
	if out.File.Test || out.InCopy() {
		return
	}
	for call := range frame.Calls() {
		for position, arg := range call.Args() {
			if text := writtenText(arg); library.StartsLikeSQL(text) && !library.IsAmong(text, out.Shard.Statements) {
				l.offerRow(out, call, position)
			}
		}
	}
}

// writtenText returns a literal, or the literals of a concatenation with a hole for each other part.
func writtenText(e model.Expr) string {
	switch {
	case e.Kind() == ir.Literal:
		return e.Const().Text
	case e.Kind() != ir.Binary || e.Name() != "+":
		return fact.Hole("")
	}
	var text strings.Builder
	for _, part := range e.Children() {
		text.WriteString(writtenText(part))
	}
	return text.String()
}

func (l linker) offerRow(out *link.Out, call model.Call, position int) {
	class := call.ReceiverType().Erasure()
	if class == nil || call.Kind() != ir.Call || call.Method().IsImplied() || call.Type().Is("java.lang.String") ||
		slices.ContainsFunc(readInCode, class.IsUnder) ||
		l.ForCall(library.SQL, call) != nil || l.ForCall(library.Inspects, call) != nil || isFollowed(out, call) {
		return
	}
	gap := fact.Gap{
		Kind: fact.GapStatement, From: out.From(), Name: call.Name(), Line: call.Line(),
		Reason: "it is given SQL, and is not known to run it",
	}
	if row, ok := libraries.Address(call); ok {
		row.Role, row.Text = library.SQL, library.Arg(position)
		gap.Remedy = row.Remedy("it does")
	}
	out.Shard.Gaps = append(out.Shard.Gaps, gap)
}

// isFollowed reports whether a call has led to a statement, or to a copy that is linked with its arguments.
func isFollowed(out *link.Out, call model.Call) bool {
	return slices.ContainsFunc(out.Shard.Edges, func(e fact.Edge) bool {
		return e.Line == call.Line() && e.From == out.From() && (e.Type == fact.Executes || e.Superseded)
	})
}
