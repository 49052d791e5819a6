package dto

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

func isTypeBox(v *eval.Value) bool {
	return v.From("@sinclair/typebox") || v.From("typebox") || v.From("@fastify/type-provider-typebox")
}

func typeBoxKeys(u *script.Unit, schema *eval.Value, depth int) keys {
	switch method, first := schema.Base.Text, u.Arg(schema.Args, 0); method {
	case "Object":
		return shapeKeys(u, first, flow.Likely, depth)
	case "Intersect", "Composite":
		return allOf(u, u.Elements(first), depth)
	case "Ref":
		if id, isText := first.Constant(); isText {
			first = referredSchema(u, nil, id)
		}
		return keysOf(u, first, depth)
	case "Union":
		return anyOf(u, u.Elements(first), depth)
	case "Pick", "Omit":
		return keysOf(u, first, depth).reshapedByList(u, strings.ToLower(method), u.Arg(schema.Args, 1))
	}
	return nil
}

func typeBoxNeed(u *script.Unit, schema *eval.Value) flow.Need {
	allowsAbsence := func(arg *eval.Value) bool {
		return arg.Kind == eval.Object && !u.Member(arg, "default").Absent() ||
			isTypeBox(arg) && arg.Args != nil && arg.Base.Text == "Optional"
	}
	if strings.HasSuffix(schema.Base.Text, "Optional") || slices.ContainsFunc(u.AllArgs(schema.Args), allowsAbsence) {
		return flow.Needless
	}
	return flow.Certain
}
