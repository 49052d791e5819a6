package query

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// A rewriter replaces vendor syntax by SQL that names the same tables and
// columns and that one of the two grammars accepts.
type rewriter struct {
	in, out sqlscan.Tokens
	family  dialect.Dialect
	clauses clauseTracker
}

// standardize also reports whether it met the syntax of Oracle or SQL Server.
func standardize(tokens sqlscan.Tokens, family dialect.Dialect) (_ sqlscan.Tokens, hasVendorSyntax bool) {
	r := &rewriter{in: tokens, family: family}
	vendor := func(i int) (end int, replacement string) {
		if end, replacement = r.oracle(i); end == i {
			end, replacement = r.sqlServer(i)
		}
		hasVendorSyntax = hasVendorSyntax || end > i
		return end, replacement
	}
	rules := []func(int) (int, string){r.common, r.mariaDB, vendor, r.embedded}
	for i := 0; i < len(tokens); {
		end, replacement := i, ""
		for n := 0; n < len(rules) && end == i && !tokens.At(i-1).Is("."); n++ {
			end, replacement = rules[n](i)
		}
		if end == i {
			r.put(tokens[i])
			i++
			continue
		}
		r.put(words(replacement)...)
		i = end
	}
	if tokens.At(0).Is("merge") {
		return dropMergeConditions(r.out), hasVendorSyntax
	}
	return r.out, hasVendorSyntax
}

func (r *rewriter) put(tokens ...sqlscan.Token) {
	for _, t := range tokens {
		r.clauses.step(t)
		r.out = append(r.out, t)
	}
}

// until returns the end of the current level of parentheses, or the first of the words in it.
func (r *rewriter) until(i int, stops ...string) int {
	for i < len(r.in) && !r.in[i].Is(")") && !r.in[i].Is(stops...) {
		i = r.in.After(i)
	}
	return i
}

// Each rule looks at position i. It returns the end of what it replaces, or i.

func (r *rewriter) common(i int) (int, string) {
	in := r.in
	switch {
	case in[i].Is("for") && in.At(i+1).Is("update", "share", "xml", "json", "read"):
		return r.until(i), ""
	case in.Has(i, "next", "value", "for"), in.Has(i, "previous", "value", "for"):
		_, end := dottedName(in, i+3)
		return end, "1"
	case in.Has(i, "{", "{"): // a template's parameter
		return r.until(i, "}"), "1"
	case in[i].Is("{"): // a JDBC escape such as {fn now()} or {d '2000-01-01'}
		return i + 2, ""
	case in[i].Is("}"):
		return i + 1, ""
	case in[i].Kind == sqlscan.Parameter && in.At(i-1).Is("in"): // a list that the framework expands
		return i + 1, "(1)"
	case in[i].Is("%") && in.At(i-1).Is("like", "ilike"), in[i].Is("%") && isValue(in.At(i-1)) &&
		in.At(i-2).Is("%", "like", "ilike"):
		return i + 1, ""
	case in[i].Text == "?" && in.At(i+1).Text == "?":
		return i + 2, "="
	case in[i].Text == "?" && in.At(i-1).Kind == sqlscan.Word && endsOperand(in[i-1]) && in.At(i+1).Kind == sqlscan.String:
		return i + 1, "="
	case in[i].Is("ignore", "respect") && in.At(i+1).Is("nulls"):
		return i + 2, ""
	}
	return i, ""
}

func (r *rewriter) mariaDB(i int) (int, string) {
	in := r.in
	switch {
	case r.family != dialect.MySQL:
	case in[i].Is("limit") && in.At(i-2).Is("separator"):
		return r.until(i), ""
	case in[i].Is("int", "integer", "varchar") && in.At(i-1).Is("as") && in.At(i+1).Is("(", ")"):
		return i + 1, "char"
	}
	return i, ""
}

func (r *rewriter) oracle(i int) (int, string) {
	in := r.in
	switch {
	case in.Has(i, "(", "+", ")"):
		return i + 3, ""
	case in[i].Is("minus") && in.At(i+1).Is("select", "("):
		return i + 1, "except"
	case in.Has(i, "start", "with"), in.Has(i, "connect", "by"):
		if r.clauses.current == "where" {
			return i + 2, "and"
		}
		return i + 2, "where"
	case in[i].Is("prior", "nocycle", "connect_by_root") && startsOperand(in.At(i+1)), in.Has(i, "siblings", "by"):
		return i + 1, ""
	case in.Has(i, "keep", "(", "dense_rank"):
		return i + 4, "within group ("
	case i == 0 && in[i].Is("delete") && in.Index("from") < 0:
		return 1, "delete from"
	case in[i].Is("into") && in.At(i+1).Kind == sqlscan.Parameter:
		return r.until(i, "from"), ""
	case in[i].Kind == sqlscan.Parameter && in[i].Text[0] == '@' && !in[i].Spaced && in.At(i-1).IsName():
		r.out[len(r.out)-1] = words("${}")[0] // a table behind a database link
		return i + 1, ""
	}
	return i, ""
}

func (r *rewriter) sqlServer(i int) (int, string) {
	in := r.in
	switch {
	case in[i].Is("top") && in.At(i-1).Is("select", "distinct", "update", "delete") &&
		(in.At(i+1).Is("(") || !in.At(i+1).IsName() && startsOperand(in.At(i+1))):
		end := in.After(i + 1)
		for in.At(end).Is("percent", "with", "ties") {
			end++
		}
		return end, ""
	case in[i].Is("with", "option") && in.At(i+1).Is("(") && i > 0:
		return in.After(i + 1), ""
	case in.Has(i, "(", "nolock", ")"):
		return i + 3, ""
	case in[i].Is("cross", "outer") && in.At(i+1).Is("apply"):
		return i + 2, "cross join lateral"
	case in[i].Is("output") && in.At(i+1).Is("inserted", "deleted"):
		return r.until(i, "values", "select", "where", "from", "default"), ""
	case in.Has(i, ".", "."):
		return i + 2, ".dbo."
	case in[i].Kind == sqlscan.Word && in[i].Text[0] == '#':
		return i + 1, "${}"
	}
	return r.keywordArgument(i)
}

// keywordArgument removes what looks like a column but is a unit, a type or an alias.
func (r *rewriter) keywordArgument(i int) (int, string) {
	in := r.in
	if r.family == dialect.MySQL || r.family == dialect.PostgreSQL || !in[i].IsName() {
		return i, ""
	}
	function := in.At(i - 2)
	switch {
	case in.At(i-1).Is("(") && function.Is("dateadd", "datepart", "datename", "datetrunc", "timestampadd",
		"timestampdiff"),
		in.At(i-1).Is("(") && function.Is("datediff") && r.family != dialect.SQLite,
		in.At(i-1).Is("(") && function.Is("convert", "try_convert") && r.family == dialect.SQLServer:
		return r.until(i, ","), "1"
	case in[i].Is("timestampadd", "timestampdiff"):
		return i + 1, "dateadd"
	case in[i].Is("try_cast"):
		return i + 1, "cast"
	case r.family == dialect.SQLServer && r.clauses.current == "select" && in.At(i+1).Is("=") &&
		in.At(i-1).Is("select", ",") && len(r.clauses.outer) == 0:
		return i + 2, ""
	}
	return i, ""
}

// embedded covers SQLite, H2 and HSQLDB.
func (r *rewriter) embedded(i int) (int, string) {
	in := r.in
	switch {
	case i == 0 && in.Has(0, "insert", "or", "replace"):
		return 3, "replace"
	case i == 1 && in[1].Is("or") && in[0].Is("insert", "update"):
		return 3, ""
	case i == 0 && in.Has(0, "merge", "into") && in.Index("using") < 0:
		return 1, "insert"
	case in.Has(i, "key", "(") && in[0].Is("merge"):
		return in.After(i + 1), ""
	case r.family != dialect.MySQL && in[i].Is("key", "index", "condition", "signal", "usage", "read", "keys") &&
		!in.At(i-1).Is("duplicate"):
		return i + 1, "`" + in[i].Text + "`" // reserved only in MySQL
	case in[i].Is("glob", "match") && isValue(in.At(i+1)):
		return i + 1, "like"
	case in.Has(i, "=", "=") && !in[i+1].Spaced:
		return i + 2, "="
	}
	return i, ""
}

// dropMergeConditions folds the WHERE that Oracle allows after a MERGE's UPDATE
// into the last assignment, and the one after its INSERT into the values.
func dropMergeConditions(tokens sqlscan.Tokens) sqlscan.Tokens {
	for at := tokens.Index("where"); at > 0; at = tokens.Index("where") {
		end := len(tokens)
		if when := tokens[at:].Index("when"); when > 0 {
			end = at + when
		}
		if tokens[at-1].Is(")") && end == len(tokens) {
			return slices.Concat(tokens[:at-1], words("and"), tokens[at+1:], words(")"))
		}
		from := at
		if tokens[at-1].Is("delete") {
			from--
		}
		tokens = slices.Concat(tokens[:from], words("and"), tokens[at+1:])
	}
	return tokens
}

// splitInsertAll turns Oracle's insert into several tables into one insert for each.
func splitInsertAll(tokens sqlscan.Tokens) []sqlscan.Tokens {
	query := tokens.Index("select")
	if !tokens.Has(0, "insert", "all", "into") || query < 0 {
		return []sqlscan.Tokens{tokens}
	}
	var parts []sqlscan.Tokens
	for _, target := range tokens[2:query].Split("into") {
		if values := target.Index("values"); values > 0 && target.At(values+1).Is("(") &&
			target.After(values+1) == len(target) && values+2 < len(target) {
			target = slices.Concat(target[:values], words("select"), target[values+2:len(target)-1], words("from ("),
				tokens[query:], words(") source"))
		} else {
			target = slices.Concat(target, tokens[query:])
		}
		parts = append(parts, slices.Concat(words("insert into"), target))
	}
	return parts
}
