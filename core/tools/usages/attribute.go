package usages

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// An attribution says what each hit means. Any evidence for the target outweighs all evidence against it.
type attribution struct {
	*rename
	files map[string]*file
	// inFile holds the statements and symbols of those files, without copies.
	inFile map[string][]graph.Ref
}

func (r *rename) attribute(files []*file) {
	a := &attribution{r, map[string]*file{}, map[string][]graph.Ref{}}
	for _, f := range files {
		a.files[f.path] = f
	}
	for _, kind := range []graph.Kind{graph.KindStatement, graph.KindSymbol} {
		for n := range r.g.OfKind(kind) {
			if path := r.g.Path(n); a.files[path] != nil && r.g.Original(n) == n {
				a.inFile[path] = append(a.inFile[path], n)
			}
		}
	}
	a.bySchema(files)
	a.byStatements()
	a.byDeclarations()
	a.byValues()
	a.byVariables()
}

// within calls visit for the hits in some lines of a file.
func (a *attribution) within(path string, from, to int, visit func(*hit)) {
	if f := a.files[path]; f != nil && from > 0 {
		start, _ := slices.BinarySearchFunc(f.hits, from, func(h *hit, line int) int { return h.Line - line })
		for _, h := range f.hits[start:] {
			if h.Line > max(from, to) {
				return
			}
			visit(h)
		}
	}
}

func (a *attribution) inSpanOf(n graph.Ref, visit func(*hit)) {
	span := a.g.Node(n).Span
	a.within(a.g.Path(n), span.Line, span.EndLine, visit)
}

// settle takes evidence about the whole of a line.
func (h *hit) settle(whose side, as layer) {
	if whose&ours != 0 {
		h.ours = cmp.Or(h.ours, as)
	} else if whose == theirs {
		h.others = h.Forms
	}
}

// settleForm takes evidence about one identifier on a line. A field also stands for its accessors there.
func (h *hit) settleForm(name string, whose side, as layer) {
	if whose&ours != 0 {
		h.ours = cmp.Or(h.ours, as)
		return
	}
	for _, form := range h.Forms {
		// What a member means says nothing of a string beside it.
		if whose == theirs && mention.Spells(form, name) && (as != caller || !h.hasInString(form)) {
			h.others = append(h.others, form)
		}
	}
}

func (h *hit) hasInString(form string) bool {
	return slices.ContainsFunc(occurrences(h.Text, form), func(at int) bool {
		before := h.Text[:at]
		isQuoted := strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1
		return isQuoted && !strings.HasSuffix(before, ".")
	})
}

// isAllOthers reports whether each form on the line is known to mean something else.
func (h *hit) isAllOthers() bool {
	return !slices.ContainsFunc(h.Forms, func(form string) bool { return !slices.Contains(h.others, form) })
}

func (a *attribution) byStatements() {
	g := a.g
	for _, statement := range slices.Sorted(maps.Keys(a.statements)) {
		whose := a.statements[statement]
		if g.Original(statement) == statement {
			a.inSQL(statement, whose, a.layerOfStatement(statement))
			continue
		}
		// What a copy adds to its original is written where it is called.
		for _, e := range g.StoredOut(statement) {
			if a.data[e.To] != neither && e.File != graph.None && a.statements[g.Original(statement)] == neither {
				a.within(g.Path(e.File), int(e.Line), 0, func(h *hit) { h.settle(a.data[e.To], query) })
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(a.inFile)) {
		for _, n := range a.inFile[path] {
			namesNoTable := g.Kind(a.target) == graph.KindTable && a.layerOfPart(n) == resultMap
			if g.Kind(n) == graph.KindSymbol && !walk.Callable(g, n) && !a.isSpelledBy(n) && !namesNoTable {
				a.inSQL(n, cmp.Or(a.sideOfFields(n), a.sideOfUsers(n)), a.layerOfPart(n))
			}
		}
	}
}

// layerOfStatement tells a file that is nothing but statements from code that has one in it.
func (a *attribution) layerOfStatement(n graph.Ref) layer {
	if slices.ContainsFunc(a.inFile[a.g.Path(n)], func(other graph.Ref) bool { return walk.Callable(a.g, other) }) {
		return query
	}
	return mapperSQL
}

func (a *attribution) layerOfPart(n graph.Ref) layer {
	if strings.Contains(strings.ToLower(a.g.Node(n).Subkind), "result") {
		return resultMap
	}
	return a.layerOfStatement(n)
}

// sideOfFields judges a result map by the fields that it fills.
func (a *attribution) sideOfFields(part graph.Ref) (whose side) {
	for _, e := range a.g.StoredOut(part) {
		if e.Type == graph.Uses && a.layerOfPart(part) == resultMap {
			// A field that both sides fill is renamed with the target, and so is the line that maps it.
			whose |= cmp.Or(a.declarations[e.To]&ours, a.declarations[e.To])
		}
	}
	return whose
}

// sideOfUsers judges a fragment, a result map or a constant by the statements that it is part of.
func (a *attribution) sideOfUsers(part graph.Ref) (whose side) {
	mixed := false
	seen := map[graph.Ref]bool{}
	for queue := []graph.Ref{part}; len(queue) > 0; queue = queue[1:] {
		for e := range a.g.StoredIn(queue[0]) {
			switch {
			case e.Type != graph.Uses || seen[e.From] || walk.Callable(a.g, e.From):
			case a.g.Kind(e.From) != graph.KindStatement:
				seen[e.From], queue = true, append(queue, e.From)
			case a.touched(e.From) == both:
				mixed = true
			default:
				whose |= a.touched(e.From)
			}
		}
	}
	if whose == neither && mixed {
		return both
	}
	return whose
}

// touched also counts what a statement reaches only through a star.
func (a *attribution) touched(statement graph.Ref) (whose side) {
	for _, e := range a.g.Out(statement) {
		whose |= a.data[e.To]
	}
	return whose
}

// byDeclarations goes from fields to their accessors, and from all that is named for either side to its users.
func (a *attribution) byDeclarations() {
	g := a.g
	for _, field := range slices.Sorted(maps.Keys(a.declarations)) {
		for _, member := range walk.Members(g, g.Parent(field)) {
			if walk.Callable(g, member) && mention.Spells(g.Name(member), g.Name(field)) {
				a.declare(member, a.declarations[field], accessor)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(a.inFile)) {
		a.addQueryMethods(a.inFile[path])
	}
	for _, n := range slices.Sorted(maps.Keys(a.declarations)) {
		if whose := a.declarations[n]; walk.Callable(g, n) {
			for _, override := range walk.Overrides(g, n) {
				a.declare(override, whose, a.layers[n])
			}
		}
	}
	// Fields come first, since an accessor that the source only implies has its field's lines.
	for _, callable := range []bool{false, true} {
		for _, n := range slices.Sorted(maps.Keys(a.declarations)) {
			if walk.Callable(g, n) == callable {
				a.inSpanOf(n, func(h *hit) { h.settle(a.declarations[n], a.layers[n]) })
			}
		}
	}
	for _, n := range slices.Sorted(maps.Keys(a.declarations)) {
		a.atUsesOf(n)
	}
}

func (a *attribution) atUsesOf(n graph.Ref) {
	settle := func(h *hit) { h.settleForm(a.g.Name(n), a.declarations[n], caller) }
	for e := range a.g.In(n) {
		if e.Type != graph.Contains && a.g.Kind(e.From) != graph.KindStatement {
			a.within(a.g.Path(e.File), int(e.Line), 0, settle)
		}
	}
}

// addQueryMethods finds the methods that are named for a column: a finder, which runs a statement, and a generated
// condition, in a file whose fields are the parameters of statements on one table.
func (a *attribution) addQueryMethods(nodes []graph.Ref) {
	g := a.g
	var ofFile side
	for _, n := range nodes {
		for e := range g.StoredIn(n) {
			if e.Type == graph.Uses && g.Kind(e.From) == graph.KindStatement {
				for _, access := range g.Out(e.From) {
					ofFile |= a.tables[access.To]
				}
			}
		}
	}
	for _, n := range nodes {
		if !walk.Callable(g, n) || !a.isSpelledBy(n) || a.declarations[n] != neither {
			continue
		}
		for _, e := range g.StoredOut(n) {
			if e.Type == graph.Executes && g.Name(e.To) != "" && a.statements[e.To] != both {
				a.declare(n, a.statements[e.To], query)
			}
		}
		isCondition := !mention.SameName(g.Name(n), a.names[0]) && !a.isAccessor(n)
		if a.declarations[n] == neither && ofFile != both && isCondition {
			a.declare(n, ofFile, criteria)
		}
	}
}

func (a *attribution) isAccessor(method graph.Ref) bool {
	return slices.ContainsFunc(a.g.StoredOut(method), func(e graph.Edge) bool {
		return e.Type == graph.Uses && a.isSpelledBy(e.To)
	})
}

// byValues settles the keys that no class declares, by the value that is under them.
func (a *attribution) byValues() {
	type line struct {
		path   string
		number int32
	}
	for _, whose := range []side{ours, theirs} {
		seen := map[line]bool{}
		for _, bound := range []bool{true, false} {
			for _, m := range a.mentions[whose] {
				at, as := line{a.g.Path(m.Node), m.Line}, jsonKey
				if m.Bound != bound || seen[at] || m.Field != graph.None && a.declarations[m.Field]&whose == 0 {
					continue
				}
				seen[at] = true
				if bound {
					as = template
				} else if m.Field != graph.None {
					as = caller
				}
				a.within(at.path, int(m.Line), 0, func(h *hit) { h.settleForm(cmp.Or(m.Name, a.names[0]), whose, as) })
			}
		}
	}
}

// byVariables takes along a parameter or variable of the same name, in a function where the name means nothing else.
func (a *attribution) byVariables() {
	for path, nodes := range a.inFile {
		for _, n := range nodes {
			var whose side
			var open []*hit
			if !walk.Callable(a.g, n) || a.g.Flags(n).Has(graph.Synthetic) || !a.isInnermost(path, n) {
				continue
			}
			a.inSpanOf(n, func(h *hit) {
				switch {
				case h.ours == "" && h.others == nil && h.hasVariable():
					open = append(open, h)
				case h.ours != "" && h.hasVariable():
					whose |= ours
				case h.ours == "" && h.others != nil:
					whose |= theirs
				}
			})
			for _, h := range open {
				if whose == ours {
					h.ours = caller
				}
			}
		}
	}
}

// isInnermost is false for a component or a module's wrapper, whose lines belong to many functions.
func (a *attribution) isInnermost(path string, n graph.Ref) bool {
	return !slices.ContainsFunc(a.g.StoredOut(n), func(e graph.Edge) bool {
		return e.Type == graph.Contains && a.g.Path(e.To) == path && walk.Callable(a.g, e.To)
	})
}

// hasVariable reports whether the line has the name by itself, and neither as a member nor in quotes.
func (h *hit) hasVariable() bool {
	return slices.ContainsFunc(h.Forms, func(form string) bool {
		return slices.ContainsFunc(occurrences(h.Text, form), func(at int) bool {
			isMemberOrKey := at > 0 && strings.ContainsRune(".\"':`", rune(h.Text[at-1]))
			return !isMemberOrKey && !strings.HasPrefix(h.Text[at+len(form):], "(")
		})
	})
}

// occurrences returns where text has a word as a whole.
func occurrences(text, word string) (offsets []int) {
	isWordByte := func(i int) bool {
		if i < 0 || i >= len(text) {
			return false
		}
		c := text[i]
		return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	}
	for start := 0; ; start++ {
		at := strings.Index(text[start:], word)
		if at < 0 {
			return offsets
		}
		if start += at; !isWordByte(start-1) && !isWordByte(start+len(word)) {
			offsets = append(offsets, start)
		}
	}
}
