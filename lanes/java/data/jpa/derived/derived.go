// Package derived reads the query that Spring Data derives from a method's name.
package derived

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Action is what a derived query does with the rows that it matches.
type Action uint8

// The actions, by the verb that starts the name.
const (
	Find Action = iota
	Count
	Exists
	Delete
)

var verbs = [...]struct {
	word   string
	action Action
}{
	{"find", Find}, {"read", Find}, {"get", Find}, {"query", Find}, {"search", Find}, {"stream", Find},
	{"count", Count}, {"exists", Exists}, {"delete", Delete}, {"remove", Delete},
}

// operators may follow a property, with or without "Is" in front.
var operators = [...]string{
	"", "NotNull", "Null", "Between", "LessThanEqual", "LessThan", "GreaterThanEqual", "GreaterThan", "Before", "After",
	"NotLike", "Like", "StartingWith", "StartsWith", "EndingWith", "EndsWith", "NotEmpty", "Empty",
	"NotContaining", "NotContains", "Containing", "Contains", "NotIn", "In", "Near", "Within",
	"MatchesRegex", "Matches", "Regex", "Exists", "True", "False", "Not", "Equals",
}

var caseModifiers = strings.NewReplacer(
	"AllIgnoreCase", "", "AllIgnoringCase", "", "IgnoreCase", "", "IgnoringCase", "",
)

// NameLength keeps the search for a property path, which backtracks, short. Callers check it.
var NameLength = fact.Cap{Most: 400, Of: "characters in a query method's name"}

// Read adds the conditions and the ordering of a method's name to the plan, and
// returns the properties in the name that the entity lacks.
func Read(name string, e *orm.Entity, plan orm.Plan) (action Action, unknown []string) {
	action, predicate := splitSubject(name)
	root := plan.From(e)
	if action == Exists {
		plan.Whole().Use(root) // it selects the key
	}
	use := func(part string, suffixes ...string) {
		for _, suffix := range suffixes {
			if property, ok := strings.CutSuffix(part, suffix); ok {
				if names := Property(root, property); names != nil {
					plan.Use(plan.Walk(root, names...))
					return
				}
			}
		}
		unknown = append(unknown, withoutSuffix(part, suffixes))
	}
	predicate = caseModifiers.Replace(predicate)
	conditions, ordering, _ := strings.Cut(predicate, "OrderBy")
	var suffixes []string
	for _, operator := range operators {
		suffixes = append(suffixes, operator, "Is"+operator)
	}
	for _, part := range split(conditions, "Or", "And") {
		use(part, suffixes...)
	}
	for _, part := range split(ordering, "Asc", "Desc") {
		use(part, "", "Asc", "Desc")
	}
	return action, unknown
}

func withoutSuffix(part string, suffixes []string) string {
	shortest := part
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(part, suffix); ok && rest != "" && len(rest) < len(shortest) {
			shortest = rest
		}
	}
	return shortest
}

// Nearest splits text such as "AddressZip", which is no path, into the longest path that it starts with and the rest.
// isValue recognises the attributes that no path can go on from.
func Nearest(from orm.Path, text string, isValue func(*orm.Attribute) bool) []string {
	for end := len(text) - 1; end > 0; end-- {
		rest := strings.TrimPrefix(text[end:], "_")
		if !startsUpper(rest) {
			continue
		}
		names, holder := Property(from, text[:end]), from
		for _, name := range names {
			holder = holder.Child(name)
		}
		if names != nil && !isValue(holder.Attributes[0]) {
			return append(names, uncapitalized(rest))
		}
	}
	return []string{uncapitalized(text)}
}

func uncapitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToLower(first)) + text[size:]
}

// splitSubject cuts "findFirstBy" off a name. A name with no such start is all conditions.
func splitSubject(name string) (Action, string) {
	for _, verb := range verbs {
		if rest, ok := strings.CutPrefix(name, verb.word); ok && (rest == "" || startsUpper(rest)) {
			_, predicate, _ := strings.Cut(rest, "By")
			return verb.action, predicate
		}
	}
	return Find, name
}

// split cuts at each keyword that a capital follows.
func split(text string, keywords ...string) []string {
	var parts []string
	start := 0
	for i := 1; i < len(text); i++ {
		for _, keyword := range keywords {
			if rest, ok := strings.CutPrefix(text[i:], keyword); ok && startsUpper(rest) && i > start {
				parts = append(parts, text[start:i])
				start = i + len(keyword)
			}
		}
	}
	if start < len(text) {
		parts = append(parts, text[start:])
	}
	return parts
}

func startsUpper(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r)
}

// Property splits text such as "AddressZipCode" into attribute names, the longest
// first attribute winning. An underscore forces a split, and two stand for one in a name.
// It returns nil if no split fits.
func Property(from orm.Path, text string) []string {
	for end := len(text); end > 0; end-- {
		head, tail := text[:end], text[end:]
		if tail != "" && tail[0] != '_' && !startsUpper(tail) {
			continue
		}
		head = strings.ReplaceAll(head, "__", "_")
		for _, name := range slices.Compact([]string{uncapitalized(head), head}) {
			child := from.Child(name)
			if !child.Known() {
				continue
			}
			if tail == "" {
				return []string{name}
			}
			if rest := Property(child, strings.TrimPrefix(tail, "_")); rest != nil {
				return append([]string{name}, rest...)
			}
		}
	}
	return nil
}
