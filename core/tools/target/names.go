package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// separators lie between the parts of a qualified name.
const separators = ".#/:$"

// byTail finds the nodes whose qualified names end in the target.
func (f *finder) byTail(anyCase bool) []graph.Ref {
	var fits []graph.Ref
	name, params := cutParams(f.name)
	name = strings.ReplaceAll(name, "::", ".")
	for _, kind := range f.kinds {
		for n := range f.candidates(kind) {
			if kind == graph.KindSymbol && f.symbolFits(n, name, params, anyCase) || kind != graph.KindSymbol && f.otherFits(n, anyCase) {
				fits = append(fits, n)
			}
		}
	}
	return fits
}

func (f *finder) otherFits(n graph.Ref, anyCase bool) bool {
	id := localName(f.g.ID(n))
	switch f.g.Kind(n) {
	case graph.KindEndpoint:
		_, operation := SplitRoute(id)
		return anyCase && strings.EqualFold(id, f.name) || operation == f.name && !strings.HasPrefix(operation, "/")
	case graph.KindFile, graph.KindScreen:
		return anyCase && strings.EqualFold(id, f.name)
	default:
		return endsIn(id, f.name, anyCase)
	}
}

func (f *finder) symbolFits(n graph.Ref, name, params string, anyCase bool) bool {
	if !endsIn(name, f.g.Name(n), anyCase) {
		return false
	}
	id, declared := cutParams(localName(f.g.ID(n)))
	if declared == "" && walk.Callable(f.g, n) {
		declared = "()" // its language has no overloads, so its id lists no parameters
	}
	if params != "" && (declared == "" || !slices.Equal(simpleTypes(params), simpleTypes(declared))) {
		return false
	}
	return endsIn(id, name, anyCase) || f.nestedAs(n, name, anyCase)
}

// nestedAs reports whether name spells n after some of the declarations around it.
func (f *finder) nestedAs(n graph.Ref, name string, anyCase bool) bool {
	for ; n != graph.None && endsIn(name, f.g.Name(n), anyCase); n = f.g.Parent(n) {
		if len(name) == len(f.g.Name(n)) {
			return true
		}
		name = name[:len(name)-len(f.g.Name(n))-1]
	}
	return false
}

// endsIn reports whether tail is the last few parts of name. Any separator stands for any other.
func endsIn(name, tail string, anyCase bool) bool {
	start := len(name) - len(tail)
	if tail == "" || start < 0 || start > 0 && !isSeparator(name[start-1]) {
		return false
	}
	if anyCase && strings.EqualFold(name[start:], tail) {
		return true
	}
	for i := range len(tail) {
		if a, b := name[start+i], tail[i]; a != b && (!isSeparator(a) || !isSeparator(b)) {
			return false
		}
	}
	return true
}

func isSeparator(c byte) bool { return strings.IndexByte(separators, c) >= 0 }

// localName returns an id without its kind and its application.
func localName(id string) string { return fact.ParseID(id).Name }

// cutParams splits "a.b(int)" into "a.b" and "(int)".
func cutParams(name string) (before, params string) {
	if open := strings.LastIndexByte(name, '('); open > 0 && strings.HasSuffix(name, ")") {
		return name[:open], name[open:]
	}
	return name, ""
}

func simpleTypes(params string) []string {
	types := strings.Split(strings.Trim(params, "()"), ",")
	for i, name := range types {
		name = strings.ReplaceAll(strings.TrimSpace(name), "...", "[]")
		name, _, _ = strings.Cut(name, "<")
		types[i] = name[strings.LastIndexByte(name, '.')+1:]
	}
	return types
}

// nearMisses returns the ids of the few nodes whose names are most like the target.
func (f *finder) nearMisses() []string {
	const most = 5
	type miss struct {
		node     graph.Ref
		distance int
	}
	name, _ := cutParams(strings.ToLower(f.name))
	var misses []miss
	for _, kind := range f.kinds {
		for n := range f.g.OfKind(kind) {
			if d, near := distance(name, f.g.ID(n)); near && f.g.Original(n) == n {
				misses = append(misses, miss{n, d})
			}
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(a.distance, b.distance) })
	var ids []string
	for _, m := range misses[:min(len(misses), most)] {
		if m.distance <= misses[0].distance+1 {
			ids = append(ids, f.g.ID(m.node))
		}
	}
	return ids
}

// distance compares a name in lower case with as many last parts of an id.
// Typing errors rank first, then an unfinished name, then a wrong qualifier.
func distance(name, id string) (int, bool) {
	const shortest = 4
	local, _ := cutParams(localName(id))
	tail := local
	if !strings.Contains(name, " ") {
		tail = lastParts(local, partsOf(name))
	}
	slack := min(1+len(name)/shortest, shortest)
	if gap := len(tail) - len(name); -slack <= gap && gap <= slack {
		if d := levenshtein.ComputeDistance(name, strings.ToLower(tail)); d <= slack {
			return d, true
		}
	}
	if len(name) >= shortest && len(tail) > len(name) && strings.Contains(strings.ToLower(tail), name) {
		return slack + 1, true
	}
	last := lastParts(name, 1)
	return slack + 2, len(last) >= shortest && strings.EqualFold(last, lastParts(local, 1))
}

func partsOf(name string) int {
	parts := 1
	for i := range len(name) {
		if isSeparator(name[i]) {
			parts++
		}
	}
	return parts
}

func lastParts(name string, count int) string {
	for i := len(name) - 1; i >= 0; i-- {
		if isSeparator(name[i]) {
			if count--; count == 0 {
				return name[i+1:]
			}
		}
	}
	return name
}
