package config

import (
	"path"
	"slices"
	"strings"
)

// imports returns the locations of the files that a document names in spring.config.import. Resolve fills in placeholders.
func (d *document) imports(resolve func(string) string) (locations []string) {
	for _, value := range d.list("spring.config.import") {
		for location := range strings.SplitSeq(resolve(value), ",") {
			location = strings.TrimPrefix(strings.TrimSpace(location), "optional:")
			scheme, _, hasScheme := strings.Cut(location, ":")
			if hasScheme && scheme != "classpath" && scheme != "file" {
				continue // a configuration server's
			}
			if strings.HasSuffix(location, "/") {
				location += "application.{properties,yml,yaml}"
			}
			locations = append(locations, location)
		}
	}
	return locations
}

// forProfile returns the location of a file's variant for a profile.
func forProfile(location, profile string) string {
	extension := path.Ext(location)
	return strings.TrimSuffix(location, extension) + "-" + profile + extension
}

// mayBeImported reports whether one of the documents imports the file under some profile.
func mayBeImported(file string, documents []*document) bool {
	for _, d := range documents {
		for _, location := range d.imports(withWildcards) {
			if OnClasspath(location, file) || OnClasspath(forProfile(location, "*"), file) {
				return true
			}
		}
	}
	return false
}

func withWildcards(text string) string {
	before, placeholder, after := CutPlaceholder(text)
	if placeholder == "" {
		return text
	}
	return before + "*" + withWildcards(after)
}

// addImports puts each imported document right before its importer, and a later import before an earlier one. Their
// variants for the active profiles come before everything else.
func (e *Env) addImports() {
	var variants, plain []*document
	seen := map[*document]bool{}
	resolve := func(text string) string {
		resolved, _ := e.Resolve(text)
		return resolved
	}
	var add func(list *[]*document, d *document)
	add = func(list *[]*document, d *document) {
		if seen[d] {
			return
		}
		seen[d] = true
		for _, location := range slices.Backward(d.imports(resolve)) {
			for _, profile := range slices.Backward(e.profiles) {
				for _, imported := range e.documentsAt(forProfile(location, profile)) {
					add(&variants, imported)
				}
			}
			for _, imported := range e.documentsAt(location) {
				add(list, imported)
			}
		}
		*list = append(*list, d)
	}
	for _, d := range e.documents {
		add(&plain, d)
	}
	e.documents = slices.Concat(variants, plain)
}

// documentsAt returns the active documents of the first file at a location, the most important first.
func (e *Env) documentsAt(location string) (documents []*document) {
	for _, f := range e.files {
		if len(f.documents) == 0 || !OnClasspath(location, f.path) {
			continue
		}
		// A file that is imported by name counts whatever profile that name suggests.
		named := 0
		if profile, boot := bootProfile(f.path); boot && profile != "" {
			named = 1
		}
		for _, d := range slices.Backward(f.documents) {
			if e.holds(d.conditions[named:]...) {
				documents = append(documents, d)
			}
		}
		break
	}
	return documents
}
