// Package meta finds annotations as Spring does: through composed annotations,
// supertypes and overridden methods.
package meta

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// OnClass returns the nearest such annotation on a class or its supertypes, or nil.
func OnClass(class *model.Class, qualified ...string) *model.Annotation {
	for _, t := range class.Ancestors() {
		if a := t.Class.Annotations().Find(qualified...); a != nil {
			return a
		}
	}
	return nil
}

// OnMethod returns the nearest such annotation on a method of class or on one that it overrides there, or nil.
func OnMethod(class *model.Class, m *model.Method, qualified ...string) *model.Annotation {
	if a := m.Annotations().Find(qualified...); a != nil {
		return a
	}
	for _, t := range class.Ancestors() {
		for _, other := range t.Class.Methods() {
			if other.Name != m.Name || other == m {
				continue
			}
			if a := other.Annotations().Find(qualified...); a != nil && class.Implementation(other) == m {
				return a
			}
		}
	}
	return nil
}

// Element returns the annotation that decides an element of a, and its names for
// that element. A composed annotation overrides the one that it is made of.
func Element(a *model.Annotation, names ...string) (*model.Annotation, []string) {
	if a == nil || a.Via == nil {
		return a, names
	}
	aliases := names
	if !a.Via.Class.IsLibrary() {
		aliases = nil
		for _, m := range a.Via.Class.Methods() {
			if overrides(m, a, names) {
				aliases = append(aliases, m.Name)
			}
		}
	}
	if outer, spelt := Element(a.Via, aliases...); len(outer.Value(spelt...).Items()) > 0 {
		return outer, spelt
	}
	return a, names
}

func overrides(element *model.Method, a *model.Annotation, names []string) bool {
	alias := element.Annotations().Get("org.springframework.core.annotation.AliasFor")
	if alias == nil {
		return element.Name != "value" && slices.Contains(names, element.Name)
	}
	if target := alias.Value("annotation").Type; target != nil && target.Class != a.Class && target.Class.Annotations().Find(a.Class.Qualified) == nil {
		return false
	}
	if name := alias.Text("attribute", "value"); name != "" {
		return slices.Contains(names, name)
	}
	return slices.Contains(names, element.Name)
}

// Texts returns the strings or enum constants of an element. What cannot be folded has holes.
func Texts(a *model.Annotation, names ...string) []string {
	a, names = Element(a, names...)
	var texts []string
	value, written := a.Value(names...), model.ElementOf(a, names...)
	for i, item := range value.Items() {
		e := written
		if value.Kind == model.List {
			e = written.Child(i)
		}
		if spelt := stringvalue.Of(e); item.Kind == model.NotConstant && len(spelt) > 0 {
			item.Text = spelt[0].String()
		}
		texts = append(texts, item.Text)
	}
	return texts
}

// Text returns the first of Texts, or "".
func Text(a *model.Annotation, names ...string) string {
	for _, text := range Texts(a, names...) {
		return text
	}
	return ""
}

// Classes returns the class literals of an element.
func Classes(a *model.Annotation, names ...string) []*model.Class {
	a, names = Element(a, names...)
	var classes []*model.Class
	for _, item := range a.Value(names...).Items() {
		if class := item.Type.Erasure(); class != nil {
			classes = append(classes, class)
		}
	}
	return classes
}

// EE returns names such as "ws.rs.Path" under both javax and jakarta.
func EE(names ...string) []string {
	var qualified []string
	for _, name := range names {
		qualified = append(qualified, "jakarta."+name, "javax."+name)
	}
	return qualified
}

// InPackage reports whether a project's class lies in a package or below it.
func InPackage(class *model.Class, pkg string) bool {
	return strings.HasPrefix(class.File().Package()+".", strings.TrimSuffix(pkg, ".")+".")
}

// Running leaves out the classes that cannot run together with the file's code.
func Running(classes []*model.Class, with *model.File) []*model.Class {
	return slices.DeleteFunc(slices.Clone(classes), func(c *model.Class) bool { return !with.Reaches(c.File()) })
}

// Subtypes returns the project's classes below any of the library's types, each once.
func Subtypes(w *model.World, qualified ...string) []*model.Class {
	var all []*model.Class
	for _, name := range qualified {
		for _, sub := range w.Class(name, nil).Subtypes() {
			if !slices.Contains(all, sub) {
				all = append(all, sub)
			}
		}
	}
	return all
}

// Annotated returns the project's classes that use any of the annotations, each once.
func Annotated(w *model.World, qualified ...string) []*model.Class {
	var all []*model.Class
	seen := map[*model.Class]bool{}
	for _, name := range qualified {
		for _, class := range w.Annotated(name) {
			if !seen[class] {
				all, seen[class] = append(all, class), true
			}
		}
	}
	return all
}

// MemberID spells the id that a method would have if class itself declared it.
func MemberID(class *model.Class, m *model.Method) string {
	return fact.ExtendID(class.ID(), fact.MemberSuffix(m.Class.ID(), m.ID()))
}
