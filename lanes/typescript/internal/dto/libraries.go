package dto

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file reads the validators that are no method of a schema: Ajv, ArkType, and any library that a value is given to
// along with rules for its keys.

func demandByOtherLibrary(c *values.Call) {
	input, needs := requiredByOtherLibrary(c.Unit, c.Node, c.Callee, c.Env())
	if len(needs) > 0 && isInCallback(c.Node) {
		needs = needs.AtMost(flow.Likely)
	}
	for _, name := range slices.Sorted(maps.Keys(needs)) {
		c.Check(c.Once(input).Field(name), needs[name], c.Line)
	}
}

// requiredByOtherLibrary returns the argument that a call may hold to some rules, and the keys that those demand.
func requiredByOtherLibrary(u *script.Unit, call ir.Node, callee *eval.Value, env *eval.Env) (ir.Node, Needs) {
	if callee.Kind != eval.External || callee.Package == eval.Global || isSchema(callee) {
		return ir.Node{}, nil
	}
	var input ir.Node
	for arg := range call.All(ir.Arg) {
		if isFromParameter(arg) && (!input.Exists() || callee.From("ajv")) {
			input = arg
		}
	}
	if !input.Exists() {
		return input, nil
	}
	var own keys
	u.Hastily(func() { own = rulesAt(u, call, input, callee, env) })
	if len(own) == 0 {
		return input, nil
	}
	for name, k := range own {
		if k.need == flow.Needless && callee.From("ajv") { // it fills in a default only if it is told to
			own[name] = key{k.schema, flow.Possible}
		}
	}
	v := validation{u: u, call: call, env: env}
	if callee.From("ajv") || isArkType(callee) {
		return input, own.needs().AtMost(v.needOfVerdict(callee))
	}
	return input, own.needs().AtMost(min(flow.Likely, v.reach(call)))
}

// rulesAt looks among a call's other arguments, and among those that its callee was made with.
func rulesAt(u *script.Unit, call, input ir.Node, callee *eval.Value, env *eval.Env) keys {
	if isArkType(callee) {
		if callee.Args == nil {
			callee = callee.Base
		}
		return keysOf(u, callee, schemaDepth)
	}
	var given []*eval.Value
	for arg := range call.All(ir.Arg) {
		if arg != input && arg.Kind() != ir.Function {
			given = append(given, u.Eval(arg, env))
		}
	}
	for made := callee; made != nil; made = made.Base {
		if made.Args != nil {
			given = append(given, u.AllArgs(made.Args)...)
			break
		}
	}
	for _, rules := range given {
		if id, isText := rules.Constant(); isText && callee.From("ajv") {
			rules = referredSchema(u, nil, id)
		}
		if own := keysOf(u, rules, schemaDepth); len(own) > 0 {
			return own
		}
		if own := guessedKeys(u, rules); len(own) > 0 {
			return own
		}
	}
	return nil
}

var lenientWords = []string{"optional", "nullish", "maybe", "default", "defaulted", "undefined"}

// guessedKeys reads the rules of a library that is not known, by the words that such libraries have in common.
func guessedKeys(u *script.Unit, rules *eval.Value) keys {
	if rules == nil {
		return nil
	}
	if rules.Kind == eval.External && rules.Args != nil && !strings.Contains(strings.ToLower(rules.Path), "partial") {
		rules = u.Arg(rules.Args, 0)
	}
	if rules.Kind != eval.Object {
		return nil
	}
	own := keys{}
	props, _ := u.Props(rules)
	for _, p := range props {
		written := p.Node.Get(ir.Value)
		switch kind := written.Kind(); {
		case kind == ir.Function, spellsAny(written, lenientWords...):
		case spellsAny(written, "required", "presence") && !spellsAny(written, "false"):
			own[p.Name] = key{eval.Anything, flow.Likely}
		case kind == ir.Call || kind == ir.Member || kind == ir.Ident:
			if rule := u.Value(p); rule.Kind == eval.External && rule.Package != eval.Global {
				own[p.Name] = key{rule, flow.Possible}
			}
		}
	}
	return own
}

// spellsAny reports whether some code has one of the words: as a name, a key, or a rule in a string such as "a|b".
func spellsAny(code ir.Node, words ...string) bool {
	isWord := func(text string) bool { return slices.Contains(words, strings.ToLower(text)) }
	if code.Kind() == ir.String {
		return slices.ContainsFunc(strings.Split(code.Text(), "|"), isWord)
	}
	if isWord(code.Text()) {
		return true
	}
	for child := range code.Children() {
		if spellsAny(child, words...) {
			return true
		}
	}
	return false
}

// needOfVerdict is need for a call that says by its result alone whether the value is valid.
func (v validation) needOfVerdict(callee *eval.Value) flow.Need {
	if isArkType(callee) && callee.Text == "assert" {
		return v.reach(v.call)
	}
	v.reports = true
	isResult := func(n ir.Node) bool {
		return n == v.call || v.call.Role() == ir.Value && n.Definition() == v.call.Parent()
	}
	for branch := range v.call.Enclosing(ir.Function).Own(ir.If) {
		test, isNegated := withoutNegation(branch.Get(ir.Test))
		isOnFailure := isNegated && isResult(test)
		if isArkType(callee) && callee.Text != "allows" {
			isOnFailure = !isNegated && test.Text() == "instanceof" && isResult(test.Get(ir.Left))
		}
		if isOnFailure && (refusal{u: v.u}).refuses(branch.Get(ir.Then)) {
			return v.reach(branch)
		}
	}
	return min(flow.Likely, v.reach(v.call))
}

func isArkType(v *eval.Value) bool { return v.From("arktype") }

func arkTypeKeys(u *script.Unit, schema *eval.Value, depth int) keys {
	own, first := keysOf(u, schema.Base.Base, depth), u.Arg(schema.Args, 0)
	switch method := schema.Base.Text; method {
	case "type":
		if !u.Arg(schema.Args, 1).Absent() { // an expression, such as a union
			return arkTypeShape(u, first, depth).atMost(flow.Possible)
		}
		return arkTypeShape(u, first, depth)
	case "and":
		return ofAll([]keys{own, arkTypeShape(u, first, depth)})
	case "or":
		return ofAny([]keys{own, arkTypeShape(u, first, depth)})
	case "merge":
		return own.overriddenBy(arkTypeShape(u, first, depth))
	case "pick", "omit":
		return own.reshapedByList(u, method, eval.ListOf(u.AllArgs(schema.Args)...))
	case "partial", "required":
		return own.reshapedByList(u, method, eval.Undefined)
	case "describe", "configure", "narrow", "pipe", "onUndeclaredKey", "onDeepUndeclaredKey", "readonly":
		return own
	}
	return own.atMost(flow.Possible)
}

// arkTypeShape reads {name: "string", "note?": "string", rank: "number = 0"}.
func arkTypeShape(u *script.Unit, shape *eval.Value, depth int) keys {
	if shape.Kind != eval.Object {
		return keysOf(u, shape, depth)
	}
	own, spread := keys{}, keys(nil)
	props, _ := u.Props(shape)
	for _, p := range props {
		name, isOptional := strings.CutSuffix(p.Name, "?")
		switch rule := u.Value(p); {
		case name == "...":
			spread = arkTypeShape(u, rule, depth-1)
		case name == "+" || strings.HasPrefix(name, "["):
		case isOptional:
			own[name] = key{rule, flow.Needless}
		default:
			own[name] = key{rule, arkTypeNeed(u, rule)}
		}
	}
	return spread.overriddenBy(own)
}

func arkTypeNeed(u *script.Unit, rule *eval.Value) flow.Need {
	text, isText := rule.Constant()
	isOperator := func(v *eval.Value) bool { return v.Text == "?" || v.Text == "=" }
	switch {
	case strings.HasSuffix(strings.TrimSpace(text), "?"), hasDefault(text),
		rule.Kind == eval.List && slices.ContainsFunc(u.Elements(rule), isOperator),
		strings.HasSuffix(rule.Path, ".optional()"), strings.HasSuffix(rule.Path, ".default()"):
		return flow.Needless
	case isText, isArkType(rule), rule.Kind == eval.Object:
		return flow.Certain
	}
	return flow.Likely
}

// hasDefault tells "number = 0" from "number >= 0".
func hasDefault(rule string) bool {
	return strings.Contains(strings.NewReplacer(">=", "", "<=", "", "==", "").Replace(rule), "=")
}
