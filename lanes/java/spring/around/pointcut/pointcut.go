// Package pointcut reads the part of AspectJ's pointcut language that Spring AOP accepts, and says which
// methods an expression selects. What depends on the values of a call is "maybe".
package pointcut

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
)

// A Verdict is ordered so that "and" is min and "or" is max.
type Verdict int

// The verdicts.
const (
	No Verdict = iota
	Maybe
	Yes
)

// If returns Yes or No.
func If(holds bool) Verdict {
	if holds {
		return Yes
	}
	return No
}

// A Pointcut says whether it selects the execution of a method.
type Pointcut func(*model.Method) Verdict

func always(v Verdict) Pointcut { return func(*model.Method) Verdict { return v } }

// maxTerms ends pointcuts that refer to one another, or nest beyond reason. What lies past it is "maybe".
const maxTerms = 400

// Parse reads the pointcut of an aspect's advice. The advice's parameters give the types of the names that it binds.
func Parse(expression string, aspect *model.Class, advice *model.Method) Pointcut {
	p := &parser{rest: expression, aspect: aspect, owner: advice, shared: &shared{}}
	selects := p.or()
	return func(m *model.Method) Verdict {
		// Spring advises beans only. A class with no stereotype may be made one elsewhere, and is likely
		// to be if it carries what the pointcut asks for.
		if meta.IsComponent(m.Class) || !m.Class.IsConcrete() && !m.Class.Has(ir.Interface) && hasBeanBelow(m.Class) {
			return selects(m)
		}
		if slices.ContainsFunc(p.annotations, func(wanted typePattern) bool { return wanted.isAmong(m.Annotations()) }) {
			return selects(m)
		}
		return No
	}
}

func hasBeanBelow(class *model.Class) bool {
	return slices.ContainsFunc(class.Subtypes(), meta.IsComponent)
}

type parser struct {
	rest   string
	aspect *model.Class
	// owner is the advice or named pointcut that the expression is written on.
	owner *model.Method
	*shared
}

type shared struct {
	terms int
	// annotations are those that the expression wants on a method.
	annotations []typePattern
}

// take consumes one of an operator's spellings.
func (p *parser) take(symbol, word string) bool {
	p.rest = strings.TrimSpace(p.rest)
	rest, found := strings.CutPrefix(p.rest, symbol)
	if !found && word != "" && len(p.rest) > len(word) && strings.EqualFold(p.rest[:len(word)], word) {
		rest = p.rest[len(word):]
		found = strings.ContainsRune(" \t\n(", rune(rest[0]))
	}
	if found {
		p.rest = rest
	}
	return found
}

func (p *parser) or() Pointcut {
	left := p.and()
	if !p.take("||", "or") {
		return left
	}
	right := p.or()
	return func(m *model.Method) Verdict { return max(left(m), right(m)) }
}

func (p *parser) and() Pointcut {
	left := p.term()
	if !p.take("&&", "and") {
		return left
	}
	right := p.and()
	return func(m *model.Method) Verdict {
		if first := left(m); first != No {
			return min(first, right(m))
		}
		return No
	}
}

func (p *parser) term() Pointcut {
	if p.terms++; p.terms > maxTerms {
		p.rest = ""
		return always(Maybe)
	}
	if p.take("!", "not") {
		negated := p.term()
		return func(m *model.Method) Verdict { return Yes - negated(m) }
	}
	if p.take("(", "") {
		inner := p.or()
		p.take(")", "")
		return inner
	}
	name, inside, rest := cutBrackets(p.rest)
	p.rest = rest
	return p.designator(strings.TrimSpace(name), strings.TrimSpace(inside))
}

// cutBrackets splits text around its first pair of round brackets.
func cutBrackets(text string) (before, inside, after string) {
	before, rest, _ := strings.Cut(text, "(")
	for i, depth := 0, 1; i < len(rest); i++ {
		switch rest[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return before, rest[:i], rest[i+1:]
			}
		}
	}
	return before, rest, ""
}

func (p *parser) designator(name, inside string) Pointcut {
	switch name {
	case "execution":
		return p.execution(inside)
	case "within":
		types := p.typePattern(inside)
		return func(m *model.Method) Verdict {
			class := m.Class
			for class != nil && !types.matches(class) {
				class = class.Outer()
			}
			return If(class != nil)
		}
	case "this", "target":
		types := p.typePattern(inside)
		types.subtypes = true
		return func(m *model.Method) Verdict { return If(types.matches(m.Class)) }
	case "@annotation":
		wanted := p.typePattern(inside)
		p.annotations = append(p.annotations, wanted)
		return func(m *model.Method) Verdict { return If(wanted.isAmong(m.Annotations())) }
	case "@within", "@target":
		wanted := p.typePattern(inside)
		return func(m *model.Method) Verdict { return If(wanted.isAmong(m.Class.Annotations())) }
	case "bean":
		return func(m *model.Method) Verdict {
			matched, _ := path.Match(inside, meta.BeanName(m.Class))
			return If(matched)
		}
	case "args", "@args":
		count := p.parameters(inside)
		return func(m *model.Method) Verdict { return min(Maybe, If(count.admits(len(m.Parameters())))) }
	}
	return p.named(name)
}

// named reads the pointcut that a method of the aspect, or of another class, declares. One of a library selects nothing
// that can be known.
func (p *parser) named(name string) Pointcut {
	class := p.aspect
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		class, name = p.classNamed(name[:dot]), name[dot+1:]
	}
	for _, m := range class.MethodsNamed(name) {
		if declared := m.Annotations().Get("org.aspectj.lang.annotation.Pointcut"); declared != nil {
			inner := &parser{rest: meta.Text(declared, "value"), aspect: class, owner: m, shared: p.shared}
			return inner.or()
		}
	}
	return always(No)
}

func (p *parser) classNamed(name string) *model.Class {
	file := p.aspect.File()
	if class := file.World().Class(file.Package()+"."+name, file); !class.IsLibrary() {
		return class
	}
	return file.World().Class(name, file)
}
