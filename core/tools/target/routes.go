package target

import (
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
)

// byRoute finds the endpoints and screens of "POST /orders" or "/orders". The
// names of parameters do not matter, and failing all else a value may fill one.
func (f *finder) byRoute() []graph.Ref {
	method, path := SplitRoute(f.name)
	if !strings.HasPrefix(path, "/") {
		return nil
	}
	var same, served []graph.Ref
	asked := Segments(path)
	for _, kind := range []graph.Kind{graph.KindEndpoint, graph.KindScreen} {
		if !f.wants(kind) {
			continue
		}
		for n := range f.g.OfKind(kind) {
			ownMethod, ownPath := SplitRoute(localName(f.g.ID(n)))
			if method != "" && ownMethod != method && ownMethod != "ANY" || !strings.HasPrefix(ownPath, "/") {
				continue
			}
			switch fits, literally := pathFits(Segments(ownPath), asked); {
			case literally:
				same = append(same, n)
			case fits:
				served = append(served, n)
			}
		}
	}
	if len(same) > 0 {
		return same
	}
	return served
}

// SplitRoute splits "post /orders" into "POST" and "/orders". The method may be absent.
func SplitRoute(route string) (method, path string) {
	if method, path, ok := strings.Cut(route, " "); ok && !strings.Contains(method, "/") {
		return strings.ToUpper(method), strings.TrimSpace(path)
	}
	return "", route
}

// Segments splits a path, less its query, and spells each parameter as "{}".
func Segments(path string) []string {
	path, _, _ = strings.Cut(path, "?")
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	for i, segment := range segments {
		if segment[0] == ':' || strings.HasPrefix(strings.TrimPrefix(segment, "$"), "{") && strings.HasSuffix(segment, "}") {
			segments[i] = "{}"
		}
	}
	return segments
}

func pathFits(declared, asked []string) (fits, literally bool) {
	if len(declared) != len(asked) {
		return false, false
	}
	literally = true
	for i, segment := range declared {
		if segment != asked[i] && segment != "{}" {
			return false, false
		}
		literally = literally && segment == asked[i]
	}
	return true, literally
}
