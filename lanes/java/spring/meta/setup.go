package meta

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

var setupTypes = slices.Concat(
	EE("ws.rs.core.Application", "ws.rs.core.Feature", "ws.rs.container.DynamicFeature",
		"servlet.ServletContextListener", "servlet.ServletContainerInitializer"),
	[]string{
		"org.glassfish.jersey.server.ResourceConfig",
		"io.dropwizard.Application", "io.dropwizard.core.Application",
		"org.springframework.web.WebApplicationInitializer",
		"org.springframework.boot.web.servlet.ServletContextInitializer",
		"org.springframework.web.servlet.config.annotation.WebMvcConfigurer",
		"org.springframework.web.servlet.config.annotation.WebMvcConfigurerAdapter",
		"org.springframework.web.servlet.config.annotation.WebMvcConfigurationSupport",
		"org.springframework.security.config.annotation.SecurityConfigurerAdapter",
		"org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer",
		"org.springframework.security.config.annotation.web.configuration.WebSecurityConfigurerAdapter",
	},
)

// Bean marks a method that makes a bean.
const Bean = "org.springframework.context.annotation.Bean"

type setupKey struct{}

// Setup returns the classes whose code puts an application together, tests aside: those with beans or
// a main method, and the configurers that frameworks call at the start.
func Setup(w *model.World) []*model.Class {
	return model.Memo(w, setupKey{}, func() (classes []*model.Class) {
		for _, class := range slices.Concat(w.Annotated(Bean), Subtypes(w, setupTypes...), w.Declaring("main")) {
			if !class.File().Test && !slices.Contains(classes, class) {
				classes = append(classes, class)
			}
		}
		return classes
	})
}

// IsComponent reports whether Spring's scan makes a bean of the class.
func IsComponent(class *model.Class) bool {
	return class.Annotations().Find("org.springframework.stereotype.Component") != nil
}

// BeanName returns the name that Spring's scan gives the bean of a class, or "".
func BeanName(class *model.Class) string {
	component := class.Annotations().Find("org.springframework.stereotype.Component")
	if component == nil || class.Name == "" {
		return ""
	}
	if name := Text(component, "value"); name != "" {
		return name
	}
	return strings.ToLower(class.Name[:1]) + class.Name[1:]
}

// Injected returns the annotation on the field or parameter that a value is injected through, or nil.
func Injected(value model.Expr, qualified ...string) *model.Annotation {
	if a := value.Annotations().Find(qualified...); a != nil {
		return a
	}
	for _, origin := range value.KnownOrigins() {
		if a := origin.Annotations().Find(qualified...); a != nil {
			return a
		}
	}
	return nil
}
