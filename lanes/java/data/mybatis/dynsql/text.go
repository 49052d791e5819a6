package dynsql

import (
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Tidy drops the comments of a piece of SQL and shrinks its white space, so
// that pieces can be joined on one line and compared whatever their layout.
func Tidy(sql string) string {
	var room [1 << 10]byte
	out := room[:0]
	var quote, gap byte
	keepLineEnd := false
	for i := 0; i < len(sql); i++ {
		c := sql[i]
		if quote != 0 {
			if c == quote {
				quote = 0
			}
			out = append(out, c)
			continue
		}
		if c == '/' || c == '-' || c == '#' {
			if n := commentLength(sql[i:]); n > 0 {
				i, c = i+n-1, ' '
			}
		}
		switch {
		case c == '\n' && keepLineEnd:
			out = append(out, c)
			keepLineEnd, gap = false, 0
		case c <= ' ':
			gap = ' '
		default:
			if gap != 0 && len(out) > 0 {
				out = append(out, gap)
			}
			gap = 0
			out = append(out, c)
			if c == '\'' || c == '"' || c == '`' {
				quote = c
			}
			// "#word" is a comment in MySQL and a table in SQL Server; its line must end either way.
			keepLineEnd = keepLineEnd || c == '#' && !strings.HasPrefix(sql[i:], "#{")
		}
	}
	return string(out)
}

func commentLength(s string) int {
	if len(s) < 2 {
		return 0
	}
	switch {
	case s[0] == '/' && s[1] == '*':
		if end := strings.Index(s[2:], "*/"); end >= 0 {
			return end + 4
		}
	case s[0] == '-' && s[1] == '-', s[0] == '#' && (s[1] == ' ' || s[1] >= 0x80):
		if end := strings.IndexByte(s, '\n'); end >= 0 {
			return end
		}
		return len(s)
	}
	return 0
}

// BindParameters replaces each "#{…}" with "?".
func BindParameters(sql string) string {
	return replaceMarks(sql, "#{", func(string) (string, bool) { return "?", true })
}

// Splice replaces each "${…}" for which value has an answer.
func Splice(sql string, value func(expression string) (string, bool)) string {
	return replaceMarks(sql, "${", value)
}

func markHoles(sql string) string {
	return Splice(sql, func(expression string) (string, bool) { return fact.Hole(expression), true })
}

func replaceMarks(sql, open string, value func(string) (string, bool)) string {
	start := strings.Index(sql, open)
	if start < 0 {
		return sql
	}
	var out strings.Builder
	out.Grow(len(sql))
	for ; start >= 0; start = strings.Index(sql, open) {
		end := closingBrace(sql, start+len(open))
		if end < 0 {
			break
		}
		if text, ok := value(strings.TrimSpace(sql[start+len(open) : end])); ok {
			out.WriteString(sql[:start])
			out.WriteString(text)
		} else {
			out.WriteString(sql[:end+1])
		}
		sql = sql[end+1:]
	}
	out.WriteString(sql)
	return out.String()
}

func closingBrace(s string, from int) int {
	depth := 0
	for i := from; i < len(s); i++ {
		switch s[i] {
		case '{':
			depth++
		case '}':
			if depth == 0 {
				return i
			}
			depth--
		}
	}
	return -1
}

// around applies the wrap to the rendered children of its node.
func (w *Wrap) around(body string) string {
	body = strings.Trim(body, " ")
	if body == "" {
		return ""
	}
	for word := range strings.SplitSeq(w.DropFirst, "|") {
		word = strings.TrimSpace(word)
		if n := len(word); n > 0 && n <= len(body) && strings.EqualFold(body[:n], word) && !insideWord(body, n) {
			body = body[n:]
			break
		}
	}
	for word := range strings.SplitSeq(w.DropLast, "|") {
		word = strings.TrimSpace(word)
		if at := len(body) - len(word); word != "" && at >= 0 && strings.EqualFold(body[at:], word) &&
			!insideWord(body, at) {
			body = body[:at]
			break
		}
	}
	return w.Prefix + " " + strings.Trim(body, " ") + " " + w.Suffix
}

func insideWord(s string, at int) bool {
	return at > 0 && at < len(s) && IsWordByte(s[at-1]) && IsWordByte(s[at])
}

// IsWordByte reports whether c can be part of an unquoted name or number.
func IsWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
