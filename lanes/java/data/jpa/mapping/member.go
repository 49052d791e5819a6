package mapping

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// JPA returns the annotation of that simple name from javax.persistence or jakarta.persistence, or nil.
func JPA(all model.Annotations, name string) *model.Annotation {
	return from(all, name, "jakarta.persistence.", "javax.persistence.")
}

func hibernate(all model.Annotations, name string) *model.Annotation {
	return from(all, name, "org.hibernate.annotations.")
}

func from(all model.Annotations, name string, packages ...string) *model.Annotation {
	for _, a := range all {
		if a.Class != nil && a.Class.Name == name &&
			slices.ContainsFunc(packages, func(pkg string) bool { return a.Class.Named(pkg + name) }) {
			return a
		}
	}
	return nil
}

// Repeated returns the uses of a repeatable annotation, alone or inside its container.
func Repeated(all model.Annotations, name, container string) []*model.Annotation {
	var uses []*model.Annotation
	for i := range all {
		if a := JPA(all[i:i+1], name); a != nil {
			uses = append(uses, a)
		}
	}
	return append(uses, Nested(JPA(all, container), "value")...)
}

// Nested returns the annotations that an element holds.
func Nested(a *model.Annotation, element string) []*model.Annotation {
	var uses []*model.Annotation
	for _, item := range a.Value(element).Items() {
		if item.Annotation != nil {
			uses = append(uses, item.Annotation)
		}
	}
	return uses
}

// IsEntity reports whether the class itself is annotated as one.
func IsEntity(class *model.Class) bool { return JPA(class.Annotations(), "Entity") != nil }

// IsEmbeddable reports whether the class itself is annotated as one.
func IsEmbeddable(class *model.Class) bool { return JPA(class.Annotations(), "Embeddable") != nil }

// IsMapped reports whether the class has persistent state of its own.
func IsMapped(class *model.Class) bool {
	return IsEntity(class) || IsEmbeddable(class) || JPA(class.Annotations(), "MappedSuperclass") != nil
}

// A member is a persistent field or property, as a member of one class.
type member struct {
	name        string
	typ         *model.Type
	annotations model.Annotations
	field       *model.Field
	declaring   *model.Class
}

func (m member) jpa(name string) *model.Annotation { return JPA(m.annotations, name) }

func (m member) isID() bool { return m.jpa("Id") != nil || m.jpa("EmbeddedId") != nil }

type membersKey struct{ *model.Class }

func entityMembers(class *model.Class) []member {
	return model.Memo(class.File().World(), membersKey{class}, func() []member { return membersOf(class.Type()) })
}

// AnnotatedMethods returns the annotated methods that a class declares, or inherits and does not override.
func AnnotatedMethods(class *model.Class) (methods []*model.Method) {
	for _, t := range class.Ancestors() {
		for _, m := range t.Class.AnnotatedMethods() {
			if t.Class == class || slices.Contains(class.MethodsNamed(m.Name), m) {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

// membersOf returns those of t and its mapped superclasses, the topmost first.
func membersOf(t *model.Type) []member {
	class := t.Erasure()
	var chain []*model.Class
	for _, ancestor := range class.Ancestors() {
		if ancestor.Class == class || IsMapped(ancestor.Class) {
			chain = append(chain, ancestor.Class)
		}
	}
	byProperty := slices.ContainsFunc(chain, func(c *model.Class) bool {
		return JPA(c.Annotations(), "Access").Text("value") == "PROPERTY" ||
			slices.ContainsFunc(c.AnnotatedMethods(), func(m *model.Method) bool {
				return member{annotations: m.Annotations()}.isID()
			})
	})
	var members []member
	for _, declaring := range slices.Backward(chain) {
		for _, m := range declaredMembers(declaring, byProperty) {
			m.typ, m.declaring = t.Member(declaring, m.typ), declaring
			members = append(slices.DeleteFunc(members, func(old member) bool { return old.name == m.name }), m)
		}
	}
	return members
}

// declaredMembers takes annotations from field and getter alike, since code puts them on either.
func declaredMembers(class *model.Class, byProperty bool) []member {
	getters := map[string]*model.Method{}
	var properties []string
	// Under field access a plain method changes nothing, so the mapping does not depend on those.
	methods := class.AnnotatedMethods()
	if byProperty {
		methods = class.Methods()
	}
	for _, m := range methods {
		if name := PropertyName(m.Name); name != "" && getters[name] == nil && !m.Has(ir.Static) &&
			len(m.Parameters()) == 0 {
			getters[name], properties = m, append(properties, name)
		}
	}
	var members []member
	for _, f := range class.Fields() {
		getter := getters[f.Name]
		m := member{
			name: f.Name, typ: f.Type(), annotations: slices.Concat(f.Annotations(), getter.Annotations()), field: f,
		}
		// Under field access, @Transient on a getter has no effect.
		transient := JPA(f.Annotations(), "Transient") != nil ||
			(byProperty && (getter == nil || m.jpa("Transient") != nil))
		if !f.Has(ir.Static|ir.Transient) && !transient {
			members = append(members, m)
			delete(getters, f.Name)
		}
	}
	for _, name := range properties {
		getter := getters[name]
		m := member{name: name, typ: getter.Result(), annotations: getter.Annotations()}
		settable := getter != nil &&
			len(class.MethodsNamed("set"+strings.TrimPrefix(strings.TrimPrefix(getter.Name, "get"), "is"))) > 0
		if settable && m.jpa("Transient") == nil && (byProperty || m.jpa("Access").Text("value") == "PROPERTY") {
			m.field = model.FieldReturnedBy(getter)
			members = append(members, m)
		}
	}
	return members
}

// PropertyName returns the property that a getter's name stands for, or "".
func PropertyName(getter string) string {
	rest, ok := strings.CutPrefix(getter, "get")
	if !ok {
		rest, ok = strings.CutPrefix(getter, "is")
	}
	runes := []rune(rest)
	if !ok || len(runes) == 0 || !unicode.IsUpper(runes[0]) {
		return ""
	}
	if len(runes) == 1 || !unicode.IsUpper(runes[1]) {
		runes[0] = unicode.ToLower(runes[0])
	}
	return string(runes)
}
