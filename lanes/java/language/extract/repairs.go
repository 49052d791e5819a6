package extract

import (
	"regexp"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

const annotationPattern = `@[\w.]*\w\s*(?:\((?:"[^"]*"|[^()"])*\))?\s*`

// repairs lists the valid Java that the grammar rejects.
func repairs() []syntax.Repair {
	blank, name := (*syntax.Draft).Blank, (*syntax.Draft).Name
	return []syntax.Repair{
		patterns,
		// import module a.b; reads as a static import, which importDeclaration tells by its text.
		syntax.Respell(`\bimport\s+(module)\s+\w`, func(d *syntax.Draft, start, _ int) { d.Put(start, "static") }),
		// After other statements, super(…) and this(…) read as calls, which call tells by their text.
		syntax.Respell(`\b(super|this)\s*\(`, name),
		syntax.Respell(`[;{}]\s*(<[^;{}()]*>)\s*(?:super|this)\s*\(`, blank),
		// String @NonNull ... names
		syntax.Respell(`((?:`+annotationPattern+`)+)\.\.\.`, blank),
		// 1__000, 0_7, 00L
		syntax.Respell(`\b(\d\w*__\w+|0[0-9_]+[lL]?)\b`, func(d *syntax.Draft, start, end int) {
			d.Put(start, strings.Repeat("1", end-start))
		}),
		// Currency signs and Unicode escapes in names, and \uuu0041 anywhere.
		syntax.Respell(`(\p{Sc})`, name),
		syntax.Respell(`[^\\](\\)u+[[:xdigit:]]{4}`, name),
	}
}

var (
	patternStart     = regexp.MustCompile(`\b(case|instanceof)\s+[\pL_$@]`)
	patternModifiers = regexp.MustCompile(`^(?:final\s|` + annotationPattern + `)`)
	typeName         = regexp.MustCompile(`^\s*([\pL\pN_$]+(?:\s*\.\s*[\pL\pN_$]+)*)\s*`)
	variableName     = regexp.MustCompile(`^(?:\s*\[\s*\])*\s*([\pL\pN_$]*)\s*`)
)

// patterns mends the patterns that the grammar lacks: those with modifiers, records
// with qualified names, and several patterns in one label.
func patterns(d *syntax.Draft) {
	for match := range d.Matches(patternStart) {
		list := readPatterns(d, match[3], d.Text()[match[2]] == 'c')
		if len(list) < 2 {
			continue
		}
		// Such a label declares no variable. Each pattern becomes "Type()", which label reads as one.
		for _, p := range list {
			if p.end-p.nameEnd >= len("()") && !p.constant {
				d.Name(p.nameStart, p.nameEnd)
				d.Blank(p.nameEnd, p.end)
				d.Put(p.nameEnd, "()")
			}
		}
	}
}

// A patternExtent is where a pattern lies, and the name of its type.
type patternExtent struct {
	nameStart, nameEnd, end int
	// constant marks a bare name, which is no pattern in a label.
	constant bool
}

func readPatterns(d *syntax.Draft, at int, several bool) (list []patternExtent) {
	for {
		p, found := readPattern(d, at)
		if !found {
			return list
		}
		list = append(list, p)
		rest, more := strings.CutPrefix(strings.TrimLeft(d.Text()[p.end:], " \t\r\n"), ",")
		if !more || !several {
			return list
		}
		at = len(d.Text()) - len(rest)
	}
}

func readPattern(d *syntax.Draft, at int) (p patternExtent, found bool) {
	text := d.Text()
	at = blankModifiers(d, at)
	match := typeName.FindStringSubmatchIndex(text[at:])
	if match == nil {
		return p, false
	}
	p.nameStart, p.nameEnd, p.end = at+match[2], at+match[3], at+match[1]
	if strings.HasPrefix(text[p.end:], "<") {
		if p.end = syntax.AfterBracket(text, p.end); p.end < 0 {
			return p, false
		}
	}
	match = variableName.FindStringSubmatchIndex(text[p.end:])
	nameStart, nameEnd, next := p.end+match[2], p.end+match[3], p.end+match[1]
	if nameStart < nameEnd || !strings.HasPrefix(text[next:], "(") {
		if text[nameStart:nameEnd] == "when" {
			d.Name(nameStart, nameEnd)
		}
		p.constant, p.end = nameStart == nameEnd, nameEnd
		return p, true
	}
	if p.end = syntax.AfterBracket(text, next); p.end < 0 {
		return p, false
	}
	if strings.Contains(text[p.nameStart:p.nameEnd], ".") {
		d.Name(p.nameStart, p.nameEnd)
	}
	readPatterns(d, next+1, true)
	return p, true
}

// blankModifiers returns the offset after those that start at an offset.
func blankModifiers(d *syntax.Draft, at int) int {
	for {
		rest := strings.TrimLeft(d.Text()[at:], " \t\r\n")
		if !strings.HasPrefix(rest, "@") && !strings.HasPrefix(rest, "final") {
			return at
		}
		match := patternModifiers.FindStringIndex(rest)
		if match == nil {
			return at
		}
		start := len(d.Text()) - len(rest)
		at = start + match[1]
		d.Blank(start, at)
	}
}
