package jobs

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A project may hide its queue library behind interfaces of its own, with the implementation chosen at run time. The
// queue's name then cannot be followed down to the library. So a method of such an interface counts as sending, or as
// listening, when an implementation does so for a queue that it does not name. The queue is then the project's own
// object, known by the name that it was made with.

// What the survey publishes. The last two are followed by the id of an interface's method.
const (
	layersKey  = "queue layers"
	sendsKey   = "queue layer sends:"
	listensKey = "queue layer listens:"
)

func surveyLayers(u *script.Unit) {
	if u.Out.Test || !importsQueues(u) {
		return
	}
	for _, kind := range []ir.Kind{ir.Call, ir.New} {
		for call := range u.File.Root().Find(kind) {
			for _, callee := range u.Eval(call.Get(ir.Callee), nil).Alternatives() {
				for _, key := range layerKeys(u, &script.Site{Node: call, Callee: callee, Args: &eval.Args{Call: call}}) {
					u.Publish(layersKey, ir.Node{})
					u.Publish(key, ir.Node{})
				}
			}
		}
	}
}

func importsQueues(u *script.Unit) bool {
	for statement := range u.File.Root().Children() {
		if statement.Kind() != ir.Import {
			continue
		}
		pkg := u.Resolve(u.File.Path, statement.Text()).Package
		if pkg != "" && u.RowsOf(pkg).All(library.Send) != nil {
			return true
		}
	}
	return false
}

// layerKeys returns the keys of the interfaces' methods on whose behalf a site uses a queue that it does not name.
func layerKeys(u *script.Unit, site *script.Site) (keys []string) {
	prefix, row := sendsKey, libraries.ForValue(u, library.Send, site.Callee)
	if row == nil {
		prefix, row = listensKey, libraries.ForValue(u, library.Listen, site.Callee)
	}
	// A queue that the caller names in an argument is followed like any other value.
	if row == nil || row.Role == library.Listen && row.Kind != "queue" || isNamedOrGiven(u, site, row) {
		return nil
	}
	method := site.Node.Enclosing(ir.Function)
	for method.Exists() && method.Parent().Kind() != ir.Class {
		method = method.Enclosing(ir.Function)
	}
	for clause := range method.Parent().All(ir.Implements) {
		if implemented := u.Type(clause, nil); implemented.Kind == eval.Instance {
			if declared, _ := u.Holder(implemented, method.Text()); declared.Declaration() != nil {
				keys = append(keys, prefix+declared.Symbol())
			}
		}
	}
	return keys
}

func isNamedOrGiven(u *script.Unit, site *script.Site, row *library.Model) bool {
	topic := libraries.At(u, site, row.Topic, nil)
	return topic.Constants() != nil || topic.Kind == eval.String && topic.Open&^eval.Receiver != 0
}

// throughLayer states the message or the entries of a call of such a method. It claims the call of the library inside
// an implementation, which has nothing to add.
func throughLayer(u *script.Unit, site *script.Site) (claimed bool) {
	callee := site.Callee
	if u.Out.Test || callee.Kind != eval.Function && callee.Kind != eval.External || !u.IsPublished(layersKey) {
		return false
	}
	if callee.Kind == eval.External {
		return layerKeys(u, site) != nil
	}
	declared := cmp.Or(callee.Declared, callee).Node
	switch {
	case declared.Get(ir.Body).Exists():
	case u.IsPublished(sendsKey + declared.Symbol()):
		send(u, site, declared)
	case u.IsPublished(listensKey+declared.Symbol()) && !u.InCopy() && !isInImplementation(u, site.Node, declared):
		listen(u, site)
	}
	return false
}

// isInImplementation reports whether a call is in another implementation of the interface's method that it calls.
func isInImplementation(u *script.Unit, call, declared ir.Node) bool {
	method := call.Owner()
	if method.Text() != declared.Text() {
		return false
	}
	holder := method.Parent()
	types := slices.Collect(holder.All(ir.Implements))
	if holder.Kind() == ir.Object { // its type is that of its variable, its cast or the function that returns it
		types = []ir.Node{holder.Parent().Get(ir.Type), holder.Enclosing(ir.Function).Get(ir.Type)}
	}
	return slices.ContainsFunc(types, func(written ir.Node) bool {
		implemented := u.Type(written, nil)
		if implemented.Kind != eval.Instance {
			return false
		}
		member, _ := u.Holder(implemented, declared.Text())
		return member == declared
	})
}

func send(u *script.Unit, site *script.Site, declared ir.Node) {
	queue := u.Eval(site.Node.Get(ir.Callee).Get(ir.Base), site.Args.Env)
	names := queueNames(u, queue)
	if names == nil && isInImplementation(u, site.Node, declared) {
		return // it only passes on what its own callers send
	}
	if u.Need(queue); names == nil {
		names = []string{fact.Hole("queue")}
	}
	addMessages(u, site, names)
}

func addMessages(u *script.Unit, site *script.Site, queues []string) {
	for _, name := range queues {
		message := fact.Message{From: u.From, Topic: name, Line: cmp.Or(u.Origin(), site.Node).Line()}
		if !slices.Contains(u.Out.Messages, message) {
			u.Out.Messages = append(u.Out.Messages, message)
		}
	}
}

// listen takes the first argument for the queue, and the functions among the others for what its jobs run.
func listen(u *script.Unit, site *script.Site) {
	names := queueNames(u, u.Arg(site.Args, 0))
	if names == nil {
		names = []string{site.Args.Node(0).Source()}
		ReportUnnamed(u, eval.Anything, names[0], site.Node)
	}
	var handlers []string
	for position, given := range u.AllArgs(site.Args) {
		if position > 0 && given.Kind != eval.Object {
			handlers = append(handlers, route.Handlers(u, given, site.Args.Node(position))...)
		} else if position > 0 {
			props, _ := u.Props(given)
			for _, prop := range props {
				handlers = append(handlers, route.Handlers(u, u.Value(prop), prop.Node.Get(ir.Value))...)
			}
		}
	}
	for _, name := range names {
		for _, handler := range handlers {
			Emit(u, "queue", name, handler, site.Node.Line())
		}
	}
}

// queueNames returns the text that each of the objects was first given by the call that made it.
func queueNames(u *script.Unit, queue *eval.Value) (names []string) {
	for _, v := range queue.Present().Alternatives() {
		made := v.Args
		if v.Kind == eval.Object && v.Env != nil {
			made = v.Env.Caller()
		}
		names = append(names, u.Arg(made, 0).Constants()...)
	}
	return names
}
