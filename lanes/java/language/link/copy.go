package link

import (
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Limits on the copies that one original and one file lead to. Past them calls go to
// originals, and a gap says so.
const (
	maxCopies     = 200
	maxFileCopies = 3000
)

const gapContext fact.GapKind = "caller-not-followed"

// A copyKey names a copy that depends on nothing but its receiver, so that calls can share it.
type copyKey struct {
	method   *model.Method
	receiver string
}

// idsFor returns the nodes that stand for a target at this call, and whether they are copies.
func (o *Out) idsFor(call model.Call, target model.Target) (ids []string, copied bool) {
	m := target.Method
	need := m.Needs()
	receivers := []*model.Type{nil}
	if need.Receiver() != 0 && len(target.Receivers) > 0 {
		receivers = target.Receivers
	} else if !need.Arguments() || len(call.Args()) == 0 {
		return []string{m.ID()}, false
	}
	if call.Frame.Depth() >= model.MaxDistance+2 || o.current.root.copies >= maxCopies || o.copies >= maxFileCopies {
		o.GapAt(call.Expr, gapContext, m.Name, "what it reaches depends on its caller, and is not followed for this one")
		return []string{m.ID()}, false
	}
	for _, receiver := range receivers {
		key := copyKey{m, receiver.String()}
		id, made := o.shared[key]
		if !made {
			id, made = o.activeCopy(key)
		}
		if !made {
			id = o.linkCopy(call.Enter(m, receiver), key)
		}
		ids = append(ids, id)
	}
	return ids, len(ids) > 1 || ids[0] != m.ID()
}

// activeCopy ends recursion: a method that calls itself stays in the node that it is in.
func (o *Out) activeCopy(key copyKey) (id string, found bool) {
	for a := o.current; a != nil && a.frame != nil; a = a.parent {
		if a.frame.Method == key.method && (key.receiver == "?" || a.frame.Receiver().String() == key.receiver) {
			return a.id, true
		}
	}
	return "", false
}

func (o *Out) linkCopy(frame *model.Frame, key copyKey) string {
	root, original := o.current.root, frame.Original()
	root.copies++
	o.copies++
	name, _, _ := strings.Cut(original, " @")
	a := &activation{frame: frame, root: root, id: name + " for " + strings.TrimPrefix(root.id, fact.SymbolPrefix)}
	for base, n := a.id, 2; o.Declaration(a.id) != nil; n++ {
		a.id = model.ExtendID(base, "~"+strconv.Itoa(n))
	}
	declaration := fact.Declaration{ID: a.id, Name: "<init>", Kind: "initializer", Specializes: original}
	if frame.Method != nil {
		declaration.Name, declaration.Kind = frame.Method.Name, "method"
	}
	o.Declare(declaration)
	o.linkFrame(a)
	if key.method != nil && !frame.Consulted() {
		o.shared[key] = a.id
	}
	return a.id
}
