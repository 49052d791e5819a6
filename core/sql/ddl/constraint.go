package ddl

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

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
	return p.tokens.At(i).Is("(") && p.tokens.At(i+1).Kind != sqlscan.Number && !second.Is("enum", "set") &&
		!p.tokens.At(i+1).Is("max")
}

func (p *parser) constraint() (e element, err error) {
	var name string
	if p.take("constraint") {
		p.condition()
		if !p.peek().Is("primary", "foreign", "unique", "check") {
			name, err = p.name()
		}
	}
	switch {
	case err != nil:
	case p.take("primary", "key"):
		p.condition()
		e.primaryName = name
		if p.take("using", "index") {
			e.adopted, err = p.name()
			e.primary = []string{}
		} else if p.rest().Index("(") >= 0 {
			e.primary, err = p.names()
		}
	case p.take("foreign", "key"):
		p.condition()
		key := catalog.ForeignKey{Name: name}
		if name == "" && p.peek().IsName() && p.dialect == dialect.MariaDB {
			key.Name = strings.Clone(p.peek().Value())
		}
		key.Columns, err = p.names()
		if err == nil {
			err = p.references(&key)
		}
		e.foreign = append(e.foreign, key)
	case p.take("default"):
		e.defaulted = p.rest().At(p.rest().Index("for") + 1).Value()
	case p.take("check"):
		e.checks = append(e.checks, p.check(name))
	case p.peek().Is("unique", "key", "index", "fulltext", "spatial", "vector", "exclude"):
		err = p.indexElement(&e, name)
	}
	return e, err
}

func (p *parser) indexElement(e *element, name string) (err error) {
	index := catalog.Index{
		Name: name, Unique: p.peek().Is("unique"), FullText: p.peek().Is("fulltext"),
		Constraint: p.peek().Is("unique", "exclude"),
	}
	p.pos++
	p.takeAny("key", "index")
	p.condition()
	switch {
	case p.take("using", "index"):
		e.adopted, err = p.name()
	case p.peek().IsName() && !p.peek().Is("using", "nulls", "clustered", "nonclustered"):
		index.Name, err = p.name()
	}
	if e.adopted == "" {
		p.indexKeys(&index)
	}
	index.Deferrable = p.isDeferrable()
	e.indexes = append(e.indexes, index)
	return err
}

func (p *parser) isDeferrable() bool {
	return p.rest().Index("deferrable") >= 0 && p.rest().Index("not", "deferrable") < 0
}

// indexKeys reads the next list of keys, and what follows it.
func (p *parser) indexKeys(index *catalog.Index) {
	for !p.done() && !p.peek().Is("(") {
		p.skip()
	}
	items, _ := p.group() // an index of a whole table has none
	for _, item := range items {
		isPrefix := item.At(2).Kind == sqlscan.Number && item.At(3).Is(")")
		if !item[0].IsName() || item.At(1).Is("(") && !isPrefix {
			index.Columns, index.Expression = append(index.Columns, p.words(item)...), true
		} else {
			index.Columns = append(index.Columns, p.words(item[:1])...)
		}
	}
	rest := p.rest()
	index.Partial = rest.Index("where") >= 0
	if from := max(rest.Index("where"), rest.Index("include")); from >= 0 {
		if include := rest.Index("include"); include >= 0 {
			from = include
		}
		index.Others = p.words(rest[from+1:])
	}
}

// words returns the names in an expression, some of which may be columns.
func (p *parser) words(tokens sqlscan.Tokens) []string {
	var words []string
	for i, t := range tokens {
		if t.IsName() && !tokens.At(i-1).Is("::") {
			words = append(words, p.spelling(t))
		}
	}
	return words
}

// createIndex reads from the word INDEX on.
func (p *parser) createIndex(replace bool) (err error) {
	before := p.tokens[:p.pos]
	index := catalog.Index{Unique: before.Index("unique") >= 0, FullText: before.Index("fulltext") >= 0}
	p.take("concurrently")
	p.condition()
	if !p.peek().Is("on") {
		parts, err := p.dotted()
		if err != nil {
			return err
		}
		index.Name = parts[len(parts)-1]
	}
	on := p.rest().Index("on")
	if on < 0 {
		return p.expected("ON and a table")
	}
	p.pos += on + 1
	p.take("only")
	if p.table, err = p.tableName(); err != nil {
		return err
	}
	p.indexKeys(&index)
	if replace {
		p.emit(catalog.Change{Op: catalog.DropIndex, Name: index.Name, Optional: true, Unchecked: true})
	}
	p.emit(catalog.Change{Op: catalog.AddIndex, Index: &index})
	return nil
}

// indexName reads an index's name, and its table where the statement gives one.
func (p *parser) indexName() (string, error) {
	name, err := p.tableName()
	switch {
	case err != nil:
	case p.take("on"):
		p.table, err = p.tableName()
	case p.dialect.Family() == dialect.SQLServer:
		p.table = catalog.Name{Name: name.Schema}
	default:
		p.table = catalog.Name{Schema: name.Schema}
	}
	return name.Name, err
}

func (p *parser) dropIndexes() error {
	p.take("concurrently")
	p.condition()
	for more := true; more; more = p.take(",") {
		name, err := p.indexName()
		if err != nil {
			return err
		}
		p.emit(catalog.Change{Op: catalog.DropIndex, Name: name, Cascade: p.rest().Index("cascade") >= 0})
	}
	return nil
}

// renameIndex reads what follows the old name.
func (p *parser) renameIndex(from string) error {
	if !p.take("to") {
		return p.expected("TO")
	}
	to, err := p.name()
	p.emit(catalog.Change{Op: catalog.RenameIndex, Name: from, To: catalog.Name{Name: to}})
	return err
}

func (p *parser) references(key *catalog.ForeignKey) (err error) {
	if !p.take("references") {
		return p.expected("REFERENCES")
	}
	key.Target, err = p.tableName()
	if err == nil && p.peek().Is("(") {
		key.TargetColumns, err = p.names()
	}
	rest := p.rest()
	action := func(event string) string {
		at := rest.Index("on", event)
		if at < 0 {
			return ""
		}
		if rest.At(at + 2).Is("set") {
			return "set " + rest.At(at+3).Text
		}
		return rest.At(at + 2).Text
	}
	key.OnDelete, key.OnUpdate = catalog.ParseAction(action("delete")), catalog.ParseAction(action("update"))
	return err
}

// check reads the condition that comes next.
func (p *parser) check(name string) catalog.Check {
	start := min(p.pos, len(p.tokens))
	p.skip()
	condition := unwrapped(p.tokens[start:p.pos])
	check := catalog.Check{Name: name, Columns: p.words(condition), Digest: digest(condition)}
	if condition.Index("or") >= 0 || p.rest().Index("not", "enforced") >= 0 {
		return check
	}
	for _, part := range condition.Split("and") {
		if part = unwrapped(part); len(part) == 4 && part.Has(1, "is", "not", "null") {
			check.Required = append(check.Required, p.spelling(part[0]))
		}
	}
	// pg_dump spells a list as = ANY (ARRAY[…]).
	listed := condition.Has(1, "in", "(") || condition.Index("=", "any") > 0 && !condition.At(1).Is("(")
	if listed && condition.Index("and") < 0 && !slices.ContainsFunc(condition, isNoText) {
		check.Values = p.strings(condition)
	}
	return check
}

func isNoText(t sqlscan.Token) bool {
	return t.Kind == sqlscan.Number || t.Is("null", "not", "|", "select")
}

// strings returns the values of the strings among the tokens.
func (p *parser) strings(tokens sqlscan.Tokens) []string {
	var values []string
	for _, t := range tokens {
		if t.Kind == sqlscan.String {
			values = append(values, p.text(t))
		}
	}
	return values
}

// unwrapped takes off the parentheses around a whole expression.
func unwrapped(tokens sqlscan.Tokens) sqlscan.Tokens {
	for len(tokens) > 1 && tokens[0].Is("(") && tokens.After(0) == len(tokens) {
		tokens = tokens[1 : len(tokens)-1]
	}
	return tokens
}

// digest stands for SQL that need only be known again. The text itself may hold a password.
func digest(tokens sqlscan.Tokens) string {
	h := fnv.New64a()
	for _, t := range tokens {
		_, _ = h.Write([]byte(t.Text + " ")) // a hash takes every write
	}
	return fmt.Sprintf("%x", h.Sum64())
}
