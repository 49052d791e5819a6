package react

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func dataResult(u *script.Unit, made *eval.Value) *eval.Value {
	switch name := idiom.Made(made, "@tanstack/react-query", "@tanstack/vue-query", "zustand"); {
	case name == "":
		return nil
	case !made.From("zustand"):
		if strings.HasSuffix(name, "Options") {
			return u.Arg(made.Args, 0)
		}
		return nil
	}
	return zustandResult(u, made)
}

// zustandResult gives a store, a middleware's initialiser, or the state that get() returns.
func zustandResult(u *script.Unit, made *eval.Value) *eval.Value {
	if strings.HasSuffix(made.Path, "<1>()") {
		return u.Call(u.Arg(made.Base.Base.Args, 0), nil)
	}
	initialiser := u.Arg(made.Args, 0)
	switch {
	case initialiser.Kind != eval.Function || strings.Contains(made.Path, "<"):
		return nil
	case strings.Contains(made.Package, "middleware"):
		return initialiser
	}
	state := func(e *eval.Evaluator) *eval.Value { return idiom.State(e.Call(initialiser, nil)) }
	return idiom.Custom(zustandHook{idiom.Dynamic{
		Get: func(e *eval.Evaluator, name string) *eval.Value {
			if name == "getState" {
				return idiom.Returning(state(e))
			}
			return eval.Library("zustand", "store."+name)
		},
		Give: func(e *eval.Evaluator, args *eval.Args) *eval.Value {
			selector := e.Arg(args, 0)
			if selector.Kind == eval.External && selector.Args != nil {
				selector = e.Arg(selector.Args, 0) // useShallow
			}
			if selector.Kind == eval.Function {
				return e.Call(selector, eval.With(state(e)))
			}
			return state(e)
		},
	}})
}

// A zustandHook is a store, which a component calls to select from its state.
type zustandHook struct{ idiom.Dynamic }

// dataCall reads useSWR(key, fetcher), which gives its key to the fetcher.
func dataCall(u *script.Unit, site *script.Site) bool {
	if !site.Callee.From("swr") || site.Callee.Path != "" && site.Callee.Path != "preload" {
		return false
	}
	key, fetcher := idiom.Resolved(u.Evaluator, u.Arg(site.Args, 0)).Present(), u.Arg(site.Args, 1)
	switch {
	case fetcher.Kind == eval.Function && fetcher.Node.Get(ir.Param).Exists():
		if id := u.Copy(fetcher, eval.With(key, eval.Anything)); id != "" {
			idiom.Link(u, id, fact.Dispatches, fact.Exact, site.Node.Line(), "fetcher")
			return true
		}
	case fetcher.Kind != eval.Function:
		// The application's own fetcher is taken to get the key.
		if key.Kind == eval.List {
			key = u.Member(key, "0")
		}
		idiom.Send(u, idiom.Request{At: site.Node, URL: key, Usual: "GET", Client: "swr"})
	}
	return false
}
