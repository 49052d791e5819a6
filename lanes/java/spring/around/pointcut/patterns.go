package pointcut

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// A typePattern is such as "com.acme..*Service+" or "@com.acme.Audited *".
type typePattern struct {
	// name is nil for any type. exact is set when it has no wildcard.
	name     *regexp.Regexp
	exact    []string
	subtypes bool
	marks    []typePattern
}

var wildcards = strings.NewReplacer(`\.\.`, `\.(?:[^.]+\.)*`, `\*`, `[^.]*`)

func (p *parser) typePattern(text string) (t typePattern) {
	words := strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(text))
	for len(words) > 1 && words[0][0] == '@' {
		t.marks, words = append(t.marks, p.typePattern(words[0][1:])), words[1:]
	}
	name := strings.Join(words, "")
	name, _, _ = strings.Cut(name, "<")
	name, t.subtypes = strings.CutSuffix(name, "+")
	for _, parameter := range p.owner.Parameters() {
		if class := parameter.Type.Erasure(); parameter.Name == name && class != nil {
			t.exact = []string{class.Qualified}
			return t
		}
	}
	switch {
	case name == "*" || name == "*..*" || name == "":
	case strings.Contains(name, "*") || strings.Contains(name, ".."):
		t.name, _ = regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(name)) + "$")
	default:
		t.exact = []string{name, p.aspect.File().Package() + "." + name, "java.lang." + name}
	}
	return t
}

func (t typePattern) matches(class *model.Class) bool {
	if t.name == nil && t.exact == nil && t.marks == nil {
		return true
	}
	if !t.subtypes {
		return t.names(class)
	}
	return slices.ContainsFunc(class.Ancestors(), func(ancestor *model.Type) bool { return t.names(ancestor.Class) })
}

func (t typePattern) names(class *model.Class) bool {
	return class != nil && (t.name == nil || t.name.MatchString(class.Qualified)) &&
		(t.exact == nil || class.Named(t.exact...)) &&
		!slices.ContainsFunc(t.marks, func(mark typePattern) bool { return !mark.isAmong(class.Annotations()) })
}

func (t typePattern) isAmong(annotations model.Annotations) bool {
	return slices.ContainsFunc(annotations, func(a *model.Annotation) bool { return t.names(a.Class) })
}

// A parameterList holds a pattern for each parameter, and nil for each "..".
type parameterList []*typePattern

func (p *parser) parameters(text string) (list parameterList) {
	for item := range strings.SplitSeq(text, ",") {
		switch item = strings.TrimSpace(item); {
		case item == "":
		case item == "..":
			list = append(list, nil)
		case strings.ContainsAny(item, "@[") || strings.HasSuffix(item, "..."):
			list = append(list, &typePattern{})
		default:
			list = append(list, new(p.typePattern(item)))
		}
	}
	return list
}

func (l parameterList) admits(count int) bool {
	fixed := len(slices.DeleteFunc(slices.Clone(l), func(t *typePattern) bool { return t == nil }))
	return count == fixed || count > fixed && fixed < len(l)
}

// matches compares the parameters before the first ".." and after the last.
func (l parameterList) matches(parameters []model.Parameter) bool {
	if !l.admits(len(parameters)) {
		return false
	}
	for i := 0; i < len(l) && l[i] != nil; i++ {
		if !l[i].matches(parameters[i].Type.Erasure()) {
			return false
		}
	}
	for i := 1; i <= len(l) && l[len(l)-i] != nil; i++ {
		if !l[len(l)-i].matches(parameters[len(parameters)-i].Type.Erasure()) {
			return false
		}
	}
	return true
}

var modifiers = map[string]ir.Flags{
	"public": ir.Public, "protected": ir.Protected, "private": ir.Private, "static": ir.Static, "final": ir.Final,
}

// A signature is the inside of execution(…).
type signature struct {
	marks         []typePattern
	with, without ir.Flags
	result, owner typePattern
	// negated says that the result must not match.
	negated    bool
	name       string
	parameters parameterList
}

func (p *parser) execution(text string) Pointcut {
	text, _, _ = strings.Cut(text, " throws ")
	open := strings.LastIndexByte(text, '(')
	words := strings.Fields(text[:max(open, 0)])
	if len(words) < 2 {
		return always(No)
	}
	s := signature{parameters: p.parameters(strings.TrimRight(text[open+1:], ") \t\n"))}
	for ; len(words) > 2; words = words[1:] {
		word, negated := strings.CutPrefix(words[0], "!")
		isMark := strings.HasPrefix(word, "@") && !negated
		if !isMark && modifiers[word] == 0 {
			break
		}
		switch {
		case isMark:
			s.marks = append(s.marks, p.typePattern(word[1:]))
		case negated:
			s.without |= modifiers[word]
		default:
			s.with |= modifiers[word]
		}
	}
	p.annotations = append(p.annotations, s.marks...)
	result, negated := strings.CutPrefix(words[0], "!")
	s.result, s.negated = p.typePattern(result), negated
	qualified := strings.Join(words[1:], " ")
	dot := strings.LastIndexByte(qualified, '.')
	owner := qualified[:max(dot, 0)]
	if strings.HasSuffix(owner, ".") {
		owner += ".*" // "com.acme..*(..)" is any method of any class below the package
	}
	s.name, s.owner = qualified[dot+1:], p.typePattern(owner)
	return s.selects
}

func (s signature) selects(m *model.Method) Verdict {
	named, _ := path.Match(s.name, m.Name)
	if !named || s.with != 0 && !m.Has(s.with) || m.Has(s.without) || !s.parameters.matches(m.Parameters()) ||
		s.result.matches(m.Result().Erasure()) == s.negated ||
		slices.ContainsFunc(s.marks, func(mark typePattern) bool { return !mark.isAmong(m.Annotations()) }) {
		return No
	}
	// A method also has the signatures of those that it overrides.
	return If(s.owner.matches(m.Class) ||
		slices.ContainsFunc(m.Overridden(), func(other *model.Method) bool { return s.owner.matches(other.Class) }))
}
