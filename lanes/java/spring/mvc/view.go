package mvc

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const modelAndView = "org.springframework.web.servlet.ModelAndView"

func linkViews(out *link.Out, class *model.Class, m *model.Method, endpoint fact.Endpoint) {
	result := m.Result()
	var names []model.Expr
	switch {
	case result.Is(modelAndView):
		for _, returned := range model.FrameOn(m, class.Type()).Results() {
			names = append(names, viewsOf(returned)...)
		}
	case !result.Is("java.lang.String", "org.springframework.web.reactive.result.view.Rendering", "reactor.core.publisher.Mono"),
		meta.OnClass(class, annotations+"ResponseBody") != nil, meta.OnMethod(class, m, annotations+"ResponseBody") != nil:
	case result.Is("java.lang.String"):
		names = model.FrameOn(m, class.Type()).Results()
	default:
		for call := range model.FrameOn(m, class.Type()).Calls() {
			if name := call.Name(); name == "view" || (result.Arg(0).Is("java.lang.String") && (name == "just" || name == "thenReturn")) {
				names = append(names, call.Arg(0))
			}
		}
	}
	for _, name := range names {
		view := fact.View{Handler: endpoint.Handler, Line: endpoint.Line}
		if name.Exists() && name.Frame.File() == out.File {
			view.Line = name.Line()
		}
		for _, view.Name = range new(setting.Speller).Texts(name) {
			addView(out, view)
		}
	}
}

// viewsOf returns the names that a ModelAndView is made with or given.
func viewsOf(e model.Expr) (names []model.Expr) {
	for _, origin := range e.Origins() {
		if creation, ok := origin.Call(); ok && origin.Kind() == ir.New && creation.Arg(0).Type().Is("java.lang.String") {
			names = append(names, creation.Arg(0))
		}
	}
	for _, call := range e.CallsOn() {
		if call.Name() == "setViewName" {
			names = append(names, call.Arg(0))
		}
	}
	return names
}

func addView(out *link.Out, view fact.View) {
	// A fragment selector names a part of the template.
	name, _, _ := strings.Cut(view.Name, "::")
	view.Name = strings.TrimSpace(name)
	target, forwarded := strings.CutPrefix(view.Name, "forward:")
	switch {
	case view.Name == "" || strings.HasPrefix(view.Name, "redirect:") || isViewBean(out, view.Name):
	case forwarded && strings.HasSuffix(target, ".jsp"):
		view.Name = target
		addView(out, view)
	case forwarded:
		forward(out, view, target)
	case fact.HasHole(view.Name):
		gap := fact.Gap{Kind: fact.GapRoute, From: view.Handler, Name: view.Name, Line: view.Line, Reason: "the view's name is only known at run time"}
		if !slices.Contains(out.Shard.Gaps, gap) {
			out.Shard.Gaps = append(out.Shard.Gaps, gap)
		}
	case !slices.ContainsFunc(out.Shard.Views, func(v fact.View) bool { return v.Handler == view.Handler && v.Name == view.Name }):
		out.Shard.Views = append(out.Shard.Views, view)
	}
}

type viewBeansKey struct{ module int }

// isViewBean recognises a view that is a bean, such as one that writes JSON, and so has no template.
func isViewBean(out *link.Out, name string) bool {
	return slices.Contains(model.Memo(out.World, viewBeansKey{out.File.Module.Index}, func() (ids []string) {
		for _, bean := range setting.Env(out.File).Beans("View") {
			ids = append(ids, bean.Attr("id"))
		}
		return ids
	}), name)
}

// forward runs another handler within the same request, so unlike a redirect it is this one's work.
func forward(out *link.Out, view fact.View, target string) {
	target, _, _ = strings.Cut(target, "?")
	request := fact.Request{From: view.Handler, URL: setting.Env(out.File).ContextPath() + target, Service: out.File.Module.Name, Line: view.Line}
	if strings.HasPrefix(target, "/") && !strings.HasSuffix(target, ".html") && !slices.Contains(out.Shard.Requests, request) {
		out.Shard.Requests = append(out.Shard.Requests, request)
	}
}
