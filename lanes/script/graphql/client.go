package graphql

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/script/request"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework records the operations that code sends.
var Framework = script.Framework{Survey: survey, File: file}

// IsUsedBy reports whether a package depends on any GraphQL library.
func IsUsedBy(pkg *modules.Package) bool { return pkg.Mentions(libraryWords...) }

// libraryWords are found in the names of GraphQL's libraries.
var libraryWords = []string{"graphql", "gql", "urql", "apollo", "react-relay", "villus", "mercurius", "@pothos/"}

func isLibrary(name string) bool {
	return slices.ContainsFunc(libraryWords, func(word string) bool { return strings.Contains(name, word) })
}

// documentKeys are the options that clients take a document as.
var documentKeys = []string{"query", "mutation", "subscription", "document", "refetchQueries"}

// inspectors are the functions that take a document without sending it.
var inspectors = []string{
	"readQuery", "writeQuery", "updateQuery", "readFragment", "writeFragment", "useFragment", "getFragmentData",
	"getOperationAST", "getOperationName", "getMainDefinition", "log",
}

var generatedHook = regexp.MustCompile(`^use(\w+?)(?:Lazy|Suspense)?(?:Query|Mutation|Subscription)$`)

func file(u *script.Unit) {
	if !u.Owned || u.Out.Test {
		return
	}
	if !IsUsedBy(u.Package) && !slices.ContainsFunc(u.File.Strings, func(text string) bool {
		return startsDocument(text, ir.Node{})
	}) {
		return
	}
	for at := range u.File.Cells {
		switch n := (ir.Node{File: u.File, At: int32(at)}); {
		case n.Role() == ir.Callee:
			generatedCall(u, n)
		case isHandedOver(n):
			handed(u, n)
		}
	}
	u.From = u.File.ID()
}

// isHandedOver reports whether n is an argument of a call, or an option that takes a document.
func isHandedOver(n ir.Node) bool {
	switch n.Kind() {
	case ir.Ident, ir.Member, ir.Index, ir.Call, ir.String, ir.Template:
	default:
		return false
	}
	for n.Role() == ir.Then || n.Role() == ir.Else || n.Role() == ir.Value && n.Parent().Kind() == ir.Cast ||
		n.Parent().Kind() == ir.Array && n.Parent().Parent().Text() == "refetchQueries" {
		n = n.Parent()
	}
	if property := n.Parent(); property.Kind() == ir.Property && n.Role() == ir.Value {
		return slices.Contains(documentKeys, property.Text()) && !isInspected(property.Parent())
	}
	return n.Role() == ir.Arg && !isTagged(n) && !isInspected(n)
}

func isInspected(arg ir.Node) bool {
	return arg.Role() == ir.Arg && slices.Contains(inspectors, arg.Parent().Get(ir.Callee).Text())
}

func handed(u *script.Unit, n ir.Node) {
	if (n.Kind() == ir.String || n.Kind() == ir.Template) && !isDocument(n) {
		return
	}
	u.From = n.Symbol()
	// What the generator's own graphql() returns is less telling than the text that it is given.
	if text := taggedText(u, n); text.Exists() {
		sendText(u, n, textOf(u, text), "")
		return
	}
	var value *eval.Value
	before := len(u.Out.Requests) + len(u.Out.Gaps)
	u.Ignoring(^eval.LimitAllowance, func() { value = u.Briefly(n, nil) }) // a value that is hard to follow is data
	for _, v := range value.Alternatives() {
		switch {
		case v.Kind == eval.String && startsDocument(v.Text, ir.Node{}) && takesText(u, n):
			sendText(u, n, v.Text, "")
		case v.Kind == eval.Object && isSyntaxTree(v.Node):
			sendTree(u, n, v)
		case v.Kind == eval.Object && heldDocument(v.Node).Exists():
			sendText(u, n, textOf(u, heldDocument(v.Node)), "")
		case v.Kind == eval.External:
			handedExternal(u, n, v)
		}
	}
	isForeign := value.Kind == eval.Unknown || value.Kind == eval.External
	if isForeign && value.Open == 0 && len(u.Out.Requests)+len(u.Out.Gaps) == before && isDocumentOfHook(u, n) {
		request.Name(u, n, fact.Request{Method: Protocol, Operation: fact.Hole("document")})
	}
}

// documentHooks take a document first.
var documentHooks = []string{"useQuery", "useLazyQuery", "useSuspenseQuery", "useMutation", "useSubscription"}

func isDocumentOfHook(u *script.Unit, n ir.Node) bool {
	callee := n.Parent().Get(ir.Callee)
	return n == n.Parent().Get(ir.Arg) && slices.Contains(documentHooks, callee.Text()) &&
		isLibrary(u.Eval(callee, nil).Package)
}

// heldDocument returns the text in a module's constant such as { operationName: "…", query: "…" }.
func heldDocument(object ir.Node) ir.Node {
	if object.Kind() != ir.Object || object.Enclosing(ir.Function).Exists() {
		return ir.Node{}
	}
	for property := range object.Children() {
		if text := property.Get(ir.Value); slices.Contains(documentKeys, property.Text()) && isDocument(text) {
			return text
		}
	}
	return ir.Node{}
}

// sendTree looks a generated document up among those that it was generated from.
func sendTree(u *script.Unit, at ir.Node, tree *eval.Value) {
	definition := u.Path(tree, "definitions", "0")
	name, _ := u.Path(definition, "name", "value").Constant()
	selections := named(u, u.PackageOf(tree.Node.File.Path).App, name)
	if selections == nil && u.Member(definition, "kind").Text == "OperationDefinition" {
		u.Gap(fact.GapRequest, at, Protocol+" "+fact.Hole(name), "the text of the operation is not in the project")
	}
	send(u, at, selections)
}

func handedExternal(u *script.Unit, n ir.Node, v *eval.Value) {
	switch {
	case v.Args != nil && isTagged(v.Args.Node(0)) && isDocument(v.Args.Node(0)):
		sendText(u, n, slices.MaxFunc(u.Arg(v.Args, 0).Alternatives(), byLength).Text, "")
	case slices.Contains(Files, "*"+path.Ext(v.Package)) && v.Args == nil:
		sendText(u, n, string(u.Read(v.Package)), v.Path)
	case v.Package != eval.Global && v.Path == v.Text && strings.HasSuffix(v.Path, "Document"):
		send(u, n, named(u, u.Package.App, strings.TrimSuffix(v.Path, "Document")))
	}
}

// taggedText returns the text in gql`…` or graphql("…"), where n is that call or names it.
func taggedText(u *script.Unit, n ir.Node) ir.Node {
	if n.Kind() == ir.Ident || n.Kind() == ir.Member {
		if n = u.Define(n); n.Kind() != ir.Var && n.Kind() != ir.Default {
			return ir.Node{}
		}
		n = n.Get(ir.Value)
	}
	for n.Kind() == ir.Cast {
		n = n.Get(ir.Value)
	}
	if text := n.Get(ir.Arg); n.Kind() == ir.Call && isTagged(text) && isDocument(text) {
		return text
	}
	return ir.Node{}
}

// takesText reports whether a plain string goes where a document would: a document alone could be a sample to show.
func takesText(u *script.Unit, n ir.Node) bool {
	if n.Role() != ir.Arg {
		return true
	}
	callee := u.Eval(n.Parent().Get(ir.Callee), nil)
	return callee.Kind == eval.Function || callee.Kind == eval.External && isLibrary(callee.Package)
}

// isSyntaxTree recognises the literal that the generator writes for a document.
func isSyntaxTree(object ir.Node) bool {
	first := object.Get(ir.Item)
	return first.Text() == "kind" && first.Get(ir.Value).Text() == "Document"
}

// generatedCall reads useOrdersQuery(), where the generated module is not in the project.
func generatedCall(u *script.Unit, callee ir.Node) {
	if !strings.HasPrefix(callee.Text(), "use") {
		return
	}
	match := generatedHook.FindStringSubmatch(callee.Text())
	if match == nil {
		return
	}
	if v := u.Eval(callee, nil); v.Kind == eval.External && v.Path == v.Text {
		u.From = callee.Symbol()
		send(u, callee, named(u, u.Package.App, match[1]))
	}
}

func sendText(u *script.Unit, at ir.Node, text, operation string) {
	selections, ok := inText(u, u.Package.App, text, operation)
	if !ok {
		request.Name(u, at, fact.Request{Method: Protocol, Operation: fact.Hole("document")})
	}
	send(u, at, selections)
}

func send(u *script.Unit, at ir.Node, selections []selection) {
	for _, s := range selections {
		if s.missing != "" {
			u.Gap(fact.GapRequest, at, Protocol+" "+fact.Hole(s.missing),
				"the fragment "+s.missing+" is not in the project")
			continue
		}
		r := fact.Request{Method: Protocol, Operation: s.field, Selection: strings.Join(s.below, " ")}
		describe(u, at, sending{request.Name(u, at, r), s.exchanges})
	}
}
