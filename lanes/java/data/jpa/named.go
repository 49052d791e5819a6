package jpa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/magiconair/properties"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// namedQuery reads the query of that name, and reports whether there is one.
func (s *statement) namedQuery(name string) bool {
	for _, q := range namedQueries(s.out.World)[name] {
		if !s.file.Reaches(q.class.File()) {
			continue
		}
		if text := q.Text("query"); strings.Contains(q.Class.Name, "Native") {
			s.native(text, s.entities.Entity(q.Value("resultClass").Type.Erasure()))
		} else {
			s.jpql(text)
		}
		return true
	}
	return s.namedInXML(name) || s.namedInProperties(name)
}

func (s *statement) namedInXML(name string) bool {
	env := setting.Env(s.file)
	for _, root := range slices.Concat(env.Roots("entity-mappings"), env.Roots("hibernate-mapping")) {
		for _, element := range []string{"named-query", "query", "named-native-query", "sql-query"} {
			for _, q := range root.Find(element) {
				if q.Attr("name") != name {
					continue
				}
				if text := cmp.Or(q.Child("query").Text(), q.Text()); element == "named-query" || element == "query" {
					s.jpql(text)
				} else {
					s.native(text, s.entities.Named(q.Attr("result-class"), s.file))
				}
				return true
			}
		}
	}
	return false
}

type namedQuery struct {
	*model.Annotation
	class *model.Class
}

type namedQueriesKey struct{}

func namedQueries(w *model.World) map[string][]namedQuery {
	return model.Memo(w, namedQueriesKey{}, func() map[string][]namedQuery {
		byName := map[string][]namedQuery{}
		for _, entity := range mapping.Of(w).Classes() {
			for _, t := range entity.Ancestors() {
				on := t.Class.Annotations()
				for _, kind := range []string{"NamedQuer", "NamedNativeQuer"} {
					for _, a := range mapping.Repeated(on, kind+"y", kind+"ies") {
						byName[a.Text("name")] = append(byName[a.Text("name")], namedQuery{a, entity})
					}
				}
			}
		}
		return byName
	})
}

const namedQueryKey = "jpa named query "

// A queryFile holds, by name, the queries of the properties file that Spring Data reads by default.
type queryFile struct{ Queries map[string]string }

var queryFileReader = link.NewReader([]string{"jpa-named-queries.properties"}, extractQueries,
	func(*link.Out, *queryFile) {})

func extractQueries(source lane.Source) (file *queryFile, keys []string, err error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	queries, err := loader.LoadBytes(source.Text())
	if err != nil {
		return nil, nil, fmt.Errorf("malformed properties: %w", err)
	}
	for _, name := range queries.Keys() {
		keys = append(keys, namedQueryKey+name)
	}
	return &queryFile{queries.Map()}, keys, nil
}

func (s *statement) namedInProperties(name string) bool {
	for _, file := range s.out.World.Resources(namedQueryKey + name) {
		if declared, ok := file.Resource().(*queryFile); ok && s.file.Reaches(file) {
			s.jpql(declared.Queries[name])
			return true
		}
	}
	return false
}
