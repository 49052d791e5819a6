package jpa

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A querydslReader gathers one method's use of Querydsl. The query types, such as
// QOrder, are generated and so not in the source: they are known by their names.
type querydslReader struct{ *statement }

func linkQuerydsl(out *link.Out, frame *model.Frame) {
	if !usesQuerydsl(frame.File()) {
		return
	}
	r := querydslReader{newStatement(out, frame.File(), "querydsl")}
	var first model.Expr
	selects := false
	for call := range frame.Calls() {
		selects = selects || call.Name() == "select"
	}
	paths := r.paths()
	for e := range frame.Nodes() {
		if kind := e.Kind(); kind != ir.Local && kind != ir.Name && kind != ir.Select && kind != ir.New &&
			e.Name() != "any" {
			continue
		}
		if r.continues(e) {
			continue
		}
		found := paths.Of(e)
		if len(found) == 0 {
			continue
		}
		root, names := found[0].root, found[0].names
		if !first.Exists() {
			first = e
		}
		if path := r.Walk(r.Root(root), names...); path.Known() {
			r.read(e, path, selects)
		} else {
			r.missing(r.Root(root), names, "")
		}
	}
	if first.Exists() {
		r.emitAt(first, "querydsl", "Querydsl query", fact.Exact, "querydsl")
	}
	if r.id != "" {
		builtQuery{r.statement, frame, r.known}.describeQuerydsl()
	}
}

// known returns the place in the model that an expression is, if any.
func (r querydslReader) known(e model.Expr) []orm.Path {
	for _, found := range r.paths().Of(e) {
		path := r.Root(found.root)
		for _, name := range found.names {
			path = path.Child(name)
		}
		if path.Known() {
			return []orm.Path{path}
		}
	}
	return nil
}

type querydslKey struct{ *model.File }

func usesQuerydsl(file *model.File) bool {
	return model.Memo(file.World(), querydslKey{file}, func() bool {
		return slices.ContainsFunc(file.Imports(), func(i model.Import) bool {
			return strings.HasPrefix(i.Name, "com.querydsl.") || queriedClass(i.Name) != ""
		})
	})
}

// queriedClass returns "Order" if a segment of a dotted name is QOrder.
func queriedClass(dotted string) string {
	for segment := range strings.SplitSeq(dotted, ".") {
		if len(segment) > 2 && segment[0] == 'Q' && segment[1] >= 'A' && segment[1] <= 'Z' {
			return segment[1:]
		}
	}
	return ""
}

// A queryPath is an entity with the attributes that an expression follows from it.
type queryPath struct {
	root  *orm.Entity
	names []string
}

func (r querydslReader) paths() chain.Paths[queryPath] {
	return chain.Paths[queryPath]{
		Sources: func(e model.Expr) []model.Expr {
			if value := chain.Declared(e); value.Kind() == ir.Select {
				e = value
			}
			return []model.Expr{e}
		},
		Before: func(e model.Expr) model.Expr {
			isAttribute := e.Kind() == ir.Select && e.Field() == nil && queriedClass(e.Child(0).Name()) == ""
			if isAttribute || e.Kind() == ir.Call && e.Name() == "any" {
				return e.Child(0)
			}
			return model.Expr{}
		},
		Start: func(e model.Expr) []queryPath {
			if root := r.root(e); root != nil {
				return []queryPath{{root: root}}
			}
			return nil
		},
		Step: func(e model.Expr, from []queryPath, _ bool) []queryPath {
			if len(from) == 0 || e.Kind() == ir.Call || e.Name() == "_super" {
				return from
			}
			return []queryPath{{from[0].root, slices.Concat(from[0].names, []string{e.Name()})}}
		},
	}
}

// root returns the entity of a query type's instance, or nil.
func (r querydslReader) root(e model.Expr) *orm.Entity {
	switch kind := e.Kind(); {
	case kind == ir.Select && queriedClass(e.Child(0).Name()) != "":
		return r.entities.Named(queriedClass(e.Child(0).Name()), r.file)
	case kind == ir.Name && e.Field() == nil:
		return r.imported(e.Name())
	case kind == ir.Local || kind == ir.Name || kind == ir.Select || kind == ir.New:
		if class := e.Type().Erasure(); class != nil && queriedClass(class.Name) != "" {
			return r.entities.Named(queriedClass(class.Name), r.file)
		}
	}
	return nil
}

// imported finds the entity of a default instance that is imported statically.
func (r querydslReader) imported(name string) *orm.Entity {
	for _, i := range r.file.Imports() {
		class := queriedClass(i.Name)
		if i.Static && class != "" && (strings.HasSuffix(i.Name, "."+name) ||
			(i.Wildcard && strings.EqualFold(strings.TrimSuffix(name, "1"), class))) {
			return r.entities.Named(class, r.file)
		}
	}
	return nil
}

// continues reports whether e is only the start of a longer path, or is being given a name.
func (r querydslReader) continues(e model.Expr) bool {
	parent := e.Parent()
	return !parent.Exists() || parent.Kind() == ir.Select || parent.Kind() == ir.Var || parent.Kind() == ir.Assign ||
		parent.Name() == "any"
}

var selections = []string{"select", "selectFrom", "selectDistinct", "constructor", "fields", "bean", "list"}

func (r querydslReader) read(e model.Expr, path orm.Path, selects bool) {
	call, _ := e.Parent().Call()
	position := slices.Index(call.Args(), e)
	switch name := call.Name(); {
	case position < 0:
		r.Use(path)
	case slices.Contains(selections, name), call.Kind() == ir.New, name == "from" && !selects:
		r.Select(path)
	case name == "from":
		r.From(path.Entity)
	case name == "delete":
		r.Restrict(path.Entity)
		r.DeleteRows(path.Entity)
	case name == "update":
		r.Restrict(path.Entity)
	case name == "insert":
	case (name == "set" || name == "setNull") && position == 0:
		r.Columns(fact.Write, path.Attributes...)
	case name == "columns":
		r.Columns(fact.Insert, path.Attributes...)
	case strings.HasSuffix(strings.ToLower(name), "join"):
		r.From(r.Join(path).Entity)
		if call.Parent().Name() == "fetchJoin" && position == 0 {
			r.Select(path)
		}
	default:
		r.Use(path)
	}
}
