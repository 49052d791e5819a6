package dto

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

func parse(c *values.Call) (flow.Value, bool) {
	switch c.Name {
	case "parse", "parseAsync":
		c.Test(c.Arg(0), c.Line)
		return Parsed(c.Writer, c.Arg(0), c.Callee.Base, c.Line), true
	case "safeParse", "safeParseAsync":
		c.Test(c.Arg(0), c.Line)
		result := c.Record(c.Line, "data", Parsed(c.Writer, c.Arg(0), c.Callee.Base, c.Line))
		c.Add(result.Field("success"), c.Opaque(), c.Line)
		c.Add(result.Field("error"), c.Opaque(), c.Line)
		return result, true
	}
	// The rest only builds a schema.
	return c.Opaque(), c.Callee.Base != nil && !strings.Contains(c.Callee.Path, "arse") && !strings.Contains(c.Callee.Path, "#")
}

// Parsed returns what a Zod schema makes of a value. An object keeps only the keys that its schema lists.
func Parsed(w *values.Writer, v flow.Value, schema *eval.Value, line int) flow.Value {
	const nesting = 3
	return parsed(w, v, schema, line, nesting)
}

func parsed(w *values.Writer, v flow.Value, schema *eval.Value, line, depth int) flow.Value {
	if schema == nil || !schema.From("zod") {
		return w.Either(line, v, w.Unknown("a schema", line))
	}
	keys, rest := w.Unit.Props(ormcall.SchemaShape(w.Unit, schema))
	if rest == nil && depth > 0 {
		object := w.Object()
		for _, key := range keys {
			w.Add(object.Field(key.Name), parsed(w, v.Field(key.Name), w.Unit.Value(key), line, depth-1), line)
		}
		return object
	}
	for _, changes := range []string{"default(", "catch(", "transform(", "preprocess(", "pipe("} {
		if strings.Contains(schema.Path, changes) {
			return w.Either(line, v, w.Unknown("a schema's "+changes+")", line))
		}
	}
	return v
}
