package schema

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
)

// A repository holds SQL for more than its own database: a dump for a service that it is tested
// against, a sample, the schema of a second application. The tables that the code names tell them apart.

// A tableSet holds names without their schema, as tableKey spells them.
type tableSet map[string]bool

func tableKey(name string) string { return databaseName(catalog.Unquote(name)) }

// countIn counts the names that the other set has too.
func (s tableSet) countIn(other tableSet) int {
	n := 0
	for name := range s {
		n += count(other[name])
	}
	return n
}

func (s tableSet) without(other tableSet) tableSet {
	rest := tableSet{}
	for name := range s {
		if !other[name] {
			rest[name] = true
		}
	}
	return rest
}

// namedBy returns the tables named by a module and by those that can run with it.
func (p *project) namedBy(module string) tableSet {
	if p.named[module] == nil {
		p.named[module] = tableSet{}
		for _, m := range p.Modules {
			if !p.related(module, m.Name) {
				continue
			}
			for _, name := range m.Tables {
				p.named[module][tableKey(name)] = true
			}
		}
	}
	return p.named[module]
}

// tables returns every name that the unit gives a table.
func (u *unit) tables() tableSet {
	if u.names == nil {
		u.names = tableSet{}
		for change := range u.all {
			switch change.Op {
			case catalog.CreateTable:
				u.names[tableKey(change.Table.Name)] = true
			case catalog.RenameTable:
				u.names[tableKey(change.To.Name)] = true
			}
		}
	}
	return u.names
}

// usage counts the unit's tables that the code names.
func (l *load) usage(u *unit) int { return u.tables().countIn(l.namedBy(u.owner)) }

// withoutUnrelated leaves out the dumps that are of another system's database.
func (l *load) withoutUnrelated(units []*unit) []*unit {
	usage := make(map[*unit]int, len(units))
	for _, u := range units {
		usage[u] = l.usage(u)
	}
	kept := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return l.isUnrelated(u, units, usage) })
	for _, u := range units {
		e := u.steps[0].entry
		if !slices.ContainsFunc(kept, func(other *unit) bool { return other.steps[0].entry == e }) {
			e.leftOut = forUnrelated
		}
	}
	return kept
}

func (l *load) isUnrelated(u *unit, units []*unit, usage map[*unit]int) bool {
	e := u.steps[0].entry
	if u.role != dump || e.Explicit || len(u.tables()) == 0 || l.configured(e.Path) != nil ||
		l.claimants[u.database] != nil {
		return false
	}
	named, used := l.namedBy(u.owner), usage[u]
	var best *unit
	for _, other := range units {
		if usage[other] > max(used, usage[best]) && l.related(u.owner, other.owner) {
			best = other
		}
	}
	switch {
	case used == 0 && resembles(u.tables(), named):
		return false
	case used == 0 && isBesideTheProduct(e.inside):
		return true
	case best == nil:
		// One unknown table may be a mistake in the code. Several, and none known, mean another schema.
		return used == 0 && len(named) > 1 && stemOf(e.Path) != "schema"
	case u.tables().without(best.tables()).countIn(named) > 0 || len(u.tables().without(best.tables())) == 0:
		return false
	}
	otherDialect := u.dialect != "" && best.dialect != "" && u.dialect.Family() != best.dialect.Family()
	sideBySide := path.Dir(e.Path) == path.Dir(best.steps[0].entry.Path) // which makes them two databases
	return otherDialect && used == 0 || !sideBySide && contradicts(u, best)
}

// resembles reports whether many of the tables are named but for a prefix or a suffix,
// as when the code has a naming strategy that its lane does not know.
func resembles(tables, named tableSet) bool {
	alike := 0
	for table := range tables {
		for name := range named {
			if strings.Contains(name, table) || strings.Contains(table, name) {
				alike++
				break
			}
		}
	}
	return 2*alike >= len(tables)
}

// isBesideTheProduct recognises the folders for samples and for a developer's own services.
func isBesideTheProduct(inside string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(inside)), "/"), func(dir string) bool {
		return isOneOf(dir, "dev", ".devcontainer", "example", "examples", "sample", "samples", "vendor",
			"third-party", "third_party")
	})
}

// contradicts reports whether two units have tables of one name, most of whose columns differ.
func contradicts(a, b *unit) bool {
	columns := map[[2]string]bool{}
	for change := range b.all {
		switch change.Op {
		case catalog.AddColumn:
			columns[[2]string{tableKey(change.Table.Name), tableKey(change.Column.Name)}] = true
		case catalog.CreateTable:
			for _, c := range change.Definition.Columns {
				columns[[2]string{tableKey(change.Table.Name), tableKey(c.Name)}] = true
			}
		}
	}
	balance, shared := 0, false
	for change := range a.all {
		if table := tableKey(change.Table.Name); change.Op == catalog.CreateTable && b.tables()[table] {
			for _, c := range change.Definition.Columns {
				balance, shared = balance+2*count(columns[[2]string{table, tableKey(c.Name)}])-1, true
			}
		}
	}
	return shared && balance <= 0
}

// prefers reports whether a module names tables that only a has, and none that only b has.
func (p *project) prefers(module string, a, b tableSet) bool {
	named := p.namedBy(module)
	return a.without(b).countIn(named) > 0 && b.without(a).countIn(named) == 0
}

// serveDifferentModules reports whether each of two sets of tables has a module that prefers it.
func (p *project) serveDifferentModules(a, b tableSet) bool {
	serves := func(a, b tableSet) bool {
		return slices.ContainsFunc(p.Modules, func(m Module) bool { return m.UsesData && p.prefers(m.Name, a, b) })
	}
	return serves(a, b) && serves(b, a)
}

func (d *Database) tables() tableSet {
	names := tableSet{}
	for _, t := range d.Catalog.Tables {
		names[tableKey(t.Name.Name)] = true
	}
	return names
}

// settle chooses among databases that the configuration leaves equally likely and that share
// table names: by the other tables that the module names, or else by which is named after it.
func (s *Scope) settle(p *project) {
	isNamesake := func(d *Database) bool {
		name := databaseName(path.Base(s.Application))
		return name == d.Name || name == databaseName(d.Stem)
	}
	before := slices.Clone(s.visible)
	for i, v := range before {
		outdone := slices.ContainsFunc(before, func(other visible) bool {
			if other.Database == v.Database || other.tier != v.tier || v.tier >= tierForeign {
				return false
			}
			own, others := v.tables(), other.tables()
			untold := own.without(others).countIn(p.namedBy(s.module)) == 0
			// With no other application to use it, the second database may be this one's too.
			mayUse := func(m Module) bool {
				return m.UsesData && !p.related(m.Name, s.module) && !p.prefers(m.Name, others, own)
			}
			return own.countIn(others) > 0 && slices.ContainsFunc(p.Modules, mayUse) &&
				(p.prefers(s.module, others, own) || untold && isNamesake(other.Database) && !isNamesake(v.Database))
		})
		if outdone {
			s.visible[i].tier = tierForeign
		}
	}
	slices.SortStableFunc(s.visible, func(a, b visible) int { return int(a.tier) - int(b.tier) })
}
