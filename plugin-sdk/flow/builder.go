package flow

import (
	"slices"
	"strconv"
	"sync"
)

// A Builder writes one Summary. Call its methods in the order in which the code is evaluated.
// A Value is only a name for a place: it is read when it is passed to a method.
type Builder struct {
	summary Summary
	*room
	// blocks holds, for each block that is open, where its flows and calls start.
	blocks []block
	// opaque is the slot that is asked for most.
	opaque int32
}

// A room is the memory that a builder works in, and then leaves to the next.
type room struct {
	slots []Slot
	flows []Flow
	// known holds the slots that exist only once.
	known map[Slot]int32
	// numbers is for finish.
	numbers []int32
}

var rooms = sync.Pool{New: func() any { return &room{known: map[Slot]int32{}} }}

type block struct{ flows, calls int }

// untilBlockEnds stands in Until while the block is open.
const untilBlockEnds = -1

// NewBuilder starts the summary of the function, statement, template or file with this id.
func NewBuilder(id string) *Builder {
	r := rooms.Get().(*room) //nolint:errcheck // the pool holds nothing else
	return &Builder{
		summary: Summary{ID: id, Slots: append(r.slots, Slot{}), Flows: r.flows}, room: r, blocks: []block{{}},
	}
}

// NewBinding starts the summary of how the framework calls the Handler of a fact.Endpoint.
func NewBinding(handler string) *Builder {
	b := NewBuilder(handler)
	b.summary.Binding = true
	return b
}

func (b *Builder) fresh(slot Slot) Value {
	b.summary.Slots = append(b.summary.Slots, slot)
	return Value{Slot: int32(len(b.summary.Slots) - 1)}
}

func (b *Builder) only(slot Slot) Value {
	if at, ok := b.known[slot]; ok {
		return Value{Slot: at}
	}
	v := b.fresh(slot)
	b.known[slot] = v.Slot
	return v
}

func (b *Builder) add(flow Flow) {
	switch b.summary.Slots[flow.To.Slot].Kind {
	case Constant, Absent:
	default:
		if flow.To.Slot != 0 {
			b.summary.Flows = append(b.summary.Flows, flow)
		}
	}
}

// Local returns a new variable.
func (b *Builder) Local() Value { return b.fresh(Slot{Kind: Local}) }

// Object returns a new object, map or collection, which holds only what is put into it.
func (b *Builder) Object() Value { return b.fresh(Slot{Kind: Object}) }

// Constant returns a literal, or the constant of an enum by its name.
func (b *Builder) Constant(text string) Value { return b.only(Slot{Kind: Constant, Index: Key(text)}) }

// Opaque returns a plain value that carries none of the code's values, such as a count, a time or a comparison.
func (b *Builder) Opaque() Value {
	if b.opaque == 0 {
		b.opaque = b.only(Slot{Kind: Constant}).Slot
	}
	return Value{Slot: b.opaque}
}

// Absent returns what a selective update passes over: null in Java, and undefined in JavaScript.
func (b *Builder) Absent() Value { return b.only(Slot{Kind: Absent}) }

// Computed returns a plain value that is made from other plain values, by arithmetic, formatting or hashing.
// It counts as absent where all of its inputs are, so pass the constants too.
func (b *Builder) Computed(line int, inputs ...Value) Value {
	if !slices.ContainsFunc(inputs, b.Varies) {
		return b.Opaque()
	}
	var constant Value
	if slices.ContainsFunc(inputs, func(v Value) bool { return !b.Varies(v) }) {
		constant = b.Opaque()
	}
	result := b.derived(Slot{Kind: Computed}, line, inputs)
	if constant.Slot != 0 {
		b.add(Flow{Kind: Derive, From: constant, To: result, Line: int32(line)})
	}
	return result
}

// Unknown returns the result of something that the lane cannot follow, such as a library's function, which name
// names in answers. A plain input counts as computed into it. For an object that goes in, the path ends there.
func (b *Builder) Unknown(name string, line int, inputs ...Value) Value {
	return b.derived(Slot{Kind: Unknown, Name: name, Line: int32(line)}, line, inputs)
}

// Varies reports whether a value is known, and is no constant.
func (b *Builder) Varies(v Value) bool {
	kind := b.summary.Slots[v.Slot].Kind
	return v.Slot != 0 && kind != Constant && kind != Absent
}

// derived returns a new slot that is made from those of the inputs that vary.
func (b *Builder) derived(slot Slot, line int, inputs []Value) Value {
	result := b.fresh(slot)
	for _, input := range inputs {
		if b.Varies(input) {
			b.add(Flow{Kind: Derive, From: input, To: result, Line: int32(line)})
		}
	}
	return result
}

// Lookup returns the handler that a registry holds under these keys. A call with it as its receiver
// reaches only the targets whose Registration fits the constants that the keys can be.
func (b *Builder) Lookup(line int, keys ...Value) Value {
	result := b.fresh(Slot{Kind: Lookup, Index: int32(len(keys)), Line: int32(line)})
	for i, key := range keys {
		b.Add(result.Field(strconv.Itoa(i)), key, line)
	}
	return result
}

// Either returns a value that may be any of these.
func (b *Builder) Either(line int, values ...Value) Value {
	result := b.Local()
	for _, v := range values {
		b.Add(result, v, line)
	}
	return result
}

// Parameter returns the function's parameter at a position that counts from 0.
func (b *Builder) Parameter(position int) Value {
	return b.only(Slot{Kind: Parameter, Index: int32(position) + 1})
}

// Receiver returns the object that the function runs on.
func (b *Builder) Receiver() Value { return b.only(Slot{Kind: Parameter}) }

// Return returns the place to Add the function's results to. A promise or an optional stands for what it holds.
func (b *Builder) Return() Value { return b.only(Slot{Kind: Return}) }

// Shared returns a variable that outlives a call, such as a static field, a module's or a closure's variable,
// a store's state or a component's property. All summaries that give this name mean the same one.
func (b *Builder) Shared(name string) Value { return b.only(Slot{Kind: Shared, Name: name}) }

// Add lets to be from, beside whatever else it may be.
func (b *Builder) Add(to, from Value, line int) { b.add(Flow{From: from, To: to, Line: int32(line)}) }

// Assign replaces what to held, for the rest of the block. It must be certain that to is the very place:
// use Add for one element of many, and Assign only for a store that a loop makes to all of them.
func (b *Builder) Assign(to, from Value, line int) {
	b.add(Flow{From: from, To: to, Line: int32(line), Until: untilBlockEnds})
}

// Merge gives to the fields of from, as a spread or a bean copier does, except those that are named.
// With a shape, only that shape's fields are copied.
func (b *Builder) Merge(to, from Value, line int, shape string, except ...string) {
	b.add(Flow{Kind: Merge, From: from, To: to, Line: int32(line), Shape: shape, Names: except})
}

// Encode puts from into to as a serializer writes it: fields get their keys, and hidden ones are left out.
// shape is that of from or of its elements, and is needed only where steps carry none.
func (b *Builder) Encode(to, from Value, line int, shape string, groups ...string) {
	b.add(Flow{Kind: Encode, From: from, To: to, Line: int32(line), Shape: shape, Names: groups})
}

// Decode binds JSON to an object, or to a collection of objects, which gets only the fields that its shape has.
func (b *Builder) Decode(to, from Value, line int, shape string) {
	b.add(Flow{Kind: Decode, From: from, To: to, Line: int32(line), Shape: shape})
}

// At runs write, and puts the moves and calls that it adds at one line. It is for code of another file that is
// written into this summary, whose own lines would be wrong here.
func (b *Builder) At(line int, write func()) {
	s := &b.summary
	slots, flows, calls := len(s.Slots), len(s.Flows), len(s.Calls)
	write()
	for i := slots; i < len(s.Slots); i++ {
		if s.Slots[i].Kind == Unknown {
			s.Slots[i].Line = int32(line)
		}
	}
	for i := flows; i < len(s.Flows); i++ {
		s.Flows[i].Line = int32(line)
	}
	for i := calls; i < len(s.Calls); i++ {
		s.Calls[i].Line = int32(line)
	}
}

// Enter starts a block that may not run, such as a branch or a callback. Leave ends it.
func (b *Builder) Enter() {
	b.blocks = append(b.blocks, block{len(b.summary.Flows), len(b.summary.Calls)})
}

// Leave ends the block that Enter started, and with it the certainty of its assignments.
func (b *Builder) Leave() {
	start, end := b.blocks[len(b.blocks)-1], int32(len(b.summary.Flows))
	b.blocks = b.blocks[:len(b.blocks)-1]
	for i := start.flows; i < len(b.summary.Flows); i++ {
		if flow := &b.summary.Flows[i]; flow.Until == untilBlockEnds {
			flow.Until = end
		}
	}
	for i := start.calls; i < len(b.summary.Calls); i++ {
		if call := &b.summary.Calls[i]; call.Until == untilBlockEnds {
			call.Until = end
		}
	}
}

// Call returns the result of calling the project's own code. Of call, only Targets, Unsure and Line are read.
// Pass the zero Value for no receiver. A constructor's receiver is an Object that the caller makes.
func (b *Builder) Call(call Call, receiver Value, arguments ...Value) Value {
	position := int32(len(b.summary.Calls))
	if receiver.Slot != 0 {
		b.Add(b.fresh(Slot{Kind: Argument, Call: position}), receiver, int(call.Line))
	}
	for i, argument := range arguments {
		b.Add(b.fresh(Slot{Kind: Argument, Call: position, Index: int32(i + 1)}), argument, int(call.Line))
	}
	call.At, call.Until = int32(len(b.summary.Flows)), untilBlockEnds
	b.summary.Calls = append(b.summary.Calls, call)
	return b.fresh(Slot{Kind: Result, Call: position})
}

// Invoke calls a function that is a value, such as a parameter, and returns its result. The code that hands
// the function over makes an Object for it, reads its Argument values, and adds to its Result.
func (b *Builder) Invoke(function Value, line int, arguments ...Value) Value {
	for i, argument := range arguments {
		b.Add(function.Argument(i), argument, line)
	}
	return function.Result()
}

// Argument returns what a function that is a value is called with. See Builder.Invoke.
func (v Value) Argument(position int) Value { return v.Field("(" + strconv.Itoa(position) + ")") }

// Result returns what a function that is a value returns. See Builder.Invoke.
func (v Value) Result() Value { return v.Field("()") }
