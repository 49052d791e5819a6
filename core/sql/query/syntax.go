package query

import (
	"errors"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// CheckSyntax gives one statement of any kind, as it is written, to the grammar of PostgreSQL or else of MySQL.
func CheckSyntax(statement sqlscan.Tokens, d dialect.Dialect) (err error) {
	if limit := exceeded(statement); limit != nil {
		return errors.New("it has " + limit.String())
	}
	text := asWritten(statement)
	if d.Family() != dialect.PostgreSQL {
		_, err = parseMySQLText(text)
		return ofSyntax(err)
	}
	if _, err = pg.Parse(text); err != nil || !statement[0].Is("do") || statement.Index("language") >= 0 {
		return err
	}
	if !slices.ContainsFunc(statement, func(t sqlscan.Token) bool { return fact.HasHole(t.Text) }) {
		_, err = pg.ParsePlPgSqlToJSON(text)
	}
	return ofSyntax(err)
}

// ofSyntax leaves out the errors that come of a parser's not knowing the server's types or character sets.
func ofSyntax(err error) error {
	if err != nil && strings.HasPrefix(err.Error(), "syntax error") {
		return err
	}
	return nil
}

func asWritten(statement sqlscan.Tokens) string {
	var text strings.Builder
	for i, t := range statement {
		switch {
		case t.Line > statement.At(i-1).Line && t.Spaced: // PostgreSQL joins strings only across lines
			text.WriteByte('\n')
		case t.Spaced:
			text.WriteByte(' ')
		}
		if t.Kind == sqlscan.Hole { // a placeholder that the migration tool fills in
			t.Text = markHoles(t.Text)
		}
		text.WriteString(strings.ToValidUTF8(t.Text, "_"))
	}
	return text.String()
}
