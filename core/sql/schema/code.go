package schema

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

func hashOfCode(m *fact.Migration) string { return wire.Hash(fmt.Append(nil, m.Steps)) }

// CodeScript returns a migration's steps as one script, with each on its own line where the earlier ones allow.
func CodeScript(m *fact.Migration) string {
	var script strings.Builder
	line := 1
	for _, step := range m.Steps {
		if step.SQL == "" {
			continue
		}
		sql := strings.Repeat("\n", max(0, step.Line-line)) + step.SQL
		if last := sql[strings.LastIndexByte(sql, '\n')+1:]; strings.Contains(last, "--") || strings.Contains(last, "#") {
			sql += "\n" // a comment would swallow the end of the statement
		}
		script.WriteString(sql + "; ")
		line += strings.Count(sql, "\n")
	}
	return script.String()
}

// readCode reads the steps one by one, so that a fault in one spares the others. Their quotes say
// nothing of the dialect.
func (r reading) readCode(m *fact.Migration) *content {
	c := &content{script: &ddl.Script{}, managed: true, marked: r.named, dialect: r.named}
	for _, step := range m.Steps {
		c.script.Dynamic = c.script.Dynamic || step.Unread != ""
		script := ddl.Read(strings.NewReader(step.SQL), cmp.Or(r.named, r.assumed), catalog.Place{File: r.path, Line: step.Line})
		for _, change := range script.Changes {
			change.Optional = change.Optional || step.Conditional
			c.script.Changes = append(c.script.Changes, change)
		}
		c.script.Parsed += script.Parsed
		c.script.Faults = append(c.script.Faults, script.Faults...)
		c.script.Dynamic = c.script.Dynamic || script.Dynamic
	}
	return c
}
