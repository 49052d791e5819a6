package catalog

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Mention is a name in SQL that may be an Object's. Built-in functions and types look the same.
type Mention struct {
	// ObjectName has the kind Function for a procedure too.
	ObjectName
	// Arguments counts those of a call, and is negative where they cannot be counted.
	Arguments int
	// Value is the string that is cast to a type, if one is, or the column of a table.
	Value string
	// Named lists the parameters that a call gives by name, with spaces between them.
	Named string
}

// Mentions returns the routines, sequences and types that some SQL may name.
func Mentions(tokens sqlscan.Tokens) []Mention {
	var found []Mention
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Kind != sqlscan.Word && tokens[i].Kind != sqlscan.Quoted {
			continue
		}
		name, end := NameAt(tokens, i)
		if m := mention(tokens, i, end, name); m.Name.Name != "" && !slices.Contains(found, m) {
			m.Name = Name{Schema: strings.Clone(m.Name.Schema), Name: strings.Clone(m.Name.Name)}
			found = append(found, m)
		}
		i = end - 1
	}
	return found
}

// NamesIn returns the Mentions of some SQL without their arguments.
func NamesIn(tokens sqlscan.Tokens) []ObjectName {
	var names []ObjectName
	for _, m := range Mentions(tokens) {
		names = append(names, m.ObjectName)
	}
	return names
}

// NameAt returns the last two parts of the dotted name at i, and its end.
func NameAt(tokens sqlscan.Tokens, i int) (Name, int) {
	name := Name{Name: tokens.At(i).Value()}
	for i++; tokens.At(i).Is(".") && tokens.At(i+1).IsName(); i += 2 {
		name = Name{Schema: name.Name, Name: tokens[i+1].Value()}
	}
	return name, i
}

func mention(tokens sqlscan.Tokens, start, end int, name Name) Mention {
	of := func(kind Kind, name Name) Mention { return Mention{ObjectName: ObjectName{kind, name}, Arguments: -1} }
	before, last, next := tokens.At(start-1), tokens[end-1], tokens.At(end)
	ofSequence := last.Is("nextval", "currval", "setval", "lastval")
	switch {
	case ofSequence && next.Is("("):
		if argument := tokens.At(end + 1); argument.Kind == sqlscan.String {
			return of(Sequence, ParseName(argument.Value()))
		} else if argument.IsName() && !tokens.At(end+2).Is("(") {
			sequence, _ := NameAt(tokens, end+1)
			return of(Sequence, sequence)
		}
	case ofSequence:
		return of(Sequence, Name{Name: name.Schema})
	case tokens.Has(start-2, "value", "for"):
		return of(Sequence, name)
	case before.Is("::"), before.Is("as") && next.Is(")"):
		m := of(Type, name)
		if operand := tokens.At(start - 2); operand.Kind == sqlscan.String && !next.Is("[") &&
			!fact.HasHole(operand.Text) {
			m.Value = operand.Value()
		}
		return m
	case next.Is("(") && !before.Is("into", "as", "references") && !last.Is(wordsBeforeLists...):
		list := tokens[end:tokens.After(end)]
		return Mention{ObjectName: ObjectName{Function, name}, Arguments: countArguments(list), Named: namedArguments(list)}
	case before.Is("call", "exec") && !last.Is("next"):
		return of(Function, name)
	case next.Kind == sqlscan.String && before.Is("select", "=", "(", ",", ">", "<") && !last.Is(wordsBeforeStrings...):
		m := of(Type, name) // a literal of that type
		if !fact.HasHole(next.Text) {
			m.Value = next.Value()
		}
		return m
	}
	return Mention{}
}

var wordsBeforeLists = []string{
	"values", "in", "and", "or", "not", "on", "from", "where", "join", "exists", "as", "select", "using", "over",
}

var wordsBeforeStrings = []string{"case", "date", "time", "timestamp", "interval", "distinct"}

func namedArguments(group sqlscan.Tokens) string {
	var names []string
	for i := 1; i < len(group); i = group.After(i) {
		if group[i].IsName() && group[i-1].Is("(", ",") && (group.Has(i+1, "=", ">") || group.Has(i+1, ":=")) {
			names = append(names, group[i].Value())
		}
	}
	return strings.Clone(strings.Join(names, " "))
}

func countArguments(group sqlscan.Tokens) int {
	if len(group) < 2 || slices.ContainsFunc(group, func(t sqlscan.Token) bool { return t.Kind == sqlscan.Hole }) {
		return -1
	}
	return len(group[1 : len(group)-1].Split(","))
}
