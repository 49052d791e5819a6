package mybatisflex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const annotations = "com.mybatisflex.annotation."

type entityMemo struct{ *model.Class }

func entityOf(t *model.Type) *crud.Entity {
	class := t.Erasure()
	if t.IsVariable() || class.IsLibrary() {
		return nil
	}
	return model.Memo(class.File().World(), entityMemo{class}, func() *crud.Entity { return readEntity(class) })
}

func readEntity(class *model.Class) *crud.Entity {
	declared := class.Annotations().Get(annotations + "Table")
	physical := underlined
	if declared.Text("camelToUnderline") == "false" {
		physical = func(name string) string { return name }
	}
	env := class.File().World().Config.For(class.File().Module)
	deletedColumn := env.Get("mybatis-flex.global-config.logic-delete-column")
	var attributes []*orm.Attribute
	var softDelete *orm.Attribute
	for _, field := range crud.Fields(class) {
		column := field.Annotations().Get(annotations + "Column")
		is := func(element string) bool { return column.Text(element) == "true" }
		if is("ignore") || !isSimple(field.Type()) && column.Value("typeHandler").Type == nil {
			continue
		}
		a := crud.NewAttribute(field, cmp.Or(column.Text("value"), physical(field.Name)),
			orm.Key.If(field.Annotations().Get(annotations+"Id") != nil)|orm.Version.If(is("version"))|
				orm.NoSelect.If(is("isLarge"))|orm.SetOnInsert.If(column.Text("onInsertValue") != "")|
				orm.SetOnUpdate.If(column.Text("onUpdateValue") != ""))
		attributes = append(attributes, a)
		if is("isLogicDelete") || a.Column.Name == deletedColumn {
			softDelete = a
		}
	}
	table := cmp.Or(declared.Text("value"), underlined(class.Name))
	if schema := declared.Text("schema"); schema != "" {
		table = schema + "." + table
	}
	entity := crud.NewEntity(class, table, attributes, softDelete)
	if softDelete != nil {
		softDelete.Traits &^= orm.NoUpdate // an update takes it from the entity like any other field
	}
	parent := bean.LibraryParent(class)
	entity.Open = parent != nil && !parent.Named(activeRecord)
	return entity
}

func dataSourceOf(entity *model.Class) string {
	return entity.Annotations().Get(annotations + "Table").Text("dataSource")
}

// isSimple reports whether the library makes a column of a field with no type handler.
func isSimple(t *model.Type) bool {
	return t == nil || t.Dims > 0 || t.IsVariable() || t.Class.Has(ir.Enum) ||
		t.Class.IsLibrary() && !t.Is("java.util.Collection", "java.util.Map", "java.util.UUID")
}

// underlined starts a word at each capital that follows no capital.
func underlined(name string) string {
	var snake strings.Builder
	before := 'A'
	for _, r := range name {
		if unicode.IsUpper(r) && !unicode.IsUpper(before) && before != '_' {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
		before = r
	}
	return snake.String()
}

// related returns the entities that a query "with relations" loads beside this one, and the tables that join them.
func related(e *crud.Entity) (entities []*crud.Entity, joinTables []*model.Annotation) {
	const depth = 2 // the library's default
	level := []*crud.Entity{e}
	for range depth {
		var next []*crud.Entity
		for _, owner := range level {
			for _, field := range crud.Fields(owner.Class) {
				relation := field.Annotations().Get(annotations+"RelationOneToOne", annotations+"RelationOneToMany",
					annotations+"RelationManyToOne", annotations+"RelationManyToMany")
				target := entityOf(cmp.Or(field.Type().As("java.util.Map").Arg(1), field.Type().Element(), field.Type()))
				if relation == nil || target == nil || slices.Contains(entities, target) {
					continue
				}
				entities, next = append(entities, target), append(next, target)
				if relation.Text("joinTable") != "" {
					joinTables = append(joinTables, relation)
				}
			}
		}
		level = next
	}
	return entities, joinTables
}
