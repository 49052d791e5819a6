package typeorm

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const optionsKey = "typeorm options"

// isOptions recognises the object that configures a connection, which reaches
// the library by too many routes to follow.
func isOptions(object ir.Node) bool {
	hasType, hasMore := false, false
	for property := range object.Children() {
		switch property.Text() {
		case "namingStrategy", "entityPrefix":
			return true
		case "type":
			hasType = true
		case "entities", "autoLoadEntities", "synchronize":
			hasMore = true
		}
	}
	return hasType && hasMore
}

var dialects = map[string]string{
	"postgres": "postgresql", "cockroachdb": "postgresql", "aurora-postgres": "postgresql", "mysql": "mysql", "mariadb": "mysql",
	"aurora-mysql": "mysql", "sqlite": "sqlite", "better-sqlite3": "sqlite", "mssql": "sqlserver", "oracle": "oracle",
}

func dataSource(u *script.Unit, options ir.Node) {
	for _, driver := range u.Member(u.Eval(options, nil), "type").Constants() {
		if source := (fact.DataSource{Dialect: dialects[driver]}); source.Dialect != "" {
			u.Out.DataSources = append(u.Out.DataSources, source)
		}
	}
}

// A naming is the strategy that turns an entity's names into the database's.
type naming struct {
	u      *script.Unit
	prefix string
	snake  bool
	// custom is the project's own strategy, if it has one.
	custom *eval.Value
	// unread is set once a name had to be guessed.
	unread bool
}

// namingFor returns the strategy of the package that holds a class, or else of any package.
func namingFor(u *script.Unit, class ir.Node) *naming {
	all := u.Lookup(optionsKey)
	own := slices.DeleteFunc(slices.Clone(all), func(options ir.Node) bool {
		return u.PackageOf(options.File.Path).Dir != u.PackageOf(class.File.Path).Dir
	})
	if len(own) == 0 {
		own = all
	}
	n := &naming{u: u}
	for _, object := range own {
		options := u.Eval(object, nil)
		n.prefix = cmp.Or(n.prefix, text(u.Member(options, "entityPrefix")))
		for _, strategy := range u.Member(options, "namingStrategy").Alternatives() {
			library := strategy
			if strategy.Kind == eval.Instance {
				n.custom = strategy
				_, library = u.Ancestry(strategy)
			}
			if library != nil && library.Kind == eval.External && !library.From(pkg) && library.Package != eval.Global {
				n.snake = strings.Contains(library.Path, "Snake")
				n.unread = !n.snake
			}
		}
	}
	return n
}

func text(v *eval.Value) string { return append(v.Constants(), "")[0] }

// ask runs a method of the project's strategy, if it has that method.
func (n *naming) ask(fallback, method string, args ...*eval.Value) string {
	if n.custom == nil {
		return fallback
	}
	fn := n.u.Member(n.custom, method)
	if fn.Kind != eval.Function {
		return fallback
	}
	names := n.u.Call(fn, &eval.Args{Values: args, Certain: true}).Constants()
	if names == nil || slices.Contains(names, "") {
		n.unread = true
		return fallback
	}
	// A condition on the embedding prefixes stays undecided; with none, the shortest is right.
	if prefixes := args[len(args)-1]; prefixes.Kind == eval.List && len(prefixes.Items) > 0 {
		return slices.MaxFunc(names, byLength)
	}
	return slices.MinFunc(names, byLength)
}

func byLength(a, b string) int { return len(a) - len(b) }

func optional(name string) *eval.Value {
	if name == "" {
		return eval.Undefined
	}
	return eval.Text(name)
}

func (n *naming) table(class, given string) string {
	return n.ask(cmp.Or(given, snakeCase(class)), "tableName", eval.Text(class), optional(given))
}

func (n *naming) column(property, given string, prefixes []string) string {
	name, prefix := cmp.Or(given, property), strings.Join(prefixes, "_")
	switch {
	case n.snake && prefix != "":
		name = snakeCase(prefix) + "_" + cmp.Or(given, snakeCase(property))
	case n.snake:
		name = cmp.Or(given, snakeCase(property))
	case prefix != "":
		name = camelCase(prefix) + strings.ToUpper(name[:1]) + strings.ToLower(name[1:])
	}
	list := &eval.Value{Kind: eval.List, Exact: true}
	for _, p := range prefixes {
		list.Items = append(list.Items, eval.Text(p))
	}
	return n.ask(name, "columnName", eval.Text(property), optional(given), list)
}

func (n *naming) compound(first, second string) string {
	if n.snake {
		return snakeCase(first + "_" + second)
	}
	return camelCase(first + "_" + second)
}

func (n *naming) joinColumn(relation, referenced string) string {
	return n.ask(n.compound(relation, referenced), "joinColumnName", eval.Text(relation), eval.Text(referenced))
}

func (n *naming) joinTable(owner, target, property string) string {
	name := snakeCase(owner + "_" + strings.ReplaceAll(property, ".", "_") + "_" + target)
	return n.ask(name, "joinTableName", eval.Text(owner), eval.Text(target), eval.Text(property), eval.Undefined)
}

func (n *naming) joinTableColumn(table string, key column) string {
	return n.ask(n.compound(table, key.name), "joinTableColumnName", eval.Text(table), eval.Text(key.property), eval.Text(key.name))
}

// snakeCase starts a word at each capital that follows a small letter or a digit, or that ends a run of capitals.
func snakeCase(name string) string {
	var out strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) {
			before := runes[i-1]
			if unicode.IsLower(before) || unicode.IsDigit(before) || unicode.IsUpper(before) && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
				out.WriteByte('_')
			}
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func camelCase(name string) string {
	var out strings.Builder
	raise := false
	for i, r := range name {
		switch {
		case i == 0:
			r = unicode.ToLower(r)
		case raise:
			r, raise = unicode.ToUpper(r), false
		case r == '_' || r == '-' || r == ' ':
			raise = true
			continue
		}
		out.WriteRune(r)
	}
	return out.String()
}

// foldCase evaluates the case helpers that naming strategies are written with.
func foldCase(u *script.Unit, call *eval.Value) *eval.Value {
	if !call.From(pkg) && !strings.HasPrefix(call.Package, "lodash") && call.Package != "change-case" {
		return nil
	}
	convert := map[string]func(string) string{"snakeCase()": snakeCase, "camelCase()": camelCase}[call.Path]
	if convert == nil {
		return nil
	}
	var results []*eval.Value
	for _, name := range u.Arg(call.Args, 0).Constants() {
		results = append(results, eval.Text(convert(name)))
	}
	if results == nil {
		return nil
	}
	return eval.OneOf(results...)
}
