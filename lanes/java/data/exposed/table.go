package exposed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

type tableKey struct{ *model.Class }

// tableOf returns the table that a class declares, or nil if it is none or its name is not known.
// An attribute is named after its property, and its Source is a *column.
func tableOf(class *model.Class) *orm.Entity {
	if class.IsLibrary() || !class.IsConcrete() || class.Has(ir.Open) || !class.Is(tableClass) {
		return nil
	}
	return model.Memo(class.File().World(), tableKey{class}, func() *orm.Entity {
		base := libraryConstructor(class)
		name, known := constant(named(base, "name"))
		if !known {
			return nil
		}
		entity := orm.NewEntity(class.Name, cmp.Or(name, strings.TrimSuffix(class.Name, "Table")),
			attributesOf(class, base))
		entity.Source = class
		entity.Open = slices.ContainsFunc(class.Fields(), func(f *model.Field) bool {
			return !f.Has(ir.Transient) && attributeNamed(entity, f.Name) == nil && f.Type().Is(columnClass)
		})
		return entity
	})
}

// libraryConstructor returns the call by which a class, through its superclasses, constructs the library's.
func libraryConstructor(class *model.Class) (call model.Call) {
	for _, t := range class.Ancestors() {
		if t.Class.IsLibrary() {
			break
		}
		frame := call.Callees()
		if !call.Exists() || len(frame) == 0 {
			frame = []*model.Frame{model.FrameOf(t.Class.Constructors()[0])}
		}
		if call = (model.Call{}); frame[0] == nil {
			continue
		}
		for inner := range frame[0].Calls() {
			if inner.Kind() == ir.Delegate {
				call = inner
			}
		}
		if call.Exists() && call.ReceiverType().Erasure().IsLibrary() {
			break
		}
	}
	return call
}

// named returns the argument that a call gives for the parameter of that name.
func named(call model.Call, parameter string) model.Expr {
	return call.ArgFor(slices.IndexFunc(call.Method().Parameters(), func(p model.Parameter) bool {
		return p.Name == parameter
	}))
}

// constant returns the one value of a name without its quotes. That of an absent expression is empty.
func constant(e model.Expr) (name string, known bool) {
	texts := stringvalue.Of(e)
	if len(texts) != 1 {
		return "", !e.Exists()
	}
	name, known = texts[0].Constant()
	return strings.NewReplacer(`"`, "", "`", "").Replace(name), known
}

// A column is the declaration of an attribute.
type column struct {
	field *model.Field
	// references is the column or the table that it refers to, if any.
	references model.Expr
}

func attributesOf(class *model.Class, base model.Call) (attributes []*orm.Attribute) {
	if idName, _ := constant(named(base, "columnName")); hasOwnID(class) {
		id := &orm.Attribute{Name: "id", Traits: orm.Key, Source: &column{}}
		id.Column = fact.Column{Name: cmp.Or(idName, "id"), NotNull: true, HasDefault: true}
		id.Traits |= orm.SetOnInsert.If(class.Is("org.jetbrains.exposed.dao.id.UUIDTable"))
		attributes = append(attributes, id)
	}
	keys := primaryKey(class)
	for _, t := range slices.Backward(class.Ancestors()) {
		if t.Class.IsLibrary() {
			continue
		}
		for _, field := range t.Class.Fields() {
			if a := attributeOf(field); a != nil {
				a.Traits |= orm.Key.If(slices.Contains(keys, field) || field.Name == "id" && field.Has(ir.Override))
				attributes = append(slices.DeleteFunc(attributes, func(old *orm.Attribute) bool {
					return old.Name == a.Name
				}), a)
			}
		}
	}
	return attributes
}

// hasOwnID reports whether a table extends one of the library's that come with a key column.
func hasOwnID(class *model.Class) bool {
	return slices.ContainsFunc(class.Ancestors(), func(t *model.Type) bool {
		return t.Class.IsLibrary() && t.Class.Superclass().Erasure().Named("org.jetbrains.exposed.dao.id.IdTable")
	})
}

func primaryKey(class *model.Class) (fields []*model.Field) {
	key, _ := model.InitializerOf(class.Field("primaryKey")).Call()
	for _, arg := range key.Args() {
		fields = append(fields, fieldOf(arg))
	}
	return fields
}

// notColumns are the methods of a table that take a name and declare no column.
var notColumns = strings.Fields("index uniqueIndex check foreignKey alias")

// attributeOf reads a chain such as varchar("name", 50).nullable(), or returns nil for any other property.
func attributeOf(field *model.Field) *orm.Attribute {
	declared := &column{field: field}
	a := &orm.Attribute{Name: field.Name, Source: declared, Column: fact.Column{NotNull: true}}
	for e, steps := model.InitializerOf(field), 0; steps < longestChain; steps++ {
		call, _ := e.Call()
		switch {
		case e.Kind() == ir.Call && call.Method().HasBody(), e.Kind() == ir.Local:
			origins := e.Origins() // a helper of the project's
			if len(origins) != 1 {
				return nil
			}
			e = origins[0]
		case e.Kind() != ir.Call || slices.Contains(notColumns, call.Name()) && call.ReceiverType().Is(tableClass):
			return nil
		case call.ReceiverType().Is(tableClass):
			name, known := constant(call.Arg(0))
			if !known || name == "" {
				return nil
			}
			a.Column.Name = name
			declared.apply(call, a)
			return a
		default:
			declared.apply(call, a)
			e = call.Receiver()
		}
	}
	return nil
}

// longestChain is far beyond the number of things that can be said of one column.
const longestChain = 64

var actions = map[string]fact.Action{"CASCADE": fact.Cascade, "SET_NULL": fact.SetNull, "SET_DEFAULT": fact.SetDefault}

func (c *column) apply(call model.Call, a *orm.Attribute) {
	switch call.Name() {
	case "nullable":
		a.Column.NotNull = false
	case "default": // an entity sends the value, and a plain insert may leave it to the database
		a.Column.HasDefault, a.Traits = true, a.Traits|orm.SetOnInsert|orm.MayDefault
	case "clientDefault", "autoGenerate":
		a.Column.HasDefault, a.Traits = true, a.Traits|orm.SetOnInsert
	case "defaultExpression", "autoIncrement", "databaseGenerated":
		a.Column.HasDefault = true
	case "optReference":
		a.Column.NotNull = false
		fallthrough
	case "reference":
		c.references = call.Arg(1)
	case "references":
		c.references = call.Arg(0)
	}
	a.Column.OnDelete = cmp.Or(a.Column.OnDelete, actions[named(call, "onDelete").Name()])
	a.Column.OnUpdate = cmp.Or(a.Column.OnUpdate, actions[named(call, "onUpdate").Name()])
}

func declarationOf(a *orm.Attribute) *column {
	declared, _ := a.Source.(*column)
	return declared
}

// referenced returns the column that an attribute is a foreign key to, or nil.
func referenced(a *orm.Attribute) *orm.Attribute {
	target := declarationOf(a).references
	if columns := columnsOf(target); len(columns) == 1 {
		return columns[0]
	}
	if table := tableOf(target.Type().Erasure()); table != nil {
		return attributeNamed(table, "id")
	}
	return nil
}

func attributeNamed(table *orm.Entity, property string) *orm.Attribute {
	for _, a := range table.Attributes {
		if a.Name == property {
			return a
		}
	}
	return nil
}

func declareTable(out *link.Out, class *model.Class) {
	if out.File.Test || !out.File.IsKotlin() || !class.Has(ir.Object) && class.Has(ir.Open|ir.Abstract) ||
		!class.Is(tableClass) {
		return
	}
	entity := tableOf(class)
	if entity == nil || entity.Open {
		out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
			Kind: fact.GapStatement, From: class.ID(), Name: class.Name, Line: class.Line(),
			Reason: "the name of this Exposed table, or of one of its columns, is only known at run time",
		})
	}
	if entity == nil {
		return
	}
	tables := entity.Tables(orm.Declaration{
		Table: fact.Table{Entity: class.ID(), Line: class.Line()},
		Field: func(a *orm.Attribute) (string, int) { return sqlsite.Locate(declarationOf(a).field, out.File) },
	})
	for _, a := range entity.Attributes {
		at := slices.IndexFunc(tables[0].Columns, func(c fact.Column) bool { return c.Name == a.Column.Name })
		if target := referenced(a); target != nil && at >= 0 {
			tables[0].Columns[at].References = &fact.ColumnName{Table: target.Table, Column: target.Column.Name}
		}
	}
	out.Shard.Tables = append(out.Shard.Tables, tables...)
}
