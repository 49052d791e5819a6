package mention

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Reading says how much evidence a file must give.
type Reading uint8

// The readings.
const (
	// Ignored is for what never runs against the database.
	Ignored Reading = iota
	// Code is source that was not understood. Any spelling counts.
	Code
	// Importer is understood source that may get hold of a library that is not. It can hand
	// that a name as a member, a key or a string; its own variables and parameters do not count.
	Importer
	// Literals is understood source in which no statement is known. It is read as Embedded, but only
	// in its strings. Where it gives the table's name to a query builder it is read as Importer.
	Literals
	// Embedded is a file in which only SQL or a mapping could be unread. With SQL for
	// the table it must spell a column as the database does; with a mapping, any spelling counts.
	Embedded
	// Fragments is understood source, which can only hand a piece of SQL, such as a
	// sort order, to a statement that splices it in. Such pieces count in Literals and Embedded too.
	Fragments
)

// A Name is a column of Table or, when Table is empty, something that stands by itself.
type Name struct {
	Table, Name string
	// Namesakes are the other tables that have such a column.
	Namesakes []string
	// Spliced says that some statement on the table takes text at run time.
	Spliced bool
}

func (n Name) String() string { return strings.TrimPrefix(n.Table+"."+n.Name, ".") }

// A Pattern is a Name made ready for searching. It is safe for concurrent use.
type Pattern struct {
	Name
	key string
	// hint is in the lower case of any line that spells the name.
	hint            string
	exact, fragment *regexp.Regexp
	// These find the name's table as SQL names one, as a mapping does, and as a query builder does.
	inSQL, mapped, built *regexp.Regexp
	// relation is set for a foreign key's column, whose name many ORMs derive from that of a relation.
	relation *regexp.Regexp
}

const (
	wordStart = `(?:^|[^\pL\pN_])`
	wordEnd   = `(?:$|[^\pL\pN_])`
)

// Compile prepares a name.
func Compile(name Name) *Pattern {
	p := &Pattern{Name: name, key: keyOf(name.Name)}
	words := wordsOf(name.Name)
	p.hint = first(words)
	if name.Table == "" {
		p.hint = strings.TrimSuffix(singular(p.hint), "y")
	}
	p.exact = anyOf(wordStart + regexp.QuoteMeta(name.Name) + wordEnd)

	table := quotes + `(?:\w+` + quotes + `\.` + quotes + `)?` + regexp.QuoteMeta(cmp.Or(name.Table, name.Name))
	p.inSQL = anyOf(
		`\b(?:from|join|into|(?-i:UPDATE)|call|table)\s+`+table+wordEnd,
		// Prose such as "update orders" ends with the name, and SQL goes on.
		`\bupdate\s+`+table+`(?:["'\x60]?(?:\s+\w+)?\s+set\b|(?: +\w+)?(?: *(?m:$)| +["']))`,
	)
	p.mapped = anyOf(
		`\btable_?(?:name)?"?\s*[=:]\s*(?:name:\s*)?`+table+wordEnd,
		`@\w*(?:table|entity)\(\s*(?:\w+\s*=\s*)?["']`+table+`["']`,
	)
	p.built = anyOf(
		`(?:from|into|table)\(\s*["']`+table+`["']`,
		`\(["']`+table+`["']\)\s*\.(?:where|select|insert|update|del)`,
	)

	column := `(?:\w+\.)?` + regexp.QuoteMeta(name.Name)
	const opening, sorting = "[\"'`]", `(?:sort|order_?by)`
	pieces := []string{
		opening + `[^"']*\b(?:and|or|where)\s+` + column + `\s*(?:[=<>!]|like\b|in\b|is\b)`,
		opening + `(?:[^"']*[ ,])?` + column + `\s+(?:asc|desc)\b`,
		opening + `[^"']*\b(?:order|group)\s+by\s+` + column + `\b`,
		sorting + `[^@]*["']` + column + `["']`,
	}
	if !strings.Contains(p.key, "sort") { // or else any parameter of the column's name would pass for an order
		pieces = append(pieces, `["']`+column+`["'][^,]*`+sorting)
	}
	p.fragment = anyOf(pieces...)

	if last := len(words) - 1; name.Table != "" && last > 0 && words[last] == "id" {
		const relates = `(?:belongs_?to|foreign_?key|(?:many|one)_?to_?one)`
		stem := wordStart + strings.Join(words[:last], "_?") + wordEnd
		p.relation = anyOf(relates+`.*`+stem, stem+`.*`+relates)
	}
	return p
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
}

// A File is text to search, with what is worked out from it once for all names.
type File struct {
	text, lower string
	phrases     func() map[string]bool
	source      func() source
}

// NewFile prepares a file. Its path counts as evidence of what it is about.
func NewFile(path, text string) *File {
	text = lineEnds.Replace(text)
	return &File{
		text: text, lower: strings.ToLower(text),
		phrases: sync.OnceValue(func() map[string]bool { return phrasesOf(path + " " + text) }),
		source:  sync.OnceValue(func() source { return splitSource(text) }),
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Lines returns the numbers of the lines that spell the name, from 1, in order.
func (f *File) Lines(p *Pattern, reading Reading) []int {
	if reading == Ignored || !strings.Contains(f.lower, p.hint) {
		return nil
	}
	var lines []int
	switch {
	case reading == Code:
		return f.inCode(p, f.text)
	case reading == Fragments:
	case reading != Importer && p.Table != "" && p.mapped.MatchString(f.text):
		lines = f.inCode(p, f.text)
	case reading == Importer, reading == Literals && p.namesOutsideSQL(f.text):
		lines = f.inCode(p, f.source().handed)
	case reading == Literals:
		lines = p.inData(f.source().literals)
	default:
		lines = p.inData(f.text)
	}
	if p.Spliced {
		if pieces := p.lines(f.text, p.fragment.MatchString); pieces != nil && f.isAbout(p.Table) {
			lines = slices.Compact(slices.Sorted(slices.Values(append(lines, pieces...))))
		}
	}
	return lines
}

// LinesBeside is for source with known statements, given their SQL. A name that its strings
// spell and they do not may be in SQL for an unknown library, or be read from a row.
func (f *File) LinesBeside(p *Pattern, knownSQL []string) []int {
	if !strings.Contains(f.lower, p.hint) || !p.isDistinctive() || slices.ContainsFunc(knownSQL, p.exact.MatchString) {
		return nil
	}
	return p.inData(f.source().literals)
}

func (p *Pattern) lines(text string, counts func(line string) bool) []int {
	var lines []int
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.Contains(strings.ToLower(line), p.hint) && !IsComment(line) && counts(line) {
			lines = append(lines, number)
		}
	}
	return lines
}

func (p *Pattern) namesOutsideSQL(text string) bool {
	return p.mapped.MatchString(text) || p.built.MatchString(text)
}

func (p *Pattern) namesTable(text string) bool {
	return p.inSQL.MatchString(text) || p.namesOutsideSQL(text)
}

func (p *Pattern) inData(text string) []int {
	if p.Table == "" {
		return p.lines(text, p.namesTable)
	}
	if lines := p.lines(text, p.exact.MatchString); lines != nil && p.namesTable(text) {
		return lines
	}
	return nil
}

// inCode searches the file's text, or a part of it with the same lines.
func (f *File) inCode(p *Pattern, text string) []int {
	lines := p.lines(text, p.isSpelledOn)
	if lines == nil || p.Table == "" || f.isAbout(p.Table) {
		return lines
	}
	if p.isDistinctive() && !slices.ContainsFunc(p.Namesakes, f.isAbout) {
		return lines
	}
	return nil
}

func (p *Pattern) isDistinctive() bool { return len(p.Namesakes) == 0 || len(wordsOf(p.Name.Name)) > 1 }

func (p *Pattern) isSpelledOn(line string) bool {
	if p.exact.MatchString(line) || p.relation != nil && p.relation.MatchString(line) {
		return true
	}
	for identifier := range identifiers(line) {
		if p.Table == "" && p.spellsModel(identifier) || p.Table != "" && spellsField(identifier, p.key) {
			return true
		}
	}
	return false
}

// spellsModel takes the singular only as a type's name: a variable called order says nothing of the table orders.
func (p *Pattern) spellsModel(identifier string) bool {
	key := keyOf(identifier)
	first, _ := utf8.DecodeRuneInString(identifier)
	return key == p.key || unicode.IsUpper(first) && singular(key) == singular(p.key)
}

func (f *File) isAbout(table string) bool {
	return slices.ContainsFunc(modelKeys(table), func(key string) bool { return f.phrases()[key] })
}

// IsComment reports whether a line is nothing but a comment, in any of the usual notations.
func IsComment(line string) bool {
	line = strings.TrimSpace(line)
	for _, marks := range [][2]string{{"/*", "*/"}, {"<!--", "-->"}} {
		if strings.HasPrefix(line, marks[0]) {
			_, rest, _ := strings.Cut(line, marks[1])
			return rest == ""
		}
	}
	continuesBlock := strings.HasPrefix(line, "* ") && !strings.Contains(strings.ToLower(line), "* from ")
	return continuesBlock || slices.ContainsFunc([]string{"//", "# ", "## ", "-- ", ";;"}, func(mark string) bool {
		return strings.HasPrefix(line, mark)
	})
}
