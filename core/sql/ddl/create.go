package ddl

import (
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

func (p *parser) create() error {
	replace := p.take("or", "replace") || p.take("or", "alter")
	temporary := false
	for i := 0; i < 16 && !p.done() && !p.peek().Is("table", "view", "(", "on", "as", "for"); i++ {
		temporary = p.peek().Is("temporary", "temp") && !p.tokens[p.pos-1].Is("global") || temporary
		p.pos++
	}
	switch {
	case temporary:
		return nil
	case p.take("table"):
		return p.createTable(replace)
	case p.take("view"):
		return p.createView()
	}
	return p.otherObject()
}

func (p *parser) startDefinition() (*catalog.Table, error) {
	p.condition()
	t := &catalog.Table{Place: p.place()}
	var err error
	p.table, err = p.tableName()
	return t, err
}

func (p *parser) createTable(replace bool) error {
	t, err := p.startDefinition()
	if err != nil || strings.HasPrefix(p.table.Name, "#") {
		return err
	}
	change := catalog.Change{Op: catalog.CreateTable, Definition: t}
	if p.peek().Is("(") && !startsQuery(p.rest()) {
		if err := p.elements(&change); err != nil {
			return err
		}
	} else if !p.peek().Is("like", "partition", "of", "using") && p.rest().Index("as") < 0 && p.rest().Index("select") < 0 && !startsQuery(p.rest()) {
		return p.expected("a list of columns")
	}
	if err := p.tableOptions(&change); err != nil {
		return err
	}
	if replace {
		p.emit(catalog.Change{Op: catalog.DropTable, Optional: true})
	}
	p.emit(change)
	return nil
}

func startsQuery(tokens sqlscan.Tokens) bool {
	i := 0
	for tokens.At(i).Is("(") {
		i++
	}
	return tokens.At(i).Is("select") || tokens.At(i).Is("with") && (tokens.At(i+1).Is("recursive") || tokens.At(i+2).Is("as"))
}

func (p *parser) elements(change *catalog.Change) error {
	items, err := p.group()
	if err != nil {
		return err
	}
	t := change.Definition
	var primary []string
	for _, item := range items {
		e := p.part(item)
		if e.take("like") {
			model, err := e.tableName()
			if err != nil {
				return err
			}
			change.Like = append(change.Like, model)
			continue
		}
		found, err := e.element()
		if err != nil {
			p.tokens, p.pos = item, e.pos // so that the fault has this line
			return err
		}
		if found.column.Name != "" {
			t.Columns = append(t.Columns, found.column)
		}
		primary, t.ForeignKeys = append(primary, found.primary...), append(t.ForeignKeys, found.foreign...)
	}
	for _, name := range primary {
		if column := t.Column(name); column != nil {
			column.Primary, column.NotNull = true, true
		}
	}
	return nil
}

func (p *parser) tableOptions(change *catalog.Change) error {
	for !p.done() {
		switch {
		case startsQuery(p.rest()):
			change.Definition.Query = queryText(p.rest())
			return nil
		case p.take("comment"):
			p.take("=")
			change.Definition.Comment = p.text(p.peek())
		case p.take("like"), p.take("partition", "of"), p.take("inherits", "("):
			for more := true; more; more = p.take(",") {
				model, err := p.tableName()
				if err != nil {
					return err
				}
				change.Like = append(change.Like, model)
			}
		case p.take("of"), p.take("using"):
			change.Definition.Open = true
		default:
			p.skip()
		}
	}
	return nil
}

func (p *parser) createView() error {
	t, err := p.startDefinition()
	if err != nil {
		return err
	}
	if p.peek().Is("(") {
		names, err := p.names()
		if err != nil {
			return err
		}
		for _, name := range names {
			t.Columns = append(t.Columns, catalog.Column{Name: name, Place: t.Place})
		}
	}
	as := p.rest().Index("as")
	if as < 0 || as == len(p.rest())-1 {
		return p.expected("AS and a query")
	}
	t.View, t.Query = true, queryText(p.rest()[as+1:])
	p.emit(catalog.Change{Op: catalog.CreateTable, Definition: t})
	return nil
}

// queryText leaves out a closing WITH CHECK OPTION, WITH DATA or the like.
func queryText(tokens sqlscan.Tokens) string {
	for i := max(len(tokens)-4, 1); i < len(tokens); i++ {
		if tokens[i].Is("with") && tokens[len(tokens)-1].Is("option", "data", "only") {
			return tokens[:i].String()
		}
	}
	return tokens.String()
}

func (p *parser) drop() error {
	p.takeAny("materialized", "foreign")
	op := catalog.DropTable
	switch {
	case p.takeAny("table", "tables", "view"):
	case p.peek().Is("schema") && p.tokens[len(p.tokens)-1].Is("cascade"):
		p.pos++
		op = catalog.DropSchema
	default:
		return p.otherObject()
	}
	p.condition()
	p.optional = p.optional || p.rest().Index("if", "exists") >= 0
	cascade := p.rest().Index("cascade") >= 0 && p.rest().Index("cascade", "constraints") < 0
	for more := true; more; more = p.take(",") {
		var err error
		if p.table, err = p.tableName(); err != nil {
			return err
		}
		if op == catalog.DropSchema {
			p.table = catalog.Name{Schema: p.table.Name}
		}
		p.emit(catalog.Change{Op: op, Cascade: cascade})
	}
	if p.peek().Is("cascade", "restrict", "purge", "if", "set", "print") {
		return nil
	}
	return p.finish()
}

func (p *parser) renameTables() error {
	if p.peek().Is("user", "index", "column") {
		return nil
	}
	p.optional = !p.takeAny("table", "tables") // Oracle's RENAME also takes sequences
	p.condition()
	for more := true; more; more = p.take(",") {
		var err error
		if p.table, err = p.tableName(); err != nil {
			return err
		}
		if !p.take("to") {
			return p.expected("TO")
		}
		if err := p.renameTo(); err != nil {
			return err
		}
	}
	return p.finish()
}

func (p *parser) renameTo() error {
	to, err := p.tableName()
	if err == nil {
		p.emit(catalog.Change{Op: catalog.RenameTable, To: to})
	}
	return err
}

func (p *parser) comment() error {
	p.take("materialized")
	onColumn := p.peek().Is("column")
	if !p.takeAny("table", "view", "column") {
		return nil
	}
	parts, err := p.dotted()
	if err != nil || onColumn && len(parts) < 2 {
		return err
	}
	change := catalog.Change{Op: catalog.CommentTable, Optional: true}
	if onColumn {
		change.Op, change.Name, parts = catalog.CommentColumn, parts[len(parts)-1], parts[:len(parts)-1]
	}
	if p.take("is") && !p.peek().Is("null") {
		change.Column.Comment = p.text(p.peek())
	}
	p.table = p.qualify(parts)
	p.emit(change)
	return nil
}

// arguments returns the strings passed to one of SQL Server's system procedures.
func (p *parser) arguments() []string {
	var values []string
	for _, t := range p.tokens {
		if t.Kind == sqlscan.String {
			values = append(values, p.text(t))
		}
	}
	return values
}

func (p *parser) storedRename() error {
	args := append(p.arguments(), "")
	if len(args) < 3 {
		return p.expected("the old and the new name as strings")
	}
	old, to := args[0], catalog.Unquote(args[1])
	switch dot, kind := strings.LastIndexByte(old, '.'), strings.ToLower(args[2]); {
	case dot > 0 && (kind == "column" || kind == ""):
		p.table = catalog.ParseName(old[:dot])
		p.emit(catalog.Change{Op: catalog.RenameColumn, Name: catalog.Unquote(old[dot+1:]), Column: catalog.Column{Name: to}, Optional: kind == ""})
		if kind != "" {
			return nil
		}
	case kind != "" && kind != "object":
		return nil
	}
	p.table = catalog.ParseName(old)
	p.emit(catalog.Change{Op: catalog.RenameTable, To: catalog.Name{Name: to}, Optional: true})
	return nil
}

// storedComment reads the arguments 'MS_Description', text, 'SCHEMA', s, 'TABLE', t and perhaps 'COLUMN', c.
func (p *parser) storedComment() {
	args := p.arguments()
	if len(args) < 6 || args[0] != "MS_Description" {
		return
	}
	p.table = catalog.Name{Schema: args[3], Name: args[5]}
	change := catalog.Change{Op: catalog.CommentTable, Column: catalog.Column{Comment: args[1]}, Optional: true}
	if len(args) >= 8 {
		change.Op, change.Name = catalog.CommentColumn, args[7]
	}
	p.emit(change)
}
