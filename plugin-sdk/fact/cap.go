package fact

import "fmt"

// GapCap is the kind of gap that a Cap leaves. Answers list it before all others.
const GapCap GapKind = "cap-reached"

// A Cap is a bound that keeps an analysis finite. Declare each one once, and
// report its Gap wherever it makes the analysis leave something out:
//
//	var wrapperDepth = fact.Cap{Most: 8, Of: "nested wrappers"}
//
//	if wrapperDepth.Exceeded(depth) {
//		shard.Gaps = append(shard.Gaps, wrapperDepth.Gap(caller, line))
//	}
type Cap struct {
	Most int
	// Of says what is counted, as a plural noun.
	Of string
}

// Exceeded reports whether count is more than the cap allows.
func (c Cap) Exceeded(count int) bool { return count > c.Most }

// Gap says that the node from may lack edges because the cap was exceeded. An
// empty from stands for the shard's whole file.
func (c Cap) Gap(from string, line int) Gap {
	return Gap{Kind: GapCap, From: from, Line: line, Name: c.Of, Reason: c.String()}
}

func (c Cap) String() string { return fmt.Sprintf("more than %d %s", c.Most, c.Of) }
