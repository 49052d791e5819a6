package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// maxViewDepth ends a cycle of views.
const maxViewDepth = 6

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
		for _, key := range c.identities(f) {
			old[key] = old[key] || f.Doubt == "" || !f.quiet
		}
	}
	broken := map[string]bool{}
	for _, f := range c.after.faults {
		if f.Doubt != "" && c.wasThere(&f) {
			f.Doubt = ""
			f.Nearest = nearest(&f, c.after.scope(f.subject))
		}
		if slices.ContainsFunc(c.identities(f), func(key string) bool { return old[key] }) {
			continue
		}
		if f.problem.Kind == lineage.NoColumn {
			c.nameNewName(&f)
		}
		report.add(f)
		broken[f.Nodes[0]] = broken[f.Nodes[0]] || f.Doubt == ""
	}
	c.reportModelFaults(report)
	c.review(report, broken)
	report.Removed = removals(c.before.layout, c.after.layout)
	c.after.sharing.spreadReport(report)
	return report.finish()
}

// identities let a fault be known again after its statement was renamed or edited.
func (c *comparison) identities(f fault) []string {
	if c.proposed {
		return []string{f.Nodes[0] + " " + f.key()}
	}
	keys := []string{f.ID() + " " + f.key()}
	if f.digest != 0 {
		keys = append(keys, fmt.Sprint(f.digest, " ", f.key()))
	}
	return keys
}

// wasThere reports whether the schema had the missing name before, so that
// neither a hole nor a partial schema can be what provides it.
func (c *comparison) wasThere(f *fault) bool {
	if f.problem.Kind != lineage.NoTable && f.problem.Kind != lineage.NoColumn {
		return false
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

// review looks at what each statement that still runs touched before.
func (c *comparison) review(report *Report, broken map[string]bool) {
	earlier := map[string]*statement{}
	for _, s := range c.before.statements {
		earlier[s.ID] = s
	}
	for _, s := range c.after.statements {
		was := earlier[s.ID]
		if broken[s.ID] {
			continue
		}
		if s.blind.Kind != "" && (was == nil || was.Digest != s.Digest || c.touchesChange(was)) {
			report.addBlind(s)
		}
		if was == nil {
			continue
		}
		for _, use := range was.uses {
			if use.Grade > graph.Heuristic && s.stillHas(use) {
				c.reviewUse(report, s, use, 0)
			}
		}
	}
	report.Review = c.after.sharing.spread(report.Review, func(r runner) bool {
		return r.grade > graph.Heuristic && earlier[r.ID] != nil && !broken[r.ID]
	})
}

// stillHas reports whether the statement has a use of its earlier version, or would if the column were there.
func (s *statement) stillHas(use lineage.Use) bool {
	return slices.ContainsFunc(s.uses, func(now lineage.Use) bool {
		return now.Table.Name == use.Table.Name && (catalog.SameName(now.Column, use.Column) || now.Implicit && use.Implicit && now.Rule == use.Rule)
	})
}

func (c *comparison) reviewUse(report *Report, s *statement, use lineage.Use, depth int) {
	old, table := use.Table.Column(use.Column), c.after.table(s.subject, use.Table.Name)
	if old == nil || table == nil {
		return
	}
	f, name := s.about, use.Table.Name.String()+"."+old.Name
	switch now := table.Column(old.Name); {
	case now == nil && use.Implicit && (c.proposed || isDeclared(table)):
		f.Kind, f.Cause = LostColumn, fmt.Sprintf("it %ss %s without naming it, and that column is gone", use.Mode, name)
	case now == nil:
	case !sameType(old.Type, now.Type) && old.Type != "" && now.Type != "" && !table.View:
		f.Kind, f.Cause = ChangedType, fmt.Sprintf("%s changes from %s to %s", name, old.Type, now.Type)
	case now.NotNull && !old.NotNull && use.Mode == fact.Write:
		f.Kind, f.Cause = NowNotNull, fmt.Sprintf("it writes %s, which no longer takes NULL", name)
	}
	if f.Kind != "" {
		report.Review = append(report.Review, f)
	}
	for _, source := range old.Sources {
		if base := c.before.table(s.subject, source.Table); base != nil && depth < maxViewDepth {
			c.reviewUse(report, s, lineage.Use{Target: lineage.Target{Table: base, Column: source.Column}, Mode: fact.Read}, depth+1)
		}
	}
}

// touchesChange reports whether a statement names a table that changed, or names none that is known.
func (c *comparison) touchesChange(s *statement) bool {
	if len(s.uses) == 0 {
		return c.proposed
	}
	return slices.ContainsFunc(s.uses, func(use lineage.Use) bool {
		if use.Column != "" || use.Table.Origin == catalog.Undeclared {
			return false
		}
		now := c.after.table(s.subject, use.Table.Name)
		return now == nil || !slices.EqualFunc(now.Columns, use.Table.Columns, func(a, b catalog.Column) bool {
			return a.Name == b.Name && a.Type == b.Type && a.NotNull == b.NotNull && a.HasDefault == b.HasDefault
		})
	})
}
