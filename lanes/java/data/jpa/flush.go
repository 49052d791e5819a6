package jpa

import (
	"slices"
	"strings"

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
func (u *managedUse) flushGrade(at model.Expr) fact.Grade {
	readOnly := false
	for ; ; at = at.Frame.Caller.Expr {
		frame := at.Frame
		// A callback's changes are part of the write that set it off.
		if readsRowsItself(u.out.World, frame.Class) || hasCallback(frame.Method, lifecycleEvents) {
			return ""
		}
		mode := tx.ModeOf(frame.Class, frame.Method)
		if mode == tx.ReadWrite {
			return fact.SoundSet
		}
		if readOnly = readOnly || mode == tx.ReadOnly; !frame.Caller.Exists() {
			break
		}
	}
	switch {
	case readOnly:
		return fact.Heuristic
	case !mvc.IsController(at.Frame.Class) || u.flushedLater(at):
		return fact.SoundSet
	}
	return ""
}

// flushedLater reports whether a controller's session stays open until a later call can start a transaction.
func (u *managedUse) flushedLater(at model.Expr) bool {
	for call := range at.Frame.Calls() {
		role := roleOf(u.out.World, call.ReceiverType())
		bean := role == repository || role == manager || (role == unrelated && call.Receiver().Field() != nil && !call.Method().IsLibrary())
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
		for _, target := range call.ReceiverType().Targets(call.Method(), u.frame.File()) {
			if m := target.Method; m.HasBody() && tx.ModeOf(m.Class, m) == tx.ReadOnly {
				u.changesIn(call.Enter(m, nil))
			}
		}
	}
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

// readsRowsItself recognises a class that fills entities from JDBC and has no way to load managed ones.
func readsRowsItself(w *model.World, class *model.Class) bool {
	return slices.ContainsFunc(class.File().Imports(), func(i model.Import) bool {
		return strings.HasPrefix(i.Name, "org.springframework.jdbc.core") || i.Name == "java.sql.ResultSet"
	}) && !slices.ContainsFunc(class.Fields(), func(f *model.Field) bool {
		return roleOf(w, f.Type()) == repository || roleOf(w, f.Type()) == manager || strings.HasSuffix(f.Name, "Service")
	})
}

func sessionStaysOpen(file *model.File) bool {
	return setting.Env(file).Get("spring.jpa.open-in-view") != "false"
}

// isFresh reports whether the object is surely not one that the provider has loaded.
// Saving it writes all of its columns anyway.
func isFresh(object model.Expr) bool {
	origins := object.Origins()
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(origin model.Expr) bool {
		call, isCall := origin.Call()
		switch {
		case !isCall:
			return origin.Annotations().Get("org.springframework.web.bind.annotation.RequestBody") == nil
		case origin.Kind() == ir.New, call.Method().IsImplied() && call.Method().Property() == nil, mapstruct.Of(call) != nil:
			return false
		}
		return !call.Method().IsLibrary() || !slices.Contains([]string{"readValue", "convertValue", "fromJson", "parseObject", "toBean", "copyProperties"}, call.Name())
	})
}
