// Package sqlsite holds what the SQL frameworks have in common at a call site.
package sqlsite

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Execute links the frame being linked to a statement that the call runs.
func Execute(out *link.Out, call model.Call, statement string, grade fact.Grade, rule string) {
	if call.Kind() == ir.MethodRef && grade == fact.Exact {
		grade = fact.SoundSet
	}
	out.EdgeAt(call.Expr, fact.Executes, statement, grade, rule)
}

// OneOf returns the grade of an edge to one of so many candidates.
func OneOf(candidates int) fact.Grade {
	if candidates > 1 {
		return fact.SoundSet
	}
	return fact.Exact
}

// CopyID returns the id of a copy of a statement or method that is made for the call.
func CopyID(out *link.Out, call model.Call, original string) string {
	return strings.ReplaceAll(original, fact.QualifierMark, "@") + " for " + out.Site(call)
}

// MemberID returns the id of the statement with that name in the namespace of a class.
func MemberID(class *model.Class, name string) string {
	return model.StatementID(class.ID(), "."+name)
}

// Place returns where the call, or the call that its frame was copied for, stands in the file being linked.
func Place(out *link.Out, call model.Call) fact.Span {
	for call.Exists() && call.Frame.File() != out.File {
		call = call.Frame.Caller
	}
	return fact.Span{Line: max(call.Line(), 1)}
}

// DataSourceAnnotation chooses a data source for a class or a method.
const DataSourceAnnotation = "com.baomidou.dynamic.datasource.annotation.DS"

// DataSource returns the data source that the first annotated one of the declarations chooses.
func DataSource(declarations ...model.Annotations) string {
	for _, annotations := range declarations {
		// A name that starts with "#" is an expression, evaluated for each call.
		if name := annotations.Find(DataSourceAnnotation).Text("value"); name != "" && name[0] != '#' {
			return name
		}
	}
	return ""
}

// DataSourceAt returns the data source that the method or class around a call chooses.
func DataSourceAt(call model.Call) string {
	return DataSource(call.Frame.Method.Annotations(), call.Frame.Class.Annotations())
}

// Receivers returns the most exact types known for the object called, which in Type::method is any of that type.
func Receivers(call model.Call) []*model.Type {
	if call.Receiver().Exists() {
		return call.Receiver().Actual()
	}
	return []*model.Type{call.Frame.Substitute(call.ReceiverType())}
}

// Strings returns the values of a string, with a fact.Hole for each unknown part.
func Strings(e model.Expr) (values []string) {
	for _, text := range stringvalue.Of(e) {
		if value := spell(text); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// spell makes a parameter of each number that stands alone, since a number can name nothing.
func spell(text stringvalue.Text) string {
	text = slices.Clone(text)
	for i, part := range text {
		if i > 0 && IsNumber(part.Hole.Type()) &&
			strings.TrimRight(text[i-1].Literal, " =<>(,+-*") != text[i-1].Literal {
			text[i] = stringvalue.Part{Literal: "?"}
		}
	}
	return text.String()
}

// IsNumber reports whether t is a primitive number or one of the JDK's.
func IsNumber(t *model.Type) bool {
	return t.Erasure().Named("int", "long", "short", "byte", "double", "float", "java.math.BigDecimal") ||
		t.Erasure().Is("java.lang.Number")
}

// Classes returns the types that an expression of type Class can stand for, as far as they are known.
func Classes(e model.Expr) (types []*model.Type) {
	for _, origin := range e.Origins() {
		if value := origin.Const(); value.Kind == model.ClassValue {
			types = append(types, value.Type)
		}
	}
	return types
}

// IsHole reports whether nothing at all is known of a value from Strings.
func IsHole(value string) bool { return strings.TrimSpace(fact.ParseText(value).Known()) == "" }

// Items returns the elements of an array, a collection or a variadic parameter, and any
// other expression by itself. The result says whether those are all.
func Items(e model.Expr) (items []model.Expr, complete bool) {
	if t := e.Type(); t == nil || e.Kind() == ir.MethodRef || e.Kind() == ir.Lambda ||
		t.Dims == 0 && !t.Is("java.util.Collection") {
		return []model.Expr{e}, true
	}
	return e.Elements()
}

// IsOpen reports whether a type is unknown or has a part that no context has filled in.
func IsOpen(t *model.Type) bool {
	return t == nil || t.IsVariable() || slices.ContainsFunc(t.Args, func(arg *model.Type) bool {
		return arg.IsVariable()
	})
}

// ReportCap says, once, that a cap has kept something from the node.
func ReportCap(out *link.Out, reached fact.Cap, from string, line int) {
	if gap := reached.Gap(from, line); !slices.Contains(out.Shard.Gaps, gap) {
		out.Shard.Gaps = append(out.Shard.Gaps, gap)
	}
}

// Locate returns a field's id, and its line if the file declares it.
func Locate(field *model.Field, in *model.File) (id string, line int) {
	if field.File() == in {
		line = field.Line()
	}
	return field.ID(), line
}

var migrations = []string{
	"org.flywaydb.core.api.migration.BaseJavaMigration", "org.flywaydb.core.api.migration.JavaMigration",
	"org.flywaydb.core.api.migration.jdbc.JdbcMigration", "org.flywaydb.core.api.migration.spring.SpringJdbcMigration",
	"liquibase.change.custom.CustomTaskChange", "liquibase.change.custom.CustomSqlChange",
}

// InMigration reports whether code runs as part of a migration, which sees the schema of its own day and not today's.
func InMigration(frame *model.Frame) bool {
	for frame.Caller.Exists() {
		frame = frame.Caller.Frame
	}
	return IsMigration(frame.Class)
}

// IsMigration reports whether a class is a migration of Flyway's or Liquibase's.
func IsMigration(class *model.Class) bool { return class.Is(migrations...) }
