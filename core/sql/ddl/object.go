package ddl

import (
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// objectKind returns the kind of catalog object that a word stands for, or none.
func objectKind(word sqlscan.Token) catalog.Kind {
	switch {
	case word.Is("procedure", "proc"):
		return catalog.Procedure
	case word.Is("function", "routine"):
		return catalog.Function
	case word.Is("trigger"):
		return catalog.Trigger
	case word.Is("policy"):
		return catalog.Policy
	case word.Is("sequence"):
		return catalog.Sequence
	case word.Is("type", "domain"):
		return catalog.Type
	}
	return ""
}

// object reads a name, with the parameters or the table that tell it from others.
func (p *parser) object(kind catalog.Kind) (*catalog.Object, error) {
	p.condition()
	o := &catalog.Object{ObjectName: catalog.ObjectName{Kind: kind}, Place: p.place()}
	parts, err := p.dotted()
	if err != nil {
		return nil, err
	}
	o.Name = p.inSchema(parts)
	switch {
	case kind.OfTable():
		o.Name.Schema = ""
		if p.take("on") {
			o.Table, err = p.tableName()
		}
	case p.peek().Is("(") && kind != catalog.Type && kind != catalog.Sequence:
		parameters, _ := p.group() // the parenthesis is there
		o.Code = &catalog.Code{}
		p.signature(o.Code, parameters)
	}
	return o, err
}

func (p *parser) createObject(kind catalog.Kind, replace bool) error {
	o, err := p.object(kind)
	if err != nil {
		return err
	}
	if p.take("as", "enum") {
		o.Values = p.strings(p.rest())
	}
	if kind == catalog.Policy {
		o.Code = &catalog.Code{Watches: p.words(outsideSubqueries(p.rest()[max(p.rest().Index("("), 0):]))}
	}
	p.owner(o)
	p.emit(catalog.Change{Op: catalog.CreateObject, Object: o, Replace: replace})
	return nil
}

// outsideSubqueries leaves out the tokens whose names may be another table's.
func outsideSubqueries(tokens sqlscan.Tokens) (outside sqlscan.Tokens) {
	for i := 0; i < len(tokens); i++ {
		if tokens.Has(i, "(", "select") {
			i = tokens.After(i) - 1
		} else if !tokens.At(i+1).Is("(", ".") {
			outside = append(outside, tokens[i])
		}
	}
	return outside
}

// owner reads a sequence's OWNED BY, and reports whether there is one.
func (p *parser) owner(o *catalog.Object) bool {
	at := p.rest().Index("owned", "by")
	if at < 0 {
		return false
	}
	if parts, _ := p.part(p.rest()[at+2:]).dotted(); len(parts) > 1 { // else it is NONE
		o.Table, o.Column = p.inSchema(parts[:len(parts)-1]), parts[len(parts)-1]
	}
	return true
}

func (p *parser) dropObjects(kind catalog.Kind) error {
	cascade := p.tokens[len(p.tokens)-1].Is("cascade")
	for more := true; more; more = p.take(",") {
		o, err := p.object(kind)
		if err != nil {
			return err
		}
		p.emit(catalog.Change{Op: catalog.DropObject, Object: o, Cascade: cascade})
		if p.tokens[1].Is("routine") { // it is of either kind
			procedure := *o
			procedure.Kind = catalog.Procedure
			p.emit(catalog.Change{Op: catalog.DropObject, Object: &procedure, Cascade: cascade})
		}
	}
	return nil
}

func (p *parser) alterObject(kind catalog.Kind) error {
	o, err := p.object(kind)
	if err != nil {
		return err
	}
	change := catalog.Change{Op: catalog.RenameObject, Object: o}
	values := p.strings(p.rest())
	switch {
	case p.take("rename", "to"):
		change.To.Name, err = p.name()
	case p.take("set", "schema"):
		change.To.Schema, err = p.name()
	case p.take("add", "value") && values != nil:
		p.condition()
		change.Op, change.Name = catalog.AddValue, values[0]
	case p.take("rename", "value") && len(values) == 2:
		change.Op, change.Name, change.To.Name = catalog.RenameValue, values[0], values[1]
	case kind == catalog.Policy && p.rest().Index("(") >= 0: // which of its two conditions stays is not kept
		change.Op = catalog.DropObject
	case kind == catalog.Type && (p.rest().Index("attribute") > 0 && !p.peek().Is("add") || p.narrowsDomain()):
		p.unread(p.tokens[1])
		return nil
	case p.owner(o):
		change.Op = catalog.OwnSequence
	default:
		return nil
	}
	p.emit(change)
	return err
}

func (p *parser) narrowsDomain() bool {
	rest := p.rest()
	return rest.Has(0, "set", "not", "null") || rest.Has(0, "drop", "default") || rest.Index("check") > 0
}

// unread notes that statements may lose something of a kind whose contents the catalog does not hold.
func (p *parser) unread(kind sqlscan.Token) {
	p.emit(catalog.Change{Op: catalog.RunUnknown, Kind: catalog.Kind(strings.ToUpper(kind.Text)), Name: digest(p.tokens)})
}

// alterOther reads an ALTER of something that is no table.
func (p *parser) alterOther() error {
	switch kind := objectKind(p.peek()); {
	case kind != "":
		p.pos++
		return p.alterObject(kind)
	case p.take("index"):
		p.condition()
		name, err := p.indexName()
		if err != nil || !p.take("rename") {
			return err
		}
		return p.renameIndex(name)
	case p.peek().Is("schema") && p.tokens.Has(p.pos+2, "rename", "to"):
		from, to := p.spelling(p.tokens[p.pos+1]), p.spelling(p.tokens.At(p.pos+4))
		p.table = catalog.Name{Schema: from}
		p.emit(catalog.Change{Op: catalog.RenameSchema, To: catalog.Name{Schema: to}})
		return nil
	case p.peek().Is("database", "role", "user") && p.rest().Index("set", "search_path") > 0:
		p.emit(catalog.Change{
			Op: catalog.SetSearchPath, Path: p.searchPath(p.rest()[p.rest().Index("set", "search_path")+2:]),
		})
		return nil
	}
	return p.otherObject()
}
