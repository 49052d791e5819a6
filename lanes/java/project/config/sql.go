package config

import (
	"path"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// keepSQL keeps the text of a statement's file, or of a FreeMarker file that has macros and no markup.
func (f *file) keepSQL(saved []byte) {
	text := string(fact.Text(saved))
	if path.Ext(f.path) == ".sql" || strings.Contains(text, "<#macro") &&
		strings.Count(text, "</") == strings.Count(text, "</#")+strings.Count(text, "</@") {
		f.sql = text
	}
}

// Statement returns the SQL in a resource on the module's class path, or "". Only a folder named for a class is read.
func (c *Config) Statement(m *layout.Module, resource string) string {
	for _, f := range c.For(m).files {
		if f.sql != "" && strings.HasSuffix(f.path, "src/main/resources/"+resource) {
			return f.sql
		}
	}
	return ""
}

// MacroLibraries returns the FreeMarker files on the module's class path that could hold macros for SQL.
func (c *Config) MacroLibraries(m *layout.Module) (texts []string) {
	for _, f := range c.For(m).files {
		if f.sql != "" && path.Ext(f.path) == ".ftl" {
			texts = append(texts, f.sql)
		}
	}
	return texts
}
