package around

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	registrationBean    = "org.springframework.boot.web.servlet.FilterRegistrationBean"
	interceptorRegistry = "org.springframework.web.servlet.config.annotation.InterceptorRegistry"
	httpSecurity        = "org.springframework.security.config.annotation.web.builders.HttpSecurity"
)

// readCode reads the registrations in set-up code, and in the helpers that it has make them.
func (r *registry) readCode(m *layout.Module, frame *model.Frame) {
	if frame.Method.Annotations().Get(meta.Bean) != nil && !frame.Caller.Exists() {
		r.readBean(m, frame)
	}
	for e := range frame.Nodes() {
		if e.Kind() == ir.ClassLit {
			r.mentioned[e.Const().Type.Erasure()] = true
		}
	}
	for call := range frame.Calls() {
		switch name := call.Name(); {
		case call.Kind() == ir.New && call.On(registrationBean):
			r.readRegistrationBean(m, call)
		case call.Kind() == ir.New:
			r.mentioned[call.Type().Erasure()] = true
		case strings.HasSuffix(name, "Interceptor") && call.On(interceptorRegistry):
			r.readInterceptor(m, call)
		case strings.HasPrefix(name, "addFilter") && call.Method().IsLibrary():
			r.readAddedFilter(m, call)
		case name == "httpBasic" && !isDisabled(call):
			r.addUserServices(m, call)
		case isHelper(call.Method()):
			for _, callee := range call.Callees() {
				r.readCode(m, callee)
			}
		}
	}
}

func isHelper(m *model.Method) bool {
	return m.HasBody() && (m.Result().Is(registrationBean) || slices.ContainsFunc(m.Parameters(),
		func(p model.Parameter) bool { return p.Type.Is(registrationBean, interceptorRegistry, httpSecurity) }))
}

// readBean notes a filter that a method makes a bean of, which Spring Boot then maps to every path.
func (r *registry) readBean(m *layout.Module, frame *model.Frame) {
	if !frame.Method.Result().Is(servletFilters...) {
		return
	}
	for _, result := range frame.Results() {
		if result.Kind() == ir.Lambda {
			r.add(m, frame.Method.ID(), scope{kind: filter}, fact.Exact)
		}
		for _, class := range classesOf(result) {
			r.beans[class] = true
		}
	}
}

func (r *registry) readRegistrationBean(m *layout.Module, creation model.Call) {
	s, object := scope{kind: filter}, creation.Arg(0)
	for _, call := range creation.CallsOn() {
		switch call.Name() {
		case "setFilter":
			object = call.Arg(0)
		case "addUrlPatterns", "setUrlPatterns":
			s.readPatterns(&s.paths, call.Args(), fromServletPattern)
		case "setEnabled":
			s.disabled = call.Arg(0).Const().Text == "false"
		}
	}
	r.addObject(m, object, s)
}

func (r *registry) readInterceptor(m *layout.Module, addition model.Call) {
	s := scope{kind: interceptor}
	for _, call := range addition.CallsOn() {
		switch call.Name() {
		case "addPathPatterns":
			s.readPatterns(&s.paths, call.Args(), rooted)
		case "excludePathPatterns":
			s.readPatterns(&s.except, call.Args(), rooted)
		}
	}
	if !r.addObject(m, addition.Arg(0), s) {
		// It may be any bean of the type, as when a list of them is injected.
		for _, class := range meta.Subtypes(r.w, interceptors...) {
			r.mentioned[class] = r.mentioned[class] || meta.IsComponent(class)
		}
	}
}

// readAddedFilter reads the methods named addFilter of Spring Security, a ServletContext and Jetty.
func (r *registry) readAddedFilter(m *layout.Module, call model.Call) {
	s, object := scope{kind: filter}, call.Arg(0)
	switch {
	case object.Type().Is("java.lang.String"):
		object = call.Arg(1)
		for _, mapping := range call.CallsOn() {
			if args := mapping.Args(); mapping.Name() == "addMappingForUrlPatterns" && len(args) > 2 {
				s.readPatterns(&s.paths, args[2:], fromServletPattern)
			}
		}
	case call.Arg(1).Type().Is("java.lang.String"):
		s.readPatterns(&s.paths, call.Args()[1:2], fromServletPattern)
	default:
		s.readSecurityMatchers(call.Frame)
	}
	r.addObject(m, object, s)
}

// readSecurityMatchers reads the paths that the security filter chain in a method is for.
func (s *scope) readSecurityMatchers(frame *model.Frame) {
	for call := range frame.Calls() {
		switch name := call.Name(); {
		case name == "securityMatchers" || name == "requestMatcher":
			s.open = true
		case name == "securityMatcher", name == "antMatcher" && call.Receiver().Exists():
			s.readPatterns(&s.paths, call.Args(), rooted)
		}
	}
}

func userServices(w *model.World) []*model.Class {
	return meta.Subtypes(w, "org.springframework.security.core.userdetails.UserDetailsService")
}

// addUserServices adds the look-up that the library's own filter makes for each request with a password.
func (r *registry) addUserServices(m *layout.Module, basic model.Call) {
	s := scope{kind: filter}
	s.readSecurityMatchers(basic.Frame)
	for _, class := range meta.Running(userServices(r.w), basic.Frame.File()) {
		for _, lookup := range class.MethodsNamed("loadUserByUsername") {
			if lookup.HasBody() {
				r.add(m, lookup.ID(), s, fact.SoundSet)
			}
		}
	}
}

// isDisabled recognises x().disable(), x(c -> c.disable()) and x(Configurer::disable).
func isDisabled(feature model.Call) bool {
	if next, _ := feature.Parent().Call(); next.Name() == "disable" {
		return true
	}
	var names func(model.Expr) bool
	names = func(e model.Expr) bool { return e.Name() == "disable" || slices.ContainsFunc(e.Children(), names) }
	return names(feature.Arg(0))
}

// addObject registers the filter or interceptor that an expression stands for, and reports whether that is known.
func (r *registry) addObject(m *layout.Module, object model.Expr, s scope) bool {
	if object.Kind() == ir.Lambda {
		r.add(m, object.Frame.Method.ID(), s, fact.Exact)
		return true
	}
	classes := classesOf(object)
	for _, class := range classes {
		r.addClass(m, class, s, sqlsite.OneOf(len(classes)))
	}
	return len(classes) > 0
}

// classesOf returns the project's classes that an object can be of. It looks into a class literal and Jetty's holder.
func classesOf(object model.Expr) (classes []*model.Class) {
	types := object.Actual()
	for _, origin := range object.KnownOrigins() {
		if holder, _ := origin.Call(); origin.Kind() == ir.New &&
			holder.Type().Erasure().IsUnder("org.eclipse.jetty.") {
			classes = append(classes, classesOf(holder.Arg(0))...)
		} else if origin.Kind() == ir.ClassLit {
			types = append(types, origin.Const().Type)
		}
	}
	for _, t := range types {
		switch class := t.Erasure(); {
		case class.IsLibrary():
		case class.IsConcrete():
			classes = append(classes, class)
		default:
			classes = append(classes, slices.DeleteFunc(meta.Running(class.Subtypes(), object.Frame.File()),
				func(sub *model.Class) bool { return !sub.IsConcrete() })...)
		}
	}
	return classes
}
