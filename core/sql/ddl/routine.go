package ddl

import (
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// routine returns the name of a procedure, function or trigger, and its definition from the word for its kind on.
func routine(tokens sqlscan.Tokens) (string, sqlscan.Tokens) {
	if !tokens[0].Is("create", "alter") {
		return "", nil
	}
	for i := 1; i < min(len(tokens)-2, 12) && !tokens[i].Is("table", "view", "index"); i++ {
		if tokens[i].Is("procedure", "proc", "function", "trigger", "package", "event") {
			return routineName(tokens[i+1:]), tokens[i:]
		}
	}
	return "", nil
}

// routineName returns the last part of the dotted name at the start of tokens.
func routineName(tokens sqlscan.Tokens) string {
	i := 0
	for tokens.At(i).Is("if", "not", "exists") {
		i++
	}
	for tokens.At(i + 1).Is(".") {
		i += 2
	}
	return strings.ToValidUTF8(strings.Clone(tokens.At(i).Value()), "\uFFFD")
}

func routineKind(word sqlscan.Token) catalog.RoutineKind {
	switch {
	case word.Is("procedure", "proc"):
		return catalog.Procedure
	case word.Is("function"):
		return catalog.Function
	case word.Is("trigger"):
		return catalog.Trigger
	}
	return ""
}

func (r *reader) newRoutine(definition sqlscan.Tokens) catalog.Routine {
	return catalog.Routine{
		Kind: routineKind(definition[0]), Name: routineName(definition[1:]), Database: r.database,
		Place: catalog.Place{File: r.file, Line: definition[0].Line},
	}
}

func (r *reader) dropRoutine(tokens sqlscan.Tokens) {
	dropped := r.newRoutine(tokens)
	if dropped.Dropped = true; dropped.Kind == catalog.Trigger {
		(&parser{reader: r, tokens: tokens}).firing(&dropped)
	}
	r.script.Routines = append(r.script.Routines, dropped)
}

// defineRoutine records what a routine's body runs. Packages and scheduled events are passed over.
func (r *reader) defineRoutine(verb sqlscan.Token, definition sqlscan.Tokens) {
	defined := r.newRoutine(definition)
	if defined.Kind == "" || verb.Is("alter") && definition.Index("as") < 0 {
		return
	}
	b := &body{Routine: &defined, family: r.dialect.Family(), variables: map[string]bool{}}
	p := &parser{reader: r, tokens: definition}
	if defined.Kind == catalog.Trigger {
		p.firing(&defined)
	} else if parameters, found := p.parameters(); found {
		b.declareParameters(parameters)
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
	r.script.Routines = append(r.script.Routines, defined)
}

// parameters consumes the header up to the list of parameters, if there is one.
func (p *parser) parameters() ([]sqlscan.Tokens, bool) {
	for !p.done() && !p.peek().Is("(", "as", "is", "begin") {
		p.pos++
	}
	items, err := p.group()
	return items, err == nil
}

// firing consumes a trigger's events and table, which SQL Server gives in the opposite order.
func (p *parser) firing(trigger *catalog.Routine) {
	for !p.done() && (trigger.Events == 0 || trigger.Table.Name == "" || p.peek().Is(",", "or")) {
		p.takeAny(",", "or")
		switch {
		case p.take("insert"):
			trigger.Events |= catalog.OnInsert
		case p.take("update"):
			trigger.Events |= catalog.OnUpdate
		case p.takeAny("delete", "truncate"):
			trigger.Events |= catalog.OnDelete
		case p.take("on"):
			trigger.Table, _ = p.tableName() // without one, nothing fires it
		default:
			p.skip()
		}
	}
}
