package ddl

import (
	"math"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// routine returns the definition of a procedure, function or trigger, from the word for its kind on.
func routine(tokens sqlscan.Tokens) sqlscan.Tokens {
	if !tokens[0].Is("create", "alter") {
		return nil
	}
	for i := 1; i < len(tokens)-2 && !tokens[i].Is("table", "view", "index", "(") && !tokens[i].Is(holdingNoCode...); i++ {
		if tokens[i].Is("procedure", "proc", "function", "trigger", "package", "event") {
			if tokens[0].Is("alter") && tokens.Index("as") < 0 {
				return nil
			}
			return tokens[i:]
		}
	}
	return nil
}

var holdingNoCode = []string{"type", "domain", "sequence", "schema", "database", "policy", "extension", "default", "on"}

// defineRoutine records what a routine's body runs. Packages and scheduled events are passed over.
func (r *reader) defineRoutine(statement, definition sqlscan.Tokens) {
	kind := objectKind(definition[0])
	p := &parser{reader: r, tokens: definition, pos: 1}
	p.condition()
	place := p.place()
	parts, err := p.dotted()
	if err != nil {
		return
	}
	defined := &catalog.Object{
		ObjectName: catalog.ObjectName{Kind: kind, Name: p.inSchema(parts)}, Place: place, Code: &catalog.Code{},
	}
	r.routines[strings.ToLower(defined.Name.Name)] = slices.Clone(definition[p.pos:])
	if kind == "" {
		return
	}
	b := &body{Object: defined, Code: defined.Code, family: r.dialect.Family(), variables: map[string]bool{}}
	if kind == catalog.Trigger {
		defined.Name.Schema = ""
		p.firing(defined)
	} else {
		parameters := p.parameters()
		p.signature(defined.Code, parameters)
		b.declareParameters(parameters)
		defined.Code.Result = p.result()
		p.resultRows(defined.Code)
	}
	code := p.rest()
	if quoted := code.At(code.Index("as") + 1); quoted.Kind == sqlscan.String {
		if at := code.Index("language"); at >= 0 && !strings.HasSuffix(strings.ToLower(code.At(at+1).Value()), "sql") {
			b.unknown("its code")
		} else {
			b.read(sqlscan.Scan(quoted.Value(), r.dialect, quoted.Line))
		}
	} else {
		b.read(code)
	}
	p.emit(catalog.Change{
		Op: catalog.CreateObject, Object: defined, Replace: statement.At(1).Is("or") || statement[0].Is("alter"),
	})
}

// parameters consumes the header up to the list of parameters, if there is one.
func (p *parser) parameters() []sqlscan.Tokens {
	for !p.done() && !p.peek().Is("(", "as", "is", "begin") {
		p.pos++
	}
	items, _ := p.group() // without the list there are none
	return items
}

// signature notes the types that a routine takes, and how many arguments a call may give.
func (p *parser) signature(code *catalog.Code, parameters []sqlscan.Tokens) {
	for _, parameter := range parameters {
		code.Most++
		if parameter[0].Is("out", "inout") && len(parameter) > 2 {
			code.Columns = append(code.Columns, p.spelling(parameter[1]))
		} else if parameter.At(1).Is("out", "inout") {
			code.Columns = append(code.Columns, p.spelling(parameter[0]))
		}
		if parameter[0].Is("out") || parameter.At(1).Is("out") {
			continue
		}
		if parameter[0].Is("variadic") {
			code.Most = math.MaxInt16
		}
		if parameter[0].Is("in", "inout", "variadic") && len(parameter) > 1 {
			parameter = parameter[1:]
		}
		if end := max(parameter.Index("default"), parameter.Index("="), parameter.Index(":=")); end > 0 {
			parameter = parameter[:end]
		} else {
			code.Least++
		}
		name := ""
		if parameter.At(1).IsName() && !parameter.At(1).Is("precision", "varying", "with", "without") {
			name, parameter = p.spelling(parameter[0]), parameter[1:]
		}
		code.Parameters = append(code.Parameters, name)
		kind, _, _ := strings.Cut(p.part(parameter).columnType(), "(")
		code.Inputs = append(code.Inputs, kind)
	}
}

// result looks at what a function returns, which comes next.
func (p *parser) result() string {
	rest := p.rest()
	switch {
	case !rest.At(0).Is("returns"):
	case rest.At(1).Is("table"):
		names, _ := p.part(rest).names() // nothing is as good as unknown
		return strings.Join(names, " ")
	case rest.At(2).Is("as", "language", "immutable", "stable", "volatile", "strict", "security", "begin", "return"):
		return strings.ToLower(rest[1].Value())
	}
	return ""
}

// resultRows notes the columns of a function that returns rows.
func (p *parser) resultRows(code *catalog.Code) {
	switch rest := p.rest(); {
	case rest.Has(0, "returns", "table"):
		code.Columns = strings.Fields(code.Result)
	case rest.Has(0, "returns", "setof"):
		code.RowsOf, _ = p.part(rest[2:]).tableName() // nothing is as good as unknown
	}
}

// firing consumes a trigger's events and table, which SQL Server gives in the opposite order.
func (p *parser) firing(trigger *catalog.Object) {
	code := trigger.Code
	for !p.done() && (code.Events == 0 || trigger.Table.Name == "" || p.peek().Is(",", "or")) {
		p.takeAny(",", "or")
		switch {
		case p.take("insert"):
			code.Events |= catalog.OnInsert
		case p.take("update"):
			code.Events |= catalog.OnUpdate
			for more := p.take("of"); more; more = p.take(",") {
				code.Watches = append(code.Watches, p.spelling(p.peek()))
				p.skip()
			}
		case p.takeAny("delete", "truncate"):
			code.Events |= catalog.OnDelete
		case p.take("on"):
			trigger.Table, _ = p.tableName() // without one, nothing fires it
		default:
			p.skip()
		}
	}
}
