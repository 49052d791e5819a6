package ddl

import (
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// This file reads the short statements: DROP, RENAME, COMMENT ON and SQL Server's system procedures.

func (p *parser) drop() error {
	change := catalog.Change{Op: catalog.DropTable, Kind: catalog.TableKind}
	p.take("foreign")
	switch kind := objectKind(p.peek()); {
	case kind != "":
		p.pos++
		return p.dropObjects(kind)
	case p.take("index"):
		return p.dropIndexes()
	case p.peek().Is("extension", "owned", "synonym", "package", "aggregate", "operator", "cast", "collation"):
		p.unread(p.peek())
		return nil
	case p.takeAny("table", "tables"):
	case p.take("view"):
		change.Kind = catalog.ViewKind
	case p.take("materialized", "view"):
		change.Kind = catalog.MaterializedKind
	case p.peek().Is("schema") && (p.tokens[len(p.tokens)-1].Is("cascade") || p.dialect.Family() == dialect.PostgreSQL):
		p.pos++
		change.Op = catalog.DropSchema
	case p.peek().Is("database", "schema"):
		p.script.DropsDatabase = p.peek().Line
		return nil
	default:
		return p.otherObject()
	}
	p.condition()
	p.optional = p.optional || p.rest().Index("if", "exists") >= 0
	change.Cascade = p.rest().Index("cascade") >= 0 && p.rest().Index("cascade", "constraints") < 0
	var names []catalog.Name
	for more := true; more; more = p.take(",") {
		name, err := p.tableName()
		if err != nil {
			return err
		}
		names, change.Together = append(names, name), append(change.Together, name.Name)
	}
	for _, p.table = range names {
		if change.Op == catalog.DropSchema {
			p.table = catalog.Name{Schema: p.table.Name}
		}
		p.emit(change)
	}
	if p.peek().Is("cascade", "restrict", "purge", "if", "set", "print", "wait", "nowait") {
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
		p.lockTimeout()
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
	qualified := p.tokens.At(p.pos + 1).Is(".")
	to, err := p.tableName()
	if !qualified {
		to.Schema = "" // it stays in its schema, whatever the search path
	}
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

func (p *parser) storedRename() error {
	args := append(p.strings(p.tokens), "")
	if len(args) < 3 {
		return p.expected("the old and the new name as strings")
	}
	old, to := args[0], catalog.Unquote(args[1])
	switch dot, kind := strings.LastIndexByte(old, '.'), strings.ToLower(args[2]); {
	case dot > 0 && (kind == "column" || kind == ""):
		p.table = catalog.ParseName(old[:dot])
		p.emit(catalog.Change{
			Op: catalog.RenameColumn, Name: catalog.Unquote(old[dot+1:]), Column: catalog.Column{Name: to}, Optional: kind == "",
		})
		if kind != "" {
			return nil
		}
	case dot > 0 && kind == "index":
		p.table = catalog.ParseName(old[:dot])
		p.emit(catalog.Change{Op: catalog.RenameIndex, Name: catalog.Unquote(old[dot+1:]), To: catalog.Name{Name: to}})
		return nil
	case kind != "" && kind != "object":
		return nil
	}
	p.table = catalog.ParseName(old)
	p.emit(catalog.Change{Op: catalog.RenameTable, To: catalog.Name{Name: to}, Optional: true})
	return nil
}

// storedComment reads the arguments 'MS_Description', text, 'SCHEMA', s, 'TABLE', t and perhaps 'COLUMN', c.
func (p *parser) storedComment() {
	args := p.strings(p.tokens)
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
