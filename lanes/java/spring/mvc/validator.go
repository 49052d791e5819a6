package mvc

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
)

var (
	constraints = meta.EE("validation.Constraint")
	validated   = append(meta.EE("validation.Valid"), "org.springframework.validation.annotation.Validated")
)

// A validation gathers the project's own validators that check a handler's arguments.
type validation struct {
	ids  []string
	seen []*model.Class
}

func validatorsOf(handler *model.Method) []string {
	if !handler.File().World().UsesAnnotation("Constraint") {
		return nil
	}
	var v validation
	for _, p := range handler.Parameters() {
		v.check(p.Annotations, p.Type)
	}
	return v.ids
}

// check applies the constraints on a value, and those inside it if it is marked valid.
func (v *validation) check(on model.Annotations, t *model.Type) {
	for _, a := range on {
		if takesClass(a.Class) {
			continue
		}
		for _, validator := range meta.Classes(a.Class.Annotations().Find(constraints...), "validatedBy") {
			for _, m := range validator.MethodsNamed("isValid") {
				if m.HasBody() && !slices.Contains(v.ids, m.ID()) {
					v.ids = append(v.ids, m.ID())
				}
			}
		}
	}
	if on.Get(validated...) == nil {
		return
	}
	if items := t.As("java.lang.Iterable"); items != nil {
		t = items.Arg(0)
	}
	for _, ancestor := range t.Erasure().Ancestors() {
		if class := ancestor.Class; !class.IsLibrary() && !slices.Contains(v.seen, class) {
			v.seen = append(v.seen, class)
			v.check(class.Annotations(), nil)
			for _, f := range class.Fields() {
				v.check(f.Annotations(), f.Type())
			}
		}
	}
}

// takesClass reports whether each use of a constraint picks the code that its validator
// runs. Walking such a validator would lead every handler to the classes of all the others.
func takesClass(constraint *model.Class) bool {
	return slices.ContainsFunc(constraint.Methods(), func(m *model.Method) bool {
		return m.Name != "groups" && m.Name != "payload" && m.Result().Is("java.lang.Class")
	})
}
