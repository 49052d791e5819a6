package mybatis

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Arguments is what one call site settles of the statement that it runs.
type Arguments struct {
	// Holes gives the alternative texts of some "${…}".
	Holes map[string][]string
	// Given says of some parameters whether they hold anything.
	Given map[string]bool
	// Order lists what a paging plugin puts first in the statement's ORDER BY.
	Order []string
}

func (a Arguments) settleAnything() bool { return len(a.Holes)+len(a.Given)+len(a.Order) > 0 }

func orderedBy(sql string, order []string) string {
	if len(order) == 0 {
		return sql
	}
	const keyword = " order by "
	at := strings.LastIndex(strings.Map(lowerASCII, sql), keyword)
	// One that lies inside parentheses belongs to a subquery or a window.
	if at < 0 || strings.Count(sql[at:], ")") > strings.Count(sql[at:], "(") {
		return sql + keyword + strings.Join(order, ", ")
	}
	return sql[:at] + keyword + strings.Join(order, ", ") + ", " + sql[at+len(keyword):]
}

// lowerASCII keeps the length of a text.
func lowerASCII(r rune) rune {
	if r < unicode.MaxASCII {
		return unicode.ToLower(r)
	}
	return r
}

func (a Arguments) alternatives() int {
	most := 1
	for _, texts := range a.Holes {
		most = max(most, len(texts))
	}
	return most
}

// A rendering is a statement's SQL for each database that it tells apart.
type rendering struct {
	variants  []variant
	fragments []*definition
	problems  []string
	caps      []fact.Cap
	holes     []string
}

type variant struct {
	database string
	sql      []string
	// parameters is empty for a statement that stores nothing, and otherwise as long as sql.
	parameters [][]string
}

// render renders d's statement or one of its key queries.
func (d *definition) render(statement *mapperxml.Statement, arguments Arguments) *rendering {
	r := &rendering{}
	own := cmp.Or(statement.Database, d.database)
	for databases := []string{own}; len(r.variants) < len(databases); {
		v := variant{database: databases[len(r.variants)]}
		for i := range arguments.alternatives() {
			result := dynsql.Render(statement.Body, v.database, dynsql.Environment{
				Fragment: func(id, database string) dynsql.Fragment { return r.include(d, id, database) },
				Variable: func(name string) (string, bool) {
					if texts := arguments.Holes[name]; len(texts) > 0 {
						return texts[i%len(texts)], true
					}
					text, fixed := d.source.variable(name)
					if !fixed {
						r.holes = union(r.holes, name)
					}
					return text, fixed
				},
				Given: arguments.Given, NameParameters: statement.Writes(),
			})
			for k, sql := range result.SQL {
				if statement.Writes() {
					v.sql, v.parameters = append(v.sql, sql), append(v.parameters, result.Parameters[k])
				} else {
					v.sql = union(v.sql, orderedBy(sql, arguments.Order))
				}
			}
			r.problems, r.caps = union(r.problems, result.Problems...), union(r.caps, result.Caps...)
			for _, database := range result.Databases {
				if own == "" && !slices.ContainsFunc(databases, func(known string) bool {
					return strings.EqualFold(known, database)
				}) && !d.hasVariant(database) {
					databases = append(databases, database)
				}
			}
		}
		r.variants = append(r.variants, v)
	}
	return r
}

func (d *definition) hasVariant(database string) bool {
	return slices.ContainsFunc(d.variants(), func(other *definition) bool {
		return strings.EqualFold(other.database, database)
	})
}

func union[T comparable](all []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// include looks in the statement's namespace, as MyBatis does, then in those of the fragments so far.
func (r *rendering) include(d *definition, id, database string) (fragment dynsql.Fragment) {
	candidates := d.source.resolve(fragmentSort, id)
	for i := len(r.fragments) - 1; i >= 0 && len(candidates) == 0; i-- {
		candidates = r.fragments[i].source.resolve(fragmentSort, id)
	}
	for _, c := range candidates {
		if c.database != "" {
			fragment.Databases = append(fragment.Databases, c.database)
		}
	}
	if chosen := d.choose(candidates, database); chosen != nil {
		fragment.Found, fragment.Body = true, chosen.statement.Body
		r.fragments = union(r.fragments, chosen)
	}
	return fragment
}

// choose picks the fragment or result map that d gets on a database, preferring its own file's.
func (d *definition) choose(candidates []*definition, database string) *definition {
	chosen := forDatabase(candidates, database)
	for _, c := range candidates {
		if chosen != nil && c.source == d.source && c.sameDialect(chosen) {
			return c
		}
	}
	return chosen
}

var variablePrefixes = []string{
	"mybatis.configuration-properties.", "mybatis.configuration.variables.",
	"mybatis-plus.configuration-properties.", "mybatis-plus.configuration.variables.",
}

// variable returns the value of a constant, "@com.acme.Tables@ORDERS", or of a configured
// property. Of those it takes only what can be a name, since the result is stored.
func (s *source) variable(name string) (string, bool) {
	w := s.file.World()
	if reference, ok := strings.CutPrefix(name, "@"); ok {
		class, path, _ := strings.Cut(reference, "@")
		return constant(w.Class(class, s.file), path)
	}
	for _, prefix := range variablePrefixes {
		if value := w.Config.For(s.file.Module).Get(prefix + name); value != "" {
			return value, !strings.ContainsFunc(value, func(r rune) bool {
				return r != '.' && (r > 'z' || !dynsql.IsWordByte(byte(r)))
			})
		}
	}
	return "", false
}

// constant folds "NAME", and takes "NAME.code" for a parameter if the property is a number.
func constant(class *model.Class, path string) (string, bool) {
	name, property, _ := strings.Cut(path, ".")
	field := class.Field(name)
	if property != "" {
		return "?", sqlsite.IsNumber(field.Type().Erasure().Field(property).Type())
	}
	value := field.Const()
	return value.Text, value.Kind == model.String || value.Kind == model.Number
}

type renderingMemo struct{ *definition }

// shared returns the rendering that holds for every caller.
func (d *definition) shared() *rendering {
	return model.Memo(d.source.file.World(), renderingMemo{d}, func() *rendering {
		return d.render(d.statement, Arguments{})
	})
}
