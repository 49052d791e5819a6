package request

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// ByRow reads the request of a call from the places that its row names. It reports false if the call sends none: it
// has no URL where the row wants one among options, or its callers state the request.
func ByRow(u *script.Unit, site *script.Site, row *library.Model) (Request, bool) {
	r, ok := WithoutBase(u, site, row)
	if ok {
		r.Base = libraries.At(u, site, row.Base, nil).Value
	}
	return r, ok
}

// WithoutBase is ByRow for a caller that finds the base URL by itself.
func WithoutBase(u *script.Unit, site *script.Site, row *library.Model) (Request, bool) {
	url := libraries.At(u, site, row.URL, libraries.NoFunction)
	places := row.URL.Places()
	if url.Absent() && len(places[len(places)-1].Members) > 0 || libraries.Described(u, library.Request, site, row.URL) {
		return Request{}, false
	}
	r := Request{At: site.Node, URL: url.Value, Client: cmp.Or(row.Name, row.Library)}
	r.Method = libraries.Method(u, site, row.Method)
	return r, true
}
