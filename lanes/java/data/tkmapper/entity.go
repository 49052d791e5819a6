package tkmapper

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const ownAnnotations = "tk.mybatis.mapper.annotation."

func persistence(on model.Annotations, name string) *model.Annotation {
	return on.Get("javax.persistence."+name, "jakarta.persistence."+name)
}

type entityMemo struct{ *model.Class }

func entityOf(t *model.Type) *crud.Entity {
	class := t.Erasure()
	if t.IsVariable() || class.IsLibrary() {
		return nil
	}
	w := class.File().World()
	return model.Memo(w, entityMemo{class}, func() *crud.Entity {
		style := cmp.Or(class.Annotations().Get(ownAnnotations+"NameStyle").Text("value"),
			w.Config.For(class.File().Module).Get("mapper.style"), "camelhump")
		var attributes []*orm.Attribute
		var softDelete *orm.Attribute
		for _, field := range crud.Fields(class) {
			on := field.Annotations()
			column, typed := persistence(on, "Column"), on.Get(ownAnnotations+"ColumnType")
			// Without an annotation the library leaves out a field that is no simple value.
			if persistence(on, "Transient") != nil || column == nil && typed == nil && !isSimple(field.Type()) {
				continue
			}
			a := crud.NewAttribute(field, cmp.Or(column.Text("name"), typed.Text("column"), styled(field.Name, style)),
				orm.Key.If(persistence(on, "Id") != nil)|orm.Version.If(on.Get(ownAnnotations+"Version") != nil)|
					orm.NoInsert.If(column.Text("insertable") == "false")|
					orm.NoUpdate.If(column.Text("updatable") == "false"))
			attributes = append(attributes, a)
			if on.Get(ownAnnotations+"LogicDelete") != nil {
				softDelete = a
			}
		}
		table := cmp.Or(persistence(class.Annotations(), "Table").Text("name"), styled(class.Name, style))
		entity := crud.NewEntity(class, table, attributes, softDelete)
		entity.Open = bean.LibraryParent(class) != nil
		return entity
	})
}

func isSimple(t *model.Type) bool {
	return t == nil || t.Dims > 0 || t.IsVariable() ||
		(t.Class.IsLibrary() || t.Class.Has(ir.Enum)) && !t.Is("java.util.Collection", "java.util.Map")
}

func styled(name, style string) string {
	style = strings.ToLower(style)
	if strings.HasPrefix(style, "camelhump") {
		name = orm.SnakeCase(name, orm.EveryCapital)
	}
	switch {
	case strings.HasSuffix(style, "uppercase"):
		return strings.ToUpper(name)
	case strings.HasSuffix(style, "lowercase"):
		return strings.ToLower(name)
	}
	return name
}
