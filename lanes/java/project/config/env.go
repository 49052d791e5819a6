package config

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/project/layout"
)

// An Env is a module's configuration under one set of active profiles. Keys
// follow relaxed binding. Passwords, tokens and user names are never in it.
type Env struct {
	module *layout.Module
	layout *layout.Layout
	// files come from the module itself first.
	files    []*file
	profiles []string
	// documents are the active ones, the most important first.
	documents []*document
	variants  func() []*Env
}

func (c *Config) newEnv(m *layout.Module, users []*layout.Module) *Env {
	e := &Env{module: m, layout: c.layout, files: slices.Clone(c.byModule[m])}
	e.files = append(e.files, c.filesBehind(e.files, m.Includes)...)
	for _, user := range users {
		e.files = append(e.files, c.byModule[user]...)
	}
	e.files = append(e.files, c.filesBehind(e.files, c.companions(m, users))...)
	e.activate(nil)
	chosen := e.List("spring.profiles.active")
	if len(chosen) == 0 {
		chosen = e.List("spring.profiles.default")
	}
	if len(chosen) == 0 {
		chosen = e.profilesOfWebXML()
	}
	e.activate(chosen)
	e.variants = sync.OnceValue(e.otherProfiles)
	return e
}

// filesBehind returns those of the modules' files that count: Spring Boot loads only the first of a name on the class path.
func (c *Config) filesBehind(first []*file, modules []*layout.Module) (files []*file) {
	for _, m := range modules {
		for _, f := range c.byModule[m] {
			if !slices.ContainsFunc(first, f.isHiddenBy) {
				files = append(files, f)
			}
		}
	}
	return files
}

// companions returns the other modules that m runs beside, whichever of its configured users starts it.
func (c *Config) companions(m *layout.Module, users []*layout.Module) []*layout.Module {
	starters := slices.DeleteFunc(slices.Clone(users), func(user *layout.Module) bool { return !c.Declares(user) })
	if len(starters) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(starters[0].Includes), func(other *layout.Module) bool {
		return other == m || slices.Contains(m.Includes, other) || slices.Contains(users, other) ||
			slices.ContainsFunc(starters, func(user *layout.Module) bool { return !slices.Contains(user.Includes, other) })
	})
}

func (f *file) isHiddenBy(other *file) bool {
	_, boot := bootProfile(f.path)
	_, resource, _ := strings.Cut(f.path, "/resources/")
	return boot && resource != "" && strings.HasSuffix(other.path, "/resources/"+resource)
}

// activate switches on the chosen profiles with those that they bring along.
func (e *Env) activate(chosen []string) {
	e.profiles = slices.Clone(chosen)
	if len(chosen) == 0 {
		e.profiles = []string{"default"}
	}
	e.selectDocuments()
	brought := e.List("spring.profiles.include")
	for _, profile := range e.profiles {
		brought = append(brought, e.List("spring.profiles.group."+profile)...)
	}
	if len(brought) > 0 {
		e.profiles = append(brought, e.profiles...)
		e.selectDocuments()
	}
}

func (e *Env) selectDocuments() {
	e.documents = nil
	rank := map[*document]int{}
	imported := e.importedProperties()
	for _, f := range e.files {
		for _, d := range slices.Backward(f.documents) {
			if f.imported || !e.holds(d.conditions...) {
				continue
			}
			e.documents = append(e.documents, d)
			switch {
			case d.boot:
				rank[d] = 2 + e.specificity(d)
			case imported(d.file):
				rank[d] = 1
			}
		}
	}
	// A module's own files outrank those of the modules around it.
	own := func(d *document) int {
		if rank[d] > 0 && e.layout.ModuleOf(d.file) == e.module {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(e.documents, func(a, b *document) int {
		return cmp.Or(own(b)-own(a), rank[b]-rank[a],
			folderRank(a.file)-folderRank(b.file), formatRank(a.file)-formatRank(b.file))
	})
	e.addImports()
}

// folderRank follows Spring Boot within the resources, and prefers those to copies kept for deployment.
func folderRank(file string) int {
	switch dir := path.Dir(file); {
	case strings.HasSuffix(dir, "resources/config"):
		return 0
	case strings.HasSuffix(dir, "resources"):
		return 1
	}
	return 2
}

func formatRank(file string) int {
	return slices.Index([]string{".properties", ".yml", ".yaml"}, path.Ext(file))
}

// specificity is higher for the documents of later profiles.
func (e *Env) specificity(d *document) int {
	best := 0
	for _, condition := range d.conditions {
		for _, name := range profileNames(condition) {
			best = max(best, 1+slices.Index(e.profiles, name))
		}
	}
	return best
}

// holds evaluates profile expressions such as "dev & !cloud" or "a,b". Brackets are not honoured.
func (e *Env) holds(conditions ...string) bool {
	fails := func(term string) bool {
		name, negated := strings.CutPrefix(strings.Trim(term, " ()"), "!")
		return slices.Contains(e.profiles, strings.Trim(name, " ()")) == negated
	}
	for _, condition := range conditions {
		alternatives := strings.FieldsFunc(condition, func(r rune) bool { return r == ',' || r == '|' })
		if !slices.ContainsFunc(alternatives, func(all string) bool { return !slices.ContainsFunc(strings.Split(all, "&"), fails) }) {
			return false
		}
	}
	return true
}

func profileNames(condition string) []string {
	return strings.FieldsFunc(condition, func(r rune) bool { return strings.ContainsRune(",|&!() ", r) })
}

// Variants returns e, then the same configuration under each profile that is off in e.
func (e *Env) Variants() []*Env { return e.variants() }

func (e *Env) otherProfiles() []*Env {
	names := map[string]bool{}
	for _, f := range e.files {
		conditions := xmlProfiles(f.xml)
		for _, d := range f.documents {
			conditions = append(conditions, d.conditions...)
		}
		for _, name := range profileNames(strings.Join(conditions, ",")) {
			names[name] = true
		}
	}
	variants := []*Env{e}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !slices.Contains(e.profiles, name) {
			variant := *e
			variant.activate([]string{name})
			variants = append(variants, &variant)
		}
	}
	return variants
}

// Get returns the value of the first of keys that has one, with placeholders
// resolved as far as they can be; otherwise "".
func (e *Env) Get(keys ...string) string {
	for _, key := range keys {
		if value, ok := e.raw(key); ok {
			resolved, _ := e.Resolve(value)
			return resolved
		}
	}
	return ""
}

// List returns a value that is a YAML list, indexed keys or separated by commas.
// Items with an unresolved placeholder are left out.
func (e *Env) List(key string) []string {
	name := canonical(key)
	for _, d := range e.documents {
		values := d.list(name)
		if values == nil {
			continue
		}
		var items []string
		for _, value := range values {
			resolved, _ := e.Resolve(e.filter(d, value))
			for item := range strings.SplitSeq(resolved, ",") {
				if item = strings.TrimSpace(item); item != "" && !strings.Contains(item, "${") {
					items = append(items, item)
				}
			}
		}
		return items
	}
	return nil
}

// Keys returns the keys that start with prefix, as they are spelt, each once.
func (e *Env) Keys(prefix string) []string {
	prefix = canonical(prefix)
	seen := map[string]bool{}
	var keys []string
	for _, d := range e.documents {
		for _, key := range d.keys {
			if name := canonical(key); strings.HasPrefix(name, prefix) && !seen[name] {
				seen[name] = true
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// FileOf returns the file that gives a key its value, or "".
func (e *Env) FileOf(key string) string {
	name := canonical(key)
	for _, d := range e.documents {
		if d.list(name) != nil {
			return d.file
		}
	}
	return ""
}

func (e *Env) raw(key string) (string, bool) {
	name := canonical(key)
	for _, d := range e.documents {
		if value, ok := d.values[name]; ok {
			return e.filter(d, value), true
		}
	}
	return "", false
}
