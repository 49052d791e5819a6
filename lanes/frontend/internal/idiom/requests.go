package idiom

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/request"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Request is an HTTP call as a client library was given it.
type Request = request.Request

// Send records a request whose URL may hold text that a server fills into the page.
func Send(u *script.Unit, r Request) {
	r.URL = withServerHoles(r.URL)
	if r.Base != nil {
		r.Base = withServerHoles(r.Base)
	}
	request.Send(u, r)
}

var serverHoles = strings.NewReplacer(
	document.ContextPath, fact.Hole("context path"), document.ServerText, fact.Hole("server text"))

func withServerHoles(url *eval.Value) *eval.Value {
	var spellings []*eval.Value
	for _, v := range url.Alternatives() {
		if v.Kind == eval.String && strings.Contains(v.Text, "__") {
			v = &eval.Value{Kind: eval.String, Text: serverHoles.Replace(v.Text), Open: v.Open}
		}
		spellings = append(spellings, v)
	}
	return eval.OneOf(spellings...)
}

// Public is request.Public for a URL in a page.
func Public(url string) string { return serverHoles.Replace(request.Public(url)) }
