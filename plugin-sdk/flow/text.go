package flow

import (
	"fmt"
	"strings"
)

var (
	slotNames = [slotKinds]string{
		"unknown", "local", "object", "constant", "absent", "computed", "lookup", "parameter", "return", "argument",
		"result", "shared", "request", "response", "model", "sent", "received", "shown", "input", "output", "row",
		"placeholder", "read", "written", "loaded", "stored", "required", "tested",
	}
	flowNames = [flowKinds]string{"", "merge", "derive", "encode", "decode", "map-columns", "map-snake-columns"}
)

func (k SlotKind) String() string { return slotNames[k] }

// String lists the set for a person, a line for each flow, call, field and attribute.
func (s *Set) String() string {
	var out strings.Builder
	line := func(words ...string) { out.WriteString("  " + joinWords(words...) + "\n") }
	for i := range s.Summaries {
		summary := &s.Summaries[i]
		out.WriteString(joinWords("summary", summary.ID, wordIf(summary.Binding, "binding")) + "\n")
		for i, call := range summary.Calls {
			line(fmt.Sprintf("call%d", i), strings.Join(call.Targets, " "), wordIf(call.Unsure, "unsure"))
		}
		for _, f := range summary.Flows {
			arrow := "<-" + wordIf(f.Until != 0, "!")
			line(fmt.Sprint(f.Line), summary.Describe(f.To), arrow, flowNames[f.Kind],
				summary.Describe(f.From), f.Shape,
				listed("names", f.Names))
		}
	}
	for _, shape := range s.Shapes {
		heading := joinWords("shape", shape.ID, labelled("extends", shape.Extends), wordIf(shape.Open, "open"))
		out.WriteString(joinWords(heading, shape.describe()) + "\n")
		for _, f := range shape.Fields {
			line(f.Name, f.Shape, labelled("out", f.Out), labelled("in", f.In), wordIf(f.Traits&Many != 0, "many"),
				wordIf(f.Traits&NotOut != 0, "not-out"), wordIf(f.Traits&NotIn != 0, "not-in"),
				wordIf(f.Traits&Unwrapped != 0, "unwrapped"), listed("hides", f.Hides), listed("groups", f.Groups),
				f.describe())
		}
	}
	for _, mapping := range s.Mappings {
		out.WriteString("mapping " + mapping.ID + "\n")
		for _, a := range mapping.Attributes {
			line(PathText(a.Path), a.Table, a.Column, a.Target, wordIf(a.Always, "always"),
				wordIf(a.Generated, "generated"))
		}
	}
	for _, registration := range s.Registrations {
		fmt.Fprintln(&out, "registration", registration.ID, registration.Keys)
	}
	return out.String()
}

func (custom Custom) describe() string {
	return joinWords(labelled("writer", custom.Writer), labelled("reader", custom.Reader))
}

// Describe names one of the summary's values for a person.
func (s *Summary) Describe(v Value) string {
	slot := s.Slots[v.Slot]
	name := slot.Kind.String()
	switch slot.Kind {
	case Local, Object, Computed, Lookup:
		name += fmt.Sprint(v.Slot)
	case Parameter:
		name = positionName("parameter", slot.Index)
	case Argument:
		name = fmt.Sprintf("call%d:%s", slot.Call, positionName("argument", slot.Index))
	case Result:
		name = fmt.Sprintf("call%d:result", slot.Call)
	default:
		if about := joinWords(slot.Name, slot.Detail, wordIf(slot.IfSet, "if-set")); about != "" {
			name += "(" + about + ")"
		}
	}
	return PathText(append([]Step{{Name: name}}, v.Path...))
}

func positionName(noun string, index int32) string {
	if index == 0 {
		return "receiver"
	}
	return noun + fmt.Sprint(index-1)
}

// PathText spells a path as answers do: data.list[].price.
func PathText(path []Step) string {
	var text strings.Builder
	for i, step := range path {
		if i > 0 && step.Name != Element {
			text.WriteByte('.')
		}
		text.WriteString(step.Name)
	}
	return text.String()
}

func joinWords(words ...string) string {
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func wordIf(holds bool, word string) string {
	if holds {
		return word
	}
	return ""
}

func labelled(label, text string) string       { return wordIf(text != "", label+"="+text) }
func listed(label string, all []string) string { return labelled(label, strings.Join(all, ",")) }
