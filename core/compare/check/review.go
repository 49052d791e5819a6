package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/need"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// review looks at what each statement that still runs touched before.
func (c *comparison) review(report *Report, broken map[string]bool) {
	earlier := c.before.byID
	for _, s := range c.after.statements {
		was := earlier[s.ID]
		if broken[s.ID] || c.reportSyntax(report, s, was) {
			continue
		}
		if s.blind.Kind != "" && (was == nil || was.Digest != s.Digest || c.touchesChange(was)) {
			report.addBlind(s)
		}
		if was == nil {
			continue
		}
		r := reviewer{c, report, s}
		for _, use := range was.uses {
			if use.Grade > graph.Heuristic && s.stillHas(use) {
				r.use(use, nil)
			}
		}
		r.results(was)
		r.upserts()
		r.routines()
	}
	report.Review = c.after.sharing.spread(report.Review, func(r runner) bool {
		return r.grade > graph.Heuristic && earlier[r.ID] != nil && !broken[r.ID]
	})
}

// stillHas reports whether the statement has a use of its earlier version, or would if the column were there.
func (s *statement) stillHas(use lineage.Use) bool {
	return slices.ContainsFunc(s.uses, func(now lineage.Use) bool {
		was, is := use.Table.Name, now.Table.Name
		return was.Schema == is.Schema && catalog.SameName(was.Name, is.Name) &&
			(catalog.SameName(now.Column, use.Column) || now.Implicit && use.Implicit && now.Rule == use.Rule)
	})
}

// A reviewer adds the rows to review for one statement.
type reviewer struct {
	*comparison
	to *Report
	*statement
}

func (r reviewer) add(kind, format string, args ...any) {
	f := r.about
	f.Kind, f.Cause = kind, fmt.Sprintf(format, args...)
	r.to.Review = append(r.to.Review, f)
}

// use compares what a use touched with what is there now. views are those that it came through.
func (r reviewer) use(use lineage.Use, views []*catalog.Table) {
	old, table := use.Table.Column(use.Column), r.after.table(r.subject, use.Table.Name)
	if use.Column == "" && use.Mode == fact.Write && table != nil {
		r.partitions(use.Table, table)
	}
	if use.Column == "" && table != nil && table.Name.Name != use.Table.Name.Name && !table.Exact && isDeclared(table) {
		r.add(WrongCase, "%s becomes %s, and case may matter on the server", use.Table.Name, table.Name)
	}
	if old == nil || table == nil {
		return
	}
	name := use.Table.Name.String() + "." + old.Name
	switch now := table.Column(old.Name); {
	case now == nil:
		modelLostIt := r.before.mapped[mappedKey(use.Table.Name, old.Name)] &&
			!r.after.mapped[mappedKey(use.Table.Name, old.Name)]
		if use.Implicit && (r.proposed || isDeclared(table)) && !modelLostIt {
			r.add(LostColumn, "it %ss %s without naming it, and that column is gone", use.Mode, name)
		}
	case table.View:
	case !catalog.SameType(old.Type, now.Type) && old.Type != "" && now.Type != "":
		r.add(ChangedType, "%s changes from %s to %s", name, old.Type, now.Type)
	case table.Required(now) && !use.Table.Required(old) && use.Mode == fact.Write:
		r.add(NowNotNull, "it writes %s, which no longer takes NULL", name)
	default:
		if lost := lostValues(r.before.enumValues(use.Table, old), r.after.enumValues(table, now)); len(lost) > 0 {
			r.add(ChangedType, "%s no longer takes '%s'", name, strings.Join(lost, "', '"))
		} else if use.Mode == fact.Write {
			r.constraints(use.Table, table, old.Name)
		}
	}
	views = append(views, use.Table)
	for _, source := range old.Sources {
		if base := r.before.table(r.subject, source.Table); base != nil && !slices.Contains(views, base) {
			r.use(lineage.Use{Target: lineage.Target{Table: base, Column: source.Column}, Mode: fact.Read}, views)
		}
	}
}

// constraints reports the new checks and keys on a column that is written.
func (r reviewer) constraints(old, now *catalog.Table, column string) {
	for _, check := range now.Checks {
		same := func(other catalog.Check) bool { return other.Digest == check.Digest }
		if catalog.HasName(check.Columns, column) && !slices.ContainsFunc(old.Checks, same) {
			r.add(ChangedConstraint, "what it writes to %s must now pass check %s", now.Name, check.Name)
		}
	}
	for _, key := range now.ForeignKeys {
		same := func(other catalog.ForeignKey) bool { return catalog.SameNames(other.Columns, key.Columns) }
		if catalog.HasName(key.Columns, column) && !slices.ContainsFunc(old.ForeignKeys, same) {
			r.add(ChangedConstraint, "what it writes to %s.%s must now be in %s", now.Name, column, key.Target)
		}
	}
	for _, key := range newKeys(old, now) {
		if catalog.HasName(key.Columns, column) {
			r.add(ChangedConstraint, "what it writes to %s (%s) must now be unique", now.Name, strings.Join(key.Columns, ", "))
		}
	}
}

// newKeys returns the unique keys of one version of a table that the other lacks under any name.
func newKeys(old, now *catalog.Table) []catalog.Index {
	if old.Origin != catalog.FromDDL || now.Origin != catalog.FromDDL {
		return nil
	}
	return slices.DeleteFunc(now.UniqueKeys(), func(key catalog.Index) bool {
		return slices.ContainsFunc(old.UniqueKeys(), func(other catalog.Index) bool {
			return catalog.SameNames(other.Columns, key.Columns) && other.Partial == key.Partial
		})
	})
}

// upserts reports a key that an insert gave way to, and that is gone: the insert now adds a second row.
func (r reviewer) upserts() {
	for _, n := range r.needs {
		if n.Kind != need.Upserts {
			continue
		}
		old, now := r.before.table(r.subject, n.Table), r.after.table(r.subject, n.Table)
		if old == nil || now == nil {
			continue
		}
		for _, key := range newKeys(now, old) {
			if index := now.Index(key.Name); index == nil || !index.Unique || len(index.Columns) != len(key.Columns) {
				r.add(ChangedConstraint, "it may rely on %s (%s) being unique, which it no longer is", now.Name,
					strings.Join(key.Columns, ", "))
			}
		}
	}
}

// routines reports those that the statement calls, and that now take or return something else.
func (r reviewer) routines() {
	for _, n := range r.needs {
		if n.Kind != need.Names || n.Object.Kind != catalog.Function {
			continue
		}
		old, now := r.before.callable(r.subject, n.Object), r.after.callable(r.subject, n.Object)
		sameInputs := func(a, b *catalog.Code) bool { return slices.EqualFunc(a.Inputs, b.Inputs, catalog.SameType) }
		switch {
		case old == nil || now == nil:
		case !slices.EqualFunc(old, now, sameInputs):
			r.add(ChangedType, "the parameters of %s change, or it gains an overload", n.Object.Name)
		case old[0].Result != "" && now[0].Result != "" && !catalog.SameType(old[0].Result, now[0].Result):
			r.add(ChangedType, "what %s returns changes from (%s) to (%s)", n.Object.ObjectName, old[0].Result, now[0].Result)
		}
	}
}

// callable returns the overloads that a call could mean, by the number of its arguments.
func (a *audit) callable(s subject, call catalog.Mention) (overloads []*catalog.Code) {
	for _, c := range a.scope(s).Catalogs() {
		procedure := catalog.ObjectName{Kind: catalog.Procedure, Name: call.Name}
		for _, o := range slices.Concat(c.Find(call.ObjectName), c.Find(procedure)) {
			if o.Code != nil && (call.Arguments < 0 || o.Code.Least <= call.Arguments && call.Arguments <= o.Code.Most) {
				overloads = append(overloads, o.Code)
			}
		}
	}
	return overloads
}

func (r reviewer) partitions(old, now *catalog.Table) {
	if old.PartitionKey == nil {
		return
	}
	before, after := r.before.catalogOf(old), r.after.catalogOf(now)
	if before != nil && after != nil && len(after.Children(now)) < len(before.Children(old)) {
		r.add(ChangedConstraint, "%s loses a partition, so some rows may no longer fit it", now.Name)
	}
}

func (a *audit) catalogOf(t *catalog.Table) *catalog.Catalog {
	for _, d := range a.layout.Databases {
		if d.Catalog.Table(t.Name) == t {
			return d.Catalog
		}
	}
	return nil
}

func (a *audit) enumValues(t *catalog.Table, column *catalog.Column) []string {
	if c := a.catalogOf(t); c != nil {
		return c.ElementValues(column)
	}
	return nil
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
