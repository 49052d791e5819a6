package values

import (
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

type handler struct {
	id     string
	lambda model.Expr
}

// Summarise, called from a Call or Body hook, gives a lambda that is declared as a node of its own a summary
// under that id. What the lambda captures is unknown there.
func Summarise(out *link.Out, lambda model.Expr, id string) {
	n := link.Notes[notes](out)
	n.handlers = append(n.handlers, handler{id, lambda})
}

func (l *lane) describeHandler(out *link.Out, frame *model.Frame, h handler) {
	w := l.newWalker(out, h.id, frame.Class)
	w.notes, w.observed, w.this = link.Notes[notes](out), map[model.Expr]flow.Value{}, flow.Value{}
	var observers []observer
	for _, o := range w.notes.observers {
		if isInside(o.of, h.lambda) {
			observers, w.observed[o.of] = append(observers, o), flow.Value{}
		}
	}
	w.start(frame)
	arguments := make([]flow.Value, w.arityOf(h.lambda))
	for i := range arguments {
		arguments[i] = w.Parameter(i)
	}
	w.Add(w.Return(), w.lambda(h.lambda, arguments), h.lambda.Line())
	for _, o := range observers {
		o.observe(w.Builder, w.observed[o.of])
	}
	for _, finish := range w.atEnd {
		finish()
	}
	out.Values.Add(w.Builder)
}

func isInside(e, outer model.Expr) bool {
	for e.Exists() && e != outer {
		e = e.Parent()
	}
	return e.Exists()
}
