package stringvalue

import (
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// libraryCall evaluates the JDK's common ways to make one string from others.
func (s *evaluator) libraryCall(c model.Call) []Text {
	args := c.Args()
	switch name := c.Name(); {
	case c.Kind() == ir.MethodRef: // it has no arguments, and is no string
		return hole(c.Expr)
	case name == "toString" && len(args) == 0:
		return s.texts(c.Receiver())
	case c.Method().IsKotlinStub():
		return s.kotlinCall(c)
	case c.On("java.text.MessageFormat") && name == "format" && !c.Receiver().Exists():
		return s.format(c, args[0], args[1:], nextIndexed)
	case !c.On("java.lang.String"):
	case name == "format" && len(args) > 1 && args[0].Type().Is("java.util.Locale"):
		return s.format(c, args[1], args[2:], nextPercent)
	case name == "format":
		return s.format(c, args[0], args[1:], nextPercent)
	case name == "formatted":
		return s.format(c, c.Receiver(), args, nextPercent)
	case name == "valueOf":
		return s.texts(args[0])
	case name == "concat":
		return s.concatenation([]model.Expr{c.Receiver(), args[0]})
	case name == "join":
		return s.joined(c)
	default:
		return s.transformed(c)
	}
	return s.enumName(c)
}

func (s *evaluator) enumName(c model.Call) (texts []Text) {
	if c.Name() != "name" || !c.On("java.lang.Enum") {
		return hole(c.Expr)
	}
	for _, origin := range c.Receiver().Origins() {
		if v := origin.Const(); v.Kind == model.Symbol {
			texts = s.addTexts(texts, literal(v.Text)...)
		} else {
			texts = s.addTexts(texts, hole(c.Expr)...)
		}
	}
	return texts
}

func (s *evaluator) transformed(c model.Call) (texts []Text) {
	var change func(Text) []Text
	switch c.Name() {
	case "trim", "strip", "stripIndent", "intern":
		change = func(t Text) []Text { return []Text{s.trimmed(t)} }
	case "toLowerCase":
		change = func(t Text) []Text { return []Text{mapLiterals(t, strings.ToLower)} }
	case "toUpperCase":
		change = func(t Text) []Text { return []Text{mapLiterals(t, strings.ToUpper)} }
	case "replace":
		if old := c.Arg(0).Const(); old.Kind == model.String && old.Text != "" {
			change = func(t Text) []Text { return s.replaced(t, old.Text, s.operand(c.Arg(1))) }
		}
	}
	if change == nil {
		return hole(c.Expr)
	}
	for _, t := range s.texts(c.Receiver()) {
		texts = s.addTexts(texts, change(t)...)
	}
	return texts
}

func mapLiterals(t Text, change func(string) string) Text {
	changed := make(Text, len(t))
	for i, part := range t {
		changed[i] = Part{change(part.Literal), part.Hole}
	}
	return changed
}

func (s *evaluator) trimmed(t Text) Text {
	if t = s.join(nil, t); len(t) > 0 {
		t[0].Literal = strings.TrimLeft(t[0].Literal, " \t\r\n")
		t[len(t)-1].Literal = strings.TrimRight(t[len(t)-1].Literal, " \t\r\n")
	}
	return t
}

func (s *evaluator) replaced(t Text, old string, replacements []Text) []Text {
	return s.expand(t, func(text string) (before string, value []Text, after string) {
		before, after, found := strings.Cut(text, old)
		if !found {
			return text, nil, ""
		}
		return before, replacements, after
	})
}

// expand replaces the marks in t's literal parts. next returns no value when none is left.
func (s *evaluator) expand(t Text, next func(text string) (before string, value []Text, after string)) []Text {
	texts := []Text{nil}
	for _, part := range t {
		if part.Hole.Exists() {
			texts = s.concat(texts, []Text{{part}})
		}
		for rest := part.Literal; rest != ""; {
			before, value, after := next(rest)
			if texts, rest = s.concat(texts, literal(before)), after; value != nil {
				texts = s.concat(texts, value)
			}
		}
	}
	return texts
}

// A placeholder finder returns the argument's index, -1 for the next one, or -2 when there is none.
type placeholder func(text string) (before string, index int, after string)

const nextArgument, noArgument = -1, -2

func nextPercent(text string) (before string, index int, after string) {
	before, rest, _ := strings.Cut(text, "%")
	end := strings.IndexFunc(rest, func(r rune) bool { return r == '%' || (r|0x20 >= 'a' && r|0x20 <= 'z') })
	switch {
	case end < 0:
		return text, noArgument, ""
	case rest[end] == '%':
		return before + "%", noArgument, rest[end+1:]
	case rest[end] == 'n':
		return before + "\n", noArgument, rest[end+1:]
	}
	position, _, _ := strings.Cut(rest[:end], "$")
	if n, err := strconv.Atoi(position); err == nil && n > 0 && len(position) < end {
		return before, n - 1, rest[end+1:]
	}
	return before, nextArgument, rest[end+1:]
}

func nextIndexed(text string) (before string, index int, after string) {
	before, rest, _ := strings.Cut(text, "{")
	inside, after, _ := strings.Cut(rest, "}")
	position, _, _ := strings.Cut(inside, ",")
	if n, err := strconv.Atoi(position); err == nil && n >= 0 {
		return strings.ReplaceAll(before, "''", "'"), n, after
	}
	return strings.ReplaceAll(text, "''", "'"), noArgument, ""
}

func (s *evaluator) format(c model.Call, pattern model.Expr, args []model.Expr, next placeholder) (texts []Text) {
	for _, t := range s.texts(pattern) {
		used := 0
		texts = s.addTexts(texts, s.expand(t, func(text string) (string, []Text, string) {
			before, index, after := next(text)
			if index == nextArgument {
				index, used = used, used+1
			}
			switch {
			case index == noArgument:
				return before, nil, after
			case index >= len(args):
				return before, hole(c.Expr), after
			}
			return before, s.operand(args[index]), after
		})...)
	}
	return texts
}

func (s *evaluator) joined(c model.Call) []Text {
	items := c.Args()[1:]
	if len(items) == 1 && items[0].Type().Element() != nil {
		var complete bool
		if items, complete = items[0].Elements(); !complete {
			return hole(c.Expr)
		}
	}
	var operands []model.Expr
	for i, item := range items {
		if i > 0 {
			operands = append(operands, c.Arg(0))
		}
		operands = append(operands, item)
	}
	return s.concatenation(operands)
}
