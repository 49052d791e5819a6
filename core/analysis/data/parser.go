package data

import (
	"cmp"
	"sync"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Parser parses each distinct text once, since the copies of a statement
// repeat its SQL. The zero value is ready, and safe for concurrent use.
type Parser struct{ parsed sync.Map }

type sqlText struct {
	text    string
	dialect dialect.Dialect
}

// Renderings parses a statement's SQL in the dialect that it is written for.
func (p *Parser) Renderings(s *fact.Statement, scope *schema.Scope) []*query.Parsed {
	var renderings []*query.Parsed
	for _, text := range s.SQL {
		key := sqlText{text, cmp.Or(dialect.Named(s.Dialect), scope.Dialect())}
		known, found := p.parsed.Load(key)
		if !found {
			known, _ = p.parsed.LoadOrStore(key, query.Parse(text, key.dialect))
		}
		parsed, _ := known.(*query.Parsed)
		renderings = append(renderings, parsed)
	}
	return renderings
}
