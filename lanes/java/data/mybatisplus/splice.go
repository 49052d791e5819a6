package mybatisplus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// splice fills the holes through which a statement of the project's own takes in a wrapper.
func splice(q *crud.Query, b mybatis.Binding, a *mybatis.Arguments) {
	conditions := q.Texts(crud.Where)
	for _, name := range q.Opaque {
		conditions = append(conditions, fact.Hole(name))
	}
	segment := "(" + cmp.Or(strings.Join(conditions, ") AND ("), "1 = 1") + ")" +
		clause(" GROUP BY ", q.Texts(crud.Group), ", ") + clause(" HAVING ", q.Texts(crud.Having), " AND ") +
		clause(" ORDER BY ", q.Texts(crud.Order), ", ") + clause(" ", q.Texts(crud.Tail), " ")
	texts := map[string]string{
		"customSqlSegment": "WHERE " + segment, "sqlSegment": segment,
		"sqlSelect": strings.Join(q.Texts(crud.Select), ", "), "sqlSet": strings.Join(q.Texts(crud.Set), ", "),
	}
	for _, hole := range b.Holes() {
		property := propertyOf(hole)
		if text := texts[property]; text != "" {
			a.Set(hole, text)
		} else if property == "sqlSelect" && len(q.Opaque) == 0 {
			a.Settle(hole, false)
		}
	}
}

// propertyOf returns what follows the wrapper's name, which OGNL also lets a mapper spell as its getter.
func propertyOf(hole string) string {
	_, property, _ := strings.Cut(hole, ".")
	if name, isGetter := strings.CutPrefix(strings.TrimSuffix(property, "()"), "get"); isGetter && name != "" {
		return strings.ToLower(name[:1]) + name[1:]
	}
	return property
}

func clause(keyword string, items []string, separator string) string {
	if len(items) == 0 {
		return ""
	}
	return keyword + strings.Join(slices.Compact(items), separator)
}
