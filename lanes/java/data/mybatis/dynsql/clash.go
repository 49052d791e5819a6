package dynsql

import (
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A role is as much as clashes needs to know of a token.
type role uint8

const (
	edge       role = iota // the start or end of a statement
	name                   // an identifier
	value                  // a parameter or literal
	closer                 // a closing bracket
	comma                  // wants something on both sides, as connective does
	connective             // AND, OR
	comparator
	direction // ASC, DESC
	opener    // wants something after it
	starter   // begins a statement
	linker    // lets a statement begin inside another
	other
	// The clauses of a statement, in their order.
	fromClause
	whereClause
	groupClause
	havingClause
	orderClause
	limitClause
)

// clashes counts the places where SQL reads like alternatives put side by
// side. Only differences in the count matter, so a false alarm in the fixed
// part of a statement is harmless.
func clashes(sql string) int {
	count := 0
	clauses := []role{edge} // the latest clause at each depth of brackets
	var before, last role
	for i := 0; i < len(sql); {
		if sql[i] <= ' ' {
			i++
			continue
		}
		first := sql[i]
		next, length := scan(sql[i:])
		i += length
		clause := &clauses[len(clauses)-1]
		if misplaced(before, last, next, *clause) {
			count++
		}
		switch {
		case first == '(':
			clauses = append(clauses, edge)
		case next == closer && len(clauses) > 1:
			clauses = clauses[:len(clauses)-1]
		case next >= fromClause:
			*clause = next
		case next == starter || next == edge:
			*clause = edge
		}
		before, last = last, next
	}
	if wantsMore(last) {
		count++
	}
	return count
}

func misplaced(before, last, next, clause role) bool {
	switch {
	case next >= fromClause:
		return next <= clause || wantsMore(last)
	case next == comma || next == closer:
		return wantsMore(last)
	case next == connective:
		return wantsMore(last) || clause == groupClause || clause >= orderClause
	case next == starter:
		return clause != edge && last != linker
	case next == comparator:
		return last == name && (before == name || before == value || before == closer)
	case next == name || next == direction:
		return last == direction
	default:
		return next == value && last == value && before == comparator
	}
}

func wantsMore(r role) bool {
	return r == comma || r == connective || r == opener || r == whereClause || r == havingClause
}

func scan(s string) (role, int) {
	switch c := s[0]; {
	case c == '\'':
		return value, through(s, c)
	case c == '"' || c == '`':
		return name, through(s, c)
	case fact.StartsWithHole(s):
		return other, through(s, '}')
	case c == '?':
		return value, 1
	case c == ')':
		return closer, 1
	case c == ',':
		return comma, 1
	case c == ';':
		return edge, 1
	case c == '=' || c == '<' || c == '>':
		return comparator, 1
	case !IsWordByte(c):
		return other, 1
	}
	n := 1
	for n < len(s) && (IsWordByte(s[n]) || s[n] == '.') {
		n++
	}
	if s[0] <= '9' {
		return value, n
	}
	return wordRole(s[:n]), n
}

func through(s string, closing byte) int {
	if end := strings.IndexByte(s[1:], closing); end >= 0 {
		return end + 2
	}
	return len(s)
}

func wordRole(word string) role {
	var lower [len("intersect")]byte
	if len(word) > len(lower) {
		return name
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:len(word)]) {
	case "and", "or":
		return connective
	case "like", "in", "between":
		return comparator
	case "asc", "desc":
		return direction
	case "set", "by", "on":
		return opener
	case "select", "update", "delete", "insert":
		return starter
	case "union", "all", "intersect", "except", "minus", "for", "key", "do", "then":
		return linker
	case "from":
		return fromClause
	case "where":
		return whereClause
	case "group":
		return groupClause
	case "having":
		return havingClause
	case "order":
		return orderClause
	case "limit":
		return limitClause
	case "not", "when", "case", "else", "nulls", "offset", "fetch", "rows", "separator", "with", "prior", "binary",
		"join":
		return other
	}
	return name
}
