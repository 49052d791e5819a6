package dto

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// In Joi and in Yup a schema is a chain of methods, and a key may be absent until one of them says otherwise.

func isJoi(v *eval.Value) bool {
	return v.From("joi") || v.From("@hapi/joi") || v.From("celebrate") && strings.HasPrefix(v.Path, "Joi.")
}

func isYup(v *eval.Value) bool { return v.From("yup") }

func joiKeys(u *script.Unit, schema *eval.Value, depth int) keys {
	method, first := schema.Base.Text, u.Arg(schema.Args, 0)
	own := keysOf(u, schema.Base.Base, depth)
	switch method {
	case "compile":
		return keysOf(u, first, depth)
	case "keys":
		if props, rest := u.Props(first); props == nil && rest == nil {
			return keys{} // it starts afresh
		}
		fallthrough
	case "object", "append", "shape":
		return own.overriddenBy(shapeKeys(u, first, flow.Needless, depth))
	case "concat":
		return own.overriddenBy(keysOf(u, first, depth))
	case "pick", "omit", "partial", "deepPartial":
		return own.reshapedByList(u, strings.ToLower(strings.TrimPrefix(method, "deep")), first)
	case "or", "xor", "and", "with":
		return own.withPeers(eval.OneOf(u.AllArgs(schema.Args)...).Constants())
	case "prefs", "preferences", "options":
		if first.Kind == eval.Object && u.Member(first, "presence").Text == "required" {
			return own.requiredByDefault()
		}
	case "fork", "rename", "from", "when", "tailor", "transform", "camelCase", "constantCase", "failover":
		return own.atMost(flow.Possible)
	}
	return own
}

// withPreferences returns a schema as it is when these options come with the value to validate.
func withPreferences(schema, options *eval.Value) *eval.Value {
	if options.Kind != eval.Object {
		return schema
	}
	method := &eval.Value{Kind: eval.External, Package: "joi", Text: "prefs", Base: schema}
	return &eval.Value{Kind: eval.External, Package: "joi", Base: method, Args: eval.With(options)}
}

// withPeers marks the keys of which an object must have some, or have some together.
func (own keys) withPeers(names []string) keys {
	for name, k := range own {
		if slices.Contains(names, name) {
			own[name] = key{k.schema, max(k.need, flow.Possible)}
		}
	}
	return own
}

func (own keys) requiredByDefault() keys {
	for name, k := range own {
		if !strings.Contains(k.schema.Path, "optional()") && !strings.Contains(k.schema.Path, "forbidden()") {
			own[name] = key{k.schema, max(k.need, flow.Likely)}
		}
	}
	return own
}

// joiNeed reads the methods of a key's schema, last first.
func joiNeed(u *script.Unit, schema *eval.Value) flow.Need {
	// Yup fills a default in before it looks for the key, and makes one up for an object.
	isFilled := strings.Contains(schema.Path, "default()") || strings.Contains(schema.Path, "ensure()")
	if isYup(schema) && isFilled || strings.Contains(schema.Path, "failover()") {
		return flow.Needless
	}
	most, otherwise := flow.Certain, flow.Needless
	// A condition is applied last, wherever it stands in the chain.
	if isYup(schema) && strings.Contains(schema.Path, "object()") || strings.Contains(schema.Path, "when()") {
		most = flow.Possible
	}
	for ; schema != nil && schema.Args != nil && schema.Base != nil; schema = schema.Base.Base {
		switch schema.Base.Text {
		case "defaults": // Joi.defaults((schema) => schema.required())
			if spellsAny(schema.Args.Node(0), "required") {
				return min(most, flow.Likely)
			}
		case "required", "exist", "defined":
			return most
		case "optional", "notRequired", "forbidden":
			return otherwise
		case "presence":
			if u.Arg(schema.Args, 0).Text != "required" {
				return otherwise
			}
			return most
		case "when", "conditional", "alter":
			if most = flow.Possible; mentions(schema.Args.Node(1), "required") {
				otherwise = flow.Possible
			}
		}
	}
	return otherwise
}
