// Package request records the HTTP requests that scripts send, for the core to match to endpoints.
package request

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// spellingCap bounds the requests made of one call; more say nothing about it.
var spellingCap = fact.Cap{Most: 32, Of: "URLs of one request"}

// A Request is an HTTP call as a client library was given it.
type Request struct {
	At        ir.Node
	Base, URL *eval.Value
	Method    *eval.Value
	// Usual is the method when Method is nil or absent; empty means unknown.
	Usual string
	// Client names the instance whose requests share a base address.
	Client string
	// FromServer is as for a fact.Request.
	FromServer bool
}

// Send records a request, once for each way of spelling it.
func Send(u *script.Unit, r Request) {
	base := baseOf(r.Base)
	urls, methods := urlsOf(r.URL, base), methodsOf(r.Method, r.Usual)
	if spellingCap.Exceeded(len(urls)) {
		urls = []string{unknownURL}
		u.Exceed(spellingCap, r.At.Line())
	}
	fromCallers := slices.ContainsFunc(urlsOf(r.URL, ""), fact.HasHole) && u.Need(r.URL)
	if fromCallers && !r.At.Owner().Exists() && !u.InCopy() && r.At.File == u.File {
		// A helper in a page's script: its callers make the request.
		urls = slices.DeleteFunc(urls, func(url string) bool { return !spellsPath(url) })
	}
	if r.Base != nil && fact.HasHole(base) {
		u.Need(r.Base)
	}
	if r.Method != nil && (len(methods) > 1 || methods[0] == "") {
		u.Need(r.Method)
	}
	doubtful := false
	if written := writtenMethods(r.Method); u.InCopy() && methods[0] == "" && written != nil {
		methods, doubtful = written, true
	}
	request := fact.Request{From: u.From, Client: r.Client, Line: cmp.Or(u.Origin(), r.At).Line()}
	request.FromServer = r.FromServer
	if len(urls)*len(methods) > 1 || doubtful {
		request.Grade = fact.SoundSet
	}
	for _, request.URL = range urls {
		request.From = u.From
		if request.URL == unknownURL && fromCallers && r.URL.Open&^eval.Receiver != 0 {
			// In a wrapper of a wrapper, it is the outer one whose callers know the URL.
			request.URL, request.From = fact.CallersURL, cmp.Or(u.Origin().Symbol(), u.From)
		}
		for _, request.Method = range methods {
			record(u, r.At, request)
		}
	}
}

var unknownBase, unknownURL = fact.Hole("base URL"), fact.Hole("url")

// record adds a request unless it was just added, and returns the note that it leaves on the call.
func record(u *script.Unit, at ir.Node, r fact.Request) values.Request {
	note, isNew := values.Request{From: r.From, Line: r.Line}, true
	for _, earlier := range u.Out.Requests[max(0, len(u.Out.Requests)-spellingCap.Most):] {
		if earlier.From != r.From || earlier.Line != r.Line {
			continue
		}
		if repeats(r, earlier) && !isOfOtherCall(u, at, earlier) {
			note.Position, isNew = earlier.Position, false
			break
		}
		note.Position = max(note.Position, earlier.Position+1)
	}
	if isNew {
		// The spellings of one URL are one call.
		if own, ok := notedAt(u, at, note); ok && r.Operation == "" {
			note = own
		}
		r.Position = note.Position
		u.Out.Requests = append(u.Out.Requests, r)
	}
	u.Note(at, note)
	return note
}

// repeats reports whether a request says what an earlier one did, perhaps with a base that was known.
func repeats(r, earlier fact.Request) bool {
	if r.Operation != "" {
		r.Position = earlier.Position
		return r == earlier
	}
	path, open := strings.CutPrefix(r.URL, unknownBase)
	return earlier.Method == r.Method && (earlier.URL == r.URL || open && strings.HasSuffix(earlier.URL, path))
}

// isOfOtherCall reports whether an earlier request of the same line was made by a call beside this one.
func isOfOtherCall(u *script.Unit, at ir.Node, earlier fact.Request) bool {
	note := values.Request{From: earlier.From, Line: earlier.Line, Position: earlier.Position}
	if own, isNoted := notedAt(u, at, note); isNoted && own == note || earlier.Operation != "" || u.InCopy() {
		return false
	}
	for other := range cmp.Or(at.Owner(), at.File.Root()).Find(ir.Call) {
		if other.Line() == at.Line() && !other.Contains(at) && !at.Contains(other) {
			if own, isNoted := notedAt(u, other, note); isNoted && own == note {
				return true
			}
		}
	}
	return false
}

// notedAt returns the note that a call already has for the same code and line.
func notedAt(u *script.Unit, at ir.Node, like values.Request) (values.Request, bool) {
	copyID := ""
	if u.InCopy() {
		copyID = u.From
	}
	if trace := u.TraceOf(copyID, at); trace != nil {
		for _, note := range trace.Notes {
			if own, ok := note.(values.Request); ok && own.From == like.From && own.Line == like.Line {
				return own, true
			}
		}
	}
	return like, false
}

// baseOf picks one base address. Where it differs by deployment, a local one is
// the one that the repository's proxies and ports describe.
func baseOf(base *eval.Value) string {
	if base == nil || base.Absent() {
		return ""
	}
	best, bestRank := unknownBase, 0
	for _, v := range base.Alternatives() {
		rank := 1
		if !fact.HasHole(v.Text) {
			rank++
		}
		if !strings.Contains(v.Text, "//") || strings.Contains(v.Text, "localhost") || strings.Contains(v.Text, "127.0.0.1") {
			rank += 2
		}
		if v.Kind == eval.String && v.Text != "" && rank > bestRank {
			best, bestRank = v.Text, rank
		}
	}
	if text, ok := base.Constant(); ok {
		return text
	}
	return best
}

func urlsOf(url *eval.Value, base string) (urls []string) {
	open := false
	for _, v := range url.Present().Alternatives() {
		text := Public(v.Text)
		if v.Kind != eval.String || !spellsPath(text) && (text != "" || !hasPath(base)) {
			open = open || isCallers(v)
			continue
		}
		if text == "" {
			text = Public(base)
		} else if base != "" && !strings.Contains(text, "://") {
			text = strings.TrimSuffix(Public(base), "/") + "/" + strings.TrimPrefix(text, "/")
		}
		if !slices.Contains(urls, text) {
			urls = append(urls, text)
		}
	}
	// Beside a known URL, an unknown one matters only if a caller may supply it.
	if open || len(urls) == 0 {
		urls = append(urls, unknownURL)
	}
	return urls
}

// isCallers reports whether v is what a caller supplies, and not merely a library's type for it.
func isCallers(v *eval.Value) bool { return v.Open != 0 && v.Kind != eval.External }

// spellsPath reports whether a URL has any text outside its holes.
func spellsPath(url string) bool { return strings.Trim(fact.ParseText(url).Known(), "/") != "" }

func methodsOf(method *eval.Value, usual string) (methods []string) {
	if method == nil {
		return []string{usual}
	}
	open := false
	for _, v := range method.Alternatives() {
		name, ok := v.Constant()
		if v.Absent() {
			name, ok = usual, true
		}
		if name = strings.ToUpper(name); ok && !slices.Contains(methods, name) {
			methods = append(methods, name)
		}
		open = open || !ok && isCallers(v)
	}
	if len(methods) == 0 || open {
		return []string{""}
	}
	return methods
}

// writtenMethods returns the methods in {method: "GET", ...options}, where nothing else but such a spread leaves the
// method open. Generated clients spread their settings so, and taking every method for them would reach every verb.
func writtenMethods(method *eval.Value) (methods []string) {
	if method == nil {
		return nil
	}
	for _, v := range method.Alternatives() {
		if name, ok := v.Constant(); ok {
			methods = append(methods, strings.ToUpper(name))
		} else if v.Text != "method" {
			return nil
		}
	}
	return methods
}

// hasPath reports whether a URL spells out anything after its host.
func hasPath(url string) bool {
	if _, rest, absolute := strings.Cut(url, "//"); absolute {
		_, url, _ = strings.Cut(rest, "/")
	}
	return spellsPath(url)
}

// Public returns a URL as a shard may hold it: without a query, a fragment or credentials.
func Public(url string) string {
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		url = url[:i]
	}
	if scheme, rest, ok := strings.Cut(url, "//"); ok {
		authority, _, _ := strings.Cut(rest, "/")
		url = scheme + "//" + rest[strings.LastIndexByte(authority, '@')+1:]
	}
	return strings.TrimSpace(url)
}
