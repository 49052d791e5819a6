package around

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/project/xmltree"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// readXML reads the filters of web.xml and the interceptors of Spring's XML, each in the module that holds the file.
func (r *registry) readXML() {
	for _, m := range r.w.Layout.Modules {
		env := r.w.Config.For(m)
		for _, root := range env.Roots("web-app") {
			if r.w.Layout.ModuleOf(root.File) == m {
				r.readWebXML(m, env, root.Node)
			}
		}
		for _, list := range env.Elements("interceptors") {
			if r.w.Layout.ModuleOf(list.File) == m {
				r.readInterceptors(m, env, list.Node)
			}
		}
	}
}

func (r *registry) readWebXML(m *layout.Module, env *config.Env, root *xmltree.Node) {
	for declared := range root.Each("filter") {
		name, s, mapped := declared.Child("filter-name").Text(), scope{kind: filter}, false
		for mapping := range root.Each("filter-mapping") {
			if mapping.Child("filter-name").Text() != name {
				continue
			}
			mapped = true
			for pattern := range mapping.Each("url-pattern") {
				s.addPatterns(&s.paths, []string{pattern.Text()}, fromServletPattern)
			}
		}
		class := r.w.Class(declared.Child("filter-class").Text(), nil)
		if class.Named("org.springframework.web.filter.DelegatingFilterProxy") {
			class = beanClass(r.w, env, name)
		}
		if mapped && !class.IsLibrary() {
			r.addClass(m, class, s, fact.Exact)
		}
	}
}

func (r *registry) readInterceptors(m *layout.Module, env *config.Env, list *xmltree.Node) {
	add := func(holder *xmltree.Node, s scope) {
		for _, node := range holder.Children {
			var class *model.Class
			switch node.Name {
			case "bean":
				class = r.w.Class(node.Attr("class"), nil)
			case "ref":
				class = beanClass(r.w, env, node.Attr("bean"))
			}
			if !class.IsLibrary() {
				r.addClass(m, class, s, fact.Exact)
			}
		}
	}
	add(list, scope{kind: interceptor})
	for mapped := range list.Each("interceptor") {
		s := scope{kind: interceptor}
		for mapping := range mapped.Each("mapping") {
			s.addPatterns(&s.paths, []string{mapping.Attr("path")}, rooted)
		}
		for mapping := range mapped.Each("exclude-mapping") {
			s.addPatterns(&s.except, []string{mapping.Attr("path")}, rooted)
		}
		add(mapped, s)
	}
}

// beanClass returns the class of the bean that XML or a scan gives that name, or nil.
func beanClass(w *model.World, env *config.Env, name string) *model.Class {
	for _, bean := range env.Elements("bean") {
		if cmp.Or(bean.Attr("id"), bean.Attr("name")) == name {
			return w.Class(bean.Attr("class"), nil)
		}
	}
	for _, class := range beansNamed(w, name) {
		return class
	}
	return nil
}

type beansKey struct{}

// beansNamed returns the classes of the scanned beans, and of those that methods make, with that name.
func beansNamed(w *model.World, name string) []*model.Class {
	return model.Memo(w, beansKey{}, func() map[string][]*model.Class {
		byName := map[string][]*model.Class{}
		for _, class := range meta.Annotated(w, under("org.springframework.stereotype", "Component", "Service")...) {
			if name := meta.BeanName(class); name != "" && !class.File().Test {
				byName[name] = append(byName[name], class)
			}
		}
		for _, class := range w.Annotated(meta.Bean) {
			for _, m := range class.AnnotatedMethods() {
				if bean := m.Annotations().Get(meta.Bean); bean != nil && !class.File().Test {
					name := cmp.Or(bean.Text("value", "name"), m.Name)
					byName[name] = append(byName[name], m.Result().Erasure())
				}
			}
		}
		return byName
	})[name]
}
