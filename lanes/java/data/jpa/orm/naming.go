package orm

import (
	"strings"
	"unicode"
)

// Naming holds the naming strategies of one persistence unit.
type Naming struct {
	// Snake turns camelCase into snake_case, in explicit names too.
	Snake bool
	// Digits makes a digit count as a lower-case letter for Snake, as it does from Hibernate 6.
	Digits bool
	// JoinTableByAttribute names a join table after the attribute, as Spring Boot
	// does, and not after the target's table.
	JoinTableByAttribute bool
	// EmbeddedPath puts an embedded attribute's name in front of its columns.
	EmbeddedPath bool
}

// Physical returns the name that the database sees.
func (n Naming) Physical(logical string) string {
	name := strings.Trim(logical, "`\"[]")
	if !n.Snake {
		return name
	}
	small := func(r rune) bool { return unicode.IsLower(r) || (n.Digits && unicode.IsDigit(r)) }
	runes := []rune(name)
	var physical strings.Builder
	for i, r := range runes {
		if i > 0 && i+1 < len(runes) && unicode.IsUpper(r) && small(runes[i-1]) && small(runes[i+1]) {
			physical.WriteByte('_')
		}
		physical.WriteRune(unicode.ToLower(r))
	}
	return physical.String()
}
