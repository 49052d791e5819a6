package mybatis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A namespace gathers the mapper files that declare one name, or the annotations of one interface.
type namespace struct {
	sources []*source
	members map[member][]*definition
}

// A member is a name among the statements, the fragments or the result maps of a namespace.
type member struct {
	sort sort
	name string
}

type sort uint8

const (
	statementSort sort = iota
	fragmentSort
	resultMapSort
)

// A source is one mapper file, or one annotated interface in the same form.
type source struct {
	file        *model.File
	xml         *mapperxml.File
	dialect     string
	definitions []*definition
}

// A definition is a statement, a fragment or a result map. Statements that differ only in dialect share an id.
type definition struct {
	member
	*mapperxml.Element
	statement *mapperxml.Statement
	resultMap *mapperxml.ResultMap
	source    *source
	id        string
	// database is the element's databaseId, or else the dialect of its file.
	database string
}

type namespaceMemo string

func dotted(name string) string { return strings.ReplaceAll(name, "$", ".") }

func namespaceNamed(w *model.World, name string) *namespace {
	name = dotted(name)
	return model.Memo(w, namespaceMemo(name), func() *namespace {
		var sources []*source
		for _, file := range w.Resources(namespaceKey + name) {
			if xml, ok := file.Resource().(*mapperxml.File); ok && !file.Test {
				sources = append(sources, &source{file: file, xml: xml, dialect: dialectInPath(file.Path)})
			}
		}
		// A dialect's name in a path means nothing unless something is also written for another.
		if !repeatsAcrossDialects(sources) {
			for _, s := range sources {
				s.dialect = ""
			}
		}
		return newNamespace(sources, "")
	})
}

func repeatsAcrossDialects(sources []*source) bool {
	if len(sources) < 2 {
		return false
	}
	dialects := map[string]string{}
	for _, s := range sources {
		for _, statements := range [...][]mapperxml.Statement{s.xml.Statements, s.xml.Fragments} {
			for i := range statements {
				if dialect, seen := dialects[statements[i].ID]; seen && dialect != s.dialect {
					return true
				}
				dialects[statements[i].ID] = s.dialect
			}
		}
	}
	return false
}

func newNamespace(sources []*source, qualifier string) *namespace {
	n := &namespace{sources: sources}
	for _, s := range sources {
		for i := range s.xml.Statements {
			n.addStatement(s, statementSort, &s.xml.Statements[i])
		}
		for i := range s.xml.Fragments {
			n.addStatement(s, fragmentSort, &s.xml.Fragments[i])
		}
		for i := range s.xml.ResultMaps {
			m := &s.xml.ResultMaps[i]
			n.add(&definition{
				member: member{sort: resultMapSort}, Element: &m.Element, resultMap: m, source: s, database: s.dialect,
			})
		}
	}
	for _, namesakes := range n.members {
		assignIDs(namesakes, qualifier)
	}
	return n
}

func (n *namespace) addStatement(s *source, sort sort, statement *mapperxml.Statement) {
	n.add(&definition{
		member: member{sort: sort}, Element: &statement.Element, statement: statement, source: s,
		database: cmp.Or(statement.Database, s.dialect),
	})
}

// add leaves out a repeat within one file, which MyBatis would refuse.
func (n *namespace) add(d *definition) {
	d.name = strings.TrimPrefix(d.ID, d.source.xml.Namespace+".")
	if slices.ContainsFunc(n.members[d.member], func(other *definition) bool {
		return other.source == d.source && other.sameDialect(d)
	}) {
		return
	}
	if n.members == nil {
		n.members = map[member][]*definition{}
	}
	n.members[d.member] = append(n.members[d.member], d)
	d.source.definitions = append(d.source.definitions, d)
}

func (d *definition) sameDialect(other *definition) bool {
	return strings.EqualFold(d.database, other.database)
}

func (d *definition) plainID() string {
	name := d.source.xml.Namespace + "." + d.ID
	switch {
	case d.sort == statementSort:
		return fact.StatementPrefix + name
	case d.database != "":
		return fact.SymbolPrefix + name + "!" + d.Tag + ":" + strings.ToLower(d.database)
	}
	return fact.SymbolPrefix + name + "!" + d.Tag
}

// assignIDs tells apart, by module or else by file, the definitions of one name that their dialects do not.
func assignIDs(namesakes []*definition, qualifier string) {
	hasTwin := func(d *definition, inModule bool) bool {
		return slices.ContainsFunc(namesakes, func(other *definition) bool {
			sameModule := other.source.file.Module.Name == d.source.file.Module.Name
			return other != d && other.sameDialect(d) && (!inModule || sameModule)
		})
	}
	repeated := slices.ContainsFunc(namesakes, func(d *definition) bool { return hasTwin(d, false) })
	for _, d := range namesakes {
		switch file := d.source.file; {
		case !repeated:
			d.id = fact.Qualify(d.plainID(), qualifier)
		case hasTwin(d, true):
			d.id = fact.Qualify(d.plainID(), file.Path)
		default:
			d.id = fact.Qualify(d.plainID(), file.Module.Name)
		}
	}
}

// find returns the definitions of a name in a namespace that are nearest to a file.
func find(w *model.World, space string, m member, from *model.File) []*definition {
	if found := nearest(namespaceNamed(w, space).members[m], from); len(found) > 0 || m.sort == fragmentSort {
		return found
	}
	return annotated(w, w.Class(space, from)).members[m]
}

// resolve returns the definitions that a reference in a source means.
func (s *source) resolve(sort sort, reference string) []*definition {
	space, name := split(reference, s.xml.Namespace)
	return find(s.file.World(), space, member{sort, name}, s.file)
}

// split parts a reference from its namespace, which is the current one unless it names another.
func split(reference, current string) (space, name string) {
	if dot := strings.LastIndexByte(reference, '.'); dot >= 0 {
		return reference[:dot], reference[dot+1:]
	}
	return current, reference
}

// Ranks of a module that a file's own does not depend on.
const (
	deployedTogether = 1000 + iota
	unrelated
)

func rank(from, to *model.File) int {
	switch distance := from.Module.Distance(to.Module); {
	case distance >= 0:
		return distance
	case from.Module.Together(to.Module):
		return deployedTogether
	}
	return unrelated
}

// nearest keeps the definitions in the closest module, and their variants for other dialects.
func nearest(all []*definition, from *model.File) []*definition {
	if len(all) < 2 {
		return all
	}
	best, qualifiers := unrelated+1, map[string]bool{}
	for _, d := range all {
		r := rank(from, d.source.file)
		if r < best {
			best = r
			clear(qualifiers)
		}
		if r == best {
			qualifiers[fact.ParseID(d.id).Qualifier] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(d *definition) bool {
		return !qualifiers[fact.ParseID(d.id).Qualifier]
	})
}

// forDatabase returns the definition written for a database, or else the one written for none.
func forDatabase(all []*definition, database string) (found *definition) {
	for _, d := range all {
		if strings.EqualFold(d.database, database) {
			return d
		}
		if d.database == "" && found == nil {
			found = d
		}
	}
	return found
}

func idsOf(all []*definition) (ids []string) {
	for _, d := range all {
		if !slices.Contains(ids, d.id) {
			ids = append(ids, d.id)
		}
	}
	return ids
}
