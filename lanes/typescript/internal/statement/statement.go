// Package statement gives each database call of a script its statement, and finds the client that it is made on.
//
// A statement is named after the declaration that holds the call and the call's last two names, so
// that edits elsewhere keep its id. When a function is linked again for one caller, its statements
// are copies of the original ones. Where the original has none, because only the caller knows the
// client or the entity, the copy's statement stands alone and is placed at the caller.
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
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Builder collects what one call does.
type Builder struct {
	fact.Statement
	Unit *script.Unit
	// Call is the call, or the property whose reading runs a query.
	Call ir.Node
	// Standalone makes the statement of a copy one in its own right, because
	// the original says too little to be a statement.
	Standalone bool
	// Guessed says that only the spelling of the call shows that it is a query.
	Guessed bool
	// Trial says that the call is only being looked at, so it gets no gaps.
	Trial bool
}

// New starts the statement of a call into a library.
func New(u *script.Unit, site *script.Site) Builder {
	b := Builder{Unit: u, Call: site.Node}
	if u.InCopy() {
		original := u.Eval(site.Node.Get(ir.Callee), nil).Present().Alternatives()
		isSame := func(v *eval.Value) bool { return v.Is(site.Callee.Package, site.Callee.Path) }
		b.Standalone = !slices.ContainsFunc(original, isSame)
	}
	return b
}

// At starts the statement of a site that callers may know more of. In a copy, isStatement is asked
// whether the site makes a statement without them too.
func At(u *script.Unit, site *script.Site, isStatement func(original *script.Site) bool) Builder {
	b := Builder{Unit: u, Call: site.Node}
	if u.InCopy() {
		callees := u.Eval(site.Node.Get(ir.Callee), nil).Present().Alternatives()
		b.Standalone = !slices.ContainsFunc(callees, func(callee *eval.Value) bool {
			return isStatement(&script.Site{Node: site.Node, Callee: callee, Args: &eval.Args{Call: site.Node}})
		})
	}
	return b
}

// Emit adds the statement and the edge that executes it, and settles its ID.
func (b *Builder) Emit() {
	u := b.Unit
	b.ID, b.Span, b.Digest = id(b.Call), fact.Span{Line: b.Call.Line(), EndLine: lastLine(b.Call)}, digest(b.Call)
	switch origin := u.Origin(); {
	case !u.InCopy():
	case !b.Standalone:
		b.ID, b.Specializes = b.ID+u.CopySuffix(), b.ID
		if b.Call.File != u.File { // a span is in the shard's own file
			b.Span = fact.Span{Line: origin.Line(), EndLine: lastLine(origin)}
		}
	case origin.Exists():
		b.ID, b.Span = id(origin)+" by "+Spelling(b.Call), fact.Span{Line: origin.Line(), EndLine: lastLine(origin)}
		b.Digest = b.Digest*31 + digest(origin)
	default:
		b.ID, b.Span = b.ID+u.CopySuffix(), fact.Span{}
	}
	edge := fact.Edge{From: u.From, To: b.ID, Type: fact.Executes, Grade: fact.Exact, Line: b.Call.Line()}
	if b.Guessed {
		edge.Grade, edge.Rule = fact.Heuristic, "spelled-as-query"
	}
	u.Edge(edge)
	for i, earlier := range slices.Backward(u.Out.Statements) {
		if earlier.ID == b.ID {
			if b.Certain != nil || earlier.Certain != nil {
				b.Certain = slices.Concat(certainOf(b.Statement), certainOf(earlier))
			}
			plan := orm.NewPlan("")
			plan.Include(b.Statement)
			plan.Include(earlier)
			plan.Fill(&b.Statement)
			u.Out.Statements[i] = b.Statement
			return
		}
	}
	u.Out.Statements = append(u.Out.Statements, b.Statement)
}

func certainOf(s fact.Statement) []string {
	if s.Certain != nil {
		return s.Certain
	}
	return s.SQL
}

// id names a call by the declaration that holds it, so that edits elsewhere keep the name.
func id(call ir.Node) string {
	name, ordinal := Spelling(call), 1
	owner := call.Owner()
	scope := owner
	if !scope.Exists() {
		scope = call.File.Root()
	}
	for other := range scope.Find(call.Kind()) {
		if other == call {
			break
		}
		if calleeOf(other).Text() == calleeOf(call).Text() && other.Owner() == owner && Spelling(other) == name {
			ordinal++
		}
	}
	if ordinal > 1 {
		name += "~" + strconv.Itoa(ordinal)
	}
	_, holder, _ := strings.Cut(call.Symbol(), ":")
	return fact.StatementPrefix + holder + ":" + name
}

func calleeOf(call ir.Node) ir.Node {
	if call.Kind() == ir.Member {
		return call
	}
	return call.Get(ir.Callee)
}

// Spelling returns the last two names of a call, as in user.findMany.
func Spelling(call ir.Node) string {
	callee := calleeOf(call)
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
