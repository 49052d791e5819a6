package typeorm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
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

func dialectsOf(u *script.Unit, options *eval.Value) (found []string) {
	for _, driver := range u.Member(options, "type").Constants() {
		if dialect := ormcall.Dialect(driver); dialect != "" {
			found = append(found, dialect)
		}
	}
	return found
}

// A naming is the strategy that turns an entity's names into the database's.
type naming struct {
	u      *script.Unit
	prefix string
	snake  bool
	// dialect is empty when the options leave it to run time.
	dialect string
	// custom is the project's own strategy, if it has one.
	custom *eval.Value
	// unread is set once a name had to be guessed.
	unread bool
}

// namingFor returns the strategy of the package that holds a class, or else of any package.
func namingFor(u *script.Unit, class ir.Node) *naming {
	n := &naming{u: u}
	for _, object := range ormcall.Nearest(u, optionsKey, class.File.Path) {
		options := u.Eval(object, nil)
		n.dialect = cmp.Or(append([]string{n.dialect}, dialectsOf(u, options)...)...)
		n.prefix = cmp.Or(n.prefix, text(u.Member(options, "entityPrefix")))
		for _, strategy := range u.Member(options, "namingStrategy").Alternatives() {
			library := strategy
			if strategy.Kind == eval.Instance {
				n.custom = strategy
				_, library = u.Ancestry(strategy)
			}
			if library != nil && library.Kind == eval.External && !library.From(pkg) && library.Package != eval.Global {
				// Only one library's strategy is known. For another its name gives a guess, which is reported as one.
				n.snake = strings.Contains(library.Path, "Snake")
				n.unread = !library.Is("typeorm-naming-strategies", "SnakeNamingStrategy#")
			}
		}
	}
	return n
}

var text = ormcall.Text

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
		name = orm.CamelCase(prefix) + strings.ToUpper(name[:1]) + strings.ToLower(name[1:])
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
	return orm.CamelCase(first + "_" + second)
}

func (n *naming) joinColumn(relation, referenced string) string {
	return n.ask(n.compound(relation, referenced), "joinColumnName", eval.Text(relation), eval.Text(referenced))
}

func (n *naming) joinTable(owner, target, property string) string {
	name := snakeCase(owner + "_" + strings.ReplaceAll(property, ".", "_") + "_" + target)
	return n.ask(name, "joinTableName", eval.Text(owner), eval.Text(target), eval.Text(property), eval.Undefined)
}

func (n *naming) joinTableColumns(table string) func(key *orm.Attribute) string {
	return func(key *orm.Attribute) string {
		column := key.Column.Name
		name := n.compound(table, column)
		return n.ask(name, "joinTableColumnName", eval.Text(table), eval.Text(key.Name), eval.Text(column))
	}
}

// longestNames holds the length from which TypeORM abbreviates the name of a join table.
var longestNames = map[string]int{"": 63, "postgresql": 63, "mysql": 63, "oracle": 29, "sqlserver": 128}

// shortened keeps three letters of each word of a long name, or two of each part of a word in camel case.
func (n *naming) shortened(name string) string {
	if longest, isLimited := longestNames[n.dialect]; !isLimited || len(name) <= longest {
		return name
	}
	words := strings.Split(name, "_")
	for i, word := range words {
		parts, keep := strings.Fields(camelBoundary.ReplaceAllString(word, "$1 $2")), 3
		if len(parts) > 1 {
			keep = 2
		}
		words[i] = ""
		for _, part := range parts {
			words[i] += part[:min(keep, len(part))]
		}
	}
	return strings.Join(words, "_")
}

var camelBoundary = regexp.MustCompile(`([a-z])([A-Z])`)

// quote spells a table's name for SQL. It may be a reserved word, as "user" is in PostgreSQL.
func (n *naming) quote(table string) string {
	mark := map[string]string{"mysql": "`", "postgresql": `"`, "sqlite": `"`}[n.dialect]
	return mark + strings.ReplaceAll(table, ".", mark+"."+mark) + mark
}

func snakeCase(name string) string { return orm.SnakeCase(name, orm.Words) }

// foldCase evaluates the case helpers that naming strategies are written with.
func foldCase(u *script.Unit, call *eval.Value) *eval.Value {
	if !call.From(pkg) && !strings.HasPrefix(call.Package, "lodash") && call.Package != "change-case" {
		return nil
	}
	convert := map[string]func(string) string{"snakeCase()": snakeCase, "camelCase()": orm.CamelCase}[call.Path]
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
