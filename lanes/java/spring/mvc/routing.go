package mvc

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// wildcardScore is what PathPattern counts for a "*", where a variable counts 1.
const wildcardScore = 100

// routingOf ranks a mapping as PathPattern does: catch-alls come last, the longest first. Of the others, the one with
// the lowest score wins, and then the longest.
func routingOf(out *link.Out, path string) *fact.Routing {
	path = route.WithoutPatterns(strings.ReplaceAll(setting.Resolve(setting.Env(out.File), path), "${", "{"))
	length := len(strings.TrimPrefix(path, "/"))
	for rest := path; strings.Contains(rest, "{"); {
		var name string
		_, rest, _ = strings.Cut(rest, "{")
		name, rest, _ = strings.Cut(rest, "}")
		length -= len(name) + 1 // a variable is as long as one character
	}
	catchAlls := strings.Count(path, "**") + strings.Count(path, "{*")
	wildcards := strings.Count(path, "*") - strings.Count(path, "**") - catchAlls
	order := []fact.Step{{}, {Position: strings.Count(path, "{") + wildcardScore*wildcards}, {Position: -length}}
	if catchAlls > 0 {
		order[0].Position, order[1], order[2] = 1, order[2], order[1]
	}
	return &fact.Routing{Order: order, StrictSlash: strings.HasSuffix(path, "/") || mindsTrailingSlash(out)}
}

// mindsTrailingSlash reports whether "/a/" misses the mapping "/a", as it does since Spring 6 unless code says otherwise.
func mindsTrailingSlash(out *link.Out) bool {
	layout, module := out.World.Layout, out.File.Module
	boot := layout.MajorVersion(module, "spring-boot-starter-parent", "spring-boot-dependencies", "org.springframework.boot")
	if boot < 3 && layout.MajorVersion(module, "spring-framework-bom", "spring-webmvc", "spring-webflux") < 6 {
		return false
	}
	return len(meta.Running(slashTolerators(out.World), out.File)) == 0
}

type slashToleratorsKey struct{}

func slashTolerators(w *model.World) []*model.Class {
	return model.Memo(w, slashToleratorsKey{}, func() (classes []*model.Class) {
		for _, class := range meta.Subtypes(w, configurers...) {
			if slices.ContainsFunc(class.Methods(), toleratesSlash) {
				classes = append(classes, class)
			}
		}
		for _, class := range w.Annotated("org.springframework.context.annotation.Bean") {
			if slices.ContainsFunc(class.Methods(), makesSlashFilter) {
				classes = append(classes, class)
			}
		}
		return classes
	})
}

func toleratesSlash(m *model.Method) bool {
	if !m.HasBody() || !slices.Contains(pathConfigurers, m.Name) {
		return false
	}
	for call := range model.FrameOf(m).Calls() {
		if name := call.Name(); name == "setUseTrailingSlashMatch" || name == "setMatchOptionalTrailingSeparator" {
			return call.Arg(0).Const().Text != "false"
		}
	}
	return false
}

func makesSlashFilter(m *model.Method) bool {
	result := m.Result()
	return result != nil && slices.ContainsFunc(append([]*model.Type{result}, result.Args...), func(t *model.Type) bool {
		return t.Erasure().Named(
			"org.springframework.web.filter.UrlHandlerFilter", "org.springframework.web.filter.reactive.UrlHandlerFilter")
	})
}
