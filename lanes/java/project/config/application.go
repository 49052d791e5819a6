package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Application describes the module as a deployable thing, under every profile.
func (e *Env) Application() fact.Application {
	app := fact.Application{Name: e.module.Name, Dir: e.module.Dir}
	for _, included := range e.module.Includes {
		app.Includes = append(app.Includes, included.Name)
	}
	for _, v := range e.Variants() {
		if alias := plainName(v.Get("spring.application.name", "quarkus.application.name")); alias != "" {
			app.Aliases = appendNew(app.Aliases, alias)
		}
		if port, err := strconv.Atoi(cmp.Or(v.Get("server.port", "quarkus.http.port"), v.defaultPort())); err == nil && port > 0 {
			app.Ports = appendNew(app.Ports, port)
		}
		if context := v.ContextPath(); !strings.Contains(context, "${") {
			app.ContextPaths = appendNew(app.ContextPaths, context)
		}
		app.Proxies = appendNew(app.Proxies, v.zuulRoutes()...)
		app.ViewPrefixes = appendNew(app.ViewPrefixes, v.viewPrefixes()...)
	}
	if slices.Equal(app.ContextPaths, []string{""}) {
		app.ContextPaths = nil
	}
	return app
}

// defaultPort is Spring Boot's, unless a configuration server may set another.
func (e *Env) defaultPort() string {
	remote := len(e.Keys("spring.config.import"))+len(e.Keys("spring.cloud.")) > 0
	if remote || !e.module.HasLibrary("spring-boot-starter-web") {
		return ""
	}
	return "8080"
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// ContextPath includes the dispatcher servlet's own path, which is no part of an endpoint's id either.
func (e *Env) ContextPath() string {
	context := e.Get("server.servlet.context-path", "server.context-path", "spring.webflux.base-path", "quarkus.http.root-path")
	servlet := cmp.Or(e.Get("spring.mvc.servlet.path", "server.servlet.path", "spring.jersey.application-path",
		"quarkus.rest.path", "quarkus.resteasy.path"), e.dispatcherPath())
	return strings.TrimSuffix(context, "/") + strings.TrimRight(servlet, "/*")
}

func (e *Env) dispatcherPath() string {
	var patterns []string
	for _, servlet := range e.Servlets() {
		if strings.HasSuffix(servlet.Class, ".DispatcherServlet") || strings.HasSuffix(servlet.Class, ".ServletContainer") {
			patterns = append(patterns, servlet.Patterns...)
		}
	}
	if len(patterns) == 1 && strings.HasSuffix(patterns[0], "/*") {
		return patterns[0]
	}
	return ""
}

// A Servlet is declared in web.xml.
type Servlet struct {
	Class    string
	Patterns []string
}

// Servlets returns those of every web.xml.
func (e *Env) Servlets() []Servlet {
	var servlets []Servlet
	for _, root := range e.Roots("web-app") {
		for declared := range root.Each("servlet") {
			servlet := Servlet{Class: declared.Child("servlet-class").Text()}
			for mapping := range root.Each("servlet-mapping") {
				if mapping.Child("servlet-name").Text() != declared.Child("servlet-name").Text() {
					continue
				}
				for pattern := range mapping.Each("url-pattern") {
					servlet.Patterns = append(servlet.Patterns, pattern.Text())
				}
			}
			servlets = append(servlets, servlet)
		}
	}
	return servlets
}

func (e *Env) viewPrefixes() []string {
	locations := slices.Concat(e.List("spring.mvc.view.prefix"), e.List("spring.thymeleaf.prefix"), e.List("spring.freemarker.template-loader-path"))
	for _, bean := range e.Beans("ViewResolver", "TemplateResolver", "FreeMarkerConfigurer") {
		locations = append(locations, e.Value(bean, "prefix", "templateLoaderPath"))
	}
	for _, jsp := range e.Elements("jsp") {
		locations = append(locations, jsp.Attr("prefix"))
	}
	var prefixes []string
	for _, location := range locations {
		if prefix := ResourcePath(location); prefix != "" && !strings.Contains(prefix, "${") {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}
