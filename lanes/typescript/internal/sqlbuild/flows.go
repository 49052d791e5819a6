package sqlbuild

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A storedKey says that a key of the objects in one argument is stored in a column.
type storedKey struct {
	Argument
	key, table, column string
}

// An Argument is one of a step's.
type Argument struct {
	Args     *eval.Args
	Position int
}

// StoresElsewhere says that a column is also given a value that no step's argument holds.
func (r *Reader) StoresElsewhere(column string) {
	r.stored = append(r.stored, storedKey{column: column})
}

// Row returns one row of the statement's result, under the names that the code sees.
func (r *Reader) Row(s rowflow.Statement) flow.Value {
	if !r.Casing.Snake && !r.MapsRows {
		return s.RowObject(s.ID)
	}
	row := s.Object()
	s.MapColumns(row, s.RowObject(s.ID), s.Line, "", true)
	return row
}

// describe has the builder stand for the statement's rows, and each step that gives values store them.
func (r *Reader) describe() {
	start := r.Node()
	rows := func(s rowflow.Statement) flow.Value {
		row := r.Row(s)
		for _, name := range r.Related {
			s.Add(row.Field(name), s.Unknown(name, s.Line), s.Line)
		}
		return s.List(s.Line, row)
	}
	// A column's value is known only if every step that gives it one is in this function.
	isElsewhere := func(k storedKey) bool { return k.Args == nil || k.Args.Call.Owner() != start.Owner() }
	known := slices.DeleteFunc(slices.Clone(r.stored), func(k storedKey) bool {
		return slices.ContainsFunc(r.stored, func(other storedKey) bool {
			return other.column == k.column && isElsewhere(other)
		})
	})
	calls := []ir.Node{start}
	for _, k := range known {
		if !slices.Contains(calls, k.Args.Call) {
			calls = append(calls, k.Args.Call)
		}
	}
	for _, call := range calls {
		r.Describe(call, func(s rowflow.Statement) flow.Value {
			var given flow.Value
			for _, k := range known {
				if k.Args.Call == call {
					given = s.Each(s.Arg(k.Position), s.Unit.Arg(k.Args, k.Position))
					s.Add(s.WrittenColumn(s.ID, k.table, k.column, true), given.Field(k.key), s.Line)
				}
			}
			switch {
			case call == start:
				return rows(s)
			case r.ReturnsStored:
				return s.Either(s.Line, given, s.On.Elements())
			}
			return s.On
		})
	}
}
