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
	primary    []string
	foreign    []catalog.ForeignKey
	// defaulted is the column that a DEFAULT … FOR constraint fills.
	defaulted string
}

func (p *parser) element() (element, error) {
	if p.atConstraint() {
		return p.constraint()
	}
	return p.column()
}

// atConstraint tells "KEY idx (a)" from a column that is called key.
func (p *parser) atConstraint() bool {
	first, second := p.peek(), p.tokens.At(p.pos+1)
	switch {
	case first.Is("constraint", "unique", "default"):
		return true
	case first.Is("primary", "foreign"):
		return second.Is("key")
	case first.Is("period", "supplemental"):
		return second.Is("for", "log")
	case first.Is("check", "exclude"):
		return second.Is("(", "using")
	case !first.Is("key", "index", "fulltext", "spatial", "vector"):
		return false
	case second.Is("(", "key", "index", "using", "if"):
		return true
	}
	i := p.pos + 2
	if p.tokens.At(i).Is("using", "clustered", "nonclustered", "unique") {
		return true
	}
	return p.tokens.At(i).Is("(") && p.tokens.At(i+1).Kind != sqlscan.Number && !second.Is("enum", "set") && !p.tokens.At(i+1).Is("max")
}

func (p *parser) constraint() (element, error) {
	var e element
	var name string
	var err error
	if p.take("constraint") {
		if p.condition(); !p.peek().Is("primary", "foreign", "unique", "check") {
			name, err = p.name()
		}
	}
	switch {
	case err != nil:
	case p.take("primary", "key") && p.rest().Index("(") >= 0:
		e.primary, err = p.names()
	case p.take("foreign", "key"):
		key := catalog.ForeignKey{Name: name}
		if key.Columns, err = p.names(); err == nil {
			err = p.references(&key)
		}
		e.foreign = append(e.foreign, key)
	case p.take("default"):
		e.defaulted = p.rest().At(p.rest().Index("for") + 1).Value()
	}
	return e, err
}

func (p *parser) references(key *catalog.ForeignKey) (err error) {
	if !p.take("references") {
		return p.expected("REFERENCES")
	}
	if key.Target, err = p.tableName(); err == nil && p.peek().Is("(") {
		key.TargetColumns, err = p.names()
	}
	if key.Name == "" { // PostgreSQL's own choice, by which later scripts drop it
		key.Name = p.table.Name + "_" + strings.Join(key.Columns, "_") + "_fkey"
	}
	return err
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
		}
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
		if !p.peek().Is("deferrable", "enforced", "for", "valid", "secondary", "hidden", "logged", "compact", "sparse", "persistent") {
			return p.expected("NULL")
		}
	case p.take("null"):
		e.statesNull = true
	case p.take("primary", "key"):
		c.Primary, c.NotNull = true, true
	case p.take("set", "null"), p.take("set", "default"):
	case p.take("default"):
		if p.done() {
			return p.expected("a default value")
		}
		c.HasDefault = c.HasDefault || !p.take("null")
	case p.takeAny("auto_increment", "autoincrement", "identity", "generated", "as"):
		c.HasDefault = true
	case p.take("comment"):
		c.Comment = p.text(p.peek())
	case p.peek().Is("references"):
		key := catalog.ForeignKey{Name: constraint, Columns: []string{c.Name}}
		err = p.references(&key)
		e.foreign = append(e.foreign, key)
	case p.take("after"):
		e.after, err = p.name()
	case p.take("first"):
		e.after = catalog.First
	default:
		p.skip()
	}
	return err
}
