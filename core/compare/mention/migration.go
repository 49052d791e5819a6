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
	sqlName   = "(?:[\\\\\"'`]*\\w+[\\\\\"'`]*\\.)?[\\\\\"'`]*(\\w+)[\\\\\"'`]*"
	argument  = "\\s*(?:\\w+\\s*(?:=|: )\\s*)?[:\"'`](\\w+)[\"'`]?\\s*"
	arguments = `(?:\s*\(|\s)` + argument + `(?:,` + argument + `)?`
)

var (
	// The way back drops what the way forward made.
	downStep = regexp.MustCompile(`(?i)\b(?:def|function|func|fun|void|async|const)\s+(?:self\.)?down(?:grade)?\b|\bdown\s*[=:(]`)
	upStep   = regexp.MustCompile(`(?i)\b(?:def|function|func|fun|void|async|const)\s+(?:self\.)?up(?:grade)?\b|\bup\s*[=:(]`)

	sqlAlter      = regexp.MustCompile(`(?i)\balter\s+table\s+(?:if\s+exists\s+)?(?:only\s+)?` + sqlName + `([^;\n]*)`)
	sqlColumnDrop = regexp.MustCompile(`(?i)\b(drop|rename)\s+(?:column\s+)?(?:if\s+exists\s+)?` + sqlName)
	sqlColumnAdd  = regexp.MustCompile(`(?i)\badd\s+(?:column\s+)?` + sqlName)
	sqlTableDrop  = regexp.MustCompile(`(?i)\b(?:drop|rename)\s+table\s+(?:if\s+exists\s+)?` + sqlName)
	sqlTableMake  = regexp.MustCompile(`(?i)(?:\bcreate\s+table|\brename\s+to)\s+(?:if\s+not\s+exists\s+)?` + sqlName)
	notColumns    = []string{"constraint", "index", "key", "primary", "foreign", "default", "not", "partition", "check", "identity"}

	tableScope     = regexp.MustCompile(`(?i)(?:\.|::|\b)(?:alter_?|change_|batch_alter_)?table\s*[( ]` + argument)
	callColumnDrop = regexp.MustCompile(`(?i)\b(?:drop|remove|rename)_?(?:column|field)s?` + arguments)
	callTableDrop  = regexp.MustCompile(`(?i)\b(?:drop|rename|delete)_?(?:table|model)(?:_?if_?exists)?` + arguments)
)

// Drops reads, by its spelling alone, what a migration in any programming language drops or renames.
func Drops(text string) []Drop {
	text = forwardPart(lineEnds.Replace(text))
	var drops []Drop
	add := func(offset int, table, name string) {
		line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset+1]
		if !isComment(line) {
			drops = append(drops, Drop{table, name, 1 + strings.Count(text[:offset], "\n")})
		}
	}
	madeAgain := map[Drop]int{}
	for _, m := range matches(sqlTableMake, text) {
		madeAgain[Drop{Name: m.groups[1]}] = m.offset
	}
	for _, alter := range matches(sqlAlter, text) {
		table := alter.groups[1]
		for _, m := range matches(sqlColumnAdd, alter.groups[2]) {
			madeAgain[Drop{Table: table, Name: m.groups[1]}] = alter.offset
		}
		for _, m := range matches(sqlColumnDrop, alter.groups[2]) {
			if name := m.groups[2]; strings.EqualFold(name, "to") {
				add(alter.offset, "", table)
			} else if !slices.Contains(notColumns, strings.ToLower(name)) {
				add(alter.offset, table, name)
			}
		}
	}
	for _, m := range slices.Concat(matches(sqlTableDrop, text), matches(callTableDrop, text)) {
		add(m.offset, "", m.groups[1])
	}
	for _, m := range matches(callColumnDrop, text) {
		// The table is that of the enclosing builder, or else the first argument.
		if scopes := matches(tableScope, text[:m.offset]); scopes != nil && scopes[len(scopes)-1].groups[1] != m.groups[1] {
			add(m.offset, scopes[len(scopes)-1].groups[1], m.groups[1])
		} else if m.groups[2] != "" {
			add(m.offset, m.groups[1], m.groups[2])
		}
	}
	slices.SortStableFunc(drops, func(a, b Drop) int { return cmp.Compare(a.Line, b.Line) })
	return slices.DeleteFunc(drops, func(d Drop) bool {
		offset, found := madeAgain[Drop{Table: d.Table, Name: d.Name}]
		return found && 1+strings.Count(text[:offset], "\n") >= d.Line
	})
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
	offset int
	groups []string
}

func matches(pattern *regexp.Regexp, text string) []match {
	var all []match
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		m := match{offset: at[0]}
		for bounds := range slices.Chunk(at, 2) {
			m.groups = append(m.groups, text[max(bounds[0], 0):max(bounds[1], 0)])
		}
		all = append(all, m)
	}
	return all
}
