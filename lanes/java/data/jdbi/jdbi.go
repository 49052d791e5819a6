// Package jdbi reads the SQL objects of Jdbi, whose methods carry their SQL in annotations, and the templates
// that its SQL may be. Library rows say which methods of a handle run SQL.
package jdbi

import (
	"cmp"
	_ "embed"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

//go:embed library.stub
var stubs string

const rule = "jdbi-sql-object"

// Framework returns the framework.
func Framework() link.Framework {
	return link.Framework{Stubs: stubs, Class: linkClass, Call: describeStep}
}

var (
	packages = []string{"org.jdbi.v3.sqlobject.statement.", "org.skife.jdbi.v2.sqlobject."}
	sqlMarks = []string{"SqlQuery", "SqlUpdate", "SqlBatch", "SqlCall", "SqlScript"}
)

func sqlAnnotations(m *model.Method) (found []*model.Annotation) {
	for _, a := range m.Annotations() {
		if a.Class != nil && slices.Contains(sqlMarks, a.Class.Name) && slices.ContainsFunc(packages, a.Class.IsUnder) {
			found = append(found, a)
		}
	}
	return found
}

func linkClass(out *link.Out, class *model.Class) {
	if out.File.Test || class.IsConcrete() {
		return
	}
	for _, m := range class.AnnotatedMethods() {
		if annotations := sqlAnnotations(m); annotations != nil {
			linkMethod(out, m, annotations)
		}
	}
}

func linkMethod(out *link.Out, m *model.Method, annotations []*model.Annotation) {
	statement := fact.Statement{
		ID: model.StatementID(m.ID(), ""), Name: m.Class.Name + "." + m.Name, Span: m.Span(),
		Digest: out.Declaration(m.ID()).Digest,
	}
	for _, a := range annotations {
		// With a locator the annotation holds the name of a file, or nothing.
		if sql := meta.Text(a, "value"); strings.ContainsAny(strings.TrimSpace(sql), " \n(") {
			statement.SQL = append(statement.SQL, sql)
		} else if sql = located(m, cmp.Or(sql, m.Name)); sql != "" {
			statement.SQL = append(statement.SQL, sql)
			statement.Digest ^= uint64(crc32.ChecksumIEEE([]byte(sql)))
		}
	}
	if statement.SQL == nil {
		out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
			Kind: fact.GapStatement, From: m.ID(), Name: m.Name, Line: m.Line(),
			Reason: "its SQL is in a file that a locator finds, and that is not where the class path locator looks",
		})
		return
	}
	expand(&statement, nil, m.Class.File())
	describeMethod(out, m, &statement)
	out.Shard.Statements = append(out.Shard.Statements, statement)
	out.Edge(fact.Edge{From: m.ID(), To: statement.ID, Type: fact.Executes, Grade: fact.Exact, Line: m.Line(),
		Rule: rule})
}

// located returns the SQL that the class path locator finds for a method, in a folder named for its class.
func located(m *model.Method, name string) string {
	file, folder := m.Class.File(), m.Class.Name
	for outer := m.Class.Outer(); outer != nil; outer = outer.Outer() {
		folder = outer.Name + "$" + folder
	}
	resource := path.Join(strings.ReplaceAll(file.Package(), ".", "/"), folder, name+".sql")
	return strings.TrimSpace(file.World().Config.Statement(file.Module, resource))
}

// Runs reports whether a call that is known to run SQL is one of Jdbi's.
func Runs(call model.Call) bool { return isJdbi(call.ReceiverType().Erasure()) }

func isJdbi(class *model.Class) bool {
	return class != nil && (class.IsUnder("org.jdbi.") || class.IsUnder("org.skife.jdbi."))
}

// Expand turns the templates that a call of a handle is given into SQL, with the attributes that are defined
// on its result.
func Expand(statement *fact.Statement, call model.Call) {
	attributes := map[string]string{}
	reader := chain.Reader{Step: func(step model.Call) bool {
		if value := step.Arg(1); step.Name() == "define" && value.Type().Is("java.lang.String") {
			name, texts := step.Arg(0).Const().Text, sqlsite.Strings(value)
			if _, twice := attributes[name]; twice || len(texts) != 1 {
				texts = []string{fact.Hole(name)}
			}
			attributes[name] = texts[0]
		}
		return true
	}}
	if slices.ContainsFunc(statement.SQL, func(sql string) bool { return strings.ContainsAny(sql, "$<") }) {
		reader.ReadSteps(call.Expr)
	}
	expand(statement, attributes, call.Frame.File())
}

func expand(statement *fact.Statement, attributes map[string]string, file *model.File) {
	var all, libraries []string
	if slices.ContainsFunc(statement.SQL, func(sql string) bool { return strings.Contains(sql, "<@") }) {
		libraries = file.World().Config.MacroLibraries(file.Module)
	}
	for _, text := range statement.SQL {
		renderings := render(text, attributes, libraries)
		statement.Combined = statement.Combined || len(renderings) > 1
		for _, sql := range renderings {
			if !slices.Contains(all, sql) {
				all = append(all, sql)
			}
		}
	}
	statement.SQL = all
}
