package dto

import (
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file reads the keys of an object's schema, in any library. The files beside it have what is each one's own.

// Needs says how surely a request is refused without each key.
type Needs map[string]flow.Need

// With returns the needs of a request that must meet both. It changes neither.
func (n Needs) With(more Needs) Needs {
	if len(more) == 0 {
		return n
	}
	all := maps.Clone(more)
	for name, need := range n {
		all[name] = max(all[name], need)
	}
	return all
}

// AtMost returns the needs of a check that is itself only so sure.
func (n Needs) AtMost(most flow.Need) Needs {
	if len(n) == 0 || most == flow.Needless {
		return nil
	}
	capped := Needs{}
	for name, need := range n {
		capped[name] = min(need, most)
	}
	return capped
}

// A key is one of an object's schema.
type key struct {
	schema *eval.Value
	need   flow.Need
}

// keys are nil for a schema that is not known to be an object's.
type keys map[string]key

// NeedsOf returns the keys without which a schema may refuse an object.
func NeedsOf(u *script.Unit, schema *eval.Value) Needs { return keysOf(u, schema, schemaDepth).needs() }

func (own keys) needs() Needs {
	needs := Needs{}
	for name, k := range own {
		if k.need != flow.Needless {
			needs[name] = k.need
		}
	}
	return needs
}

// schemaDepth ends a schema that is built from itself.
const schemaDepth = 24

// isSchema reports whether a value is from a library whose schemas are read.
func isSchema(v *eval.Value) bool {
	return isZod(v) || isTypeBox(v) || isValibot(v) || isJoi(v) || isYup(v)
}

func keysOf(u *script.Unit, schema *eval.Value, depth int) keys {
	switch {
	case schema == nil || depth == 0:
	case schema.Kind == eval.Object:
		return plainKeys(u, schema, depth-1)
	case isImportedJSON(schema):
		return keysOf(u, importedJSON(u, schema), depth-1)
	case schema.Args == nil || schema.Base == nil:
	case schema.Is("fastify-zod", "buildJsonSchemas().$ref()"):
		return keysOf(u, u.Member(u.Arg(schema.Base.Base.Args, 0), u.Arg(schema.Args, 0).Text), depth-1)
	case isArkType(schema):
		return arkTypeKeys(u, schema, depth-1)
	case isZod(schema):
		return zodKeys(u, schema, depth-1)
	case isTypeBox(schema):
		return typeBoxKeys(u, schema, depth-1)
	case isValibot(schema):
		return valibotKeys(u, schema, depth-1)
	case isJoi(schema) || isYup(schema):
		return joiKeys(u, schema, depth-1)
	}
	return nil
}

// plainKeys reads JSON Schema, and the shape of an object where a library takes that in place of its schema.
func plainKeys(u *script.Unit, object *eval.Value, depth int) keys {
	if isJSONSchema(u, object) {
		return jsonSchemaKeys(u, object, object, depth)
	}
	props, _ := u.Props(object)
	if !slices.ContainsFunc(props, func(p eval.Prop) bool { return isSchema(u.Value(p)) }) {
		return nil
	}
	return shapeKeys(u, object, flow.Needless, depth)
}

// needOfKey reads the schema of one key. It reports false if that is no library's that is read.
func needOfKey(u *script.Unit, schema *eval.Value, depth int) (need flow.Need, isRead bool) {
	switch {
	case depth == 0 || schema.Base == nil || !isSchema(schema):
		return flow.Likely, false
	case schema.Args == nil: // as in other.shape.name
		other, isKnown := keysOf(u, holderOfShape(schema.Base), depth-1)[schema.Text]
		if !isKnown {
			return flow.Likely, false
		}
		return other.need, true
	case isZod(schema):
		return zodNeed(u, schema, depth-1), true
	case isTypeBox(schema):
		return typeBoxNeed(u, schema), true
	case isValibot(schema):
		return valibotNeed(u, schema, depth-1), true
	}
	return joiNeed(u, schema), true
}

// holderOfShape returns the schema in schema.shape, or nil.
func holderOfShape(shape *eval.Value) *eval.Value {
	if isSchema(shape) && slices.Contains([]string{"shape", "entries", "properties", "fields"}, shape.Text) {
		return shape.Base
	}
	return nil
}

// shapeKeys reads {name: z.string(), ...other.shape}. Usual is the need of a key whose schema cannot be followed.
func shapeKeys(u *script.Unit, shape *eval.Value, usual flow.Need, depth int) keys {
	props, rest := u.Props(shape)
	own, most := keys{}, flow.Certain
	for _, part := range rest {
		spread := keysOf(u, holderOfShape(part), depth)
		if maps.Copy(own, spread); spread == nil {
			most = flow.Likely // it may replace any key
		}
	}
	written := keys{}
	for _, p := range props {
		schema := u.Value(p)
		need, isRead := needOfKey(u, schema, depth)
		if !isRead {
			need = writtenNeed(p.Node.Get(ir.Value), usual)
		} else if need == flow.Likely {
			need = writtenNeed(p.Node.Get(ir.Value), need)
		}
		if p.Maybe {
			need = min(need, flow.Possible)
		}
		// Which of a spread shape and a written key comes last is not known.
		if spread, isSpread := own[p.Name]; isSpread && spread.need != need {
			need = max(flow.Possible, min(need, spread.need))
		}
		written[p.Name] = key{schema, need}
	}
	return own.overriddenBy(written).atMost(most)
}

// writtenNeed goes by the methods that are called on a schema which cannot be followed.
func writtenNeed(schema ir.Node, usual flow.Need) flow.Need {
	for ; schema.Kind() == ir.Call; schema = schema.Get(ir.Callee).Get(ir.Base) {
		switch callee := schema.Get(ir.Callee); {
		case slices.Contains(zodLeniency, callee.Text()):
			return flow.Needless
		case callee.Text() == "required":
			return flow.Likely
		case callee.Text() == "lazy" && schema.Get(ir.Arg).Get(ir.Body).Kind() == ir.Call:
			return writtenNeed(schema.Get(ir.Arg).Get(ir.Body), usual)
		}
	}
	return usual
}

// overriddenBy adds the keys of a later schema, which may replace any if they are not known.
func (own keys) overriddenBy(later keys) keys {
	if later == nil {
		return own.atMost(flow.Likely)
	}
	if own == nil {
		return later
	}
	maps.Copy(own, later)
	return own
}

func (own keys) atMost(most flow.Need) keys {
	for name, k := range own {
		own[name] = key{k.schema, min(k.need, most)}
	}
	return own
}

// reshaped applies pick, omit, partial or required to the keys that are listed.
func (own keys) reshaped(method string, isListed func(name string) bool, required func(key) flow.Need) keys {
	for _, name := range slices.Sorted(maps.Keys(own)) {
		switch k, listed := own[name], isListed(name); {
		case method == "pick" && !listed, method == "omit" && listed:
			delete(own, name)
		case method == "partial" && listed:
			own[name] = key{k.schema, flow.Needless}
		case method == "required" && listed:
			own[name] = key{k.schema, required(k)}
		}
	}
	return own
}

// reshapedByList is reshaped for the libraries that name the keys in a list, or none to mean all.
func (own keys) reshapedByList(u *script.Unit, method string, list *eval.Value) keys {
	listed := u.Elements(list)
	names := eval.OneOf(listed...).Constants()
	if !list.Absent() && (names == nil || len(names) < len(listed)) {
		return own.atMost(flow.Possible)
	}
	isListed := func(name string) bool { return list.Absent() || slices.Contains(names, name) }
	return own.reshaped(method, isListed, func(key) flow.Need { return flow.Certain })
}

// allOf returns the keys of an object that must meet every one of some schemas.
func allOf(u *script.Unit, schemas []*eval.Value, depth int) keys {
	return ofAll(keysOfEach(u, schemas, depth))
}

func keysOfEach(u *script.Unit, schemas []*eval.Value, depth int) (each []keys) {
	for _, schema := range schemas {
		each = append(each, keysOf(u, schema, depth))
	}
	return each
}

func ofAll(parts []keys) keys {
	all := keys{}
	for _, part := range parts {
		for name, k := range part {
			if k.need >= all[name].need {
				all[name] = k
			}
		}
	}
	return all
}

// anyOf returns the keys of an object that must meet one of some schemas.
func anyOf(u *script.Unit, schemas []*eval.Value, depth int) keys {
	return ofAny(keysOfEach(u, schemas, depth))
}

func ofAny(options []keys) keys {
	all := keys{}
	for _, option := range options {
		maps.Copy(all, option)
	}
	for name := range all {
		least, most := flow.Certain, flow.Needless
		for _, option := range options {
			least, most = min(least, option[name].need), max(most, option[name].need)
		}
		all[name] = key{eval.Anything, max(least, min(most, flow.Possible))}
	}
	return all
}
