package stringvalue

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// kotlinCall evaluates the ways in which Kotlin's library makes one string from others.
func (s *evaluator) kotlinCall(c model.Call) (texts []Text) {
	change := func(each func(string) string) []Text {
		for _, t := range s.texts(c.Receiver()) {
			texts = s.addTexts(texts, mapLiterals(t, each))
		}
		return texts
	}
	switch c.Name() {
	case "buildString":
		if parameters := c.Arg(len(c.Args()) - 1).Parameters(); len(parameters) > 0 {
			return s.builder(parameters[0], c.Expr)
		}
	case "format":
		return s.format(c, c.Receiver(), c.Args(), nextPercent)
	case "plus":
		return s.concatenation([]model.Expr{c.Receiver(), c.Arg(0)})
	case "joinToString":
		return s.joinedToString(c)
	case "orEmpty":
		return s.texts(c.Receiver())
	case "lowercase":
		return change(strings.ToLower)
	case "uppercase":
		return change(strings.ToUpper)
	case "trimIndent", "trimMargin":
		return s.withoutMargin(c)
	case "trim", "replace":
		if c.Name() == "replace" || len(c.Args()) == 0 {
			return s.transformed(c)
		}
	}
	return hole(c.Expr)
}

// withoutMargin takes all the indentation from each line, which is more than Kotlin does and the same to SQL.
func (s *evaluator) withoutMargin(c model.Call) (texts []Text) {
	margin := ""
	if c.Name() == "trimMargin" {
		if margin = "|"; c.Arg(0).Exists() {
			margin = c.Arg(0).Const().Text
		}
	}
	for _, t := range s.texts(c.Receiver()) {
		t = mapLiterals(t, func(text string) string {
			lines := strings.Split(text, "\n")
			for i := 1; i < len(lines); i++ {
				lines[i] = strings.TrimPrefix(strings.TrimLeft(lines[i], " \t"), margin)
			}
			return strings.Join(lines, "\n")
		})
		if t = s.trimmed(t); len(t) > 0 {
			t[0].Literal = strings.TrimPrefix(t[0].Literal, margin)
		}
		texts = s.addTexts(texts, t)
	}
	return texts
}

// joinedToString joins known items. With a lambda that makes them, it joins one, as a loop counts as running once.
func (s *evaluator) joinedToString(c model.Call) []Text {
	const separator, prefix, postfix, transform = 1, 2, 3, 6
	optional := func(position int, otherwise string) []Text {
		if arg := c.ArgFor(position); arg.Exists() {
			return s.operand(arg)
		}
		return literal(otherwise)
	}
	texts := optional(prefix, "")
	if lambda := c.ArgFor(transform); lambda.Exists() {
		results := lambda.Results()
		return s.concat(s.concat(texts, s.union(c.Expr, results, len(results) == 0)), optional(postfix, ""))
	}
	items, complete := c.Receiver().Elements()
	if !complete {
		texts, items = s.concat(texts, hole(c.Expr)), nil
	}
	for i, item := range items {
		if i > 0 {
			texts = s.concat(texts, optional(separator, ", "))
		}
		texts = s.concat(texts, s.operand(item))
	}
	return s.concat(texts, optional(postfix, ""))
}
