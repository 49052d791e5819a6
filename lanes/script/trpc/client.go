package trpc

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/request"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// senders are the methods of a client's proxy that ask the server, now or when a hook runs. Those that only work on the
// cache, such as invalidate and setData, are not among them.
var senders = []string{
	"query", "mutate", "subscribe",
	"useQuery", "useLazyQuery", "useSuspenseQuery", "useInfiniteQuery", "useSuspenseInfiniteQuery", "usePrefetchQuery",
	"usePrefetchInfiniteQuery", "useMutation", "useSubscription",
	"queryOptions", "infiniteQueryOptions", "mutationOptions", "subscriptionOptions",
	"fetch", "fetchInfinite", "prefetch", "prefetchInfinite", "ensureData",
}

// cacheMethods take a query's options only to find its entry in the cache.
var cacheMethods = []string{"invalidateQueries", "cancelQueries", "removeQueries", "resetQueries"}

func call(u *script.Unit, site *script.Site) bool {
	pkg := site.Callee.Package
	if !strings.HasPrefix(pkg, "@trpc/") && !strings.HasPrefix(pkg, "trpc-") || site.Node.Kind() != ir.Call {
		return false
	}
	proxy, names := request.Proxied(site.Callee)
	if strings.HasSuffix(proxy.Path, ".useMutation()") && len(names) == 1 && strings.HasPrefix(names[0], "mutate") {
		values.Describe(u, site.Node, func(c *values.Call) flow.Value { return c.Invoke(c.Function(), c.Line, c.Arg(0)) })
	}
	names = procedureIn(proxy.Path, names)
	isLookup := site.Node.Parent().Kind() == ir.Member && site.Node.Parent().Text() == "queryKey" ||
		site.Node.Role() == ir.Arg && slices.Contains(cacheMethods, site.Node.Parent().Get(ir.Callee).Text())
	if len(names) == 0 || isLookup {
		return false
	}
	if slices.Contains(names, request.UnknownName) {
		u.Need(site.Callee)
	}
	grade := fact.Exact
	if site.Alternative {
		grade = fact.SoundSet
	}
	request.Name(u, site.Node, fact.Request{Method: Protocol, Operation: strings.Join(names, "."), Grade: grade})
	values.Describe(u, site.Node, exchange)
	return false
}

// exchange says where a call takes the procedure's input, and where it gives the output.
func exchange(c *values.Call) flow.Value {
	method := c.Callee.Text
	if !strings.HasPrefix(method, "use") && !strings.HasSuffix(method, "Options") {
		c.Send(c.Arg(0))
		return c.Receive()
	}
	result := c.Object()
	callable := func(names ...string) {
		function := c.Object()
		c.Send(function.Argument(0))
		c.Add(function.Result(), c.Receive(), c.Line)
		for _, name := range names {
			c.Add(result.Field(name), function, c.Line)
		}
	}
	switch method {
	case "useMutation":
		callable("mutate", "mutateAsync")
		c.Add(result.Field("data"), c.Receive(), c.Line)
	case "mutationOptions":
		callable("mutationFn")
	case "queryOptions", "infiniteQueryOptions":
		c.Send(c.Arg(0))
		function := c.Object()
		c.Add(function.Result(), c.Receive(), c.Line)
		c.Add(result.Field("queryFn"), function, c.Line)
	case "useSuspenseQuery":
		c.Send(c.Arg(0))
		c.Add(result.Field("0"), c.Receive(), c.Line)
	case "useInfiniteQuery":
		c.Send(c.Arg(0))
		c.Add(result.Field("data").Field("pages").Elements(), c.Receive(), c.Line)
	default:
		c.Send(c.Arg(0))
		c.Add(result.Field("data"), c.Receive(), c.Line)
	}
	return result
}

// procedureIn returns those of the names read from a value that spell a procedure. Made is the path of that value.
func procedureIn(made string, names []string) []string {
	maker := made[strings.LastIndexByte(made, '.')+1:]
	last := len(names) - 1
	sends := last > 0 && slices.Contains(senders, names[last])
	switch {
	case last < 0:
	case maker == "createCaller()", maker == "createCallerFactory()()", strings.HasSuffix(maker, "Queries()<0>"):
		return names
	case maker == "createHydrationHelpers()" && names[0] == "trpc":
		if names[last] == "prefetch" || names[last] == "prefetchInfinite" {
			return names[1:last]
		}
		return names[1:]
	case !sends, maker == "create()": // the server's t.procedure.query(…) declares one
	case maker == "useUtils()" || maker == "useContext()":
		if names[0] == "client" && last > 1 {
			return names[1:last]
		}
		return names[:last]
	case strings.HasPrefix(maker, "create"), strings.HasPrefix(maker, "useTRPC"), strings.HasSuffix(maker, "#"):
		return names[:last]
	}
	return nil
}
