package config

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/project/openapi"
	"github.com/cascade-graph/cascade/lanes/java/project/xmltree"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// Patterns names the files that Load reads, for the lane's description.
func Patterns() []string {
	return append([]string{
		"application*.{yml,yaml}", "bootstrap*.{yml,yaml}", "*.properties", "*.xml",
		"**/src/main/resources/**/*.{yml,yaml}", // any of these may be imported
		"**/src/main/resources/**/*.ftl", "**/src/main/resources/**/[A-Z]*/*.sql",
	}, openapi.Patterns...)
}

// A Config is the configuration of every module. It is safe for concurrent use.
type Config struct {
	Problems []layout.Problem
	// Unread holds the files that the profile names as OpenAPI descriptions, and that are none.
	Unread []string

	layout *layout.Layout
	// files holds every candidate, so that an unchanged one is not read again.
	files    map[string]*file
	relevant []*file
	byModule map[*layout.Module][]*file
	envs     []func() *Env
	sources  []func() []fact.DataSource

	hasDescriptions bool
}

// A file is parsed configuration, or a record that its content is none.
type file struct {
	path, hash  string
	documents   []*document
	xml         *xmltree.Node
	description *openapi.Description
	// partsHash covers the files of a description that is split over several.
	partsHash string
	// sql is the text of a file that holds a method's statement, or macros for statements.
	sql     string
	problem string
	// imported marks YAML that Spring Boot loads only through spring.config.import.
	imported bool
}

// Load reads the configuration among files, tests aside. It returns previous,
// which may be nil, when neither the configuration nor the layout has changed.
func Load(previous *Config, l *layout.Layout, files []wire.File, descriptions []string, read layout.Reader) *Config {
	c := &Config{layout: l, files: map[string]*file{}, byModule: map[*layout.Module][]*file{}}
	files = slices.DeleteFunc(slices.Clone(files), func(f wire.File) bool { return !isCandidate(f.Path) || l.IsTest(f.Path) })
	load := func(selected wire.File, imported bool) *file {
		if previous != nil {
			if f := previous.files[selected.Path]; f != nil && f.hash == selected.Hash && f.imported == imported &&
				f.isCurrent(read) {
				return f
			}
		}
		return readFile(selected, imported, read)
	}
	// Other YAML is read as settings only if something imports it, and may then import more.
	loaded := make([]*file, len(files))
	var importers []*document
	for again := true; again; {
		again = false
		for i, selected := range files {
			other := isOtherYAML(selected.Path)
			if loaded[i] != nil || other && !mayBeImported(selected.Path, importers) {
				continue
			}
			loaded[i] = load(selected, other)
			for _, d := range loaded[i].documents {
				if d.list("spring.config.import") != nil {
					importers, again = append(importers, d), true
				}
			}
		}
	}
	for i, f := range loaded {
		if f == nil {
			f = load(files[i], false)
		}
		c.add(f)
	}
	c.addNamed(previous, descriptions, read)
	c.hasDescriptions = slices.ContainsFunc(c.relevant, func(f *file) bool { return f.description != nil })
	if previous != nil && previous.layout == l && slices.Equal(previous.relevant, c.relevant) {
		previous.files = c.files
		return previous
	}
	for _, m := range l.Modules {
		c.envs = append(c.envs, sync.OnceValue(func() *Env { return c.newEnv(m, m.IncludedBy) }))
		c.sources = append(c.sources, sync.OnceValue(func() []fact.DataSource { return c.Alone(m).dataSources() }))
	}
	return c
}

func (c *Config) add(f *file) {
	c.files[f.path] = f
	if f.problem != "" {
		c.Problems = append(c.Problems, layout.Problem{File: f.path, Message: f.problem})
	} else if f.xml == nil && len(f.documents) == 0 && f.description == nil && f.sql == "" {
		return
	}
	m := c.layout.ModuleOf(f.path)
	c.relevant = append(c.relevant, f)
	c.byModule[m] = append(c.byModule[m], f)
}

// For returns the configuration that a module's code runs under by default: its
// own, then that of the modules it includes, then that of the modules including it,
// then that of the modules which they all include too.
func (c *Config) For(m *layout.Module) *Env { return c.envs[m.Index]() }

// Alone returns the configuration of a module that is started by itself.
func (c *Config) Alone(m *layout.Module) *Env { return c.newEnv(m, nil) }

// Declares reports whether the module has a web.xml or a Spring Boot configuration file of its own.
func (c *Config) Declares(m *layout.Module) bool {
	return slices.ContainsFunc(c.byModule[m], func(f *file) bool {
		return (f.xml != nil && f.xml.Name == "web-app") || (len(f.documents) > 0 && f.documents[0].boot)
	})
}

func isCandidate(file string) bool {
	name := path.Base(file)
	switch path.Ext(name) {
	case ".yml", ".yaml", ".json", ".ftl", ".sql":
		return true
	case ".xml":
		return name != "pom.xml" && !strings.HasSuffix(name, "Mapper.xml")
	case ".properties":
		_, boot := bootProfile(file)
		return boot || !isResourceBundle(file)
	}
	return false
}

func isOtherYAML(file string) bool {
	_, boot := bootProfile(file)
	return !boot && (path.Ext(file) == ".yml" || path.Ext(file) == ".yaml")
}

// bootProfile recognises the files that Spring Boot loads by name.
func bootProfile(file string) (profile string, ok bool) {
	base, profile, _ := strings.Cut(strings.TrimSuffix(path.Base(file), path.Ext(file)), "-")
	return profile, base == "application" || base == "bootstrap"
}

func isResourceBundle(file string) bool {
	name := strings.ToLower(strings.TrimSuffix(path.Base(file), ".properties"))
	return strings.Contains(name, "message") || strings.Contains(file, "/i18n/") ||
		(len(name) > 3 && name[len(name)-3] == '_' && !strings.HasSuffix(name, "_db"))
}

// readFile words its own problems: a parser's message may quote a secret.
func readFile(selected wire.File, imported bool, read layout.Reader) *file {
	f := &file{path: selected.Path, hash: selected.Hash, imported: imported}
	_, boot := bootProfile(f.path)
	text, err := read(f.path)
	switch ext := path.Ext(f.path); {
	case err != nil:
		if boot {
			f.problem = err.Error()
		}
	case ext == ".xml":
		switch xmltree.RootName(text) {
		case "beans", "web-app", "persistence", "entity-mappings", "hibernate-mapping", "hibernate-configuration":
			if f.xml, err = xmltree.Parse(text); err != nil {
				f.problem = "malformed XML" + lineOf(err) + "; what follows is not read"
			}
		}
	case ext == ".properties":
		if f.documents, err = parseProperties(f.path, text); err != nil && boot {
			f.problem = "malformed properties" + lineOf(err) + "; they are not read"
		}
	case ext == ".sql" || ext == ".ftl":
		f.keepSQL(text)
	case !boot && !imported:
		f.openDescription(text, read)
	default:
		// No YAML has the escape "\$". It is for Gradle, which expands resources and leaves the "$".
		text = bytes.ReplaceAll(text, []byte(`\${`), []byte("${"))
		if f.documents, err = parseYAML(f.path, text); errors.Is(err, errYAMLTooLarge) {
			f.problem = err.Error()
		} else if err != nil {
			f.problem = "malformed YAML" + lineOf(err) + "; that document and those after it are not read"
		}
	}
	return f
}

func lineOf(err error) string {
	_, rest, _ := strings.Cut(strings.ToLower(err.Error()), "line ")
	if digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]; digits != "" {
		return " at line " + digits
	}
	return ""
}
