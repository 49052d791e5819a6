// Package stringvalue works out the values that a Java string can have, such as SQL or a URL.
//
// It goes backwards from the expression through what model.Expr.Origins follows, and also through
// concatenation, "+=", append, format, join and the like. What only run time knows stays in the
// value as a hole.
//
// A variable or a builder is a list of edits, each under some branches of the code. Listing every
// path through those branches would be exponential, so the edits are replayed along just enough
// paths for each edit to show in some value. Loops count as running once.
package stringvalue

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Text is one value that a string can have. Adjacent literal parts are joined.
type Text []Part

// A Part is literal text, or a hole: an expression whose value only run time knows.
type Part struct {
	Literal string
	Hole    model.Expr
}

// String spells t with a fact.Hole for each hole.
func (t Text) String() string {
	var text strings.Builder
	for _, part := range t {
		if text.WriteString(part.Literal); part.Hole.Exists() {
			text.WriteString(fact.Hole(part.Hole.String()))
		}
	}
	return text.String()
}

// Constant returns the text and true if it has no hole.
func (t Text) Constant() (string, bool) {
	return t.String(), !slices.ContainsFunc(t, func(p Part) bool { return p.Hole.Exists() })
}

func literal(text string) []Text { return []Text{{{Literal: text}}} }

func hole(e model.Expr) []Text { return []Text{{{Hole: e}}} }

// Past these caps the rest is left out.
var (
	textCap = fact.Cap{Most: 32, Of: "values of one string"}
	partCap = fact.Cap{Most: 512, Of: "parts of one string"}
	byteCap = fact.Cap{Most: 1 << 17, Of: "bytes in one string"}
)

// Of returns values of a string or a string builder that together cover every branch that
// makes it. It is empty for an absent expression and for null.
func Of(e model.Expr) []Text {
	walk := e.BeginWalk()
	defer walk.End()
	return (&evaluator{walk: walk, known: map[model.Expr][]Text{}}).texts(e)
}

type evaluator struct {
	walk *dataflow.Walk
	// known holds each expression's values, so that "s = f(s)" ten times over costs ten
	// evaluations and not a thousand. One that is being evaluated has a hole, which ends cycles.
	known map[model.Expr][]Text
}

func (s *evaluator) texts(e model.Expr) []Text {
	if !e.Exists() {
		return nil
	}
	if v := e.Const(); v.IsScalar() {
		return literal(v.Text)
	}
	texts, known := s.known[e]
	if known {
		return texts
	}
	if !s.walk.Spend(1) || !mayBeText(e) {
		return hole(e)
	}
	s.known[e] = hole(e)
	switch call, isCall := e.Call(); {
	case e.Type().Is("java.lang.StringBuilder", "java.lang.StringBuffer"):
		texts = s.builder(e, e)
	case e.Kind() == ir.Local:
		texts = s.variable(e)
	case e.Kind() == ir.Binary && e.Name() == "+":
		texts = s.concatenation(e.Children())
	case isCall && call.Method() != nil && call.Method().IsLibrary() && !call.PassesOn():
		texts = s.libraryCall(call)
	default:
		sources, origin := e.Sources()
		texts = s.union(e, sources, origin)
	}
	if slices.ContainsFunc(texts, func(t Text) bool { return len(t) > partsPerStep }) && !s.walk.Spend(0) {
		texts = hole(e) // or each enclosing expression would copy it again
	}
	s.known[e] = slices.Clip(texts)
	return texts
}

// mayBeText is false of numbers and objects, whose callers are not worth asking.
func mayBeText(e model.Expr) bool {
	t := e.Type()
	if t == nil || t.Var != nil || e.Kind() == ir.Literal {
		return true
	}
	return t.Is("java.lang.CharSequence") || t.Class.Named("java.lang.Object", "?") && t.Dims == 0
}

func (s *evaluator) union(e model.Expr, sources []model.Expr, unknown bool) (texts []Text) {
	for _, source := range sources {
		texts = s.addTexts(texts, s.texts(source)...)
	}
	if unknown {
		texts = s.addTexts(texts, hole(e)...)
	}
	return texts
}

func (s *evaluator) addTexts(texts []Text, more ...Text) []Text {
	for _, t := range more {
		switch {
		case slices.ContainsFunc(texts, func(other Text) bool { return slices.Equal(t, other) }):
		case s.walk.Exceeds(textCap, len(texts)+1):
		default:
			texts = append(texts, t)
		}
	}
	return texts
}

// operand is texts for a part of a longer string, which must have some value.
func (s *evaluator) operand(e model.Expr) []Text {
	if texts := s.texts(e); len(texts) > 0 {
		return texts
	}
	return hole(e)
}

func (s *evaluator) concatenation(operands []model.Expr) []Text {
	values := make([][]Text, len(operands))
	for i, operand := range operands {
		values[i] = s.operand(operand)
	}
	return s.concatAll([]Text{nil}, values)
}

// concatAll appends the values in turn. A run of those that have one text each is joined first, so
// that a long query is not copied for each of its lines in each of its variants.
func (s *evaluator) concatAll(texts []Text, values [][]Text) []Text {
	for len(values) > 0 {
		run := 1
		for len(values[0]) == 1 && run < len(values) && len(values[run]) == 1 {
			run++
		}
		texts, values = s.concat(texts, s.joinAll(values[:run])), values[run:]
	}
	return texts
}

// joinAll joins by halves, which copies each byte only a few times.
func (s *evaluator) joinAll(values [][]Text) []Text {
	if len(values) == 1 {
		return values[0]
	}
	return s.concat(s.joinAll(values[:len(values)/2]), s.joinAll(values[len(values)/2:]))
}

// concat pairs every left with every right, or, when those are too many, each with some.
func (s *evaluator) concat(lefts, rights []Text) (texts []Text) {
	count := len(lefts) * len(rights)
	if textCap.Exceeded(count) {
		for i := range max(len(lefts), len(rights)) {
			texts = append(texts, s.join(lefts[i%len(lefts)], rights[i%len(rights)]))
		}
		return texts
	}
	for i := range count {
		texts = append(texts, s.join(lefts[i/len(rights)], rights[i%len(rights)]))
	}
	return texts
}

// partsPerStep makes copying long values count against the budget of steps.
const partsPerStep = 64

func (s *evaluator) join(left, right Text) Text {
	if s.walk.Exceeds(partCap, len(left)) {
		return left
	}
	s.walk.Spend(len(left) / partsPerStep)
	joined := append(make(Text, 0, len(left)+len(right)), left...)
	for _, part := range right {
		last := len(joined) - 1
		switch {
		case part == (Part{}):
		case s.walk.Exceeds(partCap, last+1):
		case last >= 0 && !part.Hole.Exists() && !joined[last].Hole.Exists():
			if !s.walk.Exceeds(byteCap, len(joined[last].Literal)+len(part.Literal)) {
				joined[last].Literal += part.Literal
			}
		default:
			joined = append(joined, part)
		}
	}
	return joined
}
