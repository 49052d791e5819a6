package ormcall

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// validatedProps returns the properties that a value may have if a Zod schema
// parsed it or gives it its type. Parsing drops every other key.
func validatedProps(u *script.Unit, v *eval.Value) (props []eval.Prop, ok bool) {
	if !v.From("zod") {
		return nil, false
	}
	var schema *eval.Value
	switch {
	case len(v.Items) == 1 && v.Base != nil && slices.Contains([]string{"infer", "output", "TypeOf"}, zodName(v.Base)):
		schema = v.Items[0]
	case strings.HasSuffix(v.Path, ".parse()") || strings.HasSuffix(v.Path, ".parseAsync()"):
		schema = v.Base.Base
	case strings.HasSuffix(v.Path, ".safeParse().data") || strings.HasSuffix(v.Path, ".safeParseAsync().data"):
		schema = v.Base.Base.Base
	}
	shape, rest := u.Props(shapeOf(u, schema, nil))
	for _, key := range shape {
		p := eval.NewProp(key.Name, eval.Anything)
		p.Maybe = true
		props = append(props, p)
	}
	return props, rest == nil
}

func zodName(v *eval.Value) string { return v.Path[strings.LastIndexByte(v.Path, '.')+1:] }

// shapeOf returns an object with the keys of an object schema, or Anything.
// Outer lists the calls that build on this one.
func shapeOf(u *script.Unit, schema *eval.Value, outer []ir.Node) *eval.Value {
	if schema == nil || !schema.From("zod") || schema.Args == nil || slices.Contains(outer, schema.Node) {
		return eval.Anything
	}
	outer = append(slices.Clip(outer), schema.Node)
	first := u.Arg(schema.Args, 0)
	switch name := zodName(schema.Base); name {
	case "object", "strictObject":
		return first
	case "partial", "required", "strict", "strip", "optional", "nullable", "refine", "superRefine", "describe":
		return shapeOf(u, schema.Base.Base, outer)
	case "extend":
		return eval.Merge(shapeOf(u, schema.Base.Base, outer), first)
	case "merge":
		return eval.Merge(shapeOf(u, schema.Base.Base, outer), shapeOf(u, first, outer))
	case "pick", "omit":
		keep := func(key string) bool { return u.Member(first, key).Absent() == (name == "omit") }
		return u.Filter(shapeOf(u, schema.Base.Base, outer), keep)
	}
	return eval.Anything
}

// SchemaShape returns an object with the keys of an object schema and their schemas, or Anything.
func SchemaShape(u *script.Unit, schema *eval.Value) *eval.Value { return shapeOf(u, schema, nil) }
