package ddl

import (
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

func (p *parser) alter() error {
	p.take("online")
	p.takeAny("ignore", "foreign", "materialized")
	if view := p.rest().Index("view"); view >= 0 && !p.peek().Is("table") &&
		startsQuery(p.rest()[p.rest().Index("as")+1:]) {
		p.pos += view + 1
		return p.createView(true)
	}
	if !p.takeAny("table", "view") {
		return p.alterOther()
	}
	p.condition()
	p.only = p.take("only")
	var err error
	if p.table, err = p.tableName(); err != nil {
		return err
	}
	p.take("*")
	p.lockTimeout()
	if p.done() {
		return p.expected("ADD, DROP or another action")
	}
	start := len(p.script.Changes)
	if err := p.actions(); err != nil {
		return err
	}
	p.script.Changes = append(p.script.Changes[:start],
		atOnce(p.script.Changes[start:], p.dialect.Family() == dialect.MySQL)...)
	return nil
}

// lockTimeout passes over MariaDB's WAIT or NOWAIT.
func (p *parser) lockTimeout() {
	if p.take("wait") {
		p.skip()
	}
	p.take("nowait")
}

func (p *parser) actions() error {
	verb := sqlscan.Token{}
	if p.tokens.Has(p.pos, "reorganize", "partition") {
		return nil
	}
	for _, action := range p.rest().Split(",") {
		if verb.Is("drop", "truncate", "rebuild", "analyze", "optimize", "check", "order") &&
			len(action) == 1 && p.dialect.Family() == dialect.MySQL {
			continue // more of a list of partitions
		}
		// SQL Server and H2 let one ADD or DROP COLUMN govern a list.
		if action[0].Is(actionVerbs...) || action[0].Is(tableSettings...) || !verb.Is("add", "drop") {
			verb = action[0]
		} else {
			action = append(sqlscan.Tokens{{Kind: verb.Kind, Text: verb.Text, Line: action[0].Line}}, action...)
		}
		for len(action) > 0 {
			end := nextAction(action)
			a := p.part(action[:end])
			err := a.action()
			if err == nil && end < len(action) && p.dialect.Family() != dialect.Oracle { // only Oracle needs no comma
				a.tokens, a.pos = action, end
				err = a.expected("a comma")
			}
			if err != nil {
				p.tokens, p.pos = a.tokens, a.pos
				return err
			}
			action = action[end:]
		}
	}
	return nil
}

// nextAction returns where a second action starts among the tokens of one, or their end.
func nextAction(action sqlscan.Tokens) int {
	first := 2
	switch {
	case action.At(1).Is("partition", "subpartition", "lob", "default"):
		return len(action)
	case action[0].Is("with"):
		first = 4
	case action[0].Is("alter", "modify") && !action.At(1).Is("("): // these may go on with a verb after the name
		first = 3
		for action.At(first-2).Is("column", "if", "exists") {
			first++
		}
	case !action[0].Is(actionVerbs...):
		first = 1
	}
	for i := 0; i < len(action); i = action.After(i) {
		t, next := action[i], action.At(i+1)
		certain := t.Is("add", "drop", "alter") && next.Kind != sqlscan.End ||
			t.Is("modify", "change", "rename") && next.Is("column", "(")
		if i >= first && certain && !action[i-1].Is("column", "to", "after", "references", ".") {
			return i
		}
	}
	return len(action)
}

var actionVerbs = []string{"add", "drop", "rename", "modify", "change", "alter", "comment", "set", "with"}

// tableSettings start the actions that leave the columns as they are.
var tableSettings = []string{
	"owner", "enable", "disable", "engine", "auto_increment", "convert", "default", "character", "charset", "collate",
	"row_format",
	"algorithm", "lock", "force", "order", "check", "nocheck", "validate", "replica", "cluster", "attach", "detach",
	"inherit", "no",
	"repair", "of", "not", "options", "stats_persistent", "page_compressed", "encryption", "compression", "tablespace",
	"reset", "partition", "truncate", "reorganize", "coalesce", "exchange", "remove", "rebuild", "analyze", "optimize",
	"move",
	"shrink", "logging", "nologging", "compress", "nocompress", "parallel", "noparallel", "key_block_size", "discard",
	"import", "switch",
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
	case p.peek().Is("enable", "disable") && p.rest().Index("trigger") > 0:
		p.switchTrigger()
	case p.take("set", "unused"):
		return p.dropPart()
	case p.take("attach", "partition"), p.take("detach", "partition"), p.take("inherit"), p.take("no", "inherit"):
		return p.changeParent()
	case p.peek().Is("remove") && !p.tokens.At(p.pos+1).Is("partitioning", "ttl"),
		!p.peek().Is("set") && !p.peek().Is(tableSettings...) && !p.tokens.At(p.pos+1).Is("="):
		return p.expected("ADD, DROP or another action")
	}
	return nil
}

func (p *parser) switchTrigger() {
	change := catalog.Change{Op: catalog.EnableTrigger, Optional: true}
	if p.peek().Is("disable") || p.rest().Has(1, "replica") { // the latter fires only where changes are replayed
		change.Op = catalog.DisableTrigger
	}
	if name := p.rest().At(p.rest().Index("trigger") + 1); !name.Is("all", "user") {
		change.Name = p.spelling(name)
	}
	p.emit(change)
}

// changeParent reads the table after ATTACH PARTITION, DETACH PARTITION, INHERIT or NO INHERIT.
func (p *parser) changeParent() error {
	if p.dialect.Family() != dialect.PostgreSQL {
		return nil
	}
	other, err := p.tableName()
	change := catalog.Change{Op: catalog.Attach, To: other}
	if p.tokens[0].Is("detach", "no") {
		change.Op = catalog.Detach
	}
	if p.tokens[1].Is("partition") {
		change.Kind, change.To, p.table = catalog.PartitionKind, p.table, other
	}
	p.emit(change)
	return err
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
