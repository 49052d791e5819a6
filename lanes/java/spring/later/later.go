// Package later marks the work that code leaves to another thread: tasks given to an executor, a timer or a
// queue, and methods that a framework always runs asynchronously.
package later

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework returns the framework. It must come before any that adds edges for a call.
func Framework(models *libraries.Models) link.Framework {
	f := finder{models}
	return link.Framework{Class: markMethods, Call: f.linkCall}
}

const springAsync = "org.springframework.scheduling.annotation.Async"

var alwaysAsync = append(meta.EE("ejb.Asynchronous"), "org.springframework.modulith.events.ApplicationModuleListener")

// markMethods leaves out a method that returns a future, since its callers may well wait for it.
func markMethods(out *link.Out, class *model.Class) {
	methods := class.AnnotatedMethods()
	if len(class.Annotations()) > 0 &&
		class.Annotations().Get(append([]string{springAsync}, alwaysAsync...)...) != nil {
		methods = class.Methods()
	}
	for _, m := range methods {
		on := slices.Concat(m.Annotations(), class.Annotations())
		marked := on.Get(alwaysAsync...) != nil || on.Get(springAsync) != nil && out.World.UsesAnnotation("EnableAsync")
		if !marked || m.Has(ir.Private|ir.Static|ir.Constructor) || m.Result().Is("java.util.concurrent.Future") {
			continue
		}
		if declaration := out.Declaration(m.ID()); declaration != nil {
			declaration.Async = true
		}
	}
}

type finder struct{ *libraries.Models }

func (f finder) linkCall(out *link.Out, call model.Call) {
	if call.Kind() == ir.New && call.On("java.util.TimerTask") {
		out.Defer(call, call.Expr) // only a timer runs one, wherever it is handed over
	}
	for _, task := range f.tasksOf(call, true) {
		out.Defer(call, task)
	}
}

// tasksOf returns the arguments that a call leaves for later, by itself or through a method of the project.
func (f finder) tasksOf(call model.Call, throughHelper bool) (tasks []model.Expr) {
	if row := f.ForCall(library.Runs, call); row != nil {
		if row.Kind != library.Async || mayBeAwaited(call) {
			return nil
		}
		return libraries.At(call, row.Handler, nil).Exprs
	}
	m := call.Method()
	if !throughHelper || !m.HasBody() {
		return nil
	}
	for i, arg := range call.Args() {
		isTask := arg.Kind() == ir.Lambda || arg.Kind() == ir.MethodRef || arg.Kind() == ir.New
		if isTask && call.ParameterType(i).Is("java.lang.Runnable", "java.util.concurrent.Callable") && f.defers(m, i) {
			tasks = append(tasks, arg)
		}
	}
	return tasks
}

// defers reports whether all that a method does with a parameter is to leave it for later.
func (f finder) defers(m *model.Method, position int) bool {
	parameters := model.FrameOf(m).Parameters()
	if position >= len(parameters) {
		return false
	}
	reads := parameters[position].Reads()
	return len(reads) > 0 && !slices.ContainsFunc(reads, func(read model.Expr) bool {
		call, isCall := read.Parent().Call()
		return !isCall || !slices.Contains(f.tasksOf(call, false), read)
	})
}

// mayBeAwaited reports whether code keeps the future of a task that starts at once, or waits for it on the spot.
func mayBeAwaited(call model.Call) bool {
	if !call.Type().Is("java.util.concurrent.Future") && !strings.HasPrefix(call.Name(), "submit") ||
		strings.HasPrefix(call.Name(), "schedule") {
		return false
	}
	for {
		next, isCall := call.Parent().Call()
		if !isCall || next.Receiver() != call.Expr {
			return call.Parent().Kind() != ir.Block
		}
		if next.Name() == "get" || next.Name() == "join" {
			return true
		}
		call = next
	}
}
