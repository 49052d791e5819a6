package ddl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// A parser reads one statement, or one part of it.
type parser struct {
	*reader
	tokens sqlscan.Tokens
	pos    int
	// table is the one that the statement is about.
	table catalog.Name
	// optional is set by IF EXISTS and IF NOT EXISTS.
	optional bool
	// only keeps a change from the tables that inherit.
	only bool
}

func (p *parser) part(tokens sqlscan.Tokens) *parser {
	return &parser{reader: p.reader, tokens: tokens, table: p.table, optional: p.optional, only: p.only}
}

// peek returns the next token; at the end, one of kind End on the last line.
func (p *parser) peek() sqlscan.Token {
	if p.done() {
		return sqlscan.Token{Line: p.tokens.At(len(p.tokens) - 1).Line}
	}
	return p.tokens[p.pos]
}

func (p *parser) done() bool { return p.pos >= len(p.tokens) }

func (p *parser) rest() sqlscan.Tokens { return p.tokens[min(p.pos, len(p.tokens)):] }

// skip passes over one token or group.
func (p *parser) skip() { p.pos = p.tokens.After(p.pos) }

// take consumes the words if they all come next.
func (p *parser) take(words ...string) bool {
	if !p.tokens.Has(p.pos, words...) {
		return false
	}
	p.pos += len(words)
	return true
}

// takeAny consumes the next token if it is one of the words.
func (p *parser) takeAny(words ...string) bool {
	if !p.peek().Is(words...) {
		return false
	}
	p.pos++
	return true
}

func (p *parser) condition() {
	if p.take("if", "exists") || p.take("if", "not", "exists") {
		p.optional = true
	}
}

func (p *parser) expected(what string) error {
	if p.done() {
		return fmt.Errorf("expected %s, but the statement ends", what)
	}
	return fmt.Errorf("expected %s, found %.40q", what, p.peek().Text)
}

// finish fails if anything is left.
func (p *parser) finish() error {
	if !p.done() {
		return p.expected("the end of the statement")
	}
	return nil
}

func (p *parser) name() (string, error) {
	t := p.peek()
	if !t.IsName() && t.Kind != sqlscan.String || t.Value() == "" {
		return "", p.expected("a name")
	}
	p.pos++
	return p.spelling(t), nil
}

// spelling returns a name as the database stores it.
func (r *reader) spelling(t sqlscan.Token) string {
	if t.Kind == sqlscan.Word && r.dialect.Family() == dialect.PostgreSQL {
		t.Text = strings.ToLower(t.Text)
	}
	return strings.ToValidUTF8(strings.Clone(t.Value()), "\uFFFD")
}

func (p *parser) dotted() ([]string, error) {
	var parts []string
	for {
		part, err := p.name()
		if err != nil {
			return nil, err
		}
		if parts = append(parts, part); !p.take(".") {
			return parts, nil
		}
	}
}

func (p *parser) tableName() (catalog.Name, error) {
	parts, err := p.dotted()
	if err != nil {
		return catalog.Name{}, err
	}
	return p.qualify(parts), nil
}

func (p *parser) qualify(parts []string) catalog.Name {
	name := p.inSchema(parts)
	p.script.Dynamic = p.script.Dynamic || strings.Contains(name.Name, "${")
	return name
}

// inSchema takes a placeholder for the default schema, as migration tools fill it in.
func (p *parser) inSchema(parts []string) catalog.Name {
	name := catalog.Name{Name: parts[len(parts)-1]}
	if len(p.path) > 0 {
		name.Schema = p.path[0]
	}
	if len(parts) > 1 {
		name.Schema = parts[len(parts)-2]
	}
	if p.dialect.Family() == dialect.MySQL && catalog.SameName(name.Schema, p.database) ||
		strings.Contains(name.Schema, "${") {
		name.Schema = ""
	}
	return name
}

// group consumes a list in parentheses and returns its items.
func (p *parser) group() ([]sqlscan.Tokens, error) {
	if !p.peek().Is("(") {
		return nil, p.expected(`"("`)
	}
	start := p.pos
	p.skip()
	return p.tokens[start+1 : max(p.pos-1, start+1)].Split(","), nil
}

// names reads the next list of columns, passing over what comes before it and
// over lengths and sort orders.
func (p *parser) names() ([]string, error) {
	for !p.done() && !p.peek().Is("(") {
		p.skip()
	}
	items, err := p.group()
	names := make([]string, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		names[i], err = p.part(items[i]).name()
	}
	return names, err
}

func (p *parser) place() catalog.Place { return catalog.Place{File: p.file, Line: p.peek().Line} }

func (p *parser) emit(change catalog.Change) {
	if p.table.Name != "" && catalog.HasName(p.temporary, p.table.Name) {
		return
	}
	change.Table, change.Database, change.Only = p.table, p.database, p.only
	change.Place = catalog.Place{File: p.file, Line: p.tokens[0].Line}
	change.Optional = change.Optional || p.optional || p.guarded
	change.Unchecked = change.Unchecked || p.unchecked
	// A script with backticks was taken for PostgreSQL's only for want of other signs.
	change.Exact = p.dialect.Family() == dialect.PostgreSQL &&
		!slices.ContainsFunc(p.tokens, func(t sqlscan.Token) bool { return t.Text[0] == '`' })
	if change.Path == nil && len(p.path) > 0 && (p.table.Schema == p.path[0] || change.Object != nil) {
		change.Path = p.path
	}
	if strings.Contains(p.table.Name, "${") && change.Op != catalog.CreateTable && change.ShapesTable() {
		p.unknown(change.Place.Line, p.tokens)
	}
	p.noteFreed(&change)
	p.script.Changes = append(p.script.Changes, change)
}

func (p *parser) noteFreed(change *catalog.Change) {
	renames := change.Op == catalog.RenameColumn || change.Op == catalog.RedefineColumn
	switch family := p.dialect.Family(); {
	case family != dialect.PostgreSQL && family != dialect.MySQL:
	case change.Op == catalog.RenameTable:
		p.freed = append(p.freed, change.Table.Name)
	case change.Op == catalog.DropColumn, renames && !catalog.SameName(change.Name, change.Column.Name):
		p.freed = append(p.freed, change.Name)
	}
}

func (p *parser) statement() error {
	if p.peek().Is("create", "alter", "drop") && !balanced(p.tokens) {
		return fmt.Errorf("the parentheses of this %s statement do not match", strings.ToUpper(p.peek().Text))
	}
	switch {
	case p.take("create"):
		return p.create()
	case p.take("alter"):
		return p.alter()
	case p.take("drop"):
		return p.drop()
	case p.take("rename"):
		return p.renameTables()
	case p.take("comment", "on"):
		return p.comment()
	case p.take("use"):
		p.database = p.peek().Value()
	case p.tokens.Index("sp_rename") >= 0:
		return p.storedRename()
	case p.tokens.Index("sp_addextendedproperty") >= 0:
		p.storedComment()
	case p.selectsIntoTable():
		return p.selectInto()
	default:
		p.run(p.tokens)
	}
	return nil
}

func balanced(tokens sqlscan.Tokens) bool {
	depth := 0
	for _, t := range tokens {
		if depth += t.Nesting(); depth < 0 {
			return false
		}
	}
	return depth == 0
}

// otherObject accepts a statement about something that holds no columns.
func (p *parser) otherObject() error {
	for _, t := range p.tokens[1:min(len(p.tokens), 8)] {
		if t.Is(otherObjects...) {
			return nil
		}
	}
	p.pos = 1
	return p.expected("TABLE, VIEW or another kind of object")
}

var otherObjects = []string{
	"index", "sequence", "database", "schema", "user", "role", "login", "type", "domain", "extension", "trigger",
	"function",
	"procedure", "proc", "routine", "package", "event", "synonym", "tablespace", "policy", "rule", "aggregate",
	"operator", "cast",
	"collation", "language", "server", "publication", "subscription", "statistics", "privileges", "session", "system",
	"search",
	"alias", "serial", "authorization", "owned", "wrapper", "prepare", "temporary", "catalog", "link", "directory",
	"group", "objects",
}
