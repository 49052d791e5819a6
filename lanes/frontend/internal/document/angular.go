package document

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
)

// readComponents notes what a token of an Angular or AngularJS template may name.
func (d *Document) readComponents(t markup.Token) {
	switch t.Kind {
	case markup.Open:
		d.addElement(t.Name, t.Line)
		for _, a := range t.Attributes {
			name := strings.Trim(a.Name, "[]()*")
			if d.first("attribute", name) {
				d.Attributes = append(d.Attributes, Reference{name, a.Line})
			}
			if name != a.Name || strings.Contains(a.Value, "{{") || name == "ng-controller" {
				d.readNames(a.Value, a.Line)
			}
		}
	case markup.Text:
		for code, line := range markup.Interpolations(t) {
			d.readNames(code, line)
		}
		// Control flow, such as "@if (user(); as u) {", is part of the text.
		if before, block, ok := strings.Cut(t.Text, "@"); ok {
			d.readNames(block, t.Line+strings.Count(before, "\n"))
		}
	default:
	}
}

// readNames lists the dotted names and the pipes in an expression.
func (d *Document) readNames(code string, line int) {
	piped := false
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\'' || c == '"':
			i += max(strings.IndexByte(code[i+1:], c)+1, 0)
		case c == '|':
			piped = !piped // "||" is no pipe
		case isNameByte(c):
			start := i
			for i+1 < len(code) && (isNameByte(code[i+1]) || strings.IndexByte(".?!", code[i+1]) >= 0) {
				i++
			}
			if start == 0 || code[start-1] != '.' {
				d.addName(code[start:i+1], piped, line)
			}
			piped = false
		}
	}
}

var navigation = strings.NewReplacer("?", "", "!", "", "this.", "")

func (d *Document) addName(name string, piped bool, line int) {
	switch name = navigation.Replace(name); {
	case piped && d.first("pipe", name):
		d.Pipes = append(d.Pipes, Reference{name, line})
	case !piped && d.first("path", name):
		d.Paths = append(d.Paths, Reference{name, line})
	}
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}
