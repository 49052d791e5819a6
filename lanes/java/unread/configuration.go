package unread

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// reportConfiguration names what shows in no Java code: mappings in XML, and libraries that work by being there.
func reportConfiguration(w *model.World) (shards []*fact.Shard) {
	for _, m := range w.Layout.Modules {
		if !m.HasCode {
			continue
		}
		report := func(key, file string, gap fact.Gap) {
			shards = append(shards, &fact.Shard{Key: "unread:" + key, File: file, App: m.Name, Gaps: []fact.Gap{gap}})
		}
		if len(m.IncludedBy) == 0 && m.HasLibrary("starter-data-rest") {
			report(m.Name, "", library.Row{Kind: library.Server}.Gap("Spring Data REST", 0))
		}
		if len(m.IncludedBy) == 0 && (m.HasLibrary("shardingsphere-jdbc") || m.HasLibrary("sharding-jdbc")) {
			report("sharding:"+m.Name, "", library.Row{Kind: library.MovesTables}.Gap("ShardingSphere", 0))
		}
		env := w.Config.For(m)
		for _, root := range slices.Concat(env.Roots("entity-mappings"), env.Roots("hibernate-mapping")) {
			if w.Layout.ModuleOf(root.File) == m && (root.Child("entity") != nil || root.Child("class") != nil) {
				report(root.File, root.File, fact.Gap{
					Kind: fact.GapTechnology, Name: "JPA and Hibernate XML mappings", Line: root.Line,
					Reason: "entities declared in XML are not read", Data: true,
				})
			}
		}
	}
	return shards
}
