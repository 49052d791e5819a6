package contract

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/values"
)

// This file reads the JSON Schemas and OpenAPI descriptions that a change edits. A server may load one at run time, or
// be generated from it, so that no code shows what it requires.

// A document holds the keys that a file newly requires: by operation, as in "POST /orders", or else under "".
type document struct {
	file     string
	required map[string][]string
}

func (c Change) stricterDocuments() (documents []document) {
	for _, file := range slices.Sorted(maps.Keys(c.Edited)) {
		if !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(file)) {
			continue
		}
		is := requiredIn(c.Read(file))
		if len(is) == 0 {
			continue
		}
		was := requiredIn(c.Former(file))
		for operation, keys := range is {
			if is[operation] = beyond(keys, was[operation]); len(is[operation]) == 0 {
				delete(is, operation)
			}
		}
		// A file that is new may only describe what was so before.
		if len(is) > 0 && c.Former(file) != "" {
			documents = append(documents, document{file, is})
		}
	}
	return documents
}

// beyond takes each of the earlier keys away once.
func beyond(keys, earlier []string) []string {
	for _, key := range earlier {
		if at := slices.Index(keys, key); at >= 0 {
			keys = slices.Delete(keys, at, at+1)
		}
	}
	return keys
}

type object = map[string]any

func requiredIn(text string) map[string][]string {
	var root object
	if !strings.Contains(text, "required") || yaml.Unmarshal([]byte(text), &root) != nil {
		return nil
	}
	required := map[string][]string{"": requiredBy(root, root, referenceDepth)}
	for _, named := range []object{root, objectAt(root, "definitions"), objectAt(root, "$defs")} {
		for _, schema := range named {
			required[""] = append(required[""], requiredBy(root, schema, referenceDepth)...)
		}
	}
	for route, item := range objectAt(root, "paths") {
		shared, _ := item.(object)
		for method := range shared {
			operation := objectAt(shared, method)
			if keys := requiredOf(root, operation, listAt(shared, "parameters")); operation != nil && keys != nil {
				required[strings.ToUpper(method)+" "+route] = keys
			}
		}
	}
	return required
}

func requiredOf(root, operation object, shared []any) (keys []string) {
	for _, listed := range slices.Concat(shared, listAt(operation, "parameters")) {
		switch parameter := resolved(root, listed); parameter["in"] {
		case "body":
			keys = append(keys, requiredBy(root, parameter["schema"], referenceDepth)...)
		case "query", "formData":
			if name, isText := parameter["name"].(string); isText && parameter["required"] == true {
				keys = append(keys, name)
			}
		}
	}
	content := objectAt(resolved(root, operation["requestBody"]), "content")
	for format := range content {
		keys = append(keys, requiredBy(root, objectAt(content, format)["schema"], referenceDepth)...)
	}
	return keys
}

// referenceDepth ends a schema that is made of itself.
const referenceDepth = 4

func requiredBy(root object, written any, depth int) (keys []string) {
	schema := resolved(root, written)
	for _, listed := range listAt(schema, "required") {
		if key, isText := listed.(string); isText {
			keys = append(keys, key)
		}
	}
	for _, part := range slices.Concat(listAt(schema, "allOf"), listAt(schema, "oneOf"), listAt(schema, "anyOf")) {
		if depth > 0 {
			keys = append(keys, requiredBy(root, part, depth-1)...)
		}
	}
	return keys
}

// resolved follows a reference within the file.
func resolved(root object, written any) object {
	own, _ := written.(object)
	reference, _ := own["$ref"].(string)
	pointer, isLocal := strings.CutPrefix(reference, "#/")
	if !isLocal {
		return own
	}
	for name := range strings.SplitSeq(pointer, "/") {
		root = objectAt(root, name)
	}
	return root
}

func objectAt(holder object, name string) object {
	found, _ := holder[name].(object)
	return found
}

func listAt(holder object, name string) []any {
	found, _ := holder[name].([]any)
	return found
}

// imposeByDocuments is for a schema that a lane has read from a file which is no source. The graph of the base has read
// the saved file too, so the key seems to have been required all along.
func (j *judge) imposeByDocuments(r *requirement, endpoint graph.Ref) {
	if r.isImposed {
		return
	}
	for _, d := range j.documents {
		switch {
		case !slices.Contains(d.required[""], r.key):
		case j.mayLoad(endpoint, d.file):
			r.isImposed, r.wasLikely, r.sign = true, false, ""
			return
		default:
			r.isImposed, r.sign = true, d.file+" now requires the key, and may be this endpoint's schema"
		}
	}
}

func (j *judge) signsInDocuments(endpoint graph.Ref) map[string]string {
	signs := map[string]string{}
	for _, d := range j.documents {
		for operation, keys := range d.required {
			if operation == "" && j.mayLoad(endpoint, d.file) || describes(operation, j.Head.Name(endpoint)) {
				for _, key := range keys {
					signs[key] = d.file + " now requires the key"
				}
			}
		}
	}
	return signs
}

// describes allows for a prefix that the description leaves to its servers.
func describes(operation, endpoint string) bool {
	method, described, _ := strings.Cut(pathParameter.ReplaceAllString(operation, "{}"), " ")
	own, served, _ := strings.Cut(pathParameter.ReplaceAllString(endpoint, "{}"), " ")
	return method != "" && method == own && strings.HasSuffix(served, described)
}

var pathParameter = regexp.MustCompile(`\{[^}]*\}`)

// mayLoad reports whether an endpoint hands its body to unread code, and names a file or something made from it.
func (j *judge) mayLoad(endpoint graph.Ref, file string) bool {
	intake := values.Of(j.Head).IntakeOf(endpoint)
	return intake.IsHandedOn && slices.ContainsFunc(j.codeOf(endpoint, intake), func(code excerpt) bool {
		names := madeFrom(j.Read(code.file), path.Base(file))
		return strings.Contains(code.text, path.Base(file)) || spellsAny(code.text, names)
	})
}

var declaration = regexp.MustCompile(`^\s*import\s+(\w+)|^[^=(]*?(\w+)\s*(?::[^=]*)?=[^=>]`)

// madeFrom returns the variables whose lines name a file, or an earlier such variable.
func madeFrom(source, file string) (names []string) {
	for line := range strings.Lines(source) {
		if !strings.Contains(line, file) && (names == nil || !spellsAny(line, names)) {
			continue
		}
		if declared := declaration.FindStringSubmatch(line); declared != nil {
			names = append(names, declared[1]+declared[2])
		}
	}
	return names
}

func spellsAny(text string, names []string) bool {
	return slices.ContainsFunc(word.FindAllString(text, -1), func(w string) bool { return slices.Contains(names, w) })
}
