// Package model is the language as a framework package sees it. It gathers under one name what the
// packages beside it resolve, from source alone:
//
//	symbols     classes, members, annotations and types
//	typecheck   the type of an expression, and what a name or a call means
//	dispatch    the overrides that a receiver's type admits
//	dataflow    code in the context of a caller, and where its values come from and go
//	dependency  what all of that read, for the next edit
//
// # Declarations
//
// A [World] hands out [Class], [Method], [Field] and [Annotation] values. A [Type] is a class
// with its arguments, and nil when unknown; the methods of these five accept nil, so that
// look-ups can be chained. A library class is known by the name that imports give it, so
// Is("javax.persistence.Entity") also holds under a wildcard import. Its members and
// supertypes are known only if a framework supplies them: see package stubs.
//
// # Code
//
// A [Frame] is a method's body in some context, and an [Expr] is an expression in a frame.
// Expr.Type and Call.Method are static: they are cheap, and the same in every context.
// Expr.Actual, Origins, Uses and package stringvalue follow values, and so may reach the receiver
// or a parameter. The linker then copies the method for each caller, and in the copy the same
// question gets the caller's answer. So a framework never asks for a copy. It recognises its calls
// by static type first, and follows only the values that it must.
//
// # State
//
// Every accessor records what it read, which is how an edit links only what it can affect.
// A framework therefore keeps no state of its own between calls: what it computes once for
// many files goes through [Memo]. A world belongs to one goroutine.
package model

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/dependency"
	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Declarations, described in package symbols.
type (
	World       = symbols.World
	File        = symbols.File
	Import      = symbols.Import
	Class       = symbols.Class
	Method      = symbols.Method
	Parameter   = symbols.Parameter
	Field       = symbols.Field
	Annotation  = symbols.Annotation
	Annotations = symbols.Annotations
	Type        = symbols.Type
	TypeVar     = symbols.TypeVar
	Value       = symbols.Value
)

// Code, described in packages dataflow and dispatch.
type (
	Frame  = dataflow.Frame
	Expr   = dataflow.Expr
	Call   = dataflow.Call
	Use    = dataflow.Use
	Target = dispatch.Target
)

// The kinds of Value.
const (
	Absent      = symbols.Absent
	NotConstant = symbols.NotConstant
	String      = symbols.String
	Number      = symbols.Number
	Bool        = symbols.Bool
	Symbol      = symbols.Symbol
	ClassValue  = symbols.ClassValue
	List        = symbols.List
)

// Memo returns compute's result, which it calls once for each key in a world. See dependency.Memo.
func Memo[T any](w *World, key any, compute func() T) T {
	return dependency.Memo(&w.Tracker, key, compute)
}

// StatementID returns the id of a statement that is named after a symbol, with more added.
func StatementID(symbol, more string) string {
	return fact.StatementPrefix + fact.ExtendID(strings.TrimPrefix(symbol, fact.SymbolPrefix), more)
}

// FrameOf returns the original frame of m, or nil if m has no body.
func FrameOf(m *Method) *Frame { return dataflow.FrameOf(m) }

// FrameOn returns a frame in which m runs on a receiver of the given type, or nil if m has no body.
func FrameOn(m *Method, receiver *Type) *Frame { return dataflow.FrameOn(m, receiver) }

// FramesOf returns the original frames of the members of c that hold code, in source order.
func FramesOf(c *Class) []*Frame { return dataflow.FramesOf(c) }

// InitializerOf returns the expression that a field's declaration gives it, if any.
func InitializerOf(f *Field) Expr { return dataflow.InitializerOf(f) }

// ElementOf returns the expression written for the first of an annotation's elements that has one.
func ElementOf(a *Annotation, names ...string) Expr { return dataflow.ElementOf(a, names...) }

// FieldReturnedBy returns the field that m returns and does nothing else with, or nil.
func FieldReturnedBy(m *Method) *Field { return dataflow.FieldReturnedBy(m) }
