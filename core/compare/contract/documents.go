package contract

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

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
	var files []string
	for _, file := range slices.Sorted(maps.Keys(c.Edited)) {
		if isDocument(file) && strings.Contains(c.Read(file), "required") {
			files = append(files, file)
		}
	}
	if files == nil {
		return nil
	}
	// A reference may name any path, so only the project's own files are read.
	known := c.Files()
	read := func(file string) string {
		if !c.Edited[file] && !slices.Contains(known, file) {
			return ""
		}
		return c.Read(file)
	}
	now := &schemaReader{read: read}
	before := &schemaReader{read: func(file string) string {
		if c.Edited[file] {
			return c.Former(file)
		}
		return read(file)
	}}
	for _, file := range c.withDescriptionsAbove(files, known) {
		is, was := now.requiredIn(file), before.requiredIn(file)
		for operation, keys := range is {
			// A file or an operation that is new may only describe what was so before.
			earlier, wasThere := was[operation]
			if is[operation] = beyond(keys, earlier); len(is[operation]) == 0 || !wasThere {
				delete(is, operation)
			}
		}
		if len(is) > 0 {
			documents = append(documents, document{file, is})
		}
	}
	return documents
}

func isDocument(file string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(file))
}

var isDescription = regexp.MustCompile(`(?m)^[\s{]*["']?(?:openapi|swagger)["']?\s*:`)

// withDescriptionsAbove adds the descriptions that some files may be parts of, which lie in their folders or above.
func (c Change) withDescriptionsAbove(parts, known []string) []string {
	all := slices.Clone(parts)
	for _, file := range known {
		dir := path.Dir(file)
		isBelow := func(part string) bool { return dir == "." || strings.HasPrefix(part, dir+"/") }
		if isDocument(file) && !slices.Contains(all, file) && slices.ContainsFunc(parts, isBelow) &&
			isDescription.MatchString(c.Read(file)) {
			all = append(all, file)
		}
	}
	return all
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
