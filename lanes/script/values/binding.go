package values

import (
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A Convention says where a server's handlers find the request and leave the response. Each place is a term of
// library.Moves that starts at an argument or at the result: "arg0.body", "arg0.json()", "result". A call in a place
// for the response stands for what the handler passes to it, as in "arg1.json(a)".
type Convention struct {
	request, response []library.Term
}

// NewConvention panics if a place is malformed.
func NewConvention(request, response []string) *Convention {
	c := &Convention{}
	for _, place := range request {
		c.request = append(c.request, parsed(library.Moves(place))[0].From...)
	}
	for _, place := range response {
		c.response = append(c.response, parsed(library.Moves(place))[0].From...)
	}
	return c
}

// handlerArguments is the most that any server passes.
const handlerArguments = 4

// Bind adds the summary of how a server calls a handler. Whatever else the handler gets is unknown.
func Bind(f *File, handler string, line int, c *Convention) {
	if !f.First("binding " + handler) {
		return
	}
	b := flow.NewBinding(handler)
	arguments := make([]flow.Value, handlerArguments)
	for i := range arguments {
		arguments[i] = b.Unknown("what the server gives a handler", line)
	}
	for _, t := range c.request {
		b.Assign(placeOf(t, arguments, flow.Value{}), b.Request(), line)
	}
	for _, t := range c.response {
		if t.Name != "result" {
			b.Assign(placeOf(t, arguments, flow.Value{}), b.Absent(), line)
		}
	}
	result := b.Call(flow.Call{Targets: []string{handler}, Line: int32(line)}, flow.Value{}, arguments...)
	for _, t := range c.response {
		b.Add(b.Response(), placeOf(t, arguments, result), line)
	}
	f.Set.Add(b)
}

func placeOf(t library.Term, arguments []flow.Value, result flow.Value) flow.Value {
	v := result
	if t.Name == "arg" {
		v = arguments[t.Position]
	}
	for _, step := range t.Steps {
		switch {
		case !step.Called:
			v = v.Field(step.Name)
		case step.Terms == nil:
			v = v.Result()
		default:
			v = v.Argument(len(step.Terms) - 1)
		}
	}
	return v
}
