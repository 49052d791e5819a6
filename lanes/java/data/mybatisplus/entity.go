package mybatisplus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
)

// annotation finds one of the library's annotations under its present or its 2.x name.
func annotation(on model.Annotations, name string) *model.Annotation {
	if len(on) == 0 {
		return nil
	}
	return on.Find("com.baomidou.mybatisplus.annotation."+name, "com.baomidou.mybatisplus.annotations."+name)
}

// naming is the configuration that turns classes and fields into tables and columns.
type naming struct {
	prefix, schema, tableFormat, columnFormat string
	tombstone                                 string
	plainTables, plainColumns, capitals       bool
	updatesNulls                              bool
}

type namingMemo struct{ *layout.Module }

func namingOf(file *model.File) *naming {
	return model.Memo(file.World(), namingMemo{file.Module}, func() *naming {
		return &naming{
			prefix: setting(file, "tablePrefix"), schema: setting(file, "schema"),
			tableFormat: setting(file, "tableFormat"), columnFormat: setting(file, "columnFormat"),
			tombstone:    setting(file, "logicDeleteField"),
			plainTables:  setting(file, "tableUnderline") == "false",
			plainColumns: setting(file, camelCase) == "false",
			capitals:     setting(file, "capitalMode") == "true",
			updatesNulls: writesNulls(setting(file, "updateStrategy")),
		}
	})
}

func writesNulls(strategy string) bool {
	return strings.EqualFold(strategy, "always") || strings.EqualFold(strategy, "ignored")
}

func (n *naming) derive(name string, plain bool) string {
	if !plain {
		name = crud.SnakeCase(name)
	}
	if n.capitals {
		return strings.ToUpper(name)
	}
	return name
}

func formatted(format, name string) string {
	if strings.Contains(format, "%s") {
		return strings.Replace(format, "%s", name, 1)
	}
	return name
}

func (n *naming) table(class *model.Class, a *model.Annotation) string {
	name := a.Text("value")
	if name == "" {
		name = n.prefix + n.derive(class.Name, n.plainTables)
		if n.plainTables && !n.capitals {
			name = n.prefix + strings.ToLower(class.Name[:1]) + class.Name[1:]
		}
	} else if a.Text("keepGlobalPrefix") == "true" {
		name = n.prefix + name
	}
	name = formatted(n.tableFormat, name)
	if schema := cmp.Or(a.Text("schema"), n.schema); schema != "" {
		name = schema + "." + name
	}
	return crud.Unquoted(name)
}

func tableAnnotation(class *model.Class) *model.Annotation {
	for _, t := range class.Ancestors() {
		if a := annotation(t.Class.Annotations(), "TableName"); a != nil {
			return a
		}
	}
	return nil
}

type entityMemo struct{ *model.Class }

// entityOf returns nil for a type that is not a class of the project, or whose table's name cannot be folded.
func entityOf(t *model.Type) *crud.Entity {
	class := t.Erasure()
	if t.IsVariable() || class.IsLibrary() || class.Name == "" {
		return nil
	}
	return model.Memo(class.File().World(), entityMemo{class}, func() *crud.Entity {
		n, table := namingOf(class.File()), tableAnnotation(class)
		if kind := table.Value("value").Kind; kind != model.Absent && kind != model.String {
			return nil
		}
		entity := &crud.Entity{Class: class, Table: n.table(class, table), ResultMap: table.Text("resultMap"), Open: inheritsUnseen(class)}
		excluded := table.Value("excludeProperty").Items()
		for _, field := range crud.Fields(class) {
			mapping := annotation(field.Annotations(), "TableField")
			if mapping.Text("exist") != "false" && !slices.ContainsFunc(excluded, func(v model.Value) bool { return v.Text == field.Name }) {
				entity.Columns = append(entity.Columns, n.column(field, mapping))
			}
		}
		implyTrait(entity, crud.Key, "id")
		implyTrait(entity, crud.Tombstone, n.tombstone)
		return entity
	})
}

// inheritsUnseen reports whether a class extends one of a library, whose fields are mapped too.
func inheritsUnseen(class *model.Class) bool {
	return slices.ContainsFunc(class.Ancestors(), func(t *model.Type) bool {
		parent := t.Class.Superclass().Erasure()
		return !t.Class.IsLibrary() && parent != nil && parent.IsLibrary() && !parent.IsJDK() && !parent.Is(activeRecord)
	})
}

// implyTrait gives a field the trait by its name, unless an annotation gives it to another.
func implyTrait(entity *crud.Entity, trait crud.Traits, field string) {
	if column := entity.Property(field); column != nil && !entity.Has(trait) {
		column.Traits |= trait
	}
}

func (n *naming) column(field *model.Field, mapping *model.Annotation) crud.Column {
	on := field.Annotations()
	key := annotation(on, "TableId")
	name := cmp.Or(key.Text("value"), mapping.Text("value"))
	if name == "" || mapping.Text("keepGlobalFormat") == "true" {
		name = formatted(n.columnFormat, cmp.Or(name, n.derive(field.Name, n.plainColumns)))
	}
	strategy := mapping.Text("updateStrategy", "strategy")
	return crud.Column{Name: crud.Unquoted(name), Field: field, Traits: crud.Key.If(key != nil) |
		crud.Tombstone.If(annotation(on, "TableLogic") != nil) |
		crud.Version.If(annotation(on, "Version") != nil) |
		crud.DefaultOrder.If(annotation(on, "OrderBy") != nil) |
		crud.FilledOnUpdate.If(strings.HasSuffix(mapping.Text("fill"), "UPDATE")) |
		crud.NotSelected.If(mapping.Text("select") == "false") |
		crud.NotInserted.If(mapping.Text("insertStrategy") == "NEVER") |
		crud.NotUpdated.If(strategy == "NEVER") |
		crud.AlwaysUpdated.If(writesNulls(strategy) || strategy == "" && n.updatesNulls || mapping.Text("update") != ""),
	}
}
