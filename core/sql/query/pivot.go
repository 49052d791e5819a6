package query

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// withoutPivots replaces each source with a PIVOT or UNPIVOT by a subquery that has the same columns, from the same
// origins. Both clauses group by all the columns that they do not name, hence the star.
func withoutPivots(tokens sqlscan.Tokens) sqlscan.Tokens {
	for i := 1; i < len(tokens); i++ {
		if !tokens[i].Is("pivot", "unpivot") {
			continue
		}
		open := i + 1
		for tokens.At(open).Is("include", "exclude", "nulls", "xml") {
			open++
		}
		end := tokens.After(open)
		if !tokens.At(open).Is("(") || end < open+2 {
			continue
		}
		if fields := pivotFields(tokens[i].Is("pivot"), tokens[open+1:end-1]); fields != nil {
			start := sourceStart(tokens, i)
			subquery := slices.Concat(words("(select *"), fields, words("from"), tokens[start:i], words(")"))
			tokens, i = slices.Concat(tokens[:start], subquery, tokens[end:]), start+len(subquery)-1
		}
	}
	return tokens
}

// sourceStart returns where the item of a FROM clause that ends before i starts.
func sourceStart(tokens sqlscan.Tokens, i int) int {
	for depth := 0; i > 0; i-- {
		depth += tokens[i-1].Nesting()
		if depth > 0 || depth == 0 && tokens[i-1].Is("from", "join", ",") {
			break
		}
	}
	return i
}

// pivotFields returns the columns that "values FOR keys IN (items)" adds, each after a comma, or nil.
func pivotFields(pivot bool, clause sqlscan.Tokens) (fields sqlscan.Tokens) {
	keysAt, itemsAt := clause.Index("for"), clause.Index("in", "(")
	if keysAt < 1 || itemsAt <= keysAt+1 || clause.After(itemsAt+1) < itemsAt+3 {
		return nil
	}
	keys, items := clause[keysAt+1:itemsAt], clause[itemsAt+2:clause.After(itemsAt+1)-1].Split(",")
	add := func(name string, sources ...sqlscan.Tokens) {
		fields = append(fields, words(", coalesce(null")...)
		for _, source := range sources {
			fields = slices.Concat(fields, words(","), source)
		}
		fields = append(append(fields, words(") as")...),
			sqlscan.Token{Kind: sqlscan.Quoted, Text: `"` + name + `"`, Spaced: true})
	}
	if !pivot {
		for i, item := range items {
			items[i] = item[:item.After(0)] // without the label after AS
		}
		for _, t := range slices.Concat(clause[:keysAt], keys) {
			if t.IsName() {
				add(t.Value(), items...)
			}
		}
		return fields
	}
	for _, aggregate := range clause[:keysAt].Split(",") {
		suffix := ""
		if last := aggregate[len(aggregate)-1]; last.IsName() && len(aggregate) > 1 {
			suffix, aggregate = "_"+last.Value(), aggregate[:aggregate.After(1)]
		}
		for _, item := range items {
			label := item[len(item)-1]
			if label.Kind == sqlscan.String {
				label = sqlscan.Token{Text: "'" + label.Value() + "'"}
			}
			add(label.Value()+suffix, aggregate, keys)
		}
	}
	return fields
}
