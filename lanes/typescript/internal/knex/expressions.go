package knex

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func parenthesised(sql string) string {
	if strings.HasPrefix(sql, "(") && strings.HasSuffix(sql, ")") {
		return sql
	}
	return "(" + sql + ")"
}

// references spells an argument in which a string names a column, and an object gives aliases.
func (r *reader) references(v *eval.Value) []string {
	u := r.Unit()
	u.Need(ormcall.Only(v, eval.List))
	return r.Each(v, func(v *eval.Value) (pieces []string) {
		switch v.Kind {
		case eval.String:
			u.Need(v)
			if field := strings.IndexByte(v.Text, ':'); field > strings.LastIndexByte(v.Text, '.') &&
				!fact.HasHole(v.Text) {
				return []string{r.Column(v.Text[:field])} // Objection's way into a JSON column
			}
			return []string{r.Column(v.Text)}
		case eval.List:
			return r.references(v)
		case eval.Object:
			unknown := r.Entries(v, func(_ ormcall.Query, p eval.Prop) {
				pieces = append(pieces, r.As(r.reference(u.Value(p)), p.Name))
			})
			for _, part := range unknown {
				pieces = append(pieces, r.Hole(part))
			}
			return pieces
		case eval.Literal:
			return []string{v.Text}
		default:
			return r.expressions(v)
		}
	})
}

func (r *reader) reference(v *eval.Value) string { return sqlbuild.Either(r.references(v)) }

// value spells an argument that is a parameter, unless it is raw SQL, a reference or a subquery.
func (r *reader) value(v *eval.Value) string {
	return sqlbuild.Either(r.Each(v, func(v *eval.Value) []string {
		if v.Kind == eval.Function || isExpression(v) {
			return r.expressions(v)
		}
		return nil
	}))
}

// isExpression tells the libraries' expressions from the rows that their queries return.
func isExpression(v *eval.Value) bool {
	if !IsFrom(v) || v.Args == nil {
		return false
	}
	if builders.Origin(v) != nil {
		return v.Node.Parent().Text() != chain.Await && isKnown(v.Base.Text) || starts(v.Base)
	}
	return chain.Behind(v).Has("raw", "ref", "fn") && v.Node.Parent().Text() != chain.Await
}

func (r *reader) expressions(v *eval.Value) []string {
	u := r.Unit()
	if v.Kind != eval.Function && !isExpression(v) || !r.Enter(v.Node) {
		return []string{r.Hole(v)}
	}
	defer r.Leave()
	var steps chain.Steps
	var texts []string
	switch origin := builders.Origin(v); {
	case v.Kind == eval.Function:
		var q *sqlbuild.Query
		q, steps = r.subquery(v)
		texts = []string{r.Nested(q)}
	case origin != nil:
		c := builders.From(u, origin)
		steps, texts = c.Steps, []string{r.Nested(r.query(c))}
	default:
		steps = chain.Behind(v)
		texts = r.function(steps)
	}
	if as := steps.Last("as"); as.Args != nil {
		return []string{r.As(sqlbuild.Either(texts), r.Text(u.Arg(as.Args, 0), as.Args.Node(0))[0])}
	}
	return texts
}

// function spells raw(…), ref(…) or fn(…), with the calls on its result.
func (r *reader) function(steps chain.Steps) []string {
	u := r.Unit()
	switch s := steps.Last("raw", "ref", "fn"); s.Name {
	case "ref":
		return r.references(u.Arg(s.Args, 0))
	case "fn":
		return []string{r.value(eval.ListOf(u.AllArgs(s.Args)...))}
	default:
		texts := r.raw(s.Args)
		if wrap := steps.Last("wrap"); wrap.Args != nil {
			before, after := ormcall.Text(u.Arg(wrap.Args, 0)), ormcall.Text(u.Arg(wrap.Args, 1))
			return sqlbuild.Splice([]string{before}, texts, []string{after})
		}
		return texts
	}
}

// binding matches the places of bindings, and what must be passed over to find them.
var binding = regexp.MustCompile(`\$\{[^}]*\}|\\\?|::\w+|\?\??|:\w+:?`)

// raw spells SQL and its bindings. "??" and ":name:" stand for names, and "?" and ":name" for values.
func (r *reader) raw(args *eval.Args) (texts []string) {
	u := r.Unit()
	text, bindings := u.Arg(args, 0), u.Arg(args, 1)
	if isExpression(text) {
		return r.expressions(text)
	}
	positional := u.AllArgs(args)
	if positional = positional[min(1, len(positional)):]; bindings.Kind == eval.List {
		positional = u.Elements(bindings)
	}
	for _, sql := range r.Text(text, args.Node(0)) {
		position := 0
		texts = append(texts, binding.ReplaceAllStringFunc(sql, func(mark string) string {
			bound := eval.Anything
			switch {
			case mark == `\?`:
				return "="
			case mark[0] == '$' || strings.HasPrefix(mark, "::") || mark[0] == ':' && bindings.Kind != eval.Object:
				return mark
			case mark[0] == ':':
				bound = u.Member(bindings, strings.Trim(mark, ":"))
			case position < len(positional):
				bound = positional[position]
			}
			if position++; mark == "??" || strings.HasSuffix(mark, ":") {
				return sqlbuild.List(r.references(bound))
			}
			return r.value(bound)
		}))
	}
	return texts
}

var predicateMethod = regexp.MustCompile(`^(and|or)?([wW]here|[hH]aving|[oO]n)(Not)?` +
	`(|In|Null|Exists|Between|Raw|I?Like|Column|Val|Composite|InComposite|Json\w*)$`)

// condition adds the predicate of a step such as where, orWhereIn, having or on.
func (r *reader) condition(all *sqlbuild.Condition, s chain.Step) {
	u, parts := r.Unit(), predicateMethod.FindStringSubmatch(s.Name)
	if parts == nil {
		return
	}
	isOr, kind := parts[1] == "or", parts[4]
	args, first := u.AllArgs(s.Args), u.Arg(s.Args, 0)
	other := r.value
	if strings.EqualFold(parts[2], "on") && kind == "" || kind == "Column" {
		other = r.reference
	}
	switch {
	case args == nil:
	case kind == "Raw":
		all.Add(isOr, grouped(r.raw(s.Args))...)
	case kind == "Exists":
		all.Add(isOr, "exists "+parenthesised(r.reference(first)))
	case kind == "Null":
		all.Add(isOr, r.reference(first)+strings.ToLower(" is "+parts[3]+" null"))
	case len(args) == 1:
		r.whole(all, isOr, first, other)
	case kind == "In" || kind == "InComposite":
		all.Add(isOr, "("+sqlbuild.List(r.references(first))+") in "+parenthesised(r.value(args[1])))
	default:
		all.Add(isOr, r.reference(first)+" "+operator(args)+" "+other(args[len(args)-1]))
	}
}

func operator(args []*eval.Value) string {
	if text := ormcall.Text(args[1]); len(args) == 3 &&
		slices.Contains([]string{"!=", "<>", "<", "<=", ">", ">="}, text) {
		return text
	}
	return "="
}

func grouped(texts []string) []string {
	for i, text := range texts {
		if strings.TrimSpace(text) != "" {
			texts[i] = "(" + text + ")"
		}
	}
	return texts
}

// whole adds a predicate that is one argument: an object of equalities, a callback or raw SQL.
func (r *reader) whole(all *sqlbuild.Condition, isOr bool, v *eval.Value, other func(*eval.Value) string) {
	u := r.Unit()
	if r.Skips(v.Kind == eval.Union) {
		return
	}
	for _, v := range v.Present().Alternatives() {
		switch {
		case v.Kind == eval.Function && r.Enter(v.Node):
			var inner sqlbuild.Condition
			for _, s := range (builder{reader: r}).modified(r.within(v, nil)) {
				r.Step(s.Optional, func() { r.condition(&inner, s) })
			}
			r.Leave()
			all.Add(isOr, inner.Grouped())
		case isExpression(v):
			all.Add(isOr, grouped(r.expressions(v))...)
		case v.Kind == eval.String:
			all.Add(isOr, r.reference(v)+" = ?")
		default:
			var props []eval.Prop
			unknown := r.Entries(v, func(_ ormcall.Query, p eval.Prop) { props = append(props, p) })
			for _, p := range props {
				switch {
				case ormcall.IsTyped(p):
					all.Add(isOr, r.Hole(p.Owner()))
				case !isQualifiedLater(p, props) && !r.Skips(p.Maybe):
					all.Add(isOr, r.Column(p.Name)+" = "+other(u.Value(p)))
				}
			}
			for _, part := range unknown {
				all.Add(isOr, r.Hole(part))
			}
		}
	}
}

// isQualifiedLater recognises a key that makes way for another, as in match['pets.id'] = match.id; delete match.id.
func isQualifiedLater(p eval.Prop, all []eval.Prop) bool {
	return slices.ContainsFunc(all, func(other eval.Prop) bool {
		return other.Node.Kind() == ir.Assign && strings.HasSuffix(other.Name, "."+p.Name)
	})
}
