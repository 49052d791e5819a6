package verdict

import (
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// addReadMigrations treats the migrations in code that a lane has turned into DDL as scripts. A file
// need not be edited for its steps to change, since it may take them from a helper.
func (all *edited) addReadMigrations(base, head *data.Model) {
	before, after := migrationsOf(base), migrationsOf(head)
	var files []string
	for _, source := range slices.Concat(head.Sources, base.Sources) {
		if source.Migration != nil && !slices.Contains(files, source.File) {
			files = append(files, source.File)
		}
	}
	for _, file := range files {
		old, now := before[file], after[file]
		if slices.Equal(old.Steps, now.Steps) {
			continue
		}
		script := check.Script{File: file, Before: schema.CodeScript(&old), After: schema.CodeScript(&now), Generated: true}
		all.scripts = append(all.scripts, script)
		all.unreadable = append(all.unreadable, newUnreadSteps(file, old, now)...)
	}
	all.migrations = slices.DeleteFunc(all.migrations, func(s check.Script) bool {
		now, isRead := after[s.File]
		return isRead && !slices.ContainsFunc(now.Steps, func(step fact.MigrationStep) bool { return step.Unread != "" })
	})
}

func migrationsOf(model *data.Model) map[string]fact.Migration {
	byFile := map[string]fact.Migration{}
	for _, source := range model.Sources {
		if source.Migration != nil {
			byFile[source.File] = *source.Migration
		}
	}
	return byFile
}

func newUnreadSteps(file string, old, now fact.Migration) (findings []check.Finding) {
	known := map[string]int{}
	for _, step := range old.Steps {
		known[step.Unread]++
	}
	for _, step := range now.Steps {
		if known[step.Unread]--; step.Unread != "" && known[step.Unread] < 0 {
			findings = append(findings, unreadChange(file, step.Line, step.Unread))
		}
	}
	return findings
}
