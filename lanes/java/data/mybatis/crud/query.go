package crud

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Query is what one call adds to a ready-made statement.
type Query struct {
	Terms []Term
	Joins []fact.Join
	// Alias is what the SQL of the terms calls the entity's table, if not by its name.
	Alias string
	// OnlySelected says that the Select terms replace the entity's columns.
	OnlySelected bool
	// WithRecord says that an update is given an entity. It writes every column
	// that it may, unless OnlyAssigned limits it to Assigned.
	WithRecord   bool
	OnlyAssigned bool
	Assigned     []string
	// IsReceiver says that the call is made on the query object, and is not given it.
	IsReceiver bool
	// WritesNulls says that an insert or update stores the fields that are null too.
	WritesNulls bool
	// Opaque names the query objects whose making cannot be seen.
	Opaque []string
	Faults []fact.Fault
}

// A Term is a column or a piece of SQL in one clause. With neither, it is a column that only run time knows.
type Term struct {
	Clause Clause
	// Entity is nil for the statement's own.
	Entity *Entity
	// Column may be fact.AllColumns.
	Column string
	SQL    string
}

// A Clause is a part of a statement.
type Clause uint8

// The clauses. From adds a table, and Tail is text after all the others.
const (
	Where Clause = iota
	Select
	Set
	From
	Group
	Having
	Order
	Tail
)

// Add adds a term unless the query has it.
func (q *Query) Add(term Term) {
	if !slices.Contains(q.Terms, term) {
		q.Terms = append(q.Terms, term)
	}
}

// AddColumn adds a column that code spells out, which may as well be an expression or a list.
func (q *Query) AddColumn(entity *Entity, clause Clause, text string) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
	case sqlsite.IsHole(text) || fact.HasHole(text) && !strings.Contains(strings.ToLower(text), "select"):
		q.Add(Term{Clause: clause})
	case entity.column(text) != nil:
		q.Add(Term{Clause: clause, Column: entity.column(text).Column.Name})
	case clause == Where || clause == Set:
		q.Add(Term{Clause: clause, SQL: text + " = ?"})
	default:
		q.Add(Term{Clause: clause, SQL: text})
	}
}

// AddUnmapped adds a property that the query names and the entity does not map, which the libraries refuse.
// One with a doubt counts only against the change that brings it in.
func (q *Query) AddUnmapped(entity *Entity, property, doubt string) {
	q.Faults = append(q.Faults, fact.Fault{
		Cause: entity.Name + " maps no property " + property, Doubt: doubt, Tolerated: doubt != "",
	})
}

// Texts returns the terms of a clause as SQL.
func (q *Query) Texts(clause Clause) (texts []string) {
	for _, term := range q.Terms {
		text := term.SQL
		switch {
		case term.Clause != clause:
			continue
		case text != "":
		case term.Column == "":
			text = fact.Hole("a column")
		case clause == Where || clause == Set:
			text = term.Column + " = ?"
		default:
			text = term.Column
		}
		texts = append(texts, text)
	}
	return texts
}

// sql puts each piece of SQL in a statement of its own, so that a faulty one costs no other.
func (q *Query) sql(table string) (all []string) {
	from, list := []string{table + " " + q.Alias}, []string{"1"}
	for _, term := range q.Terms {
		switch {
		case term.SQL == "":
		case term.Clause == From:
			from = append(from, term.SQL)
		case term.Clause == Select && !hasModifier(term.SQL):
			list = append(list, term.SQL) // other clauses may name its aliases
		}
	}
	source := " FROM " + strings.Join(strings.Fields(strings.Join(from, " ")), " ")
	for _, term := range q.Terms {
		var text string
		switch term.Clause {
		case Select:
			text = "SELECT " + term.SQL + source
		case Set:
			text = "UPDATE " + table + " SET " + term.SQL
		case From:
			text = "SELECT 1" + source
		case Where:
			text = "SELECT 1" + source + " WHERE " + term.SQL
		default:
			keyword := map[Clause]string{
				Group: " GROUP BY ", Having: " HAVING ", Order: " ORDER BY ", Tail: " WHERE 1 = 1 ",
			}[term.Clause]
			text = "SELECT " + strings.Join(list, ", ") + source + keyword + term.SQL
		}
		if term.SQL != "" && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return all
}

func hasModifier(list string) bool {
	word, _, _ := strings.Cut(strings.ToLower(list), " ")
	return strings.HasPrefix(word, "distinct") || word == "top" || strings.HasPrefix(list, "*")
}
