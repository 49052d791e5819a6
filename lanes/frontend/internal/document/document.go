// Package document finds what templates hold: Vue's, Angular's and a server's.
// It is a pure function of a file's name and text, so its results are cached.
package document

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/script/extract"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The tags of the fragments that templates become.
const (
	// Expression is a Vue template's handler, binding or interpolation.
	Expression = "expression"
	// Upload is the URL that an upload component posts to.
	Upload = "upload"
	// Given starts the tag of an address that is given to a component; the element and the property follow.
	Given = "given "
	// PageScript is an inline script or event handler of a server's page.
	PageScript = "script"
)

// Extensions are those of template files.
var Extensions = []string{".html", ".htm", ".jsp", ".jspf", ".jspx", ".tag", ".ftl", ".ftlh"}

// A Document is what linking needs of a template.
type Document struct {
	// Elements, Attributes and Pipes may name components. Each is listed once.
	Elements, Attributes, Pipes []Reference
	// Paths are the dotted names in an Angular template's expressions.
	Paths []Reference
	// Served says that a server may render the file, and that Page applies.
	Served bool
	Page   Page

	fragments []extract.Fragment
	seen      map[[2]string]bool
}

// IsTemplate reports whether a file is markup and no script.
func IsTemplate(file string) bool { return slices.Contains(Extensions, path.Ext(file)) }

// Split finds a file's code, and keeps the rest of what it says for Of.
func Split(name string, text []byte) extract.Document {
	var result extract.Document
	d := &Document{}
	switch {
	case path.Ext(name) == ".vue":
		result = extract.Split(name, text)
		result.Digest = d.readVue(string(text))
	case IsTemplate(name):
		result = d.readTemplate(name, string(text))
	default:
		return extract.Split(name, text)
	}
	result.Fragments, result.ReadInLink = d.fragments, result.Status == fact.Parsed
	result.Data = d.encode()
	return result
}

func (d *Document) encode() []byte {
	var buffer bytes.Buffer
	encoder := msgpack.NewEncoder(&buffer)
	encoder.UseArrayEncodedStructs(true)
	_ = encoder.Encode(d) // strings and numbers always encode
	return buffer.Bytes()
}

// Of returns what Split kept of a file. It is empty for a script, and for nil.
func Of(file *ir.File) *Document {
	d := &Document{}
	if file != nil && len(file.Data) > 0 {
		_ = msgpack.Unmarshal(file.Data, d) // the cache has verified these bytes
	}
	return d
}

// Inline reads a component's template that is written as a string.
func Inline(text string) *Document {
	d := &Document{}
	for t := range markup.Scan(text, 1) {
		d.readComponents(t)
	}
	return d
}

func (d *Document) readTemplate(name, text string) extract.Document {
	html := strings.HasPrefix(path.Ext(name), ".htm")
	d.Served = !html || inServedFolder(name) || strings.Contains(text, " th:")
	if !d.Served && strings.Contains(strings.ToLower(text[:min(len(text), 1024)]), "<html") {
		return extract.Document{Status: fact.Unrelated}
	}
	plain := text
	if d.Served {
		plain = stripServerSyntax(text, !html, &d.Page)
	}
	for t := range markup.Scan(plain, 1) {
		if html {
			d.readComponents(t)
		}
		if d.Served {
			d.readPage(t)
		}
	}
	return extract.Document{Lenient: true, Digest: digest(text)}
}

// inServedFolder tells a server's pages from the templates of an application
// that is built, which JHipster keeps in webapp/app.
func inServedFolder(name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	built := strings.Contains("/"+name, "/src/app/") || strings.Contains(name, "webapp/app/") || strings.HasSuffix(name, ".component.html")
	return !built && slices.ContainsFunc(folders, func(folder string) bool {
		return slices.Contains([]string{"templates", "resources", "webapp", "WEB-INF", "WebContent"}, folder)
	})
}

// digest changes with a template's words, and not with its layout or comments.
func digest(text string) uint64 {
	// This is FNV-1a. With hash/fnv the words would first have to be copied together.
	const start, prime = 14695981039346656037, 1099511628211
	hash := uint64(start)
	for text != "" {
		var shown string
		shown, text, _ = strings.Cut(text, "<!--")
		_, text, _ = strings.Cut(text, "-->")
		for i := range len(shown) {
			if shown[i] > ' ' {
				hash = (hash ^ uint64(shown[i])) * prime
			}
		}
	}
	return hash
}

// first reports whether this is the first time that a thing of its sort is seen.
func (d *Document) first(sort, thing string) bool {
	key := [2]string{sort, thing}
	if d.seen[key] {
		return false
	}
	if d.seen == nil {
		d.seen = map[[2]string]bool{}
	}
	d.seen[key] = true
	return true
}

func (d *Document) addCode(tag, code string, line int) {
	if strings.TrimSpace(code) != "" && d.first(tag, code) {
		d.fragments = append(d.fragments, extract.Fragment{Code: code, Line: line, Tag: tag})
	}
}

func (d *Document) addElement(name string, line int) {
	if d.first("element", name) {
		d.Elements = append(d.Elements, Reference{name, line})
	}
}
