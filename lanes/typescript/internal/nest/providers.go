package nest

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
)

// token returns a key for what an injection token is: a class, a string or a constant.
func token(u *script.Unit, n ir.Node, env *eval.Env) string {
	v := u.Eval(n, env)
	if v.Is(common, "forwardRef()") {
		v = u.Call(u.Arg(v.Args, 0), eval.With())
	}
	switch text, constant := v.Constant(); {
	case constant:
		return `"` + text
	case v.Kind == eval.Class:
		return v.Node.Symbol()
	case v.Is(eval.Global, "Symbol()", "Symbol.for()"):
		description, _ := u.Arg(v.Args, 0).Constant()
		if v.Path == "Symbol.for()" {
			return "for " + description
		}
		return v.Node.Symbol() + " " + description
	}
	return ""
}

// publishProviders files each {provide, use…} object under its token, and each
// module under the classes that it lists.
func publishProviders(u *script.Unit) {
	if !u.Package.Has(common, core) && !importsNest(u.File) {
		return
	}
	for property := range u.File.Root().Find(ir.Property) {
		switch property.Text() {
		case "provide":
			if key := token(u, property.Get(ir.Value), nil); key != "" {
				u.Publish(providerKey+key, property.Parent())
			}
		case "providers", "controllers":
			for name := range property.Get(ir.Value).Children() {
				if class := u.Define(name); class.Kind() == ir.Class {
					u.Publish(consumerKey+class.Symbol(), property.Parent())
				}
			}
		}
	}
}

func importsNest(file *ir.File) bool {
	for statement := range file.Root().Children() {
		if statement.Kind() == ir.Import && statement.Text() == common {
			return true
		}
	}
	return false
}

// injected returns what the container puts in a constructor's parameter or in a field.
func injected(u *script.Unit, n ir.Node) *eval.Value {
	class := n.Enclosing(ir.Class)
	if n.Kind() == ir.Parameter && !n.Parent().Has(ir.Constructor) {
		return nil
	}
	declared := u.Type(n.Get(ir.Type), nil)
	decorators := decorator.Of(u, n, nil)
	if queue := injectedQueue(decorators); queue != nil {
		return queue
	}
	inject, explicit := decorators.Find(common, "Inject")
	name, env := inject.Args.Node(0), (*eval.Env)(nil)
	switch {
	case name.Exists():
		env = inject.Args.Env
	case declared.Kind == eval.Instance && (explicit || n.Kind() == ir.Parameter && isManaged(u, class)):
		name = declared.Node
	default:
		return nil
	}
	if v := provided(u, name, env, class); v != nil {
		if v.Kind == eval.Instance && v.Node == declared.Node {
			exact := *declared // which has the type arguments
			exact.Exact = v.Exact
			return &exact
		}
		return eval.Typed(v, declared)
	}
	return nil
}

// injectedQueue gives @InjectQueue(name) as if the queue were made with that name.
func injectedQueue(decorators decorator.List) *eval.Value {
	for _, library := range []string{"bull", "bullmq"} {
		if d, ok := decorators.Find("@nestjs/"+library, "InjectQueue"); ok {
			queue := eval.Library(library, "Queue#")
			queue.Args, queue.Base = d.Args, eval.Library(library, "Queue")
			return queue
		}
	}
	return nil
}

// isManaged reports whether the container, and no subclass, calls a class's constructor.
func isManaged(u *script.Unit, class ir.Node) bool {
	for written := range class.All(ir.Decorator) {
		if callee := u.Eval(written.Get(ir.Callee), nil); callee.From("@nestjs") {
			return !slices.ContainsFunc(u.Subtypes(class), func(sub ir.Node) bool { return eval.ConstructorOf(sub).Exists() })
		}
	}
	return false
}

type productKey struct{ object ir.Node }

// provided returns what the modules bind a token to, for a consuming class if one is known.
func provided(u *script.Unit, name ir.Node, env *eval.Env, consumer ir.Node) *eval.Value {
	key := token(u, name, env)
	if key == "" {
		return nil
	}
	providers, local := visible(u, u.Lookup(providerKey+key), consumer)
	var values []*eval.Value
	for _, provider := range providers {
		values = append(values, script.Shared(u, productKey{provider}, func(u *script.Unit) *eval.Value { return product(u, provider) }))
	}
	if class := u.Eval(name, env); class.Kind == eval.Class && !class.Node.Has(ir.Abstract|ir.Interface) &&
		(values == nil || !local && len(u.Lookup(consumerKey+key)) > 0) {
		values = append(values, exactly(u, class))
	}
	if values == nil {
		return nil
	}
	return eval.OneOf(values...)
}

// visible narrows providers to those that the consumer's own module lists, if it lists any.
func visible(u *script.Unit, providers []ir.Node, consumer ir.Node) (chosen []ir.Node, local bool) {
	if len(providers) == 0 || !consumer.Exists() {
		return providers, false
	}
	for _, module := range u.Lookup(consumerKey + consumer.Symbol()) {
		listed := u.Elements(u.Member(u.Eval(module, nil), "providers"))
		before := len(chosen)
		for _, provider := range providers {
			if slices.ContainsFunc(eval.OneOf(listed...).Alternatives(), func(v *eval.Value) bool { return v.Node == provider }) {
				chosen = append(chosen, provider)
			}
		}
		if len(chosen) == before {
			return providers, false
		}
	}
	if chosen == nil {
		return providers, false
	}
	return chosen, true
}

func exactly(u *script.Unit, class *eval.Value) *eval.Value {
	var instances []*eval.Value
	for _, alternative := range u.InstanceOf(class).Alternatives() {
		instance := *alternative
		instance.Exact = true
		instances = append(instances, &instance)
	}
	return eval.OneOf(instances...)
}

// product returns the object that a provider makes.
func product(u *script.Unit, provider ir.Node) *eval.Value {
	for property := range provider.Children() {
		value := property.Get(ir.Value)
		switch property.Text() {
		case "useClass":
			return exactly(u, u.Eval(value, nil))
		case "useValue":
			return u.Eval(value, nil)
		case "useExisting":
			return resolve(u, value, nil)
		case "useFactory":
			return u.Call(u.Eval(value, nil), factoryArguments(u, provider))
		}
	}
	return eval.Anything
}

func factoryArguments(u *script.Unit, provider ir.Node) *eval.Args {
	inject := u.Member(u.Eval(provider, nil), "inject")
	args := eval.With()
	for name := range inject.Node.Children() {
		args.Values = append(args.Values, resolve(u, name, inject.Env))
	}
	return args
}

// resolve returns what the container gives for a token, which may be a library's class.
func resolve(u *script.Unit, name ir.Node, env *eval.Env) *eval.Value {
	if v := provided(u, name, env, ir.Node{}); v != nil {
		return v
	}
	return u.InstanceOf(u.Eval(name, env))
}
