package prisma

import (
	"path"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const schemaKey = "prisma schema"

// A schema is the files that one client is generated from.
type schema struct {
	dir     string
	files   map[string]*schemaFile
	outputs []string
	// models are keyed by name with its first letter lowered, as the client spells it.
	models map[string]*orm.Entity
	enums  map[string][]string
	// doubt says why the schema may have names that were not read.
	doubt string
}

type schemasKey struct{}

// schemas groups the project's .prisma files: each with a datasource starts a
// schema, and the others join the nearest.
func schemas(u *script.Unit) []*schema {
	return script.Shared(u, schemasKey{}, func(u *script.Unit) (all []*schema) {
		var others []ir.Node
		for _, root := range u.Lookup(schemaKey) {
			if file := decode(root.File); file.Provider != "" {
				all = append(all, newSchema(root.File.Path, file))
			} else {
				others = append(others, root)
			}
		}
		for _, root := range others {
			name := root.File.Path
			if s := nearest(all, name); s != nil && u.PackageOf(name).Dir == u.PackageOf(s.dir+"/schema").Dir {
				s.add(name, decode(root.File))
			} else {
				all = append(all, newSchema(name, decode(root.File)))
			}
		}
		for _, s := range all {
			s.relate()
		}
		return all
	})
}

func decode(file *ir.File) *schemaFile {
	parsed := &schemaFile{}
	_ = msgpack.Unmarshal(file.Data, parsed) // written by Document, and checked by the cache
	return parsed
}

func newSchema(name string, file *schemaFile) *schema {
	s := &schema{
		dir: path.Dir(name), files: map[string]*schemaFile{}, models: map[string]*orm.Entity{},
		enums: map[string][]string{},
	}
	s.add(name, file)
	return s
}

func (s *schema) add(name string, file *schemaFile) {
	s.files[name] = file
	for _, output := range file.Outputs {
		s.outputs = append(s.outputs, path.Join(path.Dir(name), output))
	}
	for _, m := range file.Models {
		m.symbol = fact.SymbolPrefix + name + "#" + m.Definition.Name
		s.models[accessor(m.Definition.Name)] = &orm.Entity{Name: m.Definition.Name, Source: m}
	}
	for _, e := range file.Enums {
		s.enums[e.Name] = e.Values
	}
	if file.Damaged {
		s.doubt = name + " has a syntax error"
	}
}

func accessor(model string) string {
	if model == "" {
		return ""
	}
	return strings.ToLower(model[:1]) + model[1:]
}

// nearest returns the schema that shares the most folders with a file.
func nearest(candidates []*schema, file string) (best *schema) {
	most := -1
	for _, s := range candidates {
		shared := 0
		for dir := s.dir; dir != "." && dir != ".."; dir = path.Dir(dir) {
			if strings.HasPrefix(file, dir+"/") {
				shared++
			}
		}
		// Among equals the shallowest wins: a repository's own schema, not a sibling's.
		if score := shared*100 + 99 - strings.Count(s.dir, "/"); score > most {
			best, most = s, score
		}
	}
	return best
}
