package generated

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/openapi"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/binding"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Framework gives the classes that are generated from a description's schemas their shapes. An object of one is
// taken for its JSON: each accessor reads or sets the key that the schema has for it.
func Framework() link.Framework { return link.Framework{Call: describeModelCall} }

// Bind says how a handler gets the parameters and the body of its operation, and that its result is the response.
func Bind(out *link.Out, class *model.Class, m *model.Method, operation openapi.Operation) {
	binding.Add(out, class, m, m.ID(), func(b *binding.Binding) {
		b.Respond(m, b.Run(m.ID(), m, func(p model.Parameter) flow.Value {
			at := slices.IndexFunc(operation.Parameters, func(name string) bool {
				return openapi.Fold(name) == openapi.Fold(p.Name)
			})
			content := shape.ContentType(p.Type)
			switch {
			case at >= 0:
				return b.Named(operation.Parameters[at], p.Type)
			case shape.Of(p.Type) != "" || modelOf(content.Erasure(), out.File) != nil:
				return b.Body(p.Type)
			}
			return b.Supplied(p)
		}))
	})
}

type modelKey struct {
	class  *model.Class
	module int
}

func modelOf(class *model.Class, user *model.File) openapi.Model {
	w := user.World()
	if class == nil || !class.IsLibrary() || class.IsJDK() || !w.Config.HasDescriptions() || !isNearby(class, user) {
		return nil
	}
	return model.Memo(w, modelKey{class, user.Module.Index}, func() openapi.Model {
		for _, suffix := range []string{"", "Dto", "DTO", "Model"} {
			if found := w.Config.Model(user.Module, strings.TrimSuffix(class.Name, suffix)); found != nil {
				return found
			}
		}
		return nil
	})
}

// isNearby reports whether a class is in a package that a project would generate into, and not in a library's.
func isNearby(class *model.Class, user *model.File) bool {
	own := strings.Split(user.Package(), ".")
	return class.IsUnder(strings.Join(own[:min(2, len(own))], ".")+".") || class.IsUnder("org.openapitools.model.") ||
		class.IsUnder("io.swagger.model.")
}

// ownerOf returns the schema of the object that a call is made on. No stub says that a fluent setter returns its
// receiver, so a chain of those is followed back.
func ownerOf(call model.Call) openapi.Model {
	for {
		if class := call.ReceiverType().Erasure(); !class.Named("?") {
			return modelOf(class, call.Frame.File())
		}
		object := call.Receiver()
		if object.Kind() == ir.Local {
			object = chain.Declared(object)
		}
		before, isCall := object.Call()
		if !isCall || len(before.Args()) != 1 && before.Name() != "builder" && before.Name() != "build" {
			return nil
		}
		call = before
	}
}

func describeModelCall(out *link.Out, call model.Call) {
	if call.Method() != nil || call.Kind() != ir.Call && call.Kind() != ir.New || !out.World.Config.HasDescriptions() {
		return
	}
	schema := ownerOf(call)
	if schema == nil {
		return
	}
	name, count := call.Name(), len(call.Args())
	key := func(prefix, suffix string) string {
		if rest, found := strings.CutPrefix(name, prefix); found && strings.HasSuffix(rest, suffix) {
			return schema[openapi.Fold(strings.TrimSuffix(rest, suffix))]
		}
		return ""
	}
	got, set, added := cmp.Or(key("get", ""), key("is", "")), cmp.Or(key("", ""), key("set", "")), key("add", "Item")
	values.Describe(out, call, func(s *values.Site) flow.Value {
		switch {
		case count == 0 && (call.Kind() == ir.New || name == "builder"):
			return s.Object()
		case count == 0 && name == "build":
		case count == 0 && got != "":
			return s.Receiver().Field(got)
		case count == 1 && set != "" && call.Kind() == ir.Call:
			s.Add(s.Receiver().Field(set), s.Arg(0), s.Line)
		case count == 1 && added != "":
			s.Add(s.Receiver().Field(added).Elements(), s.Arg(0), s.Line)
		default:
			return s.Unfollowed()
		}
		return s.Receiver()
	})
}
