// Package jdbc finds the SQL that code hands to plain JDBC, and to whatever a library row says runs SQL.
package jdbc

import (
	"cmp"
	_ "embed"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/jdbi"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

//go:embed library.stub
var stubs string

const rule = "jdbc-call"

// Framework returns the framework.
func Framework(models *libraries.Models) link.Framework {
	l := linker{models}
	return link.Framework{Stubs: stubs, Call: l.linkCall, Body: l.reportUnseen}
}

type linker struct{ *libraries.Models }

func (l linker) linkCall(out *link.Out, call model.Call) {
	read, row := l.readerOf(call)
	if read == nil || out.File.Test || sqlsite.InMigration(call.Frame) {
		describeClientStep(out, call)
		return
	}
	if jdbi.Runs(call) {
		jdbi.DescribeRun(out, call)
	} else {
		describeSQL(out, call)
	}
	id, original := inOriginal(call)
	if l.Describes(library.SQL, call) {
		if _, settled := read(original); !settled {
			return
		}
	}
	if row != nil && row.Dialect != "" && len(out.Shard.DataSources) == 0 {
		out.Shard.DataSources = append(out.Shard.DataSources, fact.DataSource{Dialect: row.Dialect, Inactive: true})
	}
	statement, complete := read(call)
	if out.InCopy() {
		shared, settled := read(original)
		if settled && (!complete || slices.Equal(shared.SQL, statement.SQL) && slices.Equal(shared.Accesses, statement.Accesses)) {
			sqlsite.Execute(out, call, id, fact.Exact, rule)
			return
		}
		// SQL that a helper gets whole is its caller's own statement, not a copy of anything.
		if !isEmpty(shared) {
			statement.Specializes = id
		}
		id = fact.StatementPrefix + out.Site(call)
	}
	if !complete {
		out.GapAt(call.Expr, fact.GapStatement, call.Name(), "the SQL is only known at run time")
	}
	if isEmpty(statement) {
		return
	}
	statement.Combined = statement.Combined || len(statement.SQL) > 1 && isFilteredInLoop(call)
	digest := fnv.New64a()
	_, _ = digest.Write([]byte(strings.Join(strings.Fields(strings.Join(statement.SQL, " ")), " ")))
	statement.ID, statement.Span, statement.Digest = id, sqlsite.Place(out, call), digest.Sum64()
	statement.Name, statement.DataSource = call.Name(), sqlsite.DataSourceAt(call)
	out.Shard.Statements = append(out.Shard.Statements, statement)
	sqlsite.Execute(out, call, id, fact.Exact, rule)
}

// isFilteredInLoop reports whether a call runs under a condition inside a loop, here or in a caller. Its SQL is spelled
// for every element, though only some may get that far.
func isFilteredInLoop(call model.Call) bool {
	conditional := false
	for e := call.Expr; e.Exists(); e = cmp.Or(e.Parent(), e.Frame.Caller.Expr) {
		conditional = conditional || e.Kind() == ir.If || e.Kind() == ir.Cond
		if conditional && e.Kind() == ir.ForEach {
			return true
		}
	}
	return false
}

func isEmpty(s fact.Statement) bool { return len(s.SQL)+len(s.Accesses) == 0 }

// inOriginal returns the id that the call's statement has in the method as written, and the call without any context.
func inOriginal(call model.Call) (id string, original model.Call) {
	frame, name, count := call.Frame, call.Name(), 0
	if frame.Method != nil {
		frame = model.FrameOf(frame.Method)
	}
	for original = range frame.Calls() {
		if original.Name() == name {
			count++
		}
		if original.Node() == call.Node() {
			break
		}
	}
	if call.Kind() == ir.New {
		name = "new"
	}
	if count > 1 {
		name += "~" + strconv.Itoa(count)
	}
	return model.StatementID(frame.Original(), "/"+name), original
}
