package layout

import (
	"slices"
	"strings"
)

const maxBlockDepth = 64

// A statement is one line of a Groovy or Kotlin build script, reduced to its
// dotted names and string literals. Scripts are never run.
type statement struct {
	words   []string
	strings []string
	// blocks are the statements that open the enclosing braces, outermost first.
	blocks []statement
}

func (s statement) head() string {
	if len(s.words) == 0 {
		return ""
	}
	return s.words[0]
}

func (s statement) has(fragment string) bool {
	return slices.ContainsFunc(s.words, func(word string) bool { return strings.Contains(word, fragment) })
}

func (s statement) inside(name string) bool {
	return slices.ContainsFunc(s.blocks, func(block statement) bool { return block.head() == name })
}

type scriptSplitter struct {
	statements []statement
	current    statement
	blocks     []statement
	brackets   int
	// continued says that the last token was a comma, so the next line belongs to this one.
	continued bool
}

func splitScript(text string) []statement {
	var s scriptSplitter
	for text != "" {
		text = s.next(text)
	}
	s.end()
	return s.statements
}

// next consumes one token and returns the rest.
func (s *scriptSplitter) next(text string) string {
	switch c := text[0]; {
	case strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return text[len(line):]
	case strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text[2:], "*/")
		return rest
	case c == '"' || c == '\'':
		literal, rest := cutLiteral(text)
		s.current.strings, s.continued = append(s.current.strings, literal), false
		return rest
	case isWordByte(c):
		end := 1
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		s.current.words, s.continued = append(s.current.words, text[:end]), false
		return text[end:]
	default:
		s.punctuate(c)
		return text[1:]
	}
}

func (s *scriptSplitter) punctuate(c byte) {
	switch c {
	case '(', '[':
		s.brackets++
	case ')', ']':
		s.brackets, s.continued = max(s.brackets-1, 0), false
	case ',':
		s.continued = true
	case '{':
		opener := s.end()
		if len(s.blocks) < maxBlockDepth {
			s.blocks = append(slices.Clip(s.blocks), opener)
		}
	case '}':
		s.end()
		s.blocks = s.blocks[:max(len(s.blocks)-1, 0)]
	case '\n', ';':
		if s.brackets == 0 && !s.continued {
			s.end()
		}
	}
}

func (s *scriptSplitter) end() statement {
	ended := s.current
	if len(ended.words) > 0 {
		s.statements = append(s.statements, statement{ended.words, ended.strings, s.blocks})
	}
	s.current, s.brackets, s.continued = statement{}, 0, false
	return ended
}

func isWordByte(c byte) bool {
	return c == '_' || c == '.' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// cutLiteral ends a one-line literal at its line, so that a stray quote costs no more.
func cutLiteral(text string) (literal, rest string) {
	if triple := strings.Repeat(text[:1], 3); strings.HasPrefix(text, triple) {
		literal, rest, _ = strings.Cut(text[3:], triple)
		return literal, rest
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return text[1:i], text[i:]
		case text[0]:
			return text[1:i], text[i+1:]
		}
	}
	return text[1:], ""
}
