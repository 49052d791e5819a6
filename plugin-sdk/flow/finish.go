package flow

// finish closes the open blocks, and leaves out the variables that nothing reads and the slots that no flow has.
func (b *Builder) finish(into *Set) Summary {
	// What lasts to the end of the outermost block also holds when the function returns.
	for len(b.blocks) > 1 {
		b.Leave()
	}
	s := b.summary
	needed := neededSlots(&s)
	b.numbers = append(b.numbers[:0], make([]int32, len(s.Slots)+len(s.Flows)+1)...)
	numbers, positions := b.numbers[:len(s.Slots)], b.numbers[len(s.Slots):]
	slots := append(extend(&into.slots, len(s.Slots)), Slot{})
	renumber := func(v *Value) {
		if v.Slot != 0 && numbers[v.Slot] == 0 {
			numbers[v.Slot], slots = int32(len(slots)), append(slots, s.Slots[v.Slot])
		}
		v.Slot = numbers[v.Slot]
	}
	kept := extend(&into.flows, len(s.Flows))
	for i := range s.Flows {
		if flow := &s.Flows[i]; needed[flow.To.Slot] {
			renumber(&flow.From)
			renumber(&flow.To)
			kept = append(kept, *flow)
		}
		positions[i+1] = int32(len(kept))
	}
	moved := func(until int32) int32 {
		if until == untilBlockEnds {
			return int32(len(kept)) + 1
		}
		return positions[until]
	}
	for i := range kept {
		kept[i].Until = moved(kept[i].Until)
	}
	for i := range s.Calls {
		s.Calls[i].At, s.Calls[i].Until = positions[s.Calls[i].At], moved(s.Calls[i].Until)
	}
	s.Flows, s.Slots = kept, slots
	b.release()
	return s
}

func (b *Builder) release() {
	// Emptying a map takes as long as it has ever been large.
	const large = 64
	if len(b.known) > large {
		b.known = map[Slot]int32{}
	}
	clear(b.known)
	clear(b.summary.Slots)
	clear(b.summary.Flows)
	b.slots, b.flows = b.summary.Slots[:0], b.summary.Flows[:0]
	rooms.Put(b.room)
	*b = Builder{}
}

// neededSlots marks the slots that are seen from outside, and the variables that lead to them.
// A variable that is stored into is needed too, since it may be another name for such a slot.
func neededSlots(s *Summary) []bool {
	needed := make([]bool, len(s.Slots))
	for i := range s.Slots {
		kind := s.Slots[i].Kind
		needed[i] = kind != Local && kind != Object && kind != Computed
	}
	for i := range s.Flows {
		flow := &s.Flows[i]
		if s.Slots[flow.To.Slot].Kind != Computed && (len(flow.To.Path) > 0 || flow.Kind != Copy) {
			needed[flow.To.Slot] = true
		}
	}
	for changed := true; changed; {
		changed = false
		for i := len(s.Flows) - 1; i >= 0; i-- {
			if flow := &s.Flows[i]; needed[flow.To.Slot] && !needed[flow.From.Slot] {
				needed[flow.From.Slot], changed = true, true
			}
		}
	}
	return needed
}
