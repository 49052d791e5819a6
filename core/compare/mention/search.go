package mention

import (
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
	// Embedded is a file in which only SQL or a mapping could be unread. It must
	// name the table as those do, and spell a column as the database does.
	Embedded
	// Fragments is understood source, which can only hand a piece of SQL, such as a
	// sort order, to a statement that splices it in. Such pieces count in every reading.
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
	hint                     string
	exact, asTable, fragment *regexp.Regexp
}

// Compile prepares a name.
func Compile(name Name) *Pattern {
	p := &Pattern{Name: name, key: keyOf(name.Name)}
	if words := wordsOf(name.Name); len(words) > 0 {
		p.hint = words[0]
	}
	table, word := name.Table, regexp.QuoteMeta(name.Name)
	if table == "" {
		table, p.hint = name.Name, strings.TrimSuffix(singular(p.hint), "y")
	}
	const before, after = `(?:^|[^\pL\pN_])`, `(?:$|[^\pL\pN_])`
	const quotes = "[\\\\\"'`\\[\\]]*"
	p.exact = regexp.MustCompile(`(?i)` + before + word + after)
	p.asTable = regexp.MustCompile(`(?i)\b(?:(?:from|join|into|update|call|table)\s+|table_?(?:name)?"?\s*[=:]\s*(?:name:\s*)?)` +
		quotes + `(?:\w+` + quotes + `\.` + quotes + `)?` + regexp.QuoteMeta(table) + after)
	column := `(?:\w+\.)?` + word
	p.fragment = regexp.MustCompile(`(?i)["'` + "`" + `](?:[^"']*\b(?:and|or|where)\s+` + column + `\s*(?:[=<>!]|like\b|in\b|is\b)|` +
		`(?:[^"']*[ ,])?` + column + `\s+(?:asc|desc)\b|[^"']*\b(?:order|group)\s+by\s+` + column + `\b)|` +
		`(?:sort|order_?by).*["']` + column + `["']|["']` + column + `["'].*(?:sort|order_?by)`)
	return p
}

// A File is text to search, with what is worked out from it once for all names.
type File struct {
	text, lower string
	phrases     func() map[string]bool
}

// NewFile prepares a file. Its path counts as evidence of what it is about.
func NewFile(path, text string) *File {
	text = lineEnds.Replace(text)
	phrases := sync.OnceValue(func() map[string]bool { return phrasesOf(path + " " + text) })
	return &File{text: text, lower: strings.ToLower(text), phrases: phrases}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Lines returns the numbers of the lines that spell the name, from 1.
func (f *File) Lines(p *Pattern, reading Reading) []int {
	if reading == Ignored || reading == Fragments && !p.Spliced || !strings.Contains(f.lower, p.hint) {
		return nil
	}
	lines := f.linesAs(p, reading)
	if lines == nil && reading == Embedded && p.Spliced {
		return f.linesAs(p, Fragments)
	}
	return lines
}

func (f *File) linesAs(p *Pattern, reading Reading) []int {
	var lines []int
	number := 0
	for line := range strings.Lines(f.text) {
		number++
		if strings.Contains(strings.ToLower(line), p.hint) && !isComment(line) && p.isOn(line, reading) {
			lines = append(lines, number)
		}
	}
	if lines == nil || p.Table != "" && !f.couldMean(p, reading) {
		return nil
	}
	return lines
}

func (p *Pattern) isOn(line string, reading Reading) bool {
	switch {
	case reading == Fragments:
		return p.fragment.MatchString(line)
	case reading == Embedded && p.Table == "":
		return p.asTable.MatchString(line)
	case p.exact.MatchString(line):
		return true
	case reading == Embedded:
		return false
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

// couldMean reports whether a column's name in this file could be that of its table.
func (f *File) couldMean(p *Pattern, reading Reading) bool {
	ours := f.isAbout(p.Table)
	switch reading {
	case Embedded:
		return p.asTable.MatchString(f.text)
	case Fragments:
		return ours
	default:
		distinctive := len(p.Namesakes) == 0 || len(wordsOf(p.Name.Name)) > 1
		return ours || distinctive && !slices.ContainsFunc(p.Namesakes, f.isAbout)
	}
}

func (f *File) isAbout(table string) bool {
	return slices.ContainsFunc(modelKeys(table), func(key string) bool { return f.phrases()[key] })
}

func isComment(line string) bool {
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
