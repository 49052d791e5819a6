package contract

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file finds the keys that an endpoint has come to depend on in a way that no lane reads as a rule. It goes by
// what the code does with them, so that a validator which nobody has heard of gives a row to review, and not silence.

// touchedEndpoints returns those that run code which has changed, or whose values move otherwise than they did.
func (j *judge) touchedEndpoints() map[graph.Ref]bool {
	g, queue := j.Head, values.Of(j.Head).Differing(values.Of(j.Base))
	for _, c := range j.Changes {
		if c.Head != graph.None && (g.Kind(c.Head) == graph.KindSymbol || g.Kind(c.Head) == graph.KindEndpoint) {
			queue = append(queue, c.Head)
		}
	}
	seen := map[graph.Ref]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if seen[n] {
			continue
		}
		if seen[n] = true; g.Kind(n) == graph.KindEndpoint {
			continue
		}
		queue = append(queue, g.Copies(n)...)
		for e := range g.StoredIn(n) {
			if (e.Type.Graded() || e.Type == graph.Uses) && !g.Flags(e.From).Has(graph.Test) {
				queue = append(queue, e.From)
			}
		}
	}
	return seen
}

// One edit of common middleware may give every endpoint a sign. Past this cap, the row is at the endpoint.
var signsForClients = fact.Cap{Most: 40, Of: "keys for which the clients are asked without a rule"}

// withSigns adds to an endpoint's requirements the keys for which there is only a sign.
func (j *judge) withSigns(all []requirement, before, endpoint graph.Ref, isTouched bool) []requirement {
	signs := j.signsInDocuments(endpoint)
	// The list of keys for a middleware may stand in the route's own line, which is part of no function.
	if isTouched || j.Edited[j.Head.Path(endpoint)] {
		maps.Copy(signs, j.signsInLists(endpoint))
	}
	if isTouched {
		maps.Copy(signs, j.signsInCode(before, endpoint))
	}
	for _, key := range slices.Sorted(maps.Keys(signs)) {
		isKnown := func(r requirement) bool { return r.key == key && (r.isImposed || r.wasLikely) }
		if slices.ContainsFunc(all, isKnown) || strings.Contains(j.Head.Name(endpoint), "{"+key+"}") {
			continue
		}
		if j.signs++; signsForClients.Exceeded(j.signs) {
			j.review(j.Head, endpoint, MissingParameter, j.Head.Name(endpoint)+" may require "+key+": "+signs[key])
		} else {
			all = append(all, requirement{key: key, need: flow.Possible, isImposed: true, sign: signs[key]})
		}
	}
	return all
}

// signsInCode finds the keys that are read for the first time, or tested more often than they were.
func (j *judge) signsInCode(before, endpoint graph.Ref) map[string]string {
	base, head, signs := values.Of(j.Base), values.Of(j.Head), map[string]string{}
	was, is := base.IntakeOf(before), head.IntakeOf(endpoint)
	newest := func(lines []values.Line) string { return j.place(lines[max(slices.IndexFunc(lines, j.isNewLine), 0)]) }
	for key := range is.Keys {
		reads, tests := head.UsesOf(is, key)
		if reads = slices.DeleteFunc(reads, j.onlyStores); len(reads) == 0 {
			continue
		}
		switch readBefore, testedBefore := base.UsesOf(was, key); {
		case readBefore == nil:
			signs[key] = newest(reads) + " now reads the key"
		case len(tests) > len(testedBefore):
			signs[key] = newest(tests) + " now tests the key"
		}
	}
	return signs
}

// onlyStores reports whether a line is in a statement that takes null as it did before, and so refuses no request.
func (j *judge) onlyStores(at values.Line) bool {
	isNewlyRequired := func(e graph.Edge) bool {
		before, existed := j.Base.Find(j.Head.ID(e.To))
		wasRequired := existed && j.Base.Flags(before).Has(graph.NotNull)
		return e.Type == graph.Writes && j.Head.Flags(e.To).Has(graph.NotNull) && !wasRequired
	}
	return j.Head.Kind(at.Node) == graph.KindStatement && !slices.ContainsFunc(j.Head.Out(at.Node), isNewlyRequired)
}

func (j *judge) place(at values.Line) string {
	return fmt.Sprintf("%s:%d", j.Head.Path(at.Node), at.Line)
}

func (j *judge) isNewLine(at values.Line) bool {
	file := j.Head.Path(at.Node)
	return j.Edited[file] && !strings.Contains(j.Former(file), strings.TrimSpace(j.linesOf(file, at.Line, at.Line)))
}

func (j *judge) linesOf(file string, first, last int) string {
	lines := strings.SplitAfter(j.Read(file), "\n")
	return strings.Join(lines[min(max(first, 1)-1, len(lines)):min(max(first, last, 1), len(lines))], "")
}

var (
	// listOfNames matches ["a"], {"a"} and "a", "b".
	listOfNames = regexp.MustCompile(`[\[{]\s*["']\w+["']\s*[\]}]|["']\w+["'](?:\s*,\s*["']\w+["'])+`)
	// nameInConstant also matches the keys of a table of rules.
	nameInConstant = regexp.MustCompile(`["']\w+["']|\w+:`)
	word           = regexp.MustCompile(`\w+`)
)

func listedIn(text string, lists *regexp.Regexp) map[string]int {
	counts := map[string]int{}
	for _, list := range lists.FindAllString(text, -1) {
		for _, name := range word.FindAllString(list, -1) {
			counts[name]++
		}
	}
	return counts
}

// signsInLists is for a function that tests keys in a loop. It finds the names that are newly listed in that function,
// in the code or the route that names it, or in a constant that one of those spells.
func (j *judge) signsInLists(endpoint graph.Ref) map[string]string {
	intake, signs := values.Of(j.Head).IntakeOf(endpoint), map[string]string{}
	for _, loop := range intake.Computed {
		own, name := j.excerptOf(loop.Node), []string{j.Head.Name(j.Head.Original(loop.Node))}
		for _, code := range j.codeOf(endpoint, intake) {
			if code != own && !spellsAny(code.text, name) {
				continue
			}
			for key, file := range j.newlyListed(code) {
				signs[key] = j.place(loop) + " tests keys from a list, and " + file + " now lists this one"
			}
		}
	}
	return signs
}

// newlyListed returns the names that some code, or a constant that it spells, has gained, each with its file.
func (j *judge) newlyListed(code excerpt) map[string]string {
	files := map[string]string{}
	note := func(e excerpt, list *regexp.Regexp) {
		if !j.Edited[e.file] || strings.Contains(j.Former(e.file), e.text) {
			return
		}
		was, is := listedIn(j.Former(e.file), list), listedIn(j.Read(e.file), list)
		for name := range listedIn(e.text, list) {
			if is[name] > was[name] {
				files[name] = e.file
			}
		}
	}
	note(code, listOfNames)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(word.FindAllString(code.text, -1)))) {
		for _, constant := range j.changedConstants()[name] {
			if j.sees(code.file, constant) {
				note(j.excerptOf(constant), nameInConstant)
			}
		}
	}
	return files
}

// changedConstants returns, by name, the declarations that were edited and that run nothing.
func (j *judge) changedConstants() map[string][]graph.Ref {
	if j.constants != nil {
		return j.constants
	}
	g := j.Head
	isCode := func(e graph.Edge) bool { return e.Type.Graded() || e.Type == graph.Contains }
	j.constants = map[string][]graph.Ref{}
	for _, c := range j.Changes {
		if c.Head != graph.None && g.Kind(c.Head) == graph.KindSymbol &&
			!slices.ContainsFunc(g.StoredOut(c.Head), isCode) {
			j.constants[g.Name(c.Head)] = append(j.constants[g.Name(c.Head)], c.Head)
		}
	}
	return j.constants
}

// sees reports whether a file declares or imports a constant.
func (j *judge) sees(file string, constant graph.Ref) bool {
	g := j.Head
	isInFile := func(user graph.Ref) bool { return g.Path(user) == file }
	return isInFile(constant) || slices.ContainsFunc(usersOf(g, constant), isInFile) ||
		slices.ContainsFunc(usersOf(g, g.FileOf(constant)), isInFile)
}

// An excerpt is some lines of a file in the working tree.
type excerpt struct{ file, text string }

func (j *judge) excerptOf(n graph.Ref) excerpt {
	own := j.Head.Node(j.Head.Original(n))
	return excerpt{own.File, j.linesOf(own.File, own.Span.Line, own.Span.EndLine)}
}

// codeOf returns a route's declaration, and the functions that get its whole body.
func (j *judge) codeOf(endpoint graph.Ref, intake *values.Intake) []excerpt {
	const linesOfRoute = 4
	file, first := j.Head.Path(endpoint), j.Head.Node(endpoint).Span.Line
	last := first
	for last < first+linesOfRoute && !closesCall.MatchString(j.linesOf(file, last, last)) {
		last++
	}
	code := []excerpt{{file, j.linesOf(file, first, last)}}
	for _, n := range intake.Code {
		code = append(code, j.excerptOf(n))
	}
	return code
}

// closesCall matches the line at which a route's declaration ends, or its handler starts.
var closesCall = regexp.MustCompile(`(?:\);?|\{)\s*$`)
