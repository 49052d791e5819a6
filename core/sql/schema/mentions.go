package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Mentions finds the tables that code names, before any schema or dialect is known to parse
// its SQL by. It remembers the shards of its last call. The zero value is ready.
type Mentions struct{ byShard map[*fact.Shard][]string }

// Add fills in the Tables of the settings' modules from the shards.
func (m *Mentions) Add(settings Settings, shards []*fact.Shard) {
	byShard, byModule := make(map[*fact.Shard][]string, len(shards)), map[string]tableSet{}
	for _, shard := range shards {
		names, known := m.byShard[shard]
		if !known {
			names = mentionedIn(shard)
		}
		byShard[shard] = names
		if byModule[shard.App] == nil {
			byModule[shard.App] = tableSet{}
		}
		for _, name := range names {
			byModule[shard.App][name] = true
		}
	}
	m.byShard = byShard
	for i, module := range settings.Modules {
		settings.Modules[i].Tables = slices.Sorted(maps.Keys(byModule[module.Name]))
	}
}

func mentionedIn(shard *fact.Shard) []string {
	names, last := tableSet{}, ""
	add := func(name string) {
		if name != last && name != "" && !strings.ContainsAny(name, "${") {
			names[tableKey(catalog.ParseName(name).Name)], last = true, name
		}
	}
	for i := range shard.Tables {
		add(shard.Tables[i].Name)
	}
	for i := range shard.Statements {
		for _, access := range shard.Statements[i].Accesses {
			add(access.Table)
		}
		for _, sql := range shard.Statements[i].SQL {
			tablesInSQL(sql, add)
		}
	}
	return slices.Collect(maps.Keys(names))
}

// tablesInSQL takes the words after FROM, JOIN, INTO and a leading UPDATE. It weighs schema
// files and never makes an edge, so a stray word or a missed one matters little.
func tablesInSQL(sql string, add func(string)) {
	expected, first := false, true
	for word := range strings.FieldsSeq(sql) {
		if expected {
			if end := strings.IndexAny(word, "(),;"); end >= 0 {
				word = word[:end]
			}
			add(word)
		}
		is := func(keyword string) bool { return len(word) == len(keyword) && strings.EqualFold(word, keyword) }
		expected = is("from") || is("join") || is("into") || first && is("update")
		first = false
	}
}
