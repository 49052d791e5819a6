package typeorm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// fields returns the attributes of a class and its bases. Path and prefixes are those of an embedded class.
func (r *entityReader) fields(frames []*eval.Env, prefixes []string, path string) []*orm.Attribute {
	var attributes, relations []*orm.Attribute
	var withKeys []string
	for _, frame := range frames {
		for _, field := range frame.Node.Fields() {
			decorators := decorator.Of(r.u, field, frame)
			if d, ok := decorators.Find(pkg, "RelationId"); ok {
				withKeys = append(withKeys, propertyOf(d.Arg(r.u, 0)))
			}
			isNamed := func(a *orm.Attribute) bool { return a.Name == field.Text() }
			if field.Text() == "" || slices.ContainsFunc(attributes, isNamed) ||
				slices.ContainsFunc(relations, isNamed) {
				continue
			}
			if d, ok := decorators.Find(pkg, relationDecorators...); ok {
				relations = append(relations, r.relation(field, d, decorators, path))
			} else if at := slices.IndexFunc(decorators, isColumn); at >= 0 {
				attributes = append(attributes, r.column(field, decorators[at], prefixes, path))
			} else {
				r.unmapped(field, frame)
			}
		}
	}
	for _, a := range relations {
		a.Traits |= orm.LoadsKeys.If(slices.Contains(withKeys, a.Name))
	}
	// A column that is declared for a foreign key describes it better than its relation does, so it comes first.
	return append(attributes, relations...)
}

func isColumn(d decorator.Decorator) bool {
	return d.From(pkg) && strings.HasSuffix(d.Name, "Column") && d.Name != "JoinColumn"
}

func (r *entityReader) unmapped(field ir.Node, frame *eval.Env) {
	r.source.transient = append(r.source.transient, field.Text())
	for written := range field.All(ir.Decorator) {
		v := r.u.Eval(written, frame)
		// Another library's decorator maps nothing, unless that library is built on TypeORM.
		isUnrelated := r.u.PackageOf(field.File.Path).Has(modules.PackageName(v.Package)) &&
			!strings.Contains(v.Package, pkg)
		if !v.From(pkg) && !isUnrelated {
			r.source.obscure = append(r.source.obscure, field.Text())
		}
	}
}

var columnTraits = map[string]orm.Traits{
	"PrimaryColumn": orm.Key, "PrimaryGeneratedColumn": orm.Key, "ObjectIdColumn": orm.Key,
	"CreateDateColumn": orm.NoUpdate, "UpdateDateColumn": orm.SetOnUpdate,
	"VersionColumn": orm.SetOnInsert | orm.SetOnUpdate,
}

func (r *entityReader) column(field ir.Node, d decorator.Decorator, prefixes []string, path string) *orm.Attribute {
	u, options := r.u, d.Options(r.u)
	is := func(option, literal string) bool { return u.Member(options, option).Text == literal }
	has := func(option string) bool { return !u.Member(options, option).Absent() }
	source := &fieldSource{node: field, generated: d.Name == "PrimaryGeneratedColumn" || has("generated")}
	a := &orm.Attribute{Name: field.Text(), Source: source}
	if class := u.Call(d.Arg(u, 0), eval.With()); class.Kind == eval.Class {
		r.embed(a, class, u.Member(options, "prefix"), prefixes, path)
		return a
	}
	isComputed := has("asExpression") || d.Name == "VirtualColumn"
	a.Traits = columnTraits[d.Name] | orm.Key.If(is("primary", "true")) | orm.NoSelect.If(is("select", "false")) |
		orm.NoInsert.If(is("insert", "false") || isComputed) | orm.NoUpdate.If(is("update", "false") || isComputed)
	if d.Name == "VirtualColumn" {
		r.virtual(a, u.Member(options, "query"))
		return a
	}
	a.Column = fact.Column{
		Name: r.naming.column(a.Name, text(u.Member(options, "name")), prefixes), Primary: a.Is(orm.Key),
		Type: cmp.Or(text(u.Member(options, "type")), text(d.Arg(u, 0))), Comment: text(u.Member(options, "comment")),
		NotNull:    !is("nullable", "true") && d.Name != "DeleteDateColumn" && !r.isChildField(field),
		HasDefault: has("default") || source.generated || isComputed || d.Name != "Column" && d.Name != "PrimaryColumn",
	}
	a.Column.ComputedFrom = ormcall.SQLNames(text(u.Member(options, "asExpression")))
	switch {
	case a.Column.Type == "increment" || a.Column.Type == "identity":
		a.Column.Type = "integer"
	case a.Column.Type == "uuid" && source.generated: // where the database makes none, TypeORM does
		a.Traits |= orm.SetOnInsert
	case d.Name == "DeleteDateColumn":
		r.softDelete = a.Column.Name
	}
	return a
}

// keepColumnInputs leaves only columns among the words of each generated column's expression.
func keepColumnInputs(e *orm.Entity) {
	columns := orm.Flatten(e.Attributes)
	for _, generated := range columns {
		words := generated.Column.ComputedFrom
		generated.Column.ComputedFrom = nil
		for _, input := range columns {
			if slices.ContainsFunc(words, func(word string) bool {
				return strings.EqualFold(word, input.Column.Name)
			}) {
				generated.Column.ComputedFrom = append(generated.Column.ComputedFrom, input.Column.Name)
			}
		}
	}
}

// isChildField reports whether other classes of the table lack the field, so that its column takes null.
func (r *entityReader) isChildField(field ir.Node) bool {
	return r.isChild && r.source.class.Contains(field)
}

func (r *entityReader) embed(a *orm.Attribute, class, prefix *eval.Value, prefixes []string, path string) {
	if prefix.Absent() {
		prefixes = append(slices.Clip(prefixes), a.Name)
	} else if text(prefix) != "" {
		prefixes = append(slices.Clip(prefixes), text(prefix))
	}
	a.Kind = orm.Embedded
	if !slices.Contains(r.embedding, class.Node) {
		frames, _ := r.u.Ancestry(r.u.InstanceOf(class))
		r.embedding = append(r.embedding, class.Node)
		a.Parts = r.fields(frames, prefixes, path+a.Name+".")
		r.embedding = r.embedding[:len(r.embedding)-1]
	}
}

// virtual reads the subquery that computes an attribute. Its function is given the alias of the entity's table.
func (r *entityReader) virtual(a *orm.Attribute, query *eval.Value) {
	const alias = "virtual_owner"
	sql := r.u.Call(query, eval.With(eval.Text(alias))).Alternatives()[0].Spelled(fieldOf(a).node).Text
	// The attribute has no column, so its Table is only ever the FROM clause around its formula.
	a.Formula, a.Table = "("+sql+")", r.naming.quote(r.table)+" "+alias
}
