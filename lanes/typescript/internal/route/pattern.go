package route

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var optionalCap = fact.Cap{Most: 5, Of: "optional parts of one route"}

func optionalParts(text string) int {
	text = withoutConstraints(text)
	return strings.Count(text, "{") - strings.Count(text, "${") + strings.Count(text, "?")
}

// Patterns spells a path of Express or NestJS as the core does, once for each
// way to take its optional parts.
func Patterns(text string) (patterns []string) {
	text = fact.ParseText(text).Fill(func(name string) string {
		return ":" + cmp.Or(identifier(name[strings.LastIndexByte(name, '.')+1:]), "value")
	})
	for _, variant := range expand(text, optionalCap.Most) {
		segments := strings.Split(variant, "/")
		for i, segment := range segments {
			segments[i] = spell(segment)
		}
		if pattern := path.Clean("/" + strings.Join(segments, "/")); !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// expand takes each "{optional group}" and ":optional?" parameter both ways.
func expand(text string, budget int) []string {
	text = withoutConstraints(text)
	start, end := strings.LastIndexByte(text, '{'), -1
	if start >= 0 {
		end = strings.IndexByte(text[start:], '}')
	}
	if end > 0 && budget > 0 {
		before, group, after := text[:start], text[start+1:start+end], text[start+end+1:]
		if strings.Contains(group, "*") { // the rest of a path may be empty anyway
			return expand(before+group+after, budget-1)
		}
		return append(expand(before+after, budget-1), expand(before+group+after, budget-1)...)
	}
	if mark := strings.IndexByte(text, '?'); mark >= 0 && budget > 0 {
		before, after := text[:mark], text[mark+1:]
		return append(expand(before[:max(0, strings.LastIndexByte(before, '/'))]+after, budget-1), expand(before+after, budget-1)...)
	}
	return []string{text}
}

var constrained = regexp.MustCompile(`:(\w+)\(((?:[^()]|\([^()]*\))*)\)`)

// constraints returns the regular expression of each ":id(\d+)".
func constraints(text string) map[string]string {
	var byName map[string]string
	for _, found := range constrained.FindAllStringSubmatch(text, -1) {
		if byName == nil {
			byName = map[string]string{}
		}
		byName[found[1]] = found[2]
	}
	return byName
}

// withoutConstraints drops the regular expression of ":id(\d+)".
func withoutConstraints(text string) string {
	text = strings.NewReplacer("(.*)", "*", "(*)", "*").Replace(text)
	var out strings.Builder
	depth := 0
	for _, r := range text {
		switch {
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case depth == 0:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func spell(segment string) string {
	switch name := identifier(strings.TrimLeft(segment, ":*")); segment {
	case "*", "**":
		return "**"
	case "*" + name, ":" + name + "*", ":" + name + "+":
		return "{*" + name + "}"
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(segment, ":")
		name := identifier(rest)
		literal, escaped := strings.CutSuffix(before, `\`)
		out.WriteString(literal)
		switch {
		case !found:
			return out.String()
		case escaped || name == "":
			out.WriteString(":" + name)
		default:
			out.WriteString("{" + name + "}")
		}
		segment = rest[len(name):]
	}
}

// identifier returns the name that text starts with.
func identifier(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool {
		return r != '_' && r < 0x80 && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
	if end < 0 {
		return text
	}
	return text[:end]
}

// Covers reports whether a pattern, as Patterns spells it, matches a route's own spelling.
func Covers(pattern, route string) bool {
	want, have := strings.Split(strings.Trim(pattern, "/"), "/"), strings.Split(strings.Trim(route, "/"), "/")
	for i, segment := range want {
		switch prefix, wild := strings.CutSuffix(segment, "*"); {
		case segment == "**" || strings.HasPrefix(segment, "{*"):
			return true
		case i >= len(have):
			return false
		case wild:
			return strings.HasPrefix(have[i], prefix)
		case segment != have[i] && (!strings.HasPrefix(segment, "{") || have[i] == ""):
			return false
		}
	}
	return len(want) == len(have)
}
