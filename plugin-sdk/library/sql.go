package library

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var sqlStart = regexp.MustCompile(`(?is)^[\s(]*(?:` +
	`select\s.+\sfrom\s+\S+(?:\s*$|\s*[,;)]|\s+(?:\w+\s+)?(?:where|join|left|inner|order|group|limit)\s)|` +
	`insert\s+into\s+\S+\s*(?:\(|values|select|set)|update\s+\S+\s+(?:\w+\s+)?set\s+\S+\s*=|` +
	`delete\s+from\s+\S+(?:\s*$|\s+(?:\w+\s+)?where\s))`)

// StartsLikeSQL reports whether text has the outline of a statement, so that a function which is given it, and has no
// row, is worth a gap.
func StartsLikeSQL(text string) bool {
	return len(text) >= len("delete from t") && sqlStart.MatchString(text)
}

// IsAmong reports whether one of the statements holds text, as far as its first hole or line.
func IsAmong(text string, statements []fact.Statement) bool {
	start, _ := fact.KnownPrefix(strings.TrimSpace(text))
	start, _, _ = strings.Cut(start, "\n")
	start = strings.TrimSpace(start)
	return slices.ContainsFunc(statements, func(s fact.Statement) bool {
		return slices.ContainsFunc(s.SQL, func(sql string) bool { return strings.Contains(sql, start) })
	})
}
