package prisma

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const schemaKey = "prisma schema"

// A schema is the files that one client is generated from.
type schema struct {
	dir, provider string
	files         map[string]*schemaFile
	outputs       []string
	// models are keyed by name with its first letter lowered, as the client spells it.
	models map[string]*model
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
		return all
	})
}

func decode(file *ir.File) *schemaFile {
	parsed := &schemaFile{}
	_ = msgpack.Unmarshal(file.Data, parsed) // written by Document, and checked by the cache
	return parsed
}

func newSchema(name string, file *schemaFile) *schema {
	s := &schema{dir: path.Dir(name), provider: file.Provider, files: map[string]*schemaFile{}, models: map[string]*model{}}
	s.add(name, file)
	return s
}

func (s *schema) add(name string, file *schemaFile) {
	s.files[name] = file
	for _, output := range file.Outputs {
		s.outputs = append(s.outputs, path.Join(path.Dir(name), output))
	}
	for _, m := range file.Models {
		s.models[accessor(m.Definition.Name)] = m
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

func (m *model) table() string {
	if m.Schema != "" && m.Schema != "public" {
		return m.Schema + "." + m.Table
	}
	return m.Table
}

func (m *model) field(name string) *field {
	for _, f := range m.Fields {
		if f.Definition.Name == name {
			return f
		}
	}
	return nil
}

func (m *model) columns(fields []string) (columns []fact.ColumnName) {
	for _, name := range fields {
		if f := m.field(name); f != nil {
			columns = append(columns, fact.ColumnName{Table: m.table(), Column: f.Column})
		}
	}
	return columns
}

func (m *model) ids() (names []string) {
	for _, f := range m.Fields {
		if f.ID {
			names = append(names, f.Definition.Name)
		}
	}
	return names
}

// target returns the model that a field leads to, or nil for a column.
func (s *schema) target(f *field) *model {
	if m := s.models[accessor(f.Type)]; m != nil && m.Definition.Name == f.Type {
		return m
	}
	return nil
}

// A relation says how two models are joined.
type relation struct {
	to *model
	// keys are the foreign keys, in either model or in a join table; references are what they point at.
	keys, references []fact.ColumnName
	joinTable        string
	// inline is set when the keys are in the model that the relation starts from.
	inline bool
}

func (s *schema) relation(from *model, f *field) relation {
	to := s.target(f)
	if f.Keys != nil {
		return relation{to: to, keys: from.columns(f.Keys), references: to.columns(f.References), inline: true}
	}
	for _, back := range to.Fields {
		if back != f && back.Type == from.Definition.Name && back.Relation == f.Relation && back.Keys != nil {
			return relation{to: to, keys: to.columns(back.Keys), references: from.columns(back.References)}
		}
	}
	if !f.List {
		return relation{to: to}
	}
	// Prisma orders the two models of an implicit join table by name.
	a, b := from, to
	if a.Definition.Name > b.Definition.Name {
		a, b = b, a
	}
	join := model{Schema: a.Schema, Table: "_" + cmp.Or(f.Relation, a.Definition.Name+"To"+b.Definition.Name)}
	r := relation{to: to, joinTable: join.table(), references: slices.Concat(a.columns(a.ids()), b.columns(b.ids()))}
	r.keys = []fact.ColumnName{{Table: r.joinTable, Column: "A"}, {Table: r.joinTable, Column: "B"}}
	return r
}
