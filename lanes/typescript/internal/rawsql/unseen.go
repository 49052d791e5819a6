package rawsql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// reportUnseen finds the SQL that is written as an argument and became no statement, and offers the row for it.
func reportUnseen(u *script.Unit) {
	if u.Out.Test {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		for arg := range call.All(ir.Arg) {
			text := writtenText(arg)
			if call.Has(ir.Tagged) || !library.StartsLikeSQL(text) || library.IsAmong(text, u.Out.Statements) {
				continue
			}
			u.From = call.Symbol()
			callee := u.Eval(call.Get(ir.Callee), nil).Present().Alternatives()[0]
			offerRow(u, &script.Site{Node: call, Callee: callee, Args: &eval.Args{Call: call}}, arg.Position())
		}
	}
	u.From = u.File.ID()
}

// writtenText returns a string or template, with a hole for each value in it.
func writtenText(n ir.Node) string {
	switch n.Kind() {
	case ir.String:
		return n.Text()
	case ir.Template:
		var text strings.Builder
		for part := range n.Children() {
			if part.Kind() == ir.String {
				text.WriteString(part.Text())
			} else {
				text.WriteString(fact.Hole(""))
			}
		}
		return text.String()
	default:
		return ""
	}
}

// readInCode are the libraries whose SQL other packages read, or pass over for a reason.
var readInCode = []string{
	"typeorm", "@nestjs/typeorm", "@prisma/client", "drizzle-orm", "kysely", "knex", "objection", "sequelize",
	"sequelize-typescript", "@mikro-orm",
}

func offerRow(u *script.Unit, site *script.Site, position int) {
	callee := site.Callee
	isPlatforms := callee.Kind == eval.External && callee.Package == eval.Global &&
		(strings.HasPrefix(callee.Path, "console.") || callee.Base != nil && callee.Base.Kind != eval.External)
	if isPlatforms || slices.ContainsFunc(readInCode, callee.From) || libraries.ForCall(u, library.SQL, site) != nil ||
		libraries.ForCall(u, library.Inspects, site) != nil ||
		slices.Contains([]string{"push", "concat"}, libraries.Name(site)) {
		return
	}
	gap := fact.Gap{
		Kind: fact.GapStatement, From: u.From, Name: site.Node.Source(), Line: site.Node.Line(),
		Reason: "it is given SQL, and is not known to run it",
	}
	if row, ok := libraries.Address(u, site); ok {
		row.Role, row.Text = library.SQL, library.Arg(position)
		gap.Remedy = row.Remedy("it does")
	}
	u.Out.Gaps = append(u.Out.Gaps, gap)
}
