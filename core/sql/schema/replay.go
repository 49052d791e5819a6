package schema

import (
	"errors"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
)

// A replay applies units to one database.
type replay struct {
	*load
	*Database
	// inOrder says that the changes being applied run as they are replayed, so that the server would meet their
	// obstacles. fromNothing says that they also built all that is there.
	inOrder, fromNothing bool
}

// run applies the dumps, then the migrations that they do not already reflect,
// then what loose scripts add to tables that are not their own.
func (r *replay) run(units []*unit) {
	type leftover struct {
		step   step
		change *catalog.Change
	}
	var leftovers []leftover
	editions := map[string]bool{}
	for _, u := range units {
		if u.role != dump || r.explicit {
			r.migrate(u)
			continue
		}
		name := edition(u.steps[0].entry.Path)
		if editions[name] && 2*r.repeated(u) > u.created() {
			continue
		}
		editions[name] = true
		own, contributes := map[string]bool{}, u.created() == 0 || u.created() > r.repeated(u)
		for _, s := range u.steps {
			for i := range s.changes {
				if change := &s.changes[i]; change.Table.Name == "" && !change.ShapesTable() {
					r.applyDumped(s, change, contributes)
				} else if !r.applyOwn(s, change, own) {
					leftovers = append(leftovers, leftover{s, &s.changes[i]})
				}
			}
		}
	}
	for _, l := range leftovers {
		r.add(l.step, l.change)
	}
}

// repeated counts the tables that a unit creates and the database already has.
func (r *replay) repeated(u *unit) int {
	n := 0
	for change := range u.all {
		n += count(change.Op == catalog.CreateTable && r.Catalog.Table(change.Table) != nil)
	}
	return n
}

// applyOwn applies a dump's change to a table that it creates. own tells the
// tables that it was first to create from those that a more trusted dump has.
func (r *replay) applyOwn(s step, change *catalog.Change, own map[string]bool) (handled bool) {
	key := r.Catalog.Key(change.Table)
	if _, seen := own[key]; !seen && change.Op == catalog.CreateTable {
		own[key] = r.Catalog.Table(change.Table) == nil
	}
	isOwn, created := own[key]
	if isOwn {
		r.apply(s, change)
		if change.Op == catalog.RenameTable {
			own[r.Catalog.Key(change.To)] = true
		}
	}
	return created
}

func (r *replay) apply(s step, change *catalog.Change) {
	r.use(s)
	c := r.Catalog
	known := len(c.Obstacles)
	err := lineage.Apply(c, change)
	if !r.inOrder {
		c.Obstacles = c.Obstacles[:known]
	} else if err != nil && r.fromNothing && r.Partial == "" {
		c.NoteMisfit(change, err)
	}
	if errors.Is(err, catalog.ErrNoTable) && change.Op != catalog.DropTable && r.Partial == "" {
		r.Partial = change.Place.File + " changes " + change.Table.String() + ", which no schema file creates"
	}
}

func (r *replay) use(s step) {
	if s.entry.used {
		return
	}
	r.report.Diagnostics = append(r.report.Diagnostics, s.faults...)
	for _, e := range append([]*entry{s.entry}, s.included...) {
		if e.used = true; e.script != nil && e.script.Dynamic {
			r.Unsure = e.Path + " builds DDL at run time"
		}
	}
	if s.faults != nil {
		r.Unsure = s.faults[0].File + " was not fully understood"
	}
}

// add applies a change only as far as it adds to the schema. A script that may
// be older than the dump must not take anything away.
func (r *replay) add(s step, change *catalog.Change) {
	t := r.Catalog.Target(change)
	if !change.ShapesTable() {
		r.addObject(s, change)
		return
	}
	addition := *change
	switch change.Op {
	case catalog.CreateTable:
		if t != nil {
			return
		}
	case catalog.AddColumn:
		if t != nil && t.Column(change.Column.Name) != nil {
			return
		}
	case catalog.AddForeignKey, catalog.AddPrimaryKey, catalog.CommentTable, catalog.CommentColumn, catalog.LoseTrack:
	case catalog.RedefineColumn, catalog.RenameColumn:
		if r.evidence(change) < 0 { // the rename may well have been run
			addition.Op = catalog.LoseTrack
		} else if addition.Op = catalog.CommentColumn; change.Column.Comment == "" {
			return
		}
	default:
		return
	}
	if t != nil || change.Op == catalog.CreateTable {
		r.apply(s, &addition)
	}
}

func (r *replay) migrate(u *unit) {
	steps := u.steps
	overDump := len(r.Catalog.Tables) > 0
	switch {
	case !overDump || r.explicit && u.role != upgrade:
	case u.role == managed && r.isWhole(u):
		r.makeWay(u)
	default:
		reflected := r.reflected(steps)
		if u.role != upgrade {
			r.replayRoutines(steps[:reflected])
		}
		steps = steps[reflected:]
	}
	r.inOrder, r.fromNothing = u.role == managed || u.role == numbered, !overDump
	defer func() { r.inOrder = false }()
	onlyAdds := overDump && u.role == upgrade && !r.explicit
	for _, s := range steps {
		if !onlyAdds {
			r.Replayed = append(r.Replayed, s.entry.Path)
			for _, included := range s.included {
				r.Replayed = append(r.Replayed, included.Path)
			}
		}
		for i := range s.changes {
			change := s.changes[i]
			// A dump shows whether it has a table or column, and not how far it is with the rest.
			if overDump && (!change.ShapesTable() || change.Op == catalog.AddPrimaryKey) {
				change.Optional = true
			} else if overDump && change.Op == catalog.CreateTable && change.Kind == catalog.ViewKind {
				change.Kind = ""
			}
			if onlyAdds {
				r.add(s, &change)
			} else {
				r.apply(s, &change)
			}
		}
	}
}

// makeWay forgets a dump's copies of the tables that a series creates.
func (r *replay) makeWay(u *unit) {
	var dumps []string
	for change := range u.all {
		if t := r.Catalog.Table(change.Table); t != nil && change.Op == catalog.CreateTable {
			dumps = append(dumps, t.Place.File)
			delete(r.Catalog.Tables, r.Catalog.Key(t.Name))
		}
	}
	for _, file := range dumps {
		r.byPath[file].used = false
	}
	for _, t := range r.Catalog.Tables {
		r.byPath[t.Place.File].used = true
	}
}

// isWhole reports whether a series builds, from an empty database, most of what is there.
func (r *replay) isWhole(u *unit) bool {
	scratch := catalog.New(r.Catalog.Dialect, r.Catalog.Defaults...)
	for change := range u.all {
		if errors.Is(scratch.Apply(change), catalog.ErrNoTable) {
			return false
		}
	}
	return 2*r.repeated(u) > len(r.Catalog.Tables)
}

// reflected returns how many of the first steps the schema already shows: the
// point before which most changes are there, and after which most are not.
func (r *replay) reflected(steps []step) int {
	sums := make([]int, len(steps)+1)
	for n, s := range steps {
		sums[n+1] = sums[n]
		for i := range s.changes {
			sums[n+1] += r.evidence(&s.changes[i])
		}
	}
	return slices.Index(sums, slices.Max(sums))
}

// evidence is 1 if the schema shows a change's effect, -1 if it shows that the
// change is still to come, and 0 if it cannot tell.
func (r *replay) evidence(change *catalog.Change) int {
	t := r.Catalog.Target(change)
	sign := func(done bool) int { return 2*count(done) - 1 }
	switch {
	case change.Op == catalog.CreateTable:
		return sign(t != nil)
	case change.Op == catalog.RenameTable:
		return count(r.Catalog.Table(change.To) != nil) - count(t != nil)
	case change.Op == catalog.DropTable:
		return count(t == nil) - count(t != nil && !change.Optional)
	case t == nil:
		return 0
	case change.Op == catalog.AddColumn:
		return sign(t.Column(change.Column.Name) != nil)
	case change.Op == catalog.DropColumn:
		return sign(t.Column(change.Name) == nil)
	case change.Op == catalog.RenameColumn || change.Op == catalog.RedefineColumn:
		return count(t.Column(change.Column.Name) != nil) - count(t.Column(change.Name) != nil)
	}
	return 0
}
