package link

import (
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// An Out collects the facts of one file. Hooks append to Shard whatever has no method here.
type Out struct {
	World *model.World
	File  *model.File
	Shard *fact.Shard
	// Values becomes Shard.Values when the file is linked.
	Values *flow.Set
	// Dialect is set when the user chose one.
	Dialect string

	frameworks []Framework
	declared   map[string]int
	findings   []dataflow.Finding
	reusable   map[copyKey]string
	copies     int
	current    *activation
	// spareLinks is the room that finished activations have left.
	spareLinks [][]Link
}

func newOut(file *model.File, shard *fact.Shard, frameworks []Framework) *Out {
	return &Out{
		World: file.World(), File: file, Shard: shard, frameworks: frameworks,
		declared: map[string]int{}, reusable: map[copyKey]string{},
	}
}

// An activation is a frame while it is being linked.
type activation struct {
	frame  *model.Frame
	id     string
	parent *activation
	// root is the original that a copy is named after.
	root   *activation
	copies int
	sites  map[model.Call]string
	counts map[string]int
	used   map[*model.Field]bool
	// superseded says that the call now being linked has a copy of its target.
	superseded bool
	// copyFor is the latest call that a framework wants copies for.
	copyFor model.Call
	// at is the call or class being linked, and links holds what each has led to.
	at    model.Expr
	links []Link
	notes []any
	// deferring holds the calls that leave a task for later, and deferred those tasks' code.
	deferring, deferred []model.Expr
}

// From returns the id of the frame being linked: its declaration's, or its copy's.
func (o *Out) From() string { return o.current.id }

// InCopy reports whether the frame being linked is a copy.
func (o *Out) InCopy() bool { return o.current != nil && o.current.root != o.current }

// Site returns a name for a call of the frame being linked. It is unique in the project,
// has no prefix and no line number, and suits a statement's id.
func (o *Out) Site(call model.Call) string {
	a := o.current
	if a.sites == nil {
		a.sites, a.counts = map[model.Call]string{}, map[string]int{}
	}
	if a.sites[call] == "" {
		name := call.Name()
		if call.Kind() == ir.New {
			name = "new"
		}
		if a.counts[name]++; a.counts[name] > 1 {
			name += "~" + strconv.Itoa(a.counts[name])
		}
		a.sites[call] = fact.ExtendID(strings.TrimPrefix(a.id, fact.SymbolPrefix), "/"+name)
	}
	return a.sites[call]
}

// Edge adds an edge unless an end is empty. Repeats do no harm, and those from one line are dropped.
func (o *Out) Edge(edge fact.Edge) {
	const window = 16
	o.current.record(&edge)
	edges := o.Shard.Edges
	for i := len(edges) - 1; i >= max(0, len(edges)-window); i-- {
		if edges[i].Line == edge.Line && edges[i] == edge {
			return
		}
	}
	if edge.From != "" && edge.To != "" {
		o.Shard.Edges = append(o.Shard.Edges, edge)
	}
}

// EdgeAt adds an edge from the frame being linked, at the line of one of its expressions.
func (o *Out) EdgeAt(at model.Expr, kind fact.EdgeType, to string, grade fact.Grade, rule string) {
	o.Edge(fact.Edge{
		From: o.From(), To: to, Type: kind, Grade: grade, Line: at.Line(), Rule: rule, Async: o.isAsync(at, kind),
	})
}

// GapAt reports that the frame being linked does something at that place that cannot be seen.
func (o *Out) GapAt(at model.Expr, kind fact.GapKind, name, reason string) {
	o.Shard.Gaps = append(o.Shard.Gaps, fact.Gap{
		Kind: kind, From: o.From(), Name: name, Line: at.Line(), Reason: reason,
	})
}

// Supersede, called from a Call hook, keeps impact walks out of the call's declared target,
// because the hook has added what the call does in this very place.
func (o *Out) Supersede() { o.current.superseded = true }

// CopyTargets, called from a Call hook, links the call's targets again for this caller, although
// they recorded no Need. It goes with questions that are asked through Expr.KnownOrigins.
func (o *Out) CopyTargets(call model.Call) { o.current.copyFor = call }

// Declare adds a declaration that the source only implies, unless the shard has its id.
func (o *Out) Declare(declaration fact.Declaration) {
	if _, has := o.declared[declaration.ID]; !has {
		o.declared[declaration.ID] = len(o.Shard.Declarations)
		o.Shard.Declarations = append(o.Shard.Declarations, declaration)
	}
}

// Declaration returns the shard's declaration with that id, or nil. The pointer holds
// only until the next declaration is added.
func (o *Out) Declaration(id string) *fact.Declaration {
	if at, has := o.declared[id]; has {
		return &o.Shard.Declarations[at]
	}
	return nil
}

// MethodFor returns the id under which m runs for instances of a class in this file: that
// of a copy if m is inherited and depends on its receiver, otherwise m's own. It is what
// an endpoint or entry names as its handler.
func (o *Out) MethodFor(class *model.Class, m *model.Method) string {
	if m.Class == class || !dataflow.NeedsReceiver(m) {
		return m.ID()
	}
	key := copyKey{m, class.Type().String()}
	if id, made := o.reusable[key]; made {
		return id
	}
	outer := o.current
	o.current = &activation{id: class.ID()}
	o.current.root = o.current
	id := o.linkCopy(model.FrameOn(m, class.Type()), key)
	o.current = outer
	return id
}

// Superseded reports whether an earlier Call hook has already said what the call does.
func (o *Out) Superseded() bool { return o.current.superseded }
