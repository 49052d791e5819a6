package ddl

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A body picks the statements out of a routine's code. Every one may run, so
// the procedural language around them needs no grammar.
type body struct {
	*catalog.Object
	*catalog.Code
	family dialect.Dialect
	// variables is keyed by names in lower case, and true for those that hold a row.
	variables map[string]bool
}

func (b *body) read(code sqlscan.Tokens) {
	b.declare(code)
	b.noteFields(code)
	for i := 0; i < len(code); i++ {
		switch t, next := code[i], code.At(i+1); {
		case t.Is("execute") && next.Is("function", "procedure"):
			i++
		case t.Is("exec", "execute") && (b.family != dialect.SQLServer || !next.IsName() || next.Is("sp_executesql")) &&
			!next.Is("as"):
			b.unknown("dynamic SQL")
			b.Alters = b.Alters || !onlyAdds(firstString(code[i:b.endOfStatement(code, i)]))
		case t.Is("alter", "drop", "rename") && !next.Is("temporary"):
			b.Alters = true
		case startsStatement(code, i):
			end := b.endOfStatement(code, i)
			b.SQL, i = append(b.SQL, b.plain(code[i:end]).String()), end-1
		case t.IsName() && next.Is("("):
			b.Invokes = append(b.Invokes, strings.Clone(t.Value()))
		}
	}
	// In an unknown dialect, a script without a DELIMITER ends the definition at its first semicolon.
	if code.Index("begin") >= 0 && code.Index("end") < 0 {
		b.unknown("the rest of its body")
	}
}

func (b *body) unknown(what string) { b.SQL = append(b.SQL, fact.Hole(what)) }

func (b *body) declareParameters(parameters []sqlscan.Tokens) {
	for _, parameter := range parameters {
		if parameter[0].Is("in", "out", "inout", "variadic") {
			parameter = parameter[1:]
		}
		if len(parameter) > 1 {
			b.variable(parameter)
		}
	}
}

func (b *body) declare(code sqlscan.Tokens) {
	b.variables["new"], b.variables["old"] = true, true
	block := code.Index("begin")
	for i, t := range code {
		switch {
		case t.Is("declare"), i < block && t.Is(";"), i < block && t.Is("is", "as") && b.family == dialect.Oracle:
			for at := i + 1; at < len(code); at += 2 {
				if b.variable(code[at:]); !code.At(at + 1).Is(",") {
					break
				}
			}
		case t.Is("for") && code.At(i+2).Is("in"):
			b.variables[strings.ToLower(code[i+1].Value())] = true
		}
	}
}

func (b *body) variable(declaration sqlscan.Tokens) {
	if name := declaration[0]; name.IsName() && !name.Is("begin", "select", "cursor", "null", "not") {
		b.variables[strings.ToLower(name.Value())] = declaration.At(1).Is("record") || declaration.At(3).Is("rowtype")
	}
}

// noteFields reads NEW.name and OLD.name, which Oracle writes as parameters.
func (b *body) noteFields(code sqlscan.Tokens) {
	for i, t := range code {
		row, name, _ := strings.Cut(strings.TrimPrefix(t.Text, ":"), ".")
		after := i + 1
		if code.At(after).Is(".") && code.At(after+1).IsName() {
			name, after = code[after+1].Value(), after+2
		}
		if name == "" || !strings.EqualFold(row, "new") && !strings.EqualFold(row, "old") {
			continue
		}
		before := code.At(i - 1)
		assigned := before.Is("into") || code.At(after).Is(":=") ||
			code.At(after).Is("=") && before.Is("set", ",", ";", "begin", "then", "else")
		if field := (catalog.RowField{Name: strings.Clone(name), Assigned: assigned}); !slices.Contains(b.Fields, field) {
			b.Fields = append(b.Fields, field)
		}
	}
}

func startsStatement(code sqlscan.Tokens, i int) bool {
	switch t, next := code[i], code.At(i+1); {
	case t.Is("select", "perform"):
		return true
	case t.Is("with"):
		return next.Is("recursive") || code.At(i+2).Is("as") && code.At(i+3).Is("(")
	case t.Is("create"):
		return next.Is("table", "temporary", "temp")
	}
	return code[i].Is("insert", "update", "delete", "merge", "replace", "truncate", "call", "exec", "execute") &&
		code.At(i+1).IsName() && !code.At(i+1).Is("as") && !code.At(i-1).Is(".", "or")
}

func (b *body) endOfStatement(code sqlscan.Tokens, start int) int {
	cases := 0
	for i := start + 1; i < len(code); i = code.After(i) {
		switch t := code[i]; {
		case t.Is("case"):
			cases++
		case t.Is("end") && cases > 0:
			cases--
		case t.Is(";", ")", "loop", "end"), b.family == dialect.SQLServer && cases == 0 && endsUnterminated(code[start:i], t):
			return i
		}
	}
	return len(code)
}

// endsUnterminated reports whether next starts another statement, as it may in SQL Server with no semicolon.
func endsUnterminated(sofar sqlscan.Tokens, next sqlscan.Token) bool {
	switch {
	case next.Is("if", "else", "begin", "while", "return", "declare", "exec", "execute", "print", "commit", "rollback",
		"open", "create", "drop", "truncate"):
		return true
	case sofar[0].Is("merge"), sofar[0].Is("with") && sofar[len(sofar)-1].Is(")") && sofar.Index("select") < 0:
		return false
	case next.Is("select"):
		continues := sofar[0].Is("insert") && sofar.Index("select") < 0 && sofar.Index("values") < 0
		return !continues && !sofar[len(sofar)-1].Is("union", "all", "except", "intersect")
	case next.Is("set"):
		return sofar.Index("update") < 0 || sofar.Index("set") >= 0
	}
	return next.Is("insert", "update", "delete", "merge")
}

// plain turns a statement into what an application could send.
func (b *body) plain(statement sqlscan.Tokens) sqlscan.Tokens {
	statement = withoutReceivers(statement)
	var tokens sqlscan.Tokens
	for i := 0; i < len(statement); i++ {
		t, before, next := statement[i], statement.At(i-1), statement.At(i+1)
		isRow, isVariable := b.variables[strings.ToLower(t.Value())]
		switch {
		case i == 0 && t.Is("perform"):
			t.Text = "SELECT"
		case t.Is("(") && opensColumnList(statement, i):
			end := statement.After(i)
			tokens, i = append(tokens, statement[i:end]...), end-1
			continue
		case t.Is("inserted", "deleted") && before.Is("from", "join", ",") && !next.Is(".") && b.Kind == catalog.Trigger:
			if !next.IsName() || next.Is("where", "on", "join", "inner", "left", "right", "full", "cross", "group", "order",
				"union", "except") {
				t.Text = b.Table.String() + " " + t.Text
			} else {
				t.Text = b.Table.String()
			}
		case !isVariable || !t.IsName() || before.Is(".", "from", "join", "into", "update", "as") || next.Is("("):
		case next.Is("."):
			if isRow {
				t.Text, i = "?", i+2
			}
		case !next.Is("=") || !before.Is("set", ","):
			t.Text = "?"
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// opensColumnList reports whether the parenthesis at i follows the target of an insert.
func opensColumnList(statement sqlscan.Tokens, i int) bool {
	for i -= 2; statement.At(i).Is("."); {
		i -= 2
	}
	return statement.At(i).Is("into", "insert") && !statement.At(i+1).Is("values")
}

// withoutReceivers takes out the INTO that stores a result in variables.
func withoutReceivers(statement sqlscan.Tokens) sqlscan.Tokens {
	for i := 1; i < len(statement); i = statement.After(i) {
		if !statement[i].Is("into") || statement[i-1].Is("insert", "replace", "merge", "ignore") {
			continue
		}
		start, end := i, i+2
		if statement.Has(i-2, "bulk", "collect") {
			start -= 2
		}
		if statement.At(i + 1).Is("strict") {
			end++
		}
		for statement.At(end).Is(",", ".") {
			end += 2
		}
		return slices.Concat(statement[:max(start, 1)], statement[min(end, len(statement)):])
	}
	return statement
}
