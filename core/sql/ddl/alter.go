package ddl

import (
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

func (p *parser) alter() error {
	p.takeAny("ignore", "online", "foreign", "materialized")
	if view := p.rest().Index("view"); view >= 0 && !p.peek().Is("table") && startsQuery(p.rest()[p.rest().Index("as")+1:]) {
		p.pos += view + 1
		return p.createView()
	}
	if !p.takeAny("table", "view") {
		return p.otherObject()
	}
	p.condition()
	p.take("only")
	var err error
	if p.table, err = p.tableName(); err != nil {
		return err
	}
	p.take("*")
	if p.done() {
		return p.expected("ADD, DROP or another action")
	}
	verb := sqlscan.Token{}
	for _, action := range p.rest().Split(",") {
		// SQL Server and H2 let one ADD or DROP COLUMN govern a list.
		if action[0].Is(actionVerbs...) || action[0].Is(tableSettings...) || !verb.Is("add", "drop") {
			verb = action[0]
		} else {
			action = append(sqlscan.Tokens{{Kind: verb.Kind, Text: verb.Text, Line: action[0].Line}}, action...)
		}
		a := p.part(action)
		if err := a.action(); err != nil {
			p.tokens, p.pos = action, a.pos
			return err
		}
	}
	return nil
}

var actionVerbs = []string{"add", "drop", "rename", "modify", "change", "alter", "comment", "set", "with"}

// tableSettings start the actions that leave the columns as they are.
var tableSettings = []string{
	"owner", "enable", "disable", "engine", "auto_increment", "convert", "default", "character", "charset", "collate", "row_format",
	"algorithm", "lock", "force", "order", "check", "nocheck", "validate", "replica", "cluster", "attach", "detach", "inherit", "no",
	"reset", "partition", "truncate", "reorganize", "coalesce", "exchange", "remove", "rebuild", "analyze", "optimize", "move",
	"shrink", "logging", "nologging", "compress", "nocompress", "parallel", "noparallel", "key_block_size", "discard", "import", "switch",
}

func (p *parser) action() error {
	if p.take("with") {
		p.skip()
	}
	switch {
	case p.take("add"):
		return p.add()
	case p.take("drop"):
		return p.dropPart()
	case p.take("rename"):
		return p.rename()
	case p.take("change"):
		return p.change()
	case p.takeAny("modify", "alter"):
		return p.modify()
	case p.take("set", "schema"):
		schema, err := p.name()
		p.emit(catalog.Change{Op: catalog.RenameTable, To: catalog.Name{Schema: schema, Name: p.table.Name}})
		return err
	case p.take("comment"):
		p.take("=")
		p.emit(catalog.Change{Op: catalog.CommentTable, Column: catalog.Column{Comment: p.text(p.peek())}, Optional: true})
	case p.take("set", "unused"):
		return p.dropPart()
	case !p.peek().Is("set") && !p.peek().Is(tableSettings...):
		return p.expected("ADD, DROP or another action")
	}
	return nil
}

// each runs read on every item of a list in parentheses, or else on what is left.
func (p *parser) each(read func(*parser) error) error {
	if !p.peek().Is("(") {
		return read(p)
	}
	items, err := p.group()
	for i := 0; i < len(items) && err == nil; i++ {
		err = read(p.part(items[i]))
	}
	return err
}

func (p *parser) add() error {
	if p.peek().Is("partition") || p.take("system", "versioning") {
		return nil
	}
	explicit := p.take("column")
	p.condition()
	return p.each(func(p *parser) error {
		read := p.element
		if explicit {
			read = p.column
		}
		e, err := read()
		if err != nil {
			return err
		}
		if e.column.Name != "" {
			if e.column.Type == "" && !e.column.HasDefault && p.dialect != dialect.SQLite {
				return p.expected("a type for column " + e.column.Name)
			}
			p.emit(catalog.Change{Op: catalog.AddColumn, Column: e.column, After: e.after})
		}
		p.emitConstraints(e)
		return nil
	})
}

func (p *parser) emitConstraints(e element) {
	if e.primary != nil {
		p.emit(catalog.Change{Op: catalog.AddPrimaryKey, Key: catalog.ForeignKey{Columns: e.primary}})
	}
	for _, key := range e.foreign {
		p.emit(catalog.Change{Op: catalog.AddForeignKey, Key: key})
	}
	if e.defaulted != "" {
		p.emit(catalog.Change{Op: catalog.SetDefault, Name: e.defaulted, Column: catalog.Column{HasDefault: true}})
	}
}

func (p *parser) dropPart() error {
	switch {
	case p.take("primary", "key"):
		p.emit(catalog.Change{Op: catalog.DropPrimaryKey})
		return nil
	case p.take("foreign", "key"), p.take("constraint"):
		p.condition()
		name, err := p.name()
		p.emit(catalog.Change{Op: catalog.DropForeignKey, Name: name})
		if catalog.SameName(name, p.table.Name+"_pkey") {
			p.emit(catalog.Change{Op: catalog.DropPrimaryKey})
		}
		return err
	case p.peek().Is("index", "key", "check", "partition", "unique", "system", "period", "unused") && len(p.rest()) > 1:
		return nil
	}
	p.take("column")
	p.condition()
	return p.each(func(p *parser) error {
		name, err := p.name()
		if err != nil {
			return err
		}
		p.emit(catalog.Change{Op: catalog.DropColumn, Name: name, Cascade: p.take("cascade")})
		p.takeAny("restrict", "constraints")
		return p.finish()
	})
}

func (p *parser) rename() error {
	if p.peek().Is("index", "key", "constraint", "partition") && !p.tokens.At(p.pos+1).Is("to") {
		return nil
	}
	if p.takeAny("to", "as") || !p.take("column") && p.rest().Index("to") < 0 {
		if err := p.renameTo(); err != nil {
			return err
		}
		return p.finish()
	}
	p.condition()
	name, err := p.name()
	if err != nil {
		return err
	}
	return p.renameColumn(name)
}

func (p *parser) renameColumn(from string) error {
	if !p.take("to") {
		return p.expected("TO")
	}
	to, err := p.name()
	if err != nil {
		return err
	}
	p.emit(catalog.Change{Op: catalog.RenameColumn, Name: from, Column: catalog.Column{Name: to}})
	return p.finish()
}

func (p *parser) change() error {
	p.take("column")
	p.condition()
	from, err := p.name()
	if err != nil {
		return err
	}
	e, err := p.column()
	if err == nil && e.column.Type == "" {
		err = p.expected("a type for column " + e.column.Name)
	}
	p.emit(catalog.Change{Op: catalog.RedefineColumn, Name: from, Column: e.column, After: e.after})
	return err
}

func (p *parser) modify() error {
	// MySQL's MODIFY replaces the definition. Elsewhere, what is not said stays.
	replaces := p.tokens[p.pos-1].Is("modify") && p.dialect.Family() != dialect.Oracle && !p.peek().Is("(")
	if !p.take("column") && p.peek().Is("index", "constraint", "check", "partition", "lob", "primary") {
		return nil
	}
	p.condition()
	return p.each(func(p *parser) error {
		if !replaces && p.tokens.At(p.pos+1).Is("set", "drop", "type", "add", "rename", "restart", "reset", "options") {
			return p.alterColumn()
		}
		e, err := p.column()
		c := e.column
		if err == nil && c.Type == "" && !e.statesNull && !c.HasDefault && p.dialect.Family() != dialect.Oracle {
			return p.expected("a type for column " + c.Name)
		}
		if replaces && c.Type != "" {
			p.emit(catalog.Change{Op: catalog.RedefineColumn, Name: c.Name, Column: c, After: e.after})
			return err
		}
		for op, stated := range [...]bool{catalog.SetType: c.Type != "", catalog.SetNotNull: e.statesNull, catalog.SetDefault: c.HasDefault} {
			if stated {
				p.emit(catalog.Change{Op: catalog.Op(op), Name: c.Name, Column: c})
			}
		}
		return err
	})
}

func (p *parser) alterColumn() error {
	name, err := p.name()
	if err != nil {
		return err
	}
	change := catalog.Change{Name: name}
	switch {
	case p.take("rename"):
		return p.renameColumn(name)
	case p.take("type"), p.take("set", "data", "type"):
		change.Op, change.Column.Type = catalog.SetType, p.columnType()
	case p.take("set", "not", "null"):
		change.Op, change.Column.NotNull = catalog.SetNotNull, true
	case p.take("drop", "not", "null"), p.take("set", "null"):
		change.Op = catalog.SetNotNull
	case p.take("set", "default"), p.take("add", "generated"):
		change.Op, change.Column.HasDefault = catalog.SetDefault, !p.peek().Is("null")
	case p.take("drop", "default"), p.take("drop", "identity"), p.take("drop", "expression"):
		change.Op = catalog.SetDefault
	default:
		return nil
	}
	p.emit(change)
	return nil
}
