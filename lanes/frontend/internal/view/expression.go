package view

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A Dialect is a language of expressions.
type Dialect uint8

// The dialects.
const (
	Script     Dialect = iota // JavaScript with pipes, as in Vue and Angular
	Server                    // Spring's and JSP's expression languages
	FreeMarker                // the same, with ?builtins and !defaults
)

// A term is a node before it is laid out.
type term struct {
	kind     ir.Kind
	role     ir.Role
	flags    ir.Flags
	text     string
	line     int
	children []*term
}

func (t *term) as(role ir.Role) *term {
	t.role = role
	return t
}

// A parser never fails: it passes over what it cannot read, and keeps every name that it can.
type parser struct {
	lexer
	dialect Dialect
	depth   int
}

// deepest is far beyond any expression that a person writes.
const deepest = 100

func (p *parser) node(kind ir.Kind, text string, children ...*term) *term {
	line := p.token.line
	if len(children) > 0 {
		line = children[0].line
	}
	return &term{kind: kind, text: text, line: line, children: children}
}

// all reads expressions to the end of the text.
func (p *parser) all() *term {
	var parts []*term
	for p.token.kind != end {
		if before := p.at; p.token.kind != punctuation || len(p.token.text) == 1 && strings.ContainsAny(p.token.text, "([{!-+") {
			if parts = append(parts, p.expression()); p.at > before || p.token.kind == end {
				continue
			}
		}
		p.next()
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return p.node(ir.Template, "", parts...)
}

func (p *parser) expression() *term {
	if p.depth++; p.depth > deepest {
		p.next()
		return p.node(ir.Other, "")
	}
	defer func() { p.depth-- }()
	t := p.conditional()
	switch operator := p.token.text; {
	case p.accept("=>"):
		return p.arrow(t)
	case p.accept("="), p.accept("+="), p.accept("-="):
		return p.node(ir.Assign, operator, t.as(ir.Target), p.expression().as(ir.Value))
	}
	for p.dialect == Script && p.accept("|") {
		t = p.pipe(t)
	}
	return t
}

// pipe reads a pipe or a filter. Most only format or choose, so the value stands for the result.
func (p *parser) pipe(piped *term) *term {
	name := p.token.text
	p.next()
	arguments := p.node(ir.Template, "")
	for p.accept(":") {
		arguments.children = append(arguments.children, p.binary(0))
	}
	if p.accept("(") {
		arguments.children = p.list(")")
	}
	if name == "keyvalue" {
		member := p.node(ir.Index, "", piped.as(ir.Base), p.node(ir.Other, "").as(ir.Key))
		return p.node(ir.Array, "", p.node(ir.Object, "", p.node(ir.Property, "value", member.as(ir.Value))))
	}
	if arguments.children == nil {
		return piped
	}
	return p.node(ir.Binary, "??", piped.as(ir.Left), arguments.as(ir.Right))
}

func (p *parser) arrow(parameters *term) *term {
	fn := p.node(ir.Function, "")
	fn.flags = ir.Arrow
	written := []*term{parameters}
	if parameters.kind == ir.Binary && parameters.text == "," {
		written = parameters.children
	}
	for _, parameter := range written {
		fn.children = append(fn.children, p.declarer(ir.Parameter, "", parameter).as(ir.Param))
	}
	var body *term
	if p.accept("{") {
		body = p.node(ir.Block, "", p.list("}")...)
	} else {
		body = p.expression()
	}
	fn.children = append(fn.children, body.as(ir.Body))
	return fn
}

// declarer turns what was read as an expression into the name or pattern that it declares.
func (p *parser) declarer(kind ir.Kind, key string, written *term) *term {
	if written.kind == ir.Assign {
		written = written.children[0]
	}
	target := written
	if written.kind == ir.Object || written.kind == ir.Array {
		target = p.node(ir.Pattern, "")
		for i, part := range written.children {
			if part.kind == ir.Property {
				target.children = append(target.children, p.declarer(ir.Part, part.text, part.children[len(part.children)-1]))
			} else {
				target.children = append(target.children, p.declarer(ir.Part, strconv.Itoa(i), part))
			}
		}
	}
	return p.node(kind, key, target.as(ir.Target))
}

func (p *parser) conditional() *term {
	test := p.binary(0)
	switch {
	case !p.accept("?"):
		return test
	case p.accept(":"):
		return p.node(ir.Binary, "??", test.as(ir.Left), p.expression().as(ir.Right))
	}
	then := p.expression()
	p.accept(":")
	return p.node(ir.Conditional, "", test.as(ir.Test), then.as(ir.Then), p.expression().as(ir.Else))
}

var (
	precedence = map[string]int{
		"??": 1, "||": 1, "&&": 2, "==": 3, "!=": 3, "===": 3, "!==": 3, "<": 3, ">": 3, "<=": 3, ">=": 3,
		"+": 4, "-": 4, "*": 4, "/": 4, "%": 4,
	}
	wordOperators = map[string]string{
		"or": "||", "and": "&&", "eq": "==", "ne": "!=", "lt": "<", "gt": ">", "le": "<=", "ge": ">=", "lte": "<=",
		"gte": ">=", "div": "/", "mod": "%",
	}
)

func (p *parser) binary(above int) *term {
	left := p.unary()
	for {
		operator := p.token.text
		if p.token.kind == name && p.dialect != Script {
			operator = wordOperators[operator]
		}
		if p.token.kind == text || precedence[operator] <= above {
			return left
		}
		p.next()
		left = p.node(ir.Binary, operator, left.as(ir.Left), p.binary(precedence[operator]).as(ir.Right))
	}
}

func (p *parser) unary() *term {
	var operators []string
	for {
		word := p.token.text
		isWord := p.token.kind == name && (word == "typeof" || p.dialect != Script && (word == "not" || word == "empty"))
		if !isWord && (p.token.kind != punctuation || word != "!" && word != "-" && word != "+") {
			break
		}
		if p.next(); isWord {
			word = "!"
		}
		operators = append(operators, word)
	}
	t := p.postfix(p.primary())
	if operators != nil {
		return p.node(ir.Unary, operators[0], t.as(ir.Value))
	}
	return t
}

func (p *parser) postfix(t *term) *term {
	for range deepest {
		switch {
		case p.accept("."), p.accept("?."):
			if p.token.kind == name {
				t = p.node(ir.Member, p.token.text, t.as(ir.Base))
				p.next()
			}
		case p.accept("["):
			t = p.index(t, p.expression())
			p.accept("]")
		case p.accept("("):
			t = p.call(t, p.list(")"))
		case p.accept("++"), p.accept("--"):
		case p.dialect == FreeMarker && p.accept("?"):
			if p.next(); p.accept("(") {
				p.list(")")
			}
		case p.dialect == FreeMarker && p.accept("??"), p.dialect != Server && p.accept("!"):
		default:
			return t
		}
	}
	return t
}

func (p *parser) index(base, key *term) *term {
	if key.kind == ir.String {
		return p.node(ir.Member, key.text, base.as(ir.Base))
	}
	return p.node(ir.Index, "", base.as(ir.Base), key.as(ir.Key))
}

func (p *parser) call(callee *term, arguments []*term) *term {
	property, isGetter := strings.CutPrefix(callee.text, "get")
	switch {
	case callee.kind == ir.Ident && callee.text == "$any" && len(arguments) == 1:
		return arguments[0]
	case p.dialect == Server && len(arguments) == 1 && (callee.text == "length" || callee.text == "size"):
		return p.node(ir.Member, "length", arguments[0].as(ir.Base)) // fn:length(list) and #lists.size(list)
	case p.dialect != Script && callee.kind == ir.Member && isGetter && property != "" && arguments == nil:
		callee.text = strings.ToLower(property[:1]) + property[1:]
		return callee
	}
	for _, argument := range arguments {
		argument.role = ir.Arg
	}
	return p.node(ir.Call, "", slices.Insert(arguments, 0, callee.as(ir.Callee))...)
}

// list reads the items up to a closing bracket.
func (p *parser) list(closer string) (items []*term) {
	for p.token.kind != end && !p.accept(closer) {
		before := p.at
		switch {
		case p.accept(","), p.accept(";"):
		case p.accept("..."):
			items = append(items, p.node(ir.Spread, "", p.expression().as(ir.Value)))
		default:
			if items = append(items, p.expression()); p.at == before {
				p.next()
			}
		}
	}
	return items
}

func (p *parser) primary() *term {
	t := p.token
	leaf := &term{text: t.text, line: t.line}
	switch {
	case t.kind == text:
		leaf.kind = ir.String
	case t.kind == template:
		leaf = p.template(t)
	case t.kind == number, t.kind == name && slices.Contains([]string{"true", "false", "null", "undefined"}, t.text):
		leaf.kind = ir.Literal
	case t.kind == name:
		leaf.kind = ir.Ident
	case p.accept("("):
		items := p.list(")")
		if len(items) == 1 {
			return items[0]
		}
		return p.node(ir.Binary, ",", items...)
	case p.accept("["):
		return p.node(ir.Array, "", p.list("]")...)
	case p.accept("{"):
		return p.object()
	default:
		return p.node(ir.Other, "")
	}
	if p.next(); p.dialect == Script && leaf.text == "this" && leaf.kind == ir.Ident && p.accept(".") {
		return p.primary()
	}
	return leaf
}

func (p *parser) object() *term {
	object := p.node(ir.Object, "")
	for p.token.kind != end && !p.accept("}") {
		before := p.at
		switch {
		case p.accept(","):
			continue
		case p.accept("..."):
			object.children = append(object.children, p.node(ir.Spread, "", p.expression().as(ir.Value)))
			continue
		}
		key := p.expression()
		value, label := key, key.text
		if key.kind == ir.Assign {
			label = key.children[0].text
		}
		if p.accept(":") {
			value = p.expression()
		} else if p.at == before {
			p.next()
		}
		object.children = append(object.children, p.node(ir.Property, label, value.as(ir.Value)))
	}
	return object
}

func (p *parser) template(t token) *term {
	joined := &term{kind: ir.Template, line: t.line}
	for rest := t.text; ; {
		before, opened, found := strings.Cut(rest, "${")
		if !found || p.depth > deepest {
			return joined
		}
		end := markup.ClosingBrace(opened)
		inner := parser{lexer: newLexer(opened[:end], t.line), depth: p.depth + 1}
		joined.children = append(joined.children, &term{kind: ir.String, text: before, line: t.line}, inner.all())
		rest = opened[end:]
	}
}
