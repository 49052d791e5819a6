// Package openapi reads the OpenAPI and Swagger descriptions from which builds generate the interfaces of controllers.
//
// A description may be split over many files. Open gathers their text at once, so that an edit to any of them is
// noticed. Parsing waits until some class turns out to implement a generated interface, which few projects have.
package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// Patterns name the files outside a module's resources that may be descriptions.
var Patterns = []string{
	"*api*.{yml,yaml}", "swagger*.{yml,yaml,json}", "openapi*.json",
	"**/{api,openapi,swagger,spec,specs,contract,contracts}/*.{yml,yaml}", "**/{openapi,swagger}/*.json",
}

// A Description is safe for concurrent use.
type Description struct {
	Path string
	// texts holds its own file and those that it refers to.
	texts  map[string][]byte
	parsed func() content
}

type content struct {
	operations []Operation
	models     models
}

// An Operation is one method of one path.
type Operation struct {
	Method, Path string
	// Base is the path of the description's first server.
	Base string
	Tags []string
	// Parameters are the names of those in the path, the query and the headers, in order.
	Parameters []string
	// name is that of the method that generators make, in lower case.
	name string
}

var (
	heading   = regexp.MustCompile(`(?m)(?:^["']?|[{,]\s*"|^\s+")(?:openapi|swagger)["']?\s*:\s*["']?[23]\.`)
	reference = regexp.MustCompile(`\$ref["']?\s*:\s*["']?([^"'#\s,}:]+\.(?:ya?ml|json))`)
)

// Open returns the description in a file, or nil if the text is none.
func Open(file string, text []byte, read func(path string) ([]byte, error)) *Description {
	if !bytes.Contains(text, []byte("paths")) || !heading.Match(text) && !isHeadless(text) {
		return nil
	}
	d := &Description{Path: file, texts: map[string][]byte{file: text}}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		for _, found := range reference.FindAllSubmatch(d.texts[queue[0]], -1) {
			part := path.Join(path.Dir(queue[0]), string(found[1]))
			if _, known := d.texts[part]; !known && rootOf(part) == rootOf(file) {
				d.texts[part], _ = read(part) // one that is missing is empty, and still watched
				queue = append(queue, part)
			}
		}
	}
	d.parsed = sync.OnceValue(d.parse)
	return d
}

// isHeadless recognises a description that does not say its version.
func isHeadless(text []byte) bool {
	return bytes.Contains(text, []byte("operationId")) &&
		(bytes.HasPrefix(text, []byte("paths:")) || bytes.Contains(text, []byte("\npaths:")))
}

// rootOf returns the repository that a path lies in: "" for the project's, and such as "../web" for an extra root.
func rootOf(file string) string {
	rest := file
	for strings.HasPrefix(rest, "../") {
		rest = rest[len("../"):]
	}
	if rest == file {
		return ""
	}
	folder, _, _ := strings.Cut(rest, "/")
	return file[:len(file)-len(rest)] + folder
}

// IsSplit reports whether the description refers to other files.
func (d *Description) IsSplit() bool { return len(d.texts) > 1 }

// Hash changes when any of its files does.
func (d *Description) Hash() string {
	var all []byte
	for _, file := range slices.Sorted(maps.Keys(d.texts)) {
		all = append(append(all, file...), wire.Hash(d.texts[file])...)
	}
	return wire.Hash(all)
}

// Operations returns those for which generators make a method of that name.
func (d *Description) Operations(method string) (found []Operation) {
	for _, operation := range d.parsed().operations {
		if operation.name == Fold(method) {
			found = append(found, operation)
		}
	}
	return found
}

// Fold keeps the letters and digits of a name, in lower case. Generators change nothing else of it.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (d *Description) parse() content {
	document, err := d.load(func(text []byte) []byte { return text })
	if err != nil {
		// Generators put up with faults in schemas that the library does not, and routes need no schema.
		if document, err = d.load(routesOnly); err != nil {
			return content{}
		}
	}
	var operations []Operation
	all := models{}
	base, _ := document.Extensions["basePath"].(string)
	if len(document.Servers) > 0 {
		base, _ = document.Servers.BasePath()
	}
	for route, item := range document.Paths.Map() {
		if item == nil {
			continue
		}
		for method, declared := range item.Operations() {
			operation := Operation{
				Method: method, Path: route, Base: path.Clean("/" + base), Tags: declared.Tags,
				name: Fold(cmp.Or(declared.OperationID, route+method)),
			}
			for _, parameter := range slices.Concat(item.Parameters, declared.Parameters) {
				// Swagger 2 lists the body as a parameter, whose name is no key of the request.
				if parameter != nil && parameter.Value != nil && parameter.Value.In != "body" {
					operation.Parameters = append(operation.Parameters, parameter.Value.Name)
				}
			}
			operations = append(operations, operation)
			all.addOperation(declared)
		}
	}
	slices.SortFunc(operations, func(a, b Operation) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
	return content{operations, all}
}

var errUnread = errors.New("the description cannot be read")

// load gives the library nothing but the texts at hand, so that no reference leads it to the disk or the network.
func (d *Description) load(edit func([]byte) []byte) (document *openapi3.T, err error) {
	defer func() {
		if recover() != nil {
			err = errUnread
		}
	}()
	loader := openapi3.NewLoader()
	loader.IsExternalRefsAllowed = true
	loader.ReadFromURIFunc = func(_ *openapi3.Loader, location *url.URL) ([]byte, error) {
		if text := d.texts[path.Clean(location.Path)]; text != nil && location.Host == "" {
			return edit(text), nil
		}
		return nil, errUnread
	}
	return loader.LoadFromURI(&url.URL{Path: d.Path})
}
