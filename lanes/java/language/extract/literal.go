package extract

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// literal reports whether n was one.
func (b *builder) literal(n syntax.Node) bool {
	text, op := n.Text(), uint8(ir.LiteralNull)
	switch n.Kind() {
	case "null_literal":
	case "true", "false":
		op = ir.LiteralBool
	case "string_literal":
		text, op = stringValue(text), ir.LiteralString
	case "character_literal":
		text, op = stringValue(text), ir.LiteralChar
	case "decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal":
		if op = ir.LiteralInt; strings.ContainsAny(text, "lL") {
			text, op = text[:len(text)-1], ir.LiteralLong
		}
		if value, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 0, 64); err == nil {
			text = strconv.FormatInt(value, 10)
		}
	case "decimal_floating_point_literal", "hex_floating_point_literal":
		if op = ir.LiteralDouble; strings.HasSuffix(text, "f") || strings.HasSuffix(text, "F") {
			op = ir.LiteralFloat
		}
		text = strings.TrimRight(text, "fFdD")
	default:
		return false
	}
	b.leaf(ir.Literal, text, n).Op = op
	return true
}

func stringValue(quoted string) string {
	if block, ok := strings.CutPrefix(quoted, `"""`); ok {
		return unescape(stripIndent(strings.TrimSuffix(block, `"""`)))
	}
	if len(quoted) < 2 {
		return ""
	}
	return unescape(quoted[1 : len(quoted)-1])
}

// stripIndent removes what a text block's lines have in common, as the compiler does.
func stripIndent(block string) string {
	lines := strings.Split(block, "\n")[1:]
	indent := len(block)
	for i, line := range lines {
		if content := strings.TrimLeft(line, " \t\r"); content != "" || i == len(lines)-1 {
			indent = min(indent, len(line)-len(content))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(indent, len(line)):], " \t\r")
	}
	return strings.Join(lines, "\n")
}

var escapes = map[byte]string{'n': "\n", 't': "\t", 'r': "\r", 'b': "\b", 'f': "\f", 's': " ", '\n': ""}

func unescape(text string) string {
	var value strings.Builder
	for {
		before, after, _ := strings.Cut(text, `\`)
		if after == "" {
			return strings.ToValidUTF8(value.String()+before, "\uFFFD")
		}
		value.WriteString(before)
		var meaning string
		meaning, text = escape(after)
		value.WriteString(meaning)
	}
}

// escape reads the sequence that follows a backslash.
func escape(text string) (meaning, rest string) {
	if meaning, ok := escapes[text[0]]; ok {
		return meaning, text[1:]
	}
	if first, rest, ok := codeUnit(text); ok {
		if second, after, ok := codeUnit(strings.TrimPrefix(rest, `\`)); ok && utf16.IsSurrogate(first) {
			return string(utf16.DecodeRune(first, second)), after
		}
		return string(first), rest
	}
	for digits := min(3, len(text)); digits > 0; digits-- {
		if code, err := strconv.ParseUint(text[:digits], 8, 8); err == nil {
			return string(rune(code)), text[digits:]
		}
	}
	return text[:1], text[1:]
}

func codeUnit(text string) (unit rune, rest string, ok bool) {
	digits := strings.TrimLeft(text, "u")
	if len(digits) < len("XXXX") || digits == text {
		return 0, "", false
	}
	code, err := strconv.ParseUint(digits[:4], 16, 16)
	return rune(code), digits[4:], err == nil
}
