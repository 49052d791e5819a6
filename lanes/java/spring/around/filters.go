package around

import (
	"reflect"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A registry gathers the filters and interceptors of every module.
type registry struct {
	w        *model.World
	byModule map[*layout.Module][]fact.Around
	// registered holds the classes whose registration was read, beans those that a method makes a bean of,
	// and mentioned those that set-up code names at all.
	registered, beans, mentioned map[*model.Class]bool
}

// A scope is the requests that one registration covers.
type scope struct {
	kind          string
	paths, except []string
	// open says that some of the patterns are not known.
	open, disabled bool
}

func linkFilters(w *model.World) (shards []*fact.Shard) {
	r := &registry{
		w: w, byModule: map[*layout.Module][]fact.Around{},
		registered: map[*model.Class]bool{}, beans: map[*model.Class]bool{}, mentioned: map[*model.Class]bool{},
	}
	classes := slices.DeleteFunc(meta.Subtypes(w,
		slices.Concat(servletFilters, resourceFilters, interceptors, bodyAdvice)...),
		func(class *model.Class) bool { return class.File().Test || !class.IsConcrete() })
	for _, class := range meta.Setup(w) {
		for _, frame := range model.FramesOf(class) {
			r.readCode(class.File().Module, frame)
		}
	}
	r.readXML()
	for _, class := range classes {
		if !r.registered[class] {
			r.addScanned(class)
		}
	}
	r.addFilterMethods()
	for _, m := range w.Layout.Modules {
		if arounds := r.byModule[m]; arounds != nil {
			shards = append(shards, &fact.Shard{Key: "around:" + m.Name, App: m.Name, Arounds: arounds})
		}
	}
	return shards
}

// addScanned adds a class that no code or XML registers: a scan finds it by its annotations, or else nothing shows
// that it runs.
func (r *registry) addScanned(class *model.Class) {
	on, s, grade := class.Annotations(), scope{kind: filter}, fact.Heuristic
	webFilter := on.Get(meta.EE("servlet.annotation.WebFilter")...)
	switch {
	case class.Is(interceptors...):
		s.kind = interceptor
	case len(bindingsOf(class, nameBinding)) > 0:
		return // it is advice
	case meta.IsComponent(class), r.beans[class], on.Get(meta.EE("ws.rs.ext.Provider")...) != nil:
		// Spring Boot maps a bean to every path, whatever @WebFilter says.
		grade = fact.Exact
	case webFilter != nil:
		grade = fact.Exact
		s.addPatterns(&s.paths, route.Strings(webFilter, "urlPatterns", "value"), fromServletPattern)
	}
	if grade == fact.Heuristic && r.mentioned[class] {
		grade = fact.SoundSet
	}
	r.addClass(class.File().Module, class, s, grade)
}

// addFilterMethods adds the filters of Quarkus, which are annotated methods.
func (r *registry) addFilterMethods() {
	marks := under("org.jboss.resteasy.reactive.server", "ServerRequestFilter", "ServerResponseFilter")
	for _, class := range meta.Annotated(r.w, marks...) {
		for _, m := range class.AnnotatedMethods() {
			if m.Annotations().Get(marks...) != nil && !class.File().Test {
				r.add(class.File().Module, m.ID(), scope{kind: filter}, fact.Exact)
			}
		}
	}
}

func (r *registry) addClass(m *layout.Module, class *model.Class, s scope, grade fact.Grade) {
	r.registered[class] = true
	if grade == fact.Exact && decidesItself(class) {
		grade = fact.SoundSet
	}
	for _, callback := range callbacksOf(class) {
		r.add(m, callback.ID(), s, grade)
	}
}

func (r *registry) add(m *layout.Module, handler string, s scope, grade fact.Grade) {
	if s.open && grade == fact.Exact {
		grade = fact.SoundSet
	}
	around := fact.Around{Handler: handler, Kind: s.kind, Paths: s.paths, Except: s.except, Grade: grade}
	known := slices.ContainsFunc(r.byModule[m], func(other fact.Around) bool {
		return reflect.DeepEqual(other, around)
	})
	if handler != "" && !s.disabled && !known {
		r.byModule[m] = append(r.byModule[m], around)
	}
}

// addPatterns adds to the scope's paths or exceptions. An unknown path may be any, and an unknown exception none.
func (s *scope) addPatterns(list *[]string, patterns []string, respell func(string) string) {
	for _, pattern := range patterns {
		switch {
		case !fact.HasHole(pattern):
			*list = append(*list, route.WithoutPatterns(respell(pattern)))
		case list == &s.paths:
			s.open, s.paths = true, append(s.paths, "/**")
		default:
			s.open = true
		}
	}
}

// readPatterns adds the patterns that arguments give, one by one or in arrays and lists.
func (s *scope) readPatterns(list *[]string, args []model.Expr, respell func(string) string) {
	for _, arg := range args {
		items, complete := sqlsite.Items(arg)
		if !complete {
			s.addPatterns(list, []string{fact.Hole("")}, respell)
		}
		for _, item := range items {
			s.addPatterns(list, new(setting.Speller).Texts(item), respell)
		}
	}
}
