package ormcall

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Scope holds the entities that the pieces of SQL in one query can name.
type Scope struct {
	// Main is the entity of bare names, if there is one.
	Main    *orm.Entity
	Aliases map[string]*orm.Entity
	// Table finds the entity of a table that a subquery selects from.
	Table func(name string) *orm.Entity
}

// Fragment touches the attributes and columns that a piece of SQL names: as alias.name, or bare
// for the main entity. The core cannot do this, since the text may hold attributes as well as columns.
func (q Query) Fragment(scope Scope, v *eval.Value, mode fact.Mode) {
	for _, element := range q.Elements(v) {
		several := element.Present().Kind == eval.Union
		for _, text := range element.Alternatives() {
			if !text.Absent() {
				q.fragment(scope, text, mode, several)
			}
		}
	}
}

func (q Query) fragment(scope Scope, text *eval.Value, mode fact.Mode, isOneOfSeveral bool) {
	sql := text.Spelled(q.Node()).Text
	words := SQLNames(sql)
	inner, last := q.subqueries(scope, words)
	for _, word := range words {
		alias, name, dotted := strings.Cut(word, ".")
		e, isInner := inner[alias]
		if !isInner {
			e = scope.Aliases[alias]
		}
		switch {
		case !dotted:
			q.Maybe(true).touchName(last, word, text, mode)
			q.touchName(scope.Main, word, text, mode)
		case e == nil || name == "" || q.touchName(e, name, text, mode):
		default:
			q.unmapped(e, name, mode, !isOneOfSeveral || q.spells(sql))
		}
	}
}

// Named touches the attribute or the column of that name, which reaches the database as it is if the entity
// has neither.
func (q Query) Named(e *orm.Entity, name string, mode fact.Mode) {
	if !q.touchName(e, name, eval.Anything, mode) {
		q.unmapped(e, name, mode, !q.IsDoubted())
	}
}

// unmapped records a name that is no attribute, and so reaches the database as it is written.
// The schema may have such a column all the same, and then has the last word.
func (q Query) unmapped(e *orm.Entity, name string, mode fact.Mode, isSpelled bool) {
	if isSpelled && !strings.Contains(name, ".") {
		q.Touch(mode, e.Primary.Table, name)
	}
	q.Doubting("it may be a column that the entity does not map").Lacks(e, "field", name)
}

// touchName reports whether the entity has an attribute or a column of that name.
func (q Query) touchName(e *orm.Entity, name string, source *eval.Value, mode fact.Mode) bool {
	if e == nil {
		return false
	}
	if strings.HasSuffix(name, hole) {
		q.AnyColumn(e, mode, source)
		return true
	}
	if a := q.Attribute(e, name); a != nil {
		if mode == fact.Read {
			q.Use(a.Path())
		} else {
			q.Columns(mode, a)
		}
		return true
	}
	for _, a := range q.Stored(e, fact.Read) {
		for _, column := range a.Columns() {
			if column == name {
				q.Touch(mode, a.Table, column)
				return true
			}
		}
	}
	return false
}

// subqueries reads the tables that SQL names after FROM or JOIN. It returns them by name and
// alias, with nil for a table of no entity, and the last entity among them.
func (q Query) subqueries(scope Scope, words []string) (aliases map[string]*orm.Entity, last *orm.Entity) {
	aliases = map[string]*orm.Entity{}
	for i := 1; i < len(words) && scope.Table != nil; i++ {
		if !strings.EqualFold(words[i-1], "from") && !strings.EqualFold(words[i-1], "join") {
			continue
		}
		table := strings.TrimPrefix(words[i], "public.")
		if strings.Contains(table, ".") {
			continue // as in EXTRACT(year FROM p.created)
		}
		e := scope.Table(table)
		if e != nil {
			q.Rule("subquery").Touch(fact.Read, e.Primary.Table)
		}
		aliases[table], last = e, cmp.Or(e, last)
		if rest := words[i+1:]; len(rest) > 1 && strings.EqualFold(rest[0], "as") {
			aliases[rest[1]] = e
		} else if len(rest) > 0 {
			aliases[rest[0]] = e
		}
	}
	return aliases, last
}

const hole = "${}"

var unquoter = strings.NewReplacer(`"`, "", "`", "")

// SQLNames returns the dotted names in a piece of SQL, without strings and
// parameters. A hole counts as a name where a column could stand.
func SQLNames(sql string) (found []string) {
	end := "\n'}" // closes a name, a comment, a string or a hole that the text leaves open
	sql = unquoter.Replace(sql) + end
	for at := 0; at < len(sql)-len(end); {
		rest := sql[at:]
		length := strings.IndexFunc(rest, func(r rune) bool {
			return r != '_' && r != '.' && r != ':' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		name, _, _ := strings.Cut(rest[:length], ":")
		switch {
		case fact.StartsWithHole(rest[length:]):
			before := strings.TrimSpace(sql[:at])
			if name != "" || length == 0 && (before == "" || !strings.ContainsAny(before[len(before)-1:], "=<>(,%")) {
				found = append(found, name+hole)
			}
			length += strings.IndexByte(rest[length:], '}') + 1
		case rest[0] == '\'':
			length = strings.IndexByte(rest[1:], '\'') + 2
		case strings.HasPrefix(rest, "--"):
			length = strings.IndexByte(rest, '\n')
		case name != "":
			found = append(found, name)
		}
		at += max(1, length)
	}
	return found
}
