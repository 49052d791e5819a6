package ddl

import (
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// This file reads the actions of ALTER TABLE that change columns and constraints.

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
			if e.column.Primary {
				e.primary, e.column.Primary = []string{e.column.Name}, false
			}
			p.emit(catalog.Change{Op: catalog.AddColumn, Column: e.column, After: e.after, Default: e.defaultText})
		}
		p.emitConstraints(e)
		return nil
	})
}

func (p *parser) emitConstraints(e element) {
	if e.primary != nil {
		p.emit(catalog.Change{
			Op: catalog.AddPrimaryKey, Key: catalog.ForeignKey{Name: e.primaryName, Columns: e.primary}, Name: e.adopted,
		})
	}
	for _, index := range e.indexes {
		p.emit(catalog.Change{Op: catalog.AddIndex, Index: &index, Name: e.adopted})
	}
	for _, check := range e.checks {
		p.emit(catalog.Change{Op: catalog.AddCheck, Check: &check})
	}
	for _, key := range e.foreign {
		p.emit(catalog.Change{Op: catalog.AddForeignKey, Key: key})
	}
	if e.defaulted != "" {
		p.emit(catalog.Change{Op: catalog.SetDefault, Name: e.defaulted, Column: catalog.Column{HasDefault: true}})
	}
}

func (p *parser) dropNamed(op catalog.Op) error {
	p.condition()
	name, err := p.name()
	p.emit(catalog.Change{Op: op, Name: name, Cascade: p.take("cascade")})
	return err
}

func (p *parser) dropPart() error {
	named := len(p.rest()) > 1 && !p.tokens.At(p.pos+1).Is("cascade", "restrict") // else it is a column called key, say
	switch {
	case p.take("primary", "key"):
		p.emit(catalog.Change{Op: catalog.DropPrimaryKey})
		return nil
	case p.take("foreign", "key"):
		return p.dropNamed(catalog.DropForeignKey)
	case p.take("constraint"), named && p.take("check"):
		return p.dropNamed(catalog.DropConstraint)
	case named && p.takeAny("index", "key"):
		return p.dropNamed(catalog.DropIndex)
	case named && p.peek().Is("partition", "unique", "system", "period", "unused"):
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
		if p.take("partition") {
			return nil
		}
		p.pos++
		p.condition()
		from, err := p.name()
		if err != nil {
			return err
		}
		return p.renameIndex(from)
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
	p.redefine(from, e)
	return err
}

func (p *parser) redefine(name string, e element) {
	p.emit(catalog.Change{
		Op: catalog.RedefineColumn, Name: name, Column: e.column, After: e.after, Default: e.defaultText,
	})
	p.emitConstraints(e)
}

func (p *parser) modify() error {
	// MySQL's MODIFY replaces the definition. Elsewhere, what is not said stays.
	replaces := p.tokens[p.pos-1].Is("modify") && p.dialect.Family() != dialect.Oracle && !p.peek().Is("(")
	if last := p.tokens[len(p.tokens)-1]; p.peek().Is("index") && last.Is("visible", "invisible", "ignored") {
		p.pos++
		p.condition()
		name, err := p.name()
		hidden := !last.Is("visible") && !p.peek().Is("not")
		p.emit(catalog.Change{Op: catalog.HideIndex, Name: name, Index: &catalog.Index{Hidden: hidden}})
		return err
	}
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
			p.redefine(c.Name, e)
			return err
		}
		for op, stated := range [...]bool{catalog.SetType: c.Type != "", catalog.SetNotNull: e.statesNull,
			catalog.SetDefault: c.HasDefault} {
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
		change.Converts = p.rest().Index("using") >= 0
	case p.take("set", "not", "null"):
		change.Op, change.Column.NotNull = catalog.SetNotNull, true
	case p.take("drop", "not", "null"), p.take("set", "null"):
		change.Op = catalog.SetNotNull
	case p.take("set", "default"):
		change.Op, change.Column.HasDefault, change.Column.Uses = catalog.SetDefault, !p.peek().Is("null"),
			catalog.NamesIn(p.rest())
		change.Default = p.soleString()
	case p.take("add", "generated"), p.take("set", "generated"):
		change.Op, change.Column.Counter, change.Column.Always = catalog.SetIdentity, true, p.take("always")
	case p.take("set", "invisible"), p.take("set", "visible"):
		change.Op, change.Column.Invisible = catalog.SetInvisible, p.tokens[p.pos-1].Is("invisible")
	case p.take("drop", "identity"):
		change.Op = catalog.SetIdentity
	case p.take("drop", "default"), p.take("drop", "expression"):
		change.Op = catalog.SetDefault
	default:
		return nil
	}
	p.emit(change)
	return nil
}
