package kysely

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
)

// expressionBuilder is what Kysely gives to a callback.
var expressionBuilder = eval.Library(pkg, "ExpressionBuilder#")

// called returns a value with each callback replaced by what it returns.
func (r reader) called(v *eval.Value) *eval.Value {
	var values []*eval.Value
	for _, alternative := range v.Alternatives() {
		if alternative.Kind == eval.Function {
			alternative = r.Unit().Call(alternative, eval.With(expressionBuilder))
		}
		values = append(values, alternative)
	}
	return eval.OneOf(values...)
}

var direction = regexp.MustCompile(`(?i) (asc|desc)$`)

// references spells an argument in which a string names a column.
func (r reader) references(v *eval.Value) []string {
	v = r.called(v)
	r.Unit().Need(ormcall.Only(v, eval.String, eval.List))
	return r.Each(v, func(v *eval.Value) []string {
		if v.Kind == eval.String {
			r.Unit().Need(v)
			name, _, _ := strings.Cut(direction.ReplaceAllString(v.Text, ""), "->")
			return []string{r.Column(name)}
		}
		return r.expressions(v)
	})
}

func (r reader) reference(v *eval.Value) string { return sqlbuild.Either(r.references(v)) }

// operand spells an argument that must be an expression.
func (r reader) operand(v *eval.Value) string {
	return sqlbuild.Either(r.Each(r.called(v), r.expressions))
}

// value spells an argument that is a parameter, unless it is an expression.
func (r reader) value(v *eval.Value) string { return sqlbuild.Either(r.values(v)) }

func (r reader) values(v *eval.Value) []string {
	return r.Each(r.called(v), func(v *eval.Value) []string {
		if isExpression(v) {
			return r.expressions(v)
		}
		return []string{sqlbuild.Parameter}
	})
}

var (
	expressionTypes = strings.Fields(`Expression# RawBuilder# SelectQueryBuilder# ExpressionWrapper#
		AliasedExpression# AliasedRawBuilder#`)
	dataTypes = strings.Fields("Selectable Insertable Updateable Generated ColumnType JSONColumnType")
)

// isExpression tells Kysely's expressions from its rows, and from what its types say of them.
func isExpression(v *eval.Value) bool {
	root, _, _ := strings.Cut(v.Path, "#")
	if !IsFrom(v) || slices.Contains(dataTypes, root) {
		return false
	}
	if v.Args == nil {
		return slices.Contains(expressionTypes, v.Path)
	}
	// What follows a transaction's execute(…) is its callback's parameter, and no result.
	path := strings.ReplaceAll(v.Path, "execute()<0>", "")
	return !slices.ContainsFunc(runners, func(runner string) bool { return strings.Contains(path, "."+runner+"()") })
}

// predicate spells (left, operator, right), or one expression.
func (r reader) predicate(args *eval.Args, isReference bool) string {
	u := r.Unit()
	left, right := u.Arg(args, 0), u.Arg(args, 2)
	switch {
	case len(u.AllArgs(args)) < 3:
		return "(" + r.operand(left) + ")"
	case isReference:
		return r.reference(left) + " = " + r.reference(right)
	}
	operator := ormcall.Text(u.Arg(args, 1))
	if strings.HasPrefix(operator, "is") && right.Absent() {
		return r.reference(left) + " " + operator + " null"
	}
	if !slices.Contains([]string{"!=", "<>", "<", "<=", ">", ">=", "like", "in", "not in"}, operator) {
		operator = "="
	}
	if value := r.value(right); value != sqlbuild.Parameter || !strings.HasSuffix(operator, "in") {
		return r.reference(left) + " " + operator + " " + parenthesised(value, strings.HasSuffix(operator, "in"))
	}
	return r.reference(left) + " " + operator + " (?)"
}

func parenthesised(sql string, condition bool) string {
	if condition && !strings.HasPrefix(sql, "(") {
		return "(" + sql + ")"
	}
	return sql
}

// expressions returns the spellings of one value that is an expression, or a callback or a list that gives some.
func (r reader) expressions(v *eval.Value) []string {
	switch {
	case v.Kind == eval.Function || v.Kind == eval.List:
		return r.references(v)
	case v.Kind == eval.Literal:
		return []string{sqlbuild.Parameter}
	case !isExpression(v) || v.Args == nil || !r.Enter(v.Node):
		return []string{r.Hole(v)}
	}
	defer r.Leave()
	if origin := builders.Origin(v); origin != nil {
		return []string{r.Nested(r.query(builders.From(r.Unit(), origin)))}
	}
	if strings.HasPrefix(v.Path, "sql") && strings.Count(v.Path, "(") == 1 || v.Path == "CompiledQuery.raw()" {
		return r.raw(v)
	}
	return r.method(v)
}

// raw spells the tag sql and its functions.
func (r reader) raw(v *eval.Value) []string {
	u := r.Unit()
	first := u.Arg(v.Args, 0)
	switch chain.Name(v.Base) {
	case "sql":
		return sqlbuild.Template(u, v.Args, r.spliced)
	case "raw":
		return r.Text(first, v.Args.Node(0))
	case "ref":
		return r.references(first)
	case "table":
		return r.Each(first, func(name *eval.Value) []string {
			return []string{r.Table(r.schema, r.Text(name, v.Args.Node(0))[0]).SQL}
		})
	case "id":
		var names []string
		for i, name := range u.AllArgs(v.Args) {
			names = append(names, r.Text(name, v.Args.Node(i))[0])
		}
		return []string{r.Column(strings.Join(names, "."))}
	case "join":
		separator := ", "
		if given := u.Arg(v.Args, 1); !given.Absent() {
			separator = r.operand(given)
		}
		return []string{cmp.Or(strings.Join(r.values(first), separator), sqlbuild.Parameter)}
	}
	return []string{sqlbuild.Parameter}
}

func (r reader) spliced(v *eval.Value) []string {
	if v.Kind == eval.List || v.Kind == eval.Literal {
		return []string{sqlbuild.Parameter}
	}
	return r.values(v)
}

// functions take references, whatever else they take.
var functions = strings.Fields("count sum avg min max coalesce any toJson jsonAgg refTuple")

// method spells the result of one of the expression builder's functions, or of a method of another expression.
func (r reader) method(v *eval.Value) []string {
	u, name := r.Unit(), chain.Name(v.Base)
	args, first := u.AllArgs(v.Args), u.Arg(v.Args, 0)
	var before []string
	if receiver := v.Base.Base; receiver != nil && receiver.Args != nil &&
		!strings.HasSuffix(receiver.Path, "Builder()") {
		before = r.expressions(receiver)
	}
	one := func(sql string) []string { return []string{sql} }
	switch {
	case name == "as" && before != nil:
		return one(r.As(sqlbuild.Either(before), r.Text(first, v.Args.Node(0))[0]))
	case name == "" || name == "eb" || name == "cmpr" || name == "bxp":
		return one("(" + r.predicate(v.Args, false) + ")")
	case name == "and" || name == "or":
		return one(r.junction(name == "or", before, v.Args))
	case name == "not" || name == "exists":
		return one(name + " " + parenthesised(r.operand(first), true))
	case name == "countAll":
		return one("count(*)")
	case name == "table":
		return one(r.Table(r.schema, r.Text(first, v.Args.Node(0))[0]).SQL)
	case name == "fn" || name == "agg":
		return one(cmp.Or(ormcall.Text(first), "coalesce") + "(" + sqlbuild.List(r.references(u.Arg(v.Args, 1))) + ")")
	case (name == "toJson" || name == "jsonAgg") && first.Kind == eval.String:
		return one("to_json(" + r.Column(first.Text+".*") + ")")
	case slices.Contains(functions, name):
		return one(name + "(" + sqlbuild.List(r.references(eval.ListOf(args...))) + ")")
	case strings.HasPrefix(name, "json") && strings.HasSuffix(name, "From"):
		return one("(select to_json(`json`.*) from " + r.operand(first) + " as `json`)")
	}
	return one(sqlbuild.Either(append(before, r.arguments(name, v.Args)...)))
}

// arguments spells those of a method whose own SQL names nothing.
func (r reader) arguments(method string, args *eval.Args) (pieces []string) {
	u := r.Unit()
	first := u.Arg(args, 0)
	switch method {
	case "ref", "cast", "case", "neg", "parens", "orderBy", "partitionBy", "withinGroupOrderBy":
		return r.references(first)
	case "between", "betweenSymmetric":
		return append(r.references(first), r.value(u.Arg(args, 1)), r.value(u.Arg(args, 2)))
	case "unary":
		return r.references(u.Arg(args, 1))
	case "when", "filterWhere", "filterWhereRef":
		if len(u.AllArgs(args)) == 3 {
			return []string{r.predicate(args, method == "filterWhereRef")}
		}
	case "jsonBuildObject":
		r.Entries(first, func(_ ormcall.Query, p eval.Prop) { pieces = append(pieces, r.value(u.Value(p))) })
		return pieces
	}
	return r.values(eval.ListOf(u.AllArgs(args)...))
}

// junction spells and(…) and or(…), which take a list, an object of equalities or a comparison.
func (r reader) junction(isOr bool, before []string, args *eval.Args) string {
	u := r.Unit()
	var all sqlbuild.Condition
	all.Add(isOr, before...)
	switch first := u.Arg(args, 0); {
	case len(u.AllArgs(args)) == 3:
		all.Add(isOr, r.predicate(args, false))
	case first.Kind == eval.Object:
		unknown := r.Entries(first, func(_ ormcall.Query, p eval.Prop) {
			all.Add(isOr, r.Column(p.Name)+" = "+r.value(u.Value(p)))
		})
		for _, v := range unknown {
			all.Add(isOr, r.Hole(v))
		}
	default:
		all.Add(isOr, r.Each(r.called(first), r.expressions)...)
	}
	return all.Grouped()
}
