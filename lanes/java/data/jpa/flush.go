package jpa

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/mapstruct"
	"github.com/cascade-graph/cascade/lanes/java/spring/mvc"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/lanes/java/spring/tx"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// flushGrade says how surely a change made at that place is written, or "" if it is not.
// One in a read-only transaction is written only if that joins a caller's.
func flushGrade(w *model.World, at model.Expr) fact.Grade {
	readOnly := false
	for ; ; at = at.Frame.Caller.Expr {
		frame := at.Frame
		// A callback's changes are part of the write that set it off.
		if hasCallback(frame.Method, lifecycleEvents) {
			return ""
		}
		mode := tx.ModeOf(frame.Class, frame.Method)
		if mode == tx.ReadWrite {
			return fact.SoundSet
		}
		readOnly = readOnly || mode == tx.ReadOnly
		if !frame.Caller.Exists() {
			break
		}
	}
	switch {
	case readOnly:
		return fact.Heuristic
	case !mvc.IsController(at.Frame.Class) || flushedLater(w, at):
		return fact.SoundSet
	}
	return ""
}

// flushedLater reports whether a controller's session stays open until a later call can start a transaction.
func flushedLater(w *model.World, at model.Expr) bool {
	for call := range at.Frame.Calls() {
		role := roleOf(w, call.ReceiverType())
		bean := role == repository || role == manager ||
			(role == unrelated && call.Receiver().Field() != nil && !call.Method().IsLibrary())
		if bean && call.Line() >= at.Line() && sessionStaysOpen(at.Frame.File()) {
			return true
		}
	}
	return false
}

// joinReadOnly flushes what read-only methods change when they run in this method's transaction.
func (u *managedUse) joinReadOnly() {
	if tx.ModeOf(u.frame.Class, u.frame.Method) != tx.ReadWrite {
		return
	}
	for call := range u.frame.Calls() {
		if m := call.Method(); m.IsLibrary() || m.IsImplied() || roleOf(u.out.World, call.ReceiverType()) != unrelated {
			continue
		}
		for _, m := range readOnlyTargets(call) {
			u.changesIn(call.Enter(m, nil))
		}
	}
}

type readOnlyKey struct {
	*model.Method
	class    *model.Class
	receiver string
	module   int
}

// readOnlyTargets returns the methods that a call may run and that ask for a read-only transaction.
func readOnlyTargets(call model.Call) []*model.Method {
	file, receiver := call.Frame.File(), call.ReceiverType()
	key := readOnlyKey{call.Method(), receiver.Erasure(), receiver.String(), file.Module.Index}
	return model.Memo(file.World(), key, func() (methods []*model.Method) {
		for _, target := range dispatch.Targets(receiver, call.Method(), file) {
			if m := target.Method; m.HasBody() && tx.ModeOf(m.Class, m) == tx.ReadOnly {
				methods = append(methods, m)
			}
		}
		return methods
	})
}

func (u *managedUse) changesIn(callee *model.Frame) {
	finder := effectFinder{w: u.out.World}
	finder.search(callee)
	for _, e := range finder.found {
		if e.changes {
			u.change(e)
		}
	}
	for call := range callee.Calls() {
		u.copyInto(call)
	}
}

func sessionStaysOpen(file *model.File) bool {
	return setting.Env(file).Get("spring.jpa.open-in-view") != "false"
}

// converters are the methods by which libraries make an object out of text or of another object.
var converters = []string{"readValue", "convertValue", "fromJson", "parseObject", "toBean", "copyProperties"}

// isDetached reports whether the object is surely not one that the provider has loaded.
// Saving it writes all of its columns anyway.
func isDetached(object model.Expr) bool {
	origins := object.KnownOrigins()
	return len(origins) > 0 && !slices.ContainsFunc(origins, mayBeManaged)
}

func mayBeManaged(origin model.Expr) bool {
	call, isCall := origin.Call()
	switch {
	case origin.Kind() == ir.Var && origin.Parent().Kind() == ir.ForEach:
		collections := origin.Parent().Child(0).KnownOrigins()
		return len(collections) == 0 || slices.ContainsFunc(collections, func(e model.Expr) bool {
			return !isReadByJDBC(e)
		})
	case !isCall:
		return origin.Annotations().Get("org.springframework.web.bind.annotation.RequestBody") == nil
	case origin.Kind() == ir.New:
		return origin.Type().Erasure().IsLibrary() // a new collection can hold anything
	case call.Method().IsImplied() && call.Method().Property() == nil, mapstruct.Of(call) != nil, isReadByJDBC(origin):
		return false
	}
	return !call.Method().IsLibrary() || !slices.Contains(converters, call.Name())
}

// isReadByJDBC reports whether e is the result of a chain of library calls that goes through Spring's JDBC support.
func isReadByJDBC(e model.Expr) bool {
	for call, ok := e.Call(); ok && call.Method().IsLibrary(); call, ok = call.Receiver().Call() {
		if class := call.ReceiverType().Erasure(); class != nil && class.IsUnder("org.springframework.jdbc.") {
			return true
		}
	}
	return false
}
