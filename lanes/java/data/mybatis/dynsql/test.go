package dynsql

import (
	"slices"
	"strings"
)

// A test is an OGNL condition reduced to what tells whether two branches can
// be on together: "subject equals value" atoms joined by and, or and not.
type test struct {
	op             operator
	negated        bool
	subject, value string
	operands       []test
}

type operator uint8

const (
	opTrue operator = iota
	opEquals
	opAnd
	opOr
)

const maxTestDepth = 32

func (t test) not() test {
	t.negated = !t.negated
	return t
}

func constant(holds bool) test { return test{negated: !holds} }

func (t test) is(holds bool) bool { return t.op == opTrue && t.negated != holds }

func parseTest(text string, depth int) test {
	text = strings.TrimSpace(text)
	if text == "" {
		return constant(true)
	}
	if depth > maxTestDepth {
		return equals(text, "true")
	}
	if parts := splitOutside(text, "||", "or", "OR"); len(parts) > 1 {
		return joined(opOr, parts, depth)
	}
	if parts := splitOutside(text, "&&", "and", "AND"); len(parts) > 1 {
		return joined(opAnd, parts, depth)
	}
	if t, ok := comparison(text); ok {
		return t
	}
	switch {
	case text[0] == '!':
		return parseTest(text[1:], depth+1).not()
	case strings.HasPrefix(text, "not ") || strings.HasPrefix(text, "not("):
		return parseTest(text[3:], depth+1).not()
	case text[0] == '(' && text[len(text)-1] == ')':
		return parseTest(text[1:len(text)-1], depth+1)
	}
	return predicate(text)
}

func joined(op operator, parts []string, depth int) test {
	t := test{op: op, operands: make([]test, len(parts))}
	for i, part := range parts {
		t.operands[i] = parseTest(part, depth+1)
	}
	return t
}

func comparison(text string) (test, bool) {
	if p := splitOutside(text, "==", "eq"); len(p) == 2 {
		return equals(p[0], p[1]), true
	}
	if p := splitOutside(text, "!=", "neq"); len(p) == 2 {
		return equals(p[0], p[1]).not(), true
	}
	if p := splitOutside(text, "<=", "lte"); len(p) == 2 {
		return greater(p[0], p[1]).not(), true
	}
	if p := splitOutside(text, ">=", "gte"); len(p) == 2 {
		return greater(p[1], p[0]).not(), true
	}
	if p := splitOutside(text, ">", "gt"); len(p) == 2 {
		return greater(p[0], p[1]), true
	}
	if p := splitOutside(text, "<", "lt"); len(p) == 2 {
		return greater(p[1], p[0]), true
	}
	return test{}, false
}

// greater takes "x > 0" for "x != 0", since x is nearly always a size or an id.
func greater(left, right string) test {
	if right == "0" {
		return equals(left, right).not()
	}
	return equals(left+">"+right, "true")
}

// predicate reads a test that has no operator: a flag or a method call.
func predicate(text string) test {
	if receiver, ok := strings.CutSuffix(text, ".isEmpty()"); ok {
		return equals(receiver+".size()", "0")
	}
	for _, method := range [...]string{".equals(", ".equalsIgnoreCase("} {
		if left, right, ok := strings.Cut(text, method); ok {
			return equals(left, strings.TrimSuffix(right, ")"))
		}
	}
	if before, after, ok := strings.Cut(text, "isNot"); ok {
		return equals(before+"is"+after, "true").not()
	}
	return equals(text, "true")
}

func equals(left, right string) test {
	left, leftFixed := literal(left)
	right, rightFixed := literal(right)
	switch {
	case leftFixed && rightFixed:
		return constant(left == right)
	case leftFixed:
		left, right = right, left
	case !rightFixed:
		left, right = left+"=="+right, "true"
	}
	if right == "false" {
		return test{op: opEquals, subject: left, value: "true", negated: true}
	}
	return test{op: opEquals, subject: left, value: right}
}

// literal returns the value of a fixed operand, or else the operand.
func literal(text string) (string, bool) {
	text = strings.TrimSuffix(strings.TrimSpace(text), ".toString()")
	if text == "" {
		return "", true
	}
	first := text[0]
	if (first == '\'' || first == '"') && len(text) > 1 && text[len(text)-1] == first {
		return text[1 : len(text)-1], true
	}
	isStaticField := first == '@' && !strings.Contains(text, "(")
	return text, isStaticField || first == '-' || '0' <= first && first <= '9' || text == "null" || text == "true" ||
		text == "false"
}

// splitOutside cuts text at each operator that is outside quotes and brackets.
func splitOutside(text string, operators ...string) []string {
	var parts []string
	var quote byte
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth == 0:
			if n := operatorLength(text, i, operators); n > 0 {
				parts = append(parts, strings.TrimSpace(text[start:i]))
				start = i + n
				i = start - 1
			}
		}
	}
	if parts == nil {
		return nil
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func operatorLength(text string, at int, operators []string) int {
	for _, op := range operators {
		if text[at] == op[0] && strings.HasPrefix(text[at:], op) && !insideWord(text, at) &&
			!insideWord(text, at+len(op)) {
			return len(op)
		}
	}
	return 0
}

// settle simplifies t by the atoms whose outcome is known beforehand.
func (t test) settle(outcome func(subject, value string) (equal, known bool)) test {
	if t.op == opEquals {
		if equal, known := outcome(t.subject, t.value); known {
			return constant(equal != t.negated)
		}
	}
	if t.operands == nil {
		return t
	}
	for i := range t.operands {
		t.operands[i] = t.operands[i].settle(outcome)
	}
	decisive := t.op == opOr
	if slices.ContainsFunc(t.operands, func(o test) bool { return o.is(decisive) }) {
		return constant(decisive != t.negated)
	}
	t.operands = slices.DeleteFunc(t.operands, func(o test) bool { return o.is(!decisive) })
	if len(t.operands) == 0 {
		return constant(decisive == t.negated)
	}
	return t
}

// assumptions is what one rendering has taken to be true of the parameters.
type assumptions []atom

type atom struct {
	subject, value string
	equal          bool
}

// assume adds that the test comes out as wanted, unless that contradicts what is already assumed.
func (a *assumptions) assume(t *test, want bool) bool {
	want = want != t.negated
	switch t.op {
	case opTrue:
		return want
	case opEquals:
		return a.add(atom{t.subject, t.value, want})
	}
	needsAll, mark := (t.op == opAnd) == want, len(*a)
	for i := range t.operands {
		held := a.assume(&t.operands[i], want)
		if held && !needsAll {
			return true
		}
		if !held && needsAll {
			*a = (*a)[:mark]
			return false
		}
	}
	return needsAll
}

func (a *assumptions) add(next atom) bool {
	for _, known := range *a {
		switch {
		case known.subject != next.subject:
		case known.value == next.value:
			return known.equal == next.equal
		case known.equal && next.equal:
			return false
		}
	}
	*a = append(*a, next)
	return true
}
