package ddl

import (
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// An element is a column or a constraint of a table.
type element struct {
	column catalog.Column
	// statesNull says that NULL or NOT NULL is spelled out.
	statesNull bool
	after      string
	// defaultText is its default, if that is a string.
	defaultText string
	primary     []string
	primaryName string
	foreign     []catalog.ForeignKey
	indexes     []catalog.Index
	checks      []catalog.Check
	// adopted is the index that a USING INDEX makes a constraint of.
	adopted string
	// defaulted is the column that a DEFAULT … FOR constraint fills.
	defaulted string
}

func (p *parser) element() (element, error) {
	if p.atConstraint() {
		return p.constraint()
	}
	return p.column()
}

func (p *parser) column() (element, error) {
	e := element{column: catalog.Column{Place: p.place()}}
	c := &e.column
	var err error
	if c.Name, err = p.name(); err != nil {
		return e, err
	}
	c.Type = p.columnType()
	for constraint := ""; !p.done() && err == nil; {
		if p.take("constraint") {
			constraint, err = p.name()
		} else {
			err = p.attribute(&e, constraint)
			constraint = ""
		}
	}
	if strings.Contains(c.Type, "serial") && p.fillsItself(c) {
		c.Counter, c.NotNull = true, c.NotNull || p.dialect.Family() == dialect.PostgreSQL
	}
	c.HasDefault = c.HasDefault || p.fillsItself(c)
	return e, err
}

func (p *parser) fillsItself(c *catalog.Column) bool {
	base, _, _ := strings.Cut(c.Type, "(")
	switch base {
	case "serial", "bigserial", "smallserial", "serial2", "serial4", "serial8", "rowversion":
		return true
	case "enum":
		return c.NotNull && p.dialect.Family() == dialect.MySQL
	case "integer":
		return c.Primary && p.dialect == dialect.SQLite
	}
	return false
}

// columnType returns the type in lower case, with its length or values.
func (p *parser) columnType() string {
	var text strings.Builder
	for start := p.pos; !p.done() && !p.atAttribute(p.pos > start); {
		from := p.pos
		if p.skip(); from > start && p.tokens[from].IsName() && !p.tokens[from-1].Is(".") {
			text.WriteByte(' ')
		}
		for i, t := range p.tokens[from:p.pos] {
			if i > 0 && t.Kind == sqlscan.Word && p.tokens[from+i-1].Kind != sqlscan.Symbol {
				text.WriteByte(' ')
			}
			if t.Kind == sqlscan.String && i > 0 {
				text.WriteString("'" + p.text(t) + "'")
			} else {
				text.WriteString(strings.ToLower(t.Value()))
			}
		}
	}
	return text.String()
}

func (p *parser) atAttribute(typed bool) bool {
	if p.peek().Is("identity", "character", "char") {
		return typed && (p.peek().Is("identity") || p.tokens.At(p.pos+1).Is("set"))
	}
	return p.peek().Is(
		"not", "null", "default", "primary", "unique", "references", "check", "constraint", "comment", "collate", "charset",
		"auto_increment", "autoincrement", "generated", "as", "on", "after", "first", "using", "foreign", "enable", "key",
		"invisible", "visible", "sparse", "rowguidcol")
}

func (p *parser) attribute(e *element, constraint string) (err error) {
	c := &e.column
	switch {
	case p.take("not", "null"):
		c.NotNull, e.statesNull = true, true
	case p.take("not"):
		if !p.peek().Is("deferrable", "enforced", "for", "valid", "secondary", "hidden", "logged", "compact", "sparse",
			"persistent") {
			return p.expected("NULL")
		}
	case p.take("null"):
		e.statesNull = true
	case p.take("primary", "key"), p.dialect.Family() == dialect.MySQL && p.take("key"):
		c.Primary, c.NotNull, e.primaryName = true, true, constraint
	case p.take("unique", "key"), p.take("unique"):
		e.indexes = append(e.indexes, catalog.Index{
			Name: constraint, Columns: []string{c.Name}, Unique: true, Constraint: true,
		})
	case p.take("check"):
		if constraint == "" && p.dialect == dialect.MariaDB {
			constraint = c.Name
		}
		e.checks = append(e.checks, p.check(constraint))
	case p.take("set", "null"), p.take("set", "default"), p.take("foreign", "key"):
	case p.take("default"):
		if p.done() {
			return p.expected("a default value")
		}
		c.Uses, e.defaultText = catalog.NamesIn(p.expression()), p.soleString()
		c.HasDefault = c.HasDefault || !p.take("null")
	case p.takeAny("auto_increment", "autoincrement", "identity"):
		c.HasDefault, c.Counter = true, true
	case p.take("generated"), p.peek().Is("as"):
		p.generated(c)
	case p.take("comment"):
		c.Comment = p.text(p.peek())
	case p.peek().Is("references"):
		key := catalog.ForeignKey{Name: constraint, Columns: []string{c.Name}}
		err = p.references(&key)
		e.foreign = append(e.foreign, key)
	case p.take("after"):
		e.after, err = p.name()
	case p.take("invisible"):
		c.Invisible = true
	case p.take("first"):
		e.after = catalog.First
	default:
		p.skip()
	}
	return err
}

// expression returns the tokens up to the next attribute, without consuming them.
func (p *parser) expression() sqlscan.Tokens {
	ahead := *p
	for ahead.skip(); !ahead.done() && !ahead.atAttribute(true); {
		ahead.skip()
	}
	return p.tokens[min(p.pos, ahead.pos):ahead.pos]
}

// soleString returns the expression that comes next, if it is a string with at most a cast.
func (p *parser) soleString() string {
	if value := p.expression(); value.At(0).Kind == sqlscan.String && (len(value) == 1 || value[1].Is("::")) {
		return p.text(value[0])
	}
	return ""
}

// generated reads what follows GENERATED: an identity, a period's bound or an expression.
func (p *parser) generated(c *catalog.Column) {
	always := p.take("always")
	p.take("by", "default")
	p.take("on", "null")
	p.take("as")
	switch c.HasDefault = true; {
	case p.done(), p.peek().Is("identity"):
		p.take("identity")
		c.Counter, c.Always, c.NotNull = true, always, true
	case !p.take("row"):
		expression := p.expression()
		if p.peek().Is("(") {
			expression = expression[:expression.After(0)]
		}
		c.Generated, c.Inputs, c.Uses = true, p.words(expression), catalog.NamesIn(expression)
	}
}
