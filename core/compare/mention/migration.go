package mention

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A Drop is a name that a migration written in code seems to take away.
type Drop struct {
	// Table is empty when Name is a table.
	Table, Name string
	Line        int
}

// Migration tools agree on little but these words.
const (
	quotes  = "[\\\\\"'`\\[\\]]*"
	sqlName = `(?:` + quotes + `\w+` + quotes + `\.)?` + quotes + `(\w+)` + quotes
	// actionStart allows for the seam between two strings.
	actionStart = "(?i)(?:^|,)(?:[\\s\"'`+]|\\\\n?)*"
	argument    = "\\s*[\\[{]?\\s*(?:(\\w+)\\s*(?:=|: )\\s*)?[:\"'`](\\w+)[\"'`]?\\s*"
	arguments   = `(?:\s*\(|\s)((?:` + argument + `[\]}]?,?)+)`
	stepName    = `(?i)\b(?:def|function|func|fun|void|async|const)\s+(?:self\.)?`
)

var (
	// The way back drops what the way forward made.
	downStep = regexp.MustCompile(stepName + `down(?:grade)?\b|\bdown\s*[=:(]`)
	upStep   = regexp.MustCompile(stepName + `up(?:grade)?\b|\bup\s*[=:(]`)

	sqlAlter      = regexp.MustCompile(`(?i)\balter\s+table\s+(?:if\s+exists\s+)?(?:only\s+)?` + sqlName)
	sqlColumnDrop = regexp.MustCompile(
		actionStart + `(drop|rename|change)\s+(?:column\s+)?(?:if\s+exists\s+)?` + sqlName + `(?:\s+` + sqlName + `)?`)
	sqlColumnAdd = regexp.MustCompile(actionStart + `add\s+(?:column\s+)?` + sqlName)
	sqlTableDrop = regexp.MustCompile(`(?i)\b(?:drop|rename)\s+(?:table|view)\s+(?:if\s+exists\s+)?` + sqlName)
	sqlTableMake = regexp.MustCompile(
		`(?i)(?:\bcreate\s+(?:table|view)|\brename\s+to)\s+(?:if\s+not\s+exists\s+)?` + sqlName)
	notColumns = strings.Fields("constraint index key primary foreign default not partition check identity")

	oneArgument = regexp.MustCompile(argument)
	tableScope  = regexp.MustCompile(`(?i)\b(?:alter_?|change_|batch_alter_)?table` + arguments)
	columnCall  = regexp.MustCompile(
		`(?i)(->)?\b(drop|remove|rename|alter)(?:_?(columns?|fields?|references?|belongs_to))?` + arguments)
	tableCall = regexp.MustCompile(
		`(?i)\b(?:(?:drop|rename|delete)[_ ]?(?:table|model)|schema::(?:drop|rename))(?:_?if_?exists)?` + arguments)
	// These match what follows the arguments that are names.
	columnAfterTable = regexp.MustCompile(`^\), :(\w+), to:`)
	givesNewName     = regexp.MustCompile(`^(?:[^()]|\([^()]*\))*new_column_name`)
)

// A migration is the forward step of one, with what has been found in it.
type migration struct {
	text  string
	drops []Drop
	// made holds the last line on which each name is created.
	made map[Drop]int
}

// AltersTable reports whether some text has a statement in it that changes, drops or renames a table.
func AltersTable(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"alter table", "drop table", "rename table"}, func(words string) bool {
		return strings.Contains(text, words)
	})
}

// Drops reads, by its spelling alone, what a migration in any programming language drops or renames.
func Drops(text string) []Drop {
	m := &migration{text: forwardPart(lineEnds.Replace(text)), made: map[Drop]int{}}
	m.readSQL()
	m.readCalls()
	slices.SortStableFunc(m.drops, func(a, b Drop) int { return cmp.Compare(a.Line, b.Line) })
	return slices.DeleteFunc(slices.Compact(m.drops), func(d Drop) bool {
		return m.made[Drop{Table: d.Table, Name: d.Name}] >= d.Line
	})
}

func (m *migration) line(offset int) int { return 1 + strings.Count(m.text[:offset], "\n") }

func (m *migration) drop(offset int, table, name string) {
	start := strings.LastIndexByte(m.text[:offset], '\n') + 1
	if name != "" && !IsComment(m.text[start:offset+1]) {
		m.drops = append(m.drops, Drop{table, name, m.line(offset)})
	}
}

func (m *migration) readSQL() {
	for _, made := range matches(sqlTableMake, m.text) {
		m.made[Drop{Name: made.groups[1]}] = m.line(made.start)
	}
	for _, dropped := range matches(sqlTableDrop, m.text) {
		m.drop(dropped.start, "", dropped.groups[1])
	}
	alters := append(matches(sqlAlter, m.text), match{start: len(m.text)})
	for i, alter := range alters[:len(alters)-1] {
		table := alter.groups[1]
		actions, _, _ := strings.Cut(m.text[alter.end:alters[i+1].start], ";")
		for _, added := range matches(sqlColumnAdd, actions) {
			m.made[Drop{Table: table, Name: added.groups[1]}] = m.line(alter.start)
		}
		for _, action := range matches(sqlColumnDrop, actions) {
			verb, name, next := strings.ToLower(action.groups[1]), action.groups[2], action.groups[3]
			switch {
			case strings.EqualFold(name, "to"):
				m.drop(alter.start, "", table)
			case verb == "change" && strings.EqualFold(name, next), slices.Contains(notColumns, strings.ToLower(name)):
			default:
				m.drop(alter.start, table, name)
			}
		}
	}
}

func (m *migration) readCalls() {
	for _, call := range matches(tableCall, m.text) {
		named, rest := splitArguments(call.groups[1])
		// One tool starts the renaming of a column like that of a table, and goes on after the parenthesis.
		if column := columnAfterTable.FindStringSubmatch(m.text[call.end:]); column != nil && rest != nil {
			m.drop(call.start, rest[0], column[1])
		} else {
			m.drop(call.start, "", cmp.Or(named["name"], named["oldname"], named["tablename"], first(rest)))
		}
	}
	for _, call := range matches(columnCall, m.text) {
		m.readColumnCall(call)
	}
}

func (m *migration) readColumnCall(call match) {
	verb, noun := strings.ToLower(call.groups[2]), strings.ToLower(call.groups[3])
	named, names := splitArguments(call.groups[4])
	if verb == "alter" && named["newcolumnname"] == "" && !givesNewName.MatchString(m.text[call.end:]) {
		return
	}
	// A call on a table's builder has one argument less than one that is given its table.
	own := 1
	if verb == "rename" {
		own = 2
	}
	builder := m.tableAround(call.start)
	takesMany := call.groups[1] != "" || noun == "" || strings.HasSuffix(noun, "s")
	table := cmp.Or(named["table"], named["tablename"], named["modelname"])
	switch {
	case table != "":
	case builder != "" && (len(names) <= own || takesMany && names[0] != builder):
		table = builder
	case noun != "" && len(names) > 1:
		table, names = names[0], names[1:]
	default:
		return
	}
	if name := cmp.Or(named["name"], named["oldname"], named["columnname"]); name != "" {
		names = []string{name}
	} else if verb == "rename" || !takesMany {
		names = []string{first(names)}
	}
	for _, name := range names {
		if strings.HasPrefix(noun, "reference") || noun == "belongs_to" {
			name += "_id"
		}
		m.drop(call.start, table, name)
	}
}

// tableAround returns the table of the last builder that starts before an offset.
func (m *migration) tableAround(offset int) string {
	scopes := matches(tableScope, m.text[:offset])
	if scopes == nil {
		return ""
	}
	_, names := splitArguments(scopes[len(scopes)-1].groups[1])
	return first(names)
}

// splitArguments returns the names given by keyword, under the keyword's key, and the others in order.
func splitArguments(list string) (named map[string]string, rest []string) {
	named = map[string]string{}
	for _, argument := range oneArgument.FindAllStringSubmatch(list, -1) {
		if argument[1] == "" {
			rest = append(rest, argument[2])
		} else {
			named[keyOf(argument[1])] = argument[2]
		}
	}
	return named, rest
}

func first(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[0]
}

// forwardPart blanks the step that undoes the migration, and keeps the line numbers.
func forwardPart(text string) string {
	down := downStep.FindStringIndex(text)
	if down == nil {
		return text
	}
	before, rest := text[:down[0]], text[down[0]:]
	up := upStep.FindStringIndex(rest)
	if up == nil || upStep.MatchString(before) {
		return before
	}
	return before + strings.Repeat("\n", strings.Count(rest[:up[0]], "\n")) + rest[up[0]:]
}

type match struct {
	start, end int
	groups     []string
}

func matches(pattern *regexp.Regexp, text string) []match {
	var all []match
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		m := match{start: at[0], end: at[1]}
		for bounds := range slices.Chunk(at, 2) {
			m.groups = append(m.groups, text[max(bounds[0], 0):max(bounds[1], 0)])
		}
		all = append(all, m)
	}
	return all
}
