package exposed

import (
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Rows and entities are not followed as objects. Code names the column wherever it takes a value out of
// one or puts a value in, so the value starts or ends at that place.

// yields says that an expression has the value of a column.
func (s *statement) yields(e model.Expr, columns []*orm.Attribute) {
	if len(columns) == 1 && e.Frame == s.at.Frame {
		values.Supply(s.out, e, func(b *flow.Builder) flow.Value {
			return b.ReadColumn(s.id, columns[0].Table, columns[0].Column.Name)
		})
	}
}

// stores says that an expression's value goes into a column. That of a helper's expression is not known here.
func (s *statement) stores(value model.Expr, columns []*orm.Attribute) {
	at := value
	if value.Frame != s.at.Frame {
		at = s.at
	}
	for _, a := range columns {
		values.Observe(s.out, at, func(b *flow.Builder, v flow.Value) {
			if at != value {
				v = flow.Value{}
			}
			b.Add(b.WrittenColumn(s.id, a.Table, a.Column.Name, false), v, at.Line())
		})
	}
}
