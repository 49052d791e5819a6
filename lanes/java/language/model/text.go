package model

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Text is one value that a string can have. Adjacent literal parts are joined.
type Text []Part

// A Part is literal text, or a hole: an expression whose value only run time knows.
type Part struct {
	Literal string
	Hole    Expr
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

func hole(e Expr) []Text { return []Text{{{Hole: e}}} }

// Texts returns values of a string or a string builder that together cover every branch
// that makes it. It follows what Origins follows, and also concatenation, "+=", append,
// format, join and the like. It is empty for an absent expression and for null.
func (e Expr) Texts() []Text {
	if !e.Exists() {
		return nil
	}
	defer e.beginWalk().endWalk()
	return (&speller{limits: &e.Frame.file.w.limits, known: map[Expr][]Text{}}).texts(e)
}

type speller struct {
	limits *limits
	// known holds each expression's values, so that "s = f(s)" ten times over costs ten
	// evaluations and not a thousand. One that is being evaluated has a hole, which ends cycles.
	known map[Expr][]Text
}

func (s *speller) texts(e Expr) []Text {
	if !e.Exists() {
		return nil
	}
	if v := e.Const(); v.isScalar() {
		return literal(v.Text)
	}
	texts, known := s.known[e]
	if known {
		return texts
	}
	if !e.step() || !e.mayBeText() {
		return hole(e)
	}
	s.known[e] = hole(e)
	switch call, isCall := e.Call(); {
	case e.Type().Is("java.lang.StringBuilder", "java.lang.StringBuffer"):
		texts = s.builder(e)
	case e.Kind() == ir.Local:
		texts = s.variable(e)
	case e.Kind() == ir.Binary && e.Name() == "+":
		texts = s.concatenation(e.Children())
	case isCall && call.Method() != nil && call.Method().IsLibrary() && !call.returnedArgument().Exists():
		texts = s.libraryCall(call)
	default:
		sources, origin := e.sources()
		texts = s.union(e, sources, origin)
	}
	if stepCap.Exceeded(s.limits.steps) && slices.ContainsFunc(texts, func(t Text) bool { return len(t) > partsPerStep }) {
		s.limits.reach(stepCap)
		texts = hole(e) // or each enclosing expression would copy it again
	}
	s.known[e] = slices.Clip(texts)
	return texts
}

// mayBeText is false of numbers and objects, whose callers are not worth asking.
func (e Expr) mayBeText() bool {
	t := e.Type()
	if t == nil || t.Var != nil || e.Kind() == ir.Literal {
		return true
	}
	return t.Is("java.lang.CharSequence") || t.Class.Named("java.lang.Object", "?") && t.Dims == 0
}

func (s *speller) union(e Expr, sources []Expr, unknown bool) (texts []Text) {
	for _, source := range sources {
		texts = s.addTexts(texts, s.texts(source)...)
	}
	if unknown {
		texts = s.addTexts(texts, hole(e)...)
	}
	return texts
}

func (s *speller) addTexts(texts []Text, more ...Text) []Text {
	for _, t := range more {
		switch {
		case slices.ContainsFunc(texts, func(other Text) bool { return slices.Equal(t, other) }):
		case textCap.Exceeded(len(texts) + 1):
			s.limits.reach(textCap)
		default:
			texts = append(texts, t)
		}
	}
	return texts
}

// operand is texts for a part of a longer string, which must have some value.
func (s *speller) operand(e Expr) []Text {
	if texts := s.texts(e); len(texts) > 0 {
		return texts
	}
	return hole(e)
}

func (s *speller) concatenation(operands []Expr) []Text {
	texts := []Text{nil}
	for _, operand := range operands {
		texts = s.concat(texts, s.operand(operand))
	}
	return texts
}

// concat pairs every left with every right, or, when those are too many, each with some.
func (s *speller) concat(lefts, rights []Text) (texts []Text) {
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

func (s *speller) join(left, right Text) Text {
	if partCap.Exceeded(len(left)) {
		s.limits.reach(partCap)
		return left
	}
	s.limits.steps += len(left) / partsPerStep
	joined := append(make(Text, 0, len(left)+len(right)), left...)
	for _, part := range right {
		last := len(joined) - 1
		switch {
		case part == (Part{}):
		case partCap.Exceeded(last + 1):
			s.limits.reach(partCap)
		case last >= 0 && !part.Hole.Exists() && !joined[last].Hole.Exists():
			if byteCap.Exceeded(len(joined[last].Literal) + len(part.Literal)) {
				s.limits.reach(byteCap)
			} else {
				joined[last].Literal += part.Literal
			}
		default:
			joined = append(joined, part)
		}
	}
	return joined
}
