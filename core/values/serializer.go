package values

import "github.com/cascade-graph/cascade/plugin-sdk/flow"

// noteSerializers lists as unfollowed the project's own code that writes the value as JSON, or reads it from that.
// It looks from the side of the object, since such code can write a field that has no key of its own.
func (t *tracer) noteSerializers() {
	for _, s := range t.order {
		if s.path == nil {
			continue
		}
		uses := s.body.usesOf(s.slot)
		flows, kind := uses.writes, flow.Decode
		if t.forwards {
			flows, kind = uses.reads, flow.Encode
		}
		for _, at := range flows {
			f := &s.body.Flows[at]
			if f.Kind != kind || t.forwards && s.body.hiddenBefore(s.slot, s.path, at, true) > s.since {
				continue
			}
			object := f.To
			if t.forwards {
				object = f.From
			}
			if fit, fits := t.fit(s.path, object.Path); fits {
				t.noteSerializerOn(fit.rest, t.shape(f.Shape), s)
			}
		}
	}
}

// noteSerializerOn goes down a path of fields as far as the usual rules apply.
func (t *tracer) noteSerializerOn(at *path, expected *shape, s *state) {
	for ; at != nil; at = at.rest {
		if isOneOfMany(at.Step) {
			continue
		}
		holder := t.holderOf(at.step, expected)
		field := holder.find(at.step)
		if field == nil {
			expected = nil
			continue
		}
		hidden := t.forwards && keyOf(field, writtenKey) == "" || !t.forwards && keyOf(field, readKey) == ""
		if t.noteCustom(holder.custom, s) || t.noteCustom(field.Custom, s) || hidden {
			return
		}
		expected = t.shape(field.Shape)
	}
}

func (t *tracer) noteCustom(custom flow.Custom, s *state) bool {
	id := custom.Reader
	if t.forwards {
		id = custom.Writer
	}
	if id == "" {
		return false
	}
	n, found := t.g.Find(id)
	if found {
		t.note(Spot{Kind: Unfollowed, Node: n, Line: int32(t.g.Node(n).Span.Line), Name: t.g.Name(n)}, s, false)
	}
	return found
}
