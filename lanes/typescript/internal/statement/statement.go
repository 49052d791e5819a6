// Package statement gives each database call of a script its statement.
package statement

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Builder collects what one call does.
type Builder struct {
	fact.Statement
	Unit *script.Unit
	Call ir.Node
	// Standalone makes the statement of a copy one in its own right, because
	// the original says too little to be a statement.
	Standalone bool

	inside  []ir.Node
	visited int
}

// maxVisited bounds the objects read for one call.
const maxVisited = 2000

// New starts the statement of a call into a library.
func New(u *script.Unit, site *script.Site) Builder {
	b := Builder{Unit: u, Call: site.Node}
	if u.InCopy() {
		original := u.Eval(site.Node.Get(ir.Callee), nil).Present().Alternatives()
		b.Standalone = !slices.ContainsFunc(original, func(v *eval.Value) bool { return v.Is(site.Callee.Package, site.Callee.Path) })
	}
	return b
}

// HandsOver reports whether a call gives a database client to a parameter whose
// type does not say that it is one, so that only a copy can see its queries.
func HandsOver(u *script.Unit, site *script.Site, isClient func(*eval.Value) bool) bool {
	for param := range site.Callee.Node.All(ir.Param) {
		written := site.Args.Node(param.Position())
		if kind := written.Kind(); kind != ir.Ident && kind != ir.Member && kind != ir.Call || !isReceiver(param) {
			continue
		}
		if declared := u.Type(param.Get(ir.Type), nil); !isClient(declared) && isClient(u.Arg(site.Args, param.Position())) {
			return true
		}
	}
	return false
}

// isReceiver reports whether a function calls methods on a parameter, or passes it on.
func isReceiver(param ir.Node) bool {
	for use := range param.Uses() {
		for use.Role() == ir.Base || use.Role() == ir.Left {
			use = use.Parent()
		}
		if use.Role() == ir.Callee || use.Role() == ir.Arg || use.Parent().Kind() == ir.Var {
			return true
		}
	}
	return false
}

// Grade is Exact, or SoundSet for what happens only in some cases.
func Grade(maybe bool) fact.Grade {
	if maybe {
		return fact.SoundSet
	}
	return fact.Exact
}

// Add records an access. Of two that differ only in how sure or how direct they are, the stronger stays.
func (b *Builder) Add(access fact.Access) {
	for i, known := range b.Accesses {
		if known.Table == access.Table && known.Column == access.Column && known.Mode == access.Mode {
			if access.Grade == fact.Exact {
				b.Accesses[i].Grade = fact.Exact
			}
			if known.Implicit && !access.Implicit {
				b.Accesses[i].Implicit, b.Accesses[i].Rule = false, access.Rule
			}
			return
		}
	}
	b.Accesses = append(b.Accesses, access)
}

// Join records that the call reads two columns to equate them.
func (b *Builder) Join(left, right fact.ColumnName, grade fact.Grade) {
	for _, side := range []fact.ColumnName{left, right} {
		b.Add(fact.Access{Table: side.Table, Column: side.Column, Mode: fact.Read, Grade: grade, Rule: "relation"})
	}
	if join := (fact.Join{Left: left, Right: right}); !slices.Contains(b.Joins, join) {
		b.Joins = append(b.Joins, join)
	}
}

// Unfollowed records that part of an argument is not known here. Callers may know it.
func (b *Builder) Unfollowed(v *eval.Value) {
	b.Unit.Need(v)
	b.Unit.Gap(fact.GapStatement, b.Call, spelling(b.Call), "an argument could not be followed, so any column of the model may be meant")
}

// Emit adds the statement and the edge that executes it. Alternative says that
// the call may be something else instead.
func (b *Builder) Emit(alternative bool) {
	u := b.Unit
	b.ID, b.Span, b.Digest = id(b.Call), fact.Span{Line: b.Call.Line(), EndLine: lastLine(b.Call)}, digest(b.Call)
	switch origin := u.Origin(); {
	case !u.InCopy():
	case !b.Standalone:
		b.ID, b.Specializes = b.ID+u.CopySuffix(), b.ID
	case origin.Exists():
		b.ID, b.Span = id(origin)+" by "+spelling(b.Call), fact.Span{Line: origin.Line(), EndLine: lastLine(origin)}
		b.Digest = b.Digest*31 + digest(origin)
	default:
		b.ID, b.Span = b.ID+u.CopySuffix(), fact.Span{}
	}
	u.Edge(fact.Edge{From: u.From, To: b.ID, Type: fact.Executes, Grade: fact.Exact, Line: b.Call.Line()})
	if alternative {
		for i := range b.Accesses {
			b.Accesses[i].Grade = fact.SoundSet
		}
	}
	for i, earlier := range slices.Backward(u.Out.Statements) {
		if earlier.ID == b.ID {
			u.Out.Statements[i] = b.merged(earlier)
			return
		}
	}
	u.Out.Statements = append(u.Out.Statements, b.Statement)
}

func (b *Builder) merged(earlier fact.Statement) fact.Statement {
	for _, access := range earlier.Accesses {
		b.Add(access)
	}
	for _, sql := range earlier.SQL {
		if !slices.Contains(b.SQL, sql) {
			b.SQL = append(b.SQL, sql)
		}
	}
	for _, join := range earlier.Joins {
		if !slices.Contains(b.Joins, join) {
			b.Joins = append(b.Joins, join)
		}
	}
	return b.Statement
}

// id names a call by the declaration that holds it, so that edits elsewhere keep the name.
func id(call ir.Node) string {
	name, ordinal := spelling(call), 1
	owner := call.Owner()
	scope := owner
	if !scope.Exists() {
		scope = call.File.Root()
	}
	for other := range scope.Find(ir.Call) {
		if other == call {
			break
		}
		if other.Get(ir.Callee).Text() == call.Get(ir.Callee).Text() && other.Owner() == owner && spelling(other) == name {
			ordinal++
		}
	}
	if ordinal > 1 {
		name += "~" + strconv.Itoa(ordinal)
	}
	_, holder, _ := strings.Cut(call.Symbol(), ":")
	return fact.StatementPrefix + holder + ":" + name
}

// spelling returns the last two names of a call, as in user.findMany.
func spelling(call ir.Node) string {
	callee := call.Get(ir.Callee)
	if base := callee.Get(ir.Base); base.Kind() == ir.Member || base.Kind() == ir.Ident {
		return base.Text() + "." + callee.Text()
	}
	return callee.Text()
}

func cells(n ir.Node) []ir.Cell {
	if !n.Exists() {
		return nil
	}
	return n.File.Cells[n.At:n.File.Cells[n.At].End]
}

func lastLine(n ir.Node) (line int) {
	for _, cell := range cells(n) {
		line = max(line, int(cell.Line))
	}
	return line
}

func digest(n ir.Node) uint64 {
	hash := fnv.New64a()
	for _, cell := range cells(n) {
		_, _ = hash.Write(append([]byte{byte(cell.Kind), byte(cell.Role)}, n.File.Strings[cell.Text]...))
	}
	return hash.Sum64()
}
