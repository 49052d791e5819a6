package angular

import (
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const providerKey = "angular provider "

// provided returns what the injector gives for a token, which is written at name.
func provided(u *script.Unit, token *eval.Value, name ir.Node) *eval.Value {
	switch {
	case token.Kind == eval.Class || token.Kind == eval.External && token.Args == nil:
		return u.InstanceOf(token)
	case token.Kind == eval.Object:
		return token
	}
	var values []*eval.Value
	for _, object := range u.Lookup(providerKey + name.Text()) {
		provider := u.Eval(object, nil)
		if other := u.Member(provider, "provide"); other.Node == token.Node && other.Text == token.Text {
			values = append(values, providedBy(u, provider))
		}
	}
	if values == nil && token.Args != nil {
		return u.Call(u.Member(u.Arg(token.Args, 1), "factory"), nil)
	}
	if values == nil {
		return eval.Anything
	}
	return eval.OneOf(values...)
}

func providedBy(u *script.Unit, provider *eval.Value) *eval.Value {
	if class := eval.OneOf(u.Member(provider, "useClass"), u.Member(provider, "useExisting")).Present(); !class.Absent() {
		return u.InstanceOf(class)
	}
	if factory := u.Member(provider, "useFactory"); !factory.Absent() {
		return u.Call(factory, nil)
	}
	return u.Member(provider, "useValue")
}

func injected(u *script.Unit, n ir.Node) *eval.Value {
	if token := decorator(n, "Inject").Get(ir.Arg); token.Exists() && u.PackageOf(n.File.Path).Has(core) {
		if v := provided(u, u.Eval(token, nil), token); idiom.Known(v) && v.Kind != eval.External {
			return v
		}
	}
	// A parent sets an input, so its first value says little.
	if initial := n.Get(ir.Value); decorator(n, "Input").Exists() && initial.Kind() == ir.String {
		return idiom.State(u.Eval(initial, nil))
	}
	return nil
}

func linkConstructorInjection(u *script.Unit, class ir.Node) {
	constructor := eval.ConstructorOf(class)
	for param := range constructor.All(ir.Param) {
		idiom.As(u, constructor.Symbol(), func() { linkInjection(u, u.Type(param.Get(ir.Type), nil), param) })
	}
}

// linkInjection links the injection of a service to a constructor that does
// something, such as loading what the service shares.
func linkInjection(u *script.Unit, service *eval.Value, at ir.Node) {
	if !decorator(service.Node, "Injectable").Exists() {
		return
	}
	constructor := eval.ConstructorOf(service.Node)
	for call := range constructor.Get(ir.Body).Find(ir.Call) {
		if call.Get(ir.Callee).Kind() != ir.Super {
			idiom.Link(u, constructor.Symbol(), fact.Passes, fact.SoundSet, at.Line(), "injection")
			return
		}
	}
}
