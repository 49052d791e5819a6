package mapping

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// sqlWord matches text in quotes, or a name with what makes it something other than a bare column.
var sqlWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)'[^']*'|\b(?:from|join|as)\s+[\w.]+|[\w."` + "`" + `]+(?:\s*\()?`)
})

// qualifyFormulas puts the entity's table in front of its columns in each formula. Hibernate does that even inside a
// subquery, where SQL itself would first look in the subquery's tables.
func (e *entity) qualifyFormulas() {
	attributes := orm.Flatten(e.Attributes)
	for _, a := range attributes {
		if !strings.Contains(strings.ToLower(a.Formula), "select") {
			continue
		}
		a.Formula = sqlWord().ReplaceAllStringFunc(a.Formula, func(word string) string {
			isOwn := slices.ContainsFunc(attributes, func(other *orm.Attribute) bool {
				return other.Table == a.Table && slices.ContainsFunc(other.Columns(), func(column string) bool {
					return strings.EqualFold(column, word)
				})
			})
			if isOwn {
				return unqualified(a.Table) + "." + word
			}
			return word
		})
	}
}
