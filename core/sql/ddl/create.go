package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

func (p *parser) create() error {
	replace := p.take("or", "replace") || p.take("or", "alter")
	if kind := objectKind(p.peek()); kind == catalog.Type || kind == catalog.Sequence || kind == catalog.Policy {
		p.pos++
		return p.createObject(kind, replace)
	}
	if p.take("extension") {
		p.optional = true // an administrator may have been first
		return p.createObject(catalog.Extension, false)
	}
	if p.dialect.Family() == dialect.PostgreSQL && p.take("schema") {
		p.createSchema()
		return nil
	}
	temporary := false
	for !p.done() && !p.peek().Is("table", "view", "index", "(", "on", "as", "for") {
		temporary = p.peek().Is("temporary", "temp") && !p.tokens[p.pos-1].Is("global") || temporary
		p.pos++
	}
	switch {
	case temporary:
		p.pos++
		p.condition()
		name, _ := catalog.NameAt(p.tokens, p.pos)
		p.temporary = append(p.temporary, strings.Clone(name.Name))
		return nil
	case p.take("table"):
		return p.createTable(replace)
	case p.take("view"):
		return p.createView(replace)
	case p.take("index"):
		return p.createIndex(replace)
	}
	return p.otherObject()
}

// createSchema passes over a name that it cannot read, such as a variable of psql. No table is lost to that.
func (p *parser) createSchema() {
	p.condition()
	p.take("authorization") // it is then named after its owner
	place := p.place()
	name, err := p.name()
	if err == nil {
		named := catalog.ObjectName{Kind: catalog.Schema, Name: catalog.Name{Name: name}}
		schema := &catalog.Object{ObjectName: named, Place: place}
		p.emit(catalog.Change{Op: catalog.CreateObject, Object: schema, Optional: true})
	}
}

// selectsIntoTable tells SELECT … INTO a new table from one into variables.
func (p *parser) selectsIntoTable() bool {
	family := p.dialect.Family()
	if !p.peek().Is("select") || p.depth > 0 || family != dialect.PostgreSQL && family != dialect.SQLServer {
		return false
	}
	into := p.tokens.Index("into")
	return into > 0 && p.tokens.At(into+1).IsName() && p.tokens[into+1].Text[0] != '#'
}

func (p *parser) selectInto() error {
	into := p.tokens.Index("into")
	p.pos = into + 1
	temporary := p.takeAny("temporary", "temp")
	p.take("unlogged")
	p.take("table")
	t, err := p.startDefinition()
	if temporary {
		p.temporary = append(p.temporary, p.table.Name)
	}
	t.Query = slices.Concat(p.tokens[:into], p.rest()).String()
	p.emit(catalog.Change{Op: catalog.CreateTable, Definition: t})
	return err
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
	p.temporary = slices.DeleteFunc(p.temporary, func(name string) bool { return catalog.SameName(name, p.table.Name) })
	change := catalog.Change{Op: catalog.CreateTable, Definition: t}
	if p.peek().Is("(") && !startsQuery(p.rest()) {
		if err := p.elements(&change); err != nil {
			return err
		}
	} else if !p.peek().Is("like", "partition", "of", "using") && p.rest().Index("as") < 0 &&
		p.rest().Index("select") < 0 && !startsQuery(p.rest()) {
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
	return tokens.At(i).Is("select") || tokens.At(i).Is("with") &&
		(tokens.At(i+1).Is("recursive") || tokens.At(i+2).Is("as"))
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
			if item.Index("including", "all") >= 0 || item.Index("including", "indexes") >= 0 {
				change.Kind = catalog.WholeCopy
			} else if item.Index("including") >= 0 {
				change.Kind = catalog.DefaultsCopy
			}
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
		if found.column.Primary || found.primary != nil {
			change.PrimaryKeys++
		}
		primary, t.ForeignKeys = append(primary, found.primary...), append(t.ForeignKeys, found.foreign...)
		t.Indexes, t.Checks = append(t.Indexes, found.indexes...), append(t.Checks, found.checks...)
		t.PrimaryName = cmp.Or(t.PrimaryName, found.primaryName)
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
		case p.take("partition", "by"):
			change.Definition.PartitionKey = p.partitionKey()
		case p.take("like"), p.take("partition", "of"), p.take("inherits", "("):
			opener := p.tokens[p.pos-1]
			change.Definition.Partition = opener.Is("of")
			for more := true; more; more = p.take(",") {
				model, err := p.tableName()
				if err != nil {
					return err
				}
				change.Like = append(change.Like, model)
				if !opener.Is("like") {
					change.Definition.Parents = append(change.Definition.Parents, model)
				}
			}
		case p.take("of"), p.take("using"):
			change.Definition.Open = true
		default:
			p.skip()
		}
	}
	return nil
}

func (p *parser) partitionKey() []string {
	var key catalog.Index
	p.indexKeys(&key)
	return key.Columns
}

func (p *parser) createView(replace bool) error {
	materialized := p.tokens.At(p.pos - 2).Is("materialized")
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
	t.View, t.Materialized, t.Query = true, materialized, queryText(p.rest()[as+1:])
	p.emit(catalog.Change{Op: catalog.CreateTable, Definition: t, Kind: catalog.ViewKind, Replace: replace})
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
