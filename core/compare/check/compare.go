package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
)

// A comparison tells what is new among the faults.
type comparison struct {
	before, after *audit
	// proposed says that only the schema differs, by changes that are known exactly.
	proposed bool
	// renamed maps "table.column" in lower case to the column's new name.
	renamed map[string]string
}

func (c *comparison) report() *Report {
	report := c.after.newReport()
	old := map[string]bool{}
	for _, f := range c.before.faults {
		// A doubt that has become certain is news: the table was dropped, say.
		for _, key := range c.identities(f.subject, f.key(), c.after) {
			old[key] = old[key] || f.Doubt == "" || !f.quiet || f.ofRow
		}
	}
	broken := map[string]bool{}
	for _, f := range c.after.faults {
		switch {
		case f.Doubt != "" && c.wasThere(&f):
			f.Doubt = ""
			f.Nearest = nearest(&f, c.after.scope(f.subject))
		case f.ofRow && !f.problem.Tables[0].Open:
			f.Doubt, f.quiet = "the trigger's code may name it only for other tables", false
		case c.isInRewrittenRoutine(&f):
			f.quiet = false
		}
		if slices.ContainsFunc(c.identities(f.subject, f.key(), c.before), func(key string) bool { return old[key] }) {
			continue
		}
		if f.problem.Kind == lineage.NoColumn {
			c.nameNewName(&f)
		}
		report.add(f)
		broken[f.Nodes[0]] = broken[f.Nodes[0]] || f.Doubt == "" && !f.verdict.Runs
	}
	reportObstacles(report, c.before.layout.Databases, c.after.layout.Databases)
	c.reportModelFaults(report)
	c.reportUnfilled(report)
	c.review(report, broken)
	report.Removed = append(removals(c.before.layout, c.after.layout), removedObjects(c.before.layout, c.after.layout)...)
	c.after.sharing.spreadReport(report)
	return report.finish()
}

// isInRewrittenRoutine reports a missing column in a routine that was there before, and so may have callers.
func (c *comparison) isInRewrittenRoutine(f *fault) bool {
	was := c.before.byID[f.Statement]
	isUnknown := func(t *catalog.Table) bool { return t.Open }
	return was != nil && data.IsRoutine(f.Statement) && was.Digest != f.digest && f.problem.Kind == lineage.NoColumn &&
		len(f.problem.Tables) > 0 && !slices.ContainsFunc(f.problem.Tables, isUnknown)
}

// identities let a fault be known again after its statement or mapping was renamed, edited or both.
// The key tells it from the subject's other faults, and other is the audit that it is compared with.
func (c *comparison) identities(s subject, key string, other *audit) []string {
	if c.proposed {
		return []string{s.about.Nodes[0] + " " + key}
	}
	id := s.about.ID()
	keys := []string{id + " " + key}
	if s.digest != 0 {
		keys = append(keys, fmt.Sprint(s.digest, " ", key))
	}
	if !other.subjects[id] { // one that came may be one that went, if it kept its own name or its file
		keys = append(keys, "name "+id[strings.LastIndexAny(id, ".#:")+1:]+" "+key, "file "+s.about.File+" "+key)
	}
	return keys
}

// wasThere reports whether the schema had the missing name before, so that
// neither a hole nor a partial schema can be what provides it.
func (c *comparison) wasThere(f *fault) bool {
	if f.need != nil {
		return c.wasMet(f)
	}
	if f.problem.Kind != lineage.NoTable && f.problem.Kind != lineage.NoColumn {
		return false
	}
	if c.before.isAnswered(f.problem, c.before.scope(f.subject)) {
		return true
	}
	return slices.ContainsFunc(f.problem.Tables, func(t *catalog.Table) bool {
		earlier := c.before.table(f.subject, t.Name)
		switch {
		case earlier == nil || !isDeclared(earlier) && !c.proposed:
			return false
		case f.problem.Kind == lineage.NoColumn:
			return t.Origin != catalog.Undeclared && earlier.Column(f.column()) != nil
		}
		return isDeclared(earlier) || t.Origin == catalog.Undeclared
	})
}

func (a *audit) table(s subject, name catalog.Name) *catalog.Table {
	if tables, _ := a.scope(s).Find(name); tables != nil {
		return tables[0]
	}
	return nil
}

func (c *comparison) nameNewName(f *fault) {
	for _, t := range f.problem.Tables {
		if name := c.renamed[strings.ToLower(t.Name.Name+"."+f.column())]; name != "" {
			f.Nearest = t.Name.String() + "." + name
		}
	}
}
