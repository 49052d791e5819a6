package dto

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file says which keys of a request the functions of a route demand: a library's validator, or the project's own.

// sentParts are the parts of a request that hold what a client sends as keys, as servers and validators name them.
var sentParts = []string{"body", "query", "querystring", "json", "form", "parseBody", "formData"}

// RequiredByRoute returns the keys that a route's schemas demand. Chain holds its functions in order, and schemas is
// nil or an object such as {body, querystring} that its options give. A key that a function fills in is Needless.
func RequiredByRoute(u *script.Unit, chain []*eval.Value, schemas *eval.Value) (needs Needs) {
	// What evaluation gives up on here costs no edge.
	u.Ignoring(^eval.LimitAllowance, func() {
		for position, fn := range chain {
			if fn = withoutWrapper(u, fn); fn.Kind == eval.External && fn.Args != nil {
				needs = needs.With(notFilled(u, requiredByLibrary(u, fn), chain[:position], ir.Node{}))
			} else if fn.Kind == eval.Function {
				needs = needs.With(requiredByCode(u, fn, serverRequest, chain[:position+1]))
			}
		}
		if schemas != nil && len(chain) > 0 {
			needs = needs.With(notFilled(u, requiredInParts(u, schemas), chain[:len(chain)-1], ir.Node{}))
		}
	})
	return needs
}

// Checks are what some middleware does to the keys of a request, as plain data.
type Checks struct {
	Needs Needs
	// Fills are the keys that it puts into the request, and MayFillAny says that there may be more.
	Fills      []string
	MayFillAny bool
}

// ChecksOf reads middleware that is added to a whole router.
func ChecksOf(u *script.Unit, chain []*eval.Value) Checks {
	checks := Checks{Needs: RequiredByRoute(u, chain, nil)}
	u.Ignoring(^eval.LimitAllowance, func() { checks.Fills, checks.MayFillAny = filledBy(u, chain, ir.Node{}) })
	return checks
}

// Then returns the checks of one middleware followed by another.
func (c Checks) Then(next Checks) Checks {
	needs := c.Needs.With(next.Needs.supplied(c.Fills, c.MayFillAny))
	return Checks{needs, slices.Concat(c.Fills, next.Fills), c.MayFillAny || next.MayFillAny}
}

// IsEmpty reports whether the middleware leaves the keys alone.
func (c Checks) IsEmpty() bool { return len(c.Needs)+len(c.Fills) == 0 && !c.MayFillAny }

// supplied returns the needs that are left when the server itself gives some keys.
func (n Needs) supplied(names []string, mayBeAny bool) Needs {
	if mayBeAny {
		n = n.AtMost(flow.Likely)
	}
	for _, name := range names {
		if n[name] != flow.Needless {
			n = maps.Clone(n)
			n[name] = flow.Needless
		}
	}
	return n
}

// A requestPart is a request, or what was read from it by these names. Unlike a library's value, it outlasts the types
// that a project writes for it.
type requestPart string

var serverRequest = requestPart("").value()

func (p requestPart) value() *eval.Value { return &eval.Value{Kind: eval.Custom, Behaviour: p} }

// Member implements eval.Behaviour.
func (p requestPart) Member(_ *eval.Evaluator, name string) *eval.Value {
	return (p + "." + requestPart(name)).value()
}

// Call implements eval.Behaviour. With an argument, as in c.req.query("page"), a call picks one key.
func (p requestPart) Call(_ *eval.Evaluator, args *eval.Args) *eval.Value {
	if args.Node(0).Exists() {
		return nil
	}
	return p.value()
}

func (p requestPart) isSent() bool {
	name := strings.TrimPrefix(strings.TrimPrefix(string(p), ".request."), ".req.")
	return slices.Contains(sentParts, strings.TrimPrefix(name, "."))
}

func withoutWrapper(u *script.Unit, fn *eval.Value) *eval.Value {
	if fn.Is("hono/factory", "createMiddleware()", "createFactory().createMiddleware()") ||
		fn.Is("express-async-handler", "()") {
		return u.Arg(fn.Args, 0)
	}
	return fn
}

func requiredByLibrary(u *script.Unit, made *eval.Value) Needs {
	switch name, first := made.Base.Text, u.Arg(made.Args, 0); {
	case made.From("@hono") && strings.HasSuffix(made.Package, "-validator"),
		made.From("hono-openapi") && name == "validator", made.Is("hono/validator", "validator()"):
		given := u.Arg(made.Args, 1)
		switch {
		case !slices.Contains(sentParts, first.Text):
			return nil
		case given.Kind == eval.Function:
			return requiredByCode(u, given, u.Member(serverRequest, "body"), nil)
		case made.Args.Node(3).Exists(): // the last argument may replace the validation
			return NeedsOf(u, given).AtMost(flow.Likely)
		}
		return NeedsOf(u, given)
	case made.From("zod-express-middleware") && (strings.HasSuffix(name, "Body") || strings.HasSuffix(name, "Query")),
		made.From("express-joi-validation") && slices.Contains(sentParts, name):
		return NeedsOf(u, first)
	case made.From("zod-express-middleware"), made.From("express-zod-safe"):
		return requiredInParts(u, first)
	case made.From("celebrate"):
		return requiredInPartsWith(u, first, u.Arg(made.Args, 1))
	case made.From("express-validation"):
		return requiredInPartsWith(u, first, u.Arg(made.Args, 2))
	case made.From("express-validator"):
		return requiredByChain(u, made)
	default:
		return requiredInParts(u, first).AtMost(flow.Likely)
	}
}

// requiredByChain reads body("email").isEmail(), which only notes a failure for later code to act on.
func requiredByChain(u *script.Unit, chain *eval.Value) Needs {
	need := flow.Needless
	for ; chain != nil && chain.Args != nil && chain.Base != nil; chain = chain.Base.Base {
		switch name := chain.Base.Text; {
		case name == "optional" || name == "default":
			return nil
		case name == "if":
			need = min(need, flow.Possible)
		case name == "isLength" && u.Member(u.Arg(chain.Args, 0), "min").Absent():
		case name == "isEmpty" && !strings.HasSuffix(chain.Path, ".not().isEmpty()"):
		case strings.HasPrefix(name, "is") || name == "exists" || name == "notEmpty" || name == "matches":
			need = flow.Likely
		case name == "body" || name == "query" || name == "check":
			if key, ok := u.Arg(chain.Args, 0).Constant(); ok && !strings.ContainsAny(key, ".[*") {
				return Needs{key: flow.Likely}.AtMost(need)
			}
		}
	}
	return nil
}

// requiredInParts reads {body: schema, query: schema}.
func requiredInParts(u *script.Unit, schemas *eval.Value) Needs {
	return requiredInPartsWith(u, schemas, eval.Undefined)
}

func requiredInPartsWith(u *script.Unit, schemas, joiOptions *eval.Value) (needs Needs) {
	if schemas.Kind != eval.Object {
		return nil
	}
	for _, part := range sentParts {
		needs = needs.With(NeedsOf(u, withPreferences(u.Member(schemas, part), joiOptions)))
	}
	return needs
}

// Framework finds the schemas that have names, and gives the names in celebrate's Segments.
var Framework = script.Framework{Survey: surveySchemas, LibraryMember: segment}

func segment(_ *script.Unit, v *eval.Value, name string) *eval.Value {
	if !v.Is("celebrate", "Segments") {
		return nil
	}
	return eval.Text(strings.ToLower(name))
}

// requiredByCode reads a function of the project, which is called with a request or a part of one. It is the last of
// the chain, if that has any.
func requiredByCode(u *script.Unit, fn, given *eval.Value, chain []*eval.Value) Needs {
	env := eval.Enter(fn, eval.With(given, eval.Anything, eval.Anything))
	code := &routeCode{u: u, chain: chain}
	needs := code.required(env, 0)
	if code.isUnderstood || fn.Env == nil || fn.Env.Node.Kind() != ir.Function {
		return needs
	}
	return needs.With(notFilled(u, requiredByArguments(u, fn, env).AtMost(flow.Likely), chain, ir.Node{}))
}

// requiredByArguments reads the schemas that a middleware was made of, where its use of them cannot be followed.
func requiredByArguments(u *script.Unit, fn *eval.Value, env *eval.Env) (needs Needs) {
	for _, arg := range u.AllArgs(fn.Env.Caller()) {
		switch {
		case arg.Kind == eval.Object:
			needs = needs.With(requiredInParts(u, arg))
		case isSchema(arg):
			own := requiredOf(u, arg, serverRequest)
			if len(own) == 0 && readsSentPart(u, fn, env) {
				own = NeedsOf(u, arg)
			}
			needs = needs.With(own)
		}
	}
	return needs
}

func readsSentPart(u *script.Unit, fn *eval.Value, env *eval.Env) bool {
	for _, kind := range []ir.Kind{ir.Member, ir.Index, ir.Part} {
		for n := range fn.Node.Find(kind) {
			if n.Role() != ir.Target && isSentPart(u, u.Briefly(n, env)) {
				return true
			}
		}
	}
	return false
}

// requiredOf returns what a schema demands of the client when it is given a part of the request, the whole request, or
// an object of its parts.
func requiredOf(u *script.Unit, schema, parsed *eval.Value) (needs Needs) {
	if isSentPart(u, parsed) {
		return NeedsOf(u, schema)
	}
	parts := keysOf(u, schema, schemaDepth)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if part := parts[name]; isSentPart(u, u.Member(parsed, name)) {
			needs = needs.With(NeedsOf(u, part.schema).AtMost(max(part.need, flow.Likely)))
		}
	}
	return needs
}

// isSentPart recognises req.body, ctx.request.query and c.req.json(), also with an empty object to fall back on.
func isSentPart(u *script.Unit, value *eval.Value) (found bool) {
	for _, v := range value.Present().Alternatives() {
		part, isPart := v.Behaviour.(requestPart)
		if isPart && part.isSent() {
			found = true
		} else if props, rest := u.Props(v); isPart || len(props)+len(rest) > 0 {
			return false
		}
	}
	return found
}
