package react

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// postedForms records <form action="/orders" method="post">. One that gets is a link to another page.
func postedForms(u *script.Unit) {
	for element := range u.File.Root().Find(ir.Element) {
		attributes := element.Get(ir.Arg)
		if element.Text() != "form" || !strings.EqualFold(idiom.Written(attributes, "method").Text(), "post") {
			continue
		}
		if url := u.Eval(idiom.Written(attributes, "action"), nil); url.Kind == eval.String &&
			strings.Contains(url.Text, "/") {
			idiom.As(u, element.Symbol(), func() {
				idiom.Send(u, idiom.Request{At: element, URL: url, Usual: "POST", Client: "form"})
			})
		}
	}
}
