package data

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The section is a stored layout followed by one Source for each shard, so that
// an edit encodes only its own shard again.

// A Model is all that is needed to bind a graph's statements to another schema.
type Model struct {
	// Layout includes the tables that lanes supply.
	Layout *schema.Layout
	// Sources are the lanes'. See Routines for the code in the databases.
	Sources []Source
}

// A Source is what one shard says about data, without the variants for other dialects.
type Source struct {
	App, File  string
	Statements []fact.Statement
	Tables     []fact.Table
	// Runs are the edges from its statements to other statements.
	Runs      []fact.Edge
	Migration *fact.Migration
}

// storedLayout holds no maps, whose order would vary.
type storedLayout struct {
	Settings  schema.Settings
	Databases []storedDatabase
}

type storedDatabase struct {
	Name, Stem, Partial, Unsure string
	Owners, Defaults, Replayed  []string
	Dialect                     dialect.Dialect
	Tables, Outranked           []*catalog.Table
	Gone                        [][2]string
	Extras                      catalog.Extras
}

func encode(value any) []byte {
	var buffer bytes.Buffer
	encoder := msgpack.NewEncoder(&buffer)
	encoder.UseArrayEncodedStructs(true)
	encoder.UseCompactInts(true)
	encoder.UseInternedStrings(true)
	if err := encoder.Encode(value); err != nil {
		panic(err) // the types are plain data, and a buffer takes every write
	}
	return bytes.Clone(buffer.Bytes())
}

// decode reads one value and no further, since each has its own interned strings.
func decode(input *bytes.Reader, value any) error {
	decoder := msgpack.NewDecoder(input)
	decoder.UseInternedStrings(true)
	return decoder.Decode(value)
}

func encodeLayout(layout *schema.Layout) []byte {
	stored := storedLayout{Settings: layout.Settings}
	for _, d := range layout.Databases {
		c := d.Catalog
		database := storedDatabase{
			Name: d.Name, Stem: d.Stem, Partial: d.Partial, Unsure: d.Unsure, Owners: d.Owners, Defaults: c.Defaults,
			Dialect: c.Dialect, Tables: c.Sorted(),
		}
		database.Extras, database.Replayed, database.Outranked = c.Extras, d.Replayed, d.Outranked
		for _, key := range slices.Sorted(maps.Keys(c.Gone)) {
			database.Gone = append(database.Gone, [2]string{key, c.Gone[key]})
		}
		stored.Databases = append(stored.Databases, database)
	}
	return encode(stored)
}

func joinSection(layout []byte, shards []*boundShard) []byte {
	pieces := append(make([][]byte, 0, 1+len(shards)), layout)
	for _, shard := range shards {
		pieces = append(pieces, shard.encoded)
	}
	return bytes.Join(pieces, nil)
}

// Open reads the model that is stored with a graph.
func Open(g *graph.Graph) (*Model, error) {
	section := g.Section(SectionName)
	if len(section) == 0 {
		return nil, errors.New("the pack holds no data layer")
	}
	model, err := decodeModel(section)
	if err != nil {
		return nil, fmt.Errorf("the pack's data layer is from another version: %w", err)
	}
	return model, nil
}

// Dialects returns those of a graph's databases, without reading its statements.
func Dialects(g *graph.Graph) (names []string) {
	var stored storedLayout
	_ = decode(bytes.NewReader(g.Section(SectionName)), &stored) // a graph without a data layer has none
	for _, d := range stored.Databases {
		if d.Dialect != "" && !slices.Contains(names, string(d.Dialect)) {
			names = append(names, string(d.Dialect))
		}
	}
	return names
}

func decodeModel(section []byte) (*Model, error) {
	input := bytes.NewReader(section)
	var stored storedLayout
	if err := decode(input, &stored); err != nil {
		return nil, err
	}
	sources, err := decodeSources(input)
	return &Model{Layout: stored.layout(), Sources: sources}, err
}

func decodeSources(input *bytes.Reader) (sources []Source, err error) {
	for err == nil && input.Len() > 0 {
		var source Source
		err = decode(input, &source)
		sources = append(sources, source)
	}
	return sources, err
}

func (s *storedLayout) layout() *schema.Layout {
	layout := &schema.Layout{Settings: s.Settings}
	for _, d := range s.Databases {
		c := catalog.New(d.Dialect, d.Defaults...)
		c.Extras = d.Extras
		for _, t := range d.Tables {
			if t != nil {
				c.Put(t)
			}
		}
		for _, gone := range d.Gone {
			c.Gone[gone[0]] = gone[1]
		}
		layout.Databases = append(layout.Databases, &schema.Database{
			Name: d.Name, Stem: d.Stem, Owners: d.Owners, Catalog: c, Partial: d.Partial, Unsure: d.Unsure,
			Replayed:  d.Replayed,
			Outranked: slices.DeleteFunc(d.Outranked, func(t *catalog.Table) bool { return t == nil }),
		})
	}
	return layout
}
