package tkmapper

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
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
		style := cmp.Or(class.Annotations().Get(ownAnnotations+"NameStyle").Text("value"), w.Config.For(class.File().Module).Get("mapper.style"), "camelhump")
		table := persistence(class.Annotations(), "Table")
		entity := &crud.Entity{Class: class, Table: crud.Unquoted(cmp.Or(table.Text("name"), styled(class.Name, style)))}
		for _, field := range crud.Fields(class) {
			on := field.Annotations()
			mapping := persistence(on, "Column")
			// Without an annotation the library leaves out a field that is no simple value.
			if persistence(on, "Transient") != nil || mapping == nil && on.Get(ownAnnotations+"ColumnType") == nil && !isSimple(field.Type()) {
				continue
			}
			entity.Columns = append(entity.Columns, crud.Column{
				Name: crud.Unquoted(cmp.Or(mapping.Text("name"), on.Get(ownAnnotations+"ColumnType").Text("column"), styled(field.Name, style))), Field: field,
				Traits: crud.Key.If(persistence(on, "Id") != nil) |
					crud.Tombstone.If(on.Get(ownAnnotations+"LogicDelete") != nil) |
					crud.Version.If(on.Get(ownAnnotations+"Version") != nil) |
					crud.NotInserted.If(mapping.Text("insertable") == "false") |
					crud.NotUpdated.If(mapping.Text("updatable") == "false"),
			})
		}
		return entity
	})
}

func isSimple(t *model.Type) bool {
	return t == nil || t.Dims > 0 || t.IsVariable() || (t.Class.IsLibrary() || t.Class.Has(ir.Enum)) && !t.Is("java.util.Collection", "java.util.Map")
}

func styled(name, style string) string {
	style = strings.ToLower(style)
	if strings.HasPrefix(style, "camelhump") {
		name = crud.SnakeCase(name)
	}
	switch {
	case strings.HasSuffix(style, "uppercase"):
		return strings.ToUpper(name)
	case strings.HasSuffix(style, "lowercase"):
		return strings.ToLower(name)
	}
	return name
}
