package mybatisplus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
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
	softDelete                                string
	plainTables, plainColumns, capitals       bool
	updatesNulls                              bool
}

type namingMemo struct{ *layout.Module }

func namingOf(file *model.File) *naming {
	return model.Memo(file.World(), namingMemo{file.Module}, func() *naming {
		return &naming{
			prefix: setting(file, "tablePrefix"), schema: setting(file, "schema"),
			tableFormat: setting(file, "tableFormat"), columnFormat: setting(file, "columnFormat"),
			softDelete:   setting(file, "logicDeleteField"),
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
		name = orm.SnakeCase(name, orm.EveryCapital)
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
	return name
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
		var attributes []*orm.Attribute
		var softDelete *orm.Attribute
		excluded := table.Value("excludeProperty").Items()
		for _, field := range crud.Fields(class) {
			mapping := annotation(field.Annotations(), "TableField")
			isExcluded := slices.ContainsFunc(excluded, func(v model.Value) bool { return v.Text == field.Name })
			if mapping.Text("exist") == "false" || isExcluded {
				continue
			}
			a := n.attribute(field, mapping)
			attributes = append(attributes, a)
			configured := softDelete == nil && strings.EqualFold(field.Name, n.softDelete)
			if configured || annotation(field.Annotations(), "TableLogic") != nil {
				softDelete = a
			}
		}
		implyKey(attributes)
		entity := crud.NewEntity(class, n.table(class, table), attributes, softDelete)
		parent := bean.LibraryParent(class)
		entity.ResultMap, entity.Open = table.Text("resultMap"), parent != nil && !parent.Is(activeRecord)
		return entity
	})
}

// implyKey follows the library's rule that a field named "id" is the key, unless an annotation names another.
func implyKey(attributes []*orm.Attribute) {
	at := slices.IndexFunc(attributes, func(a *orm.Attribute) bool { return strings.EqualFold(a.Name, "id") })
	if at >= 0 && !slices.ContainsFunc(attributes, func(a *orm.Attribute) bool { return a.Is(orm.Key) }) {
		attributes[at].Traits |= orm.Key | orm.MayDefault
	}
}

func (n *naming) attribute(field *model.Field, mapping *model.Annotation) *orm.Attribute {
	on := field.Annotations()
	key := annotation(on, "TableId")
	name := cmp.Or(key.Text("value"), mapping.Text("value"))
	if name == "" || mapping.Text("keepGlobalFormat") == "true" {
		name = formatted(n.columnFormat, cmp.Or(name, n.derive(field.Name, n.plainColumns)))
	}
	strategy := mapping.Text("updateStrategy", "strategy")
	return crud.NewAttribute(field, name, orm.Key.If(key != nil)|
		orm.Version.If(annotation(on, "Version") != nil)|
		// What only an update fills is left out of an insert while it is null.
		orm.MayDefault.If(annotation(on, "Version") != nil || mapping.Text("fill") == "UPDATE")|
		orm.DefaultOrder.If(annotation(on, "OrderBy") != nil)|
		orm.SetOnUpdate.If(strings.HasSuffix(mapping.Text("fill"), "UPDATE"))|
		orm.SetOnInsert.If(strings.HasPrefix(mapping.Text("fill"), "INSERT"))|
		orm.NoSelect.If(mapping.Text("select") == "false")|
		orm.NoInsert.If(mapping.Text("insertStrategy") == "NEVER")|
		orm.NoUpdate.If(strategy == "NEVER")|
		orm.UpdatesNull.If(writesNulls(strategy) || strategy == "" && n.updatesNulls || mapping.Text("update") != ""))
}
