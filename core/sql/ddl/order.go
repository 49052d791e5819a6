package ddl

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
)

// atOnce orders the actions of one ALTER TABLE so that making them one by one has the effect of making them together:
// each names the table's parts as they were, so a name that one frees another may take.
func atOnce(changes []catalog.Change, mysql bool) []catalog.Change {
	var dropped, taken []string
	addsKey, addsColumn := false, false
	for i := range changes {
		switch change := &changes[i]; change.Op {
		case catalog.DropColumn:
			dropped = append(dropped, change.Name)
		case catalog.AddColumn, catalog.RenameColumn, catalog.RedefineColumn:
			if !catalog.SameName(change.Name, change.Column.Name) {
				taken = append(taken, change.Column.Name)
			}
			addsColumn = addsColumn || change.Op == catalog.AddColumn
			addsKey = addsKey || change.Column.Primary || change.Op == catalog.RedefineColumn
		case catalog.AddPrimaryKey, catalog.AddIndex:
			addsKey = true
		default:
		}
	}
	var setAside []catalog.Change
	for i := range changes {
		change := &changes[i]
		change.Together, change.Replace = dropped, addsColumn && change.Op == catalog.DropColumn
		if mysql && phase(change) == dropsKey && (addsKey || dropped != nil) {
			change.Unchecked = true
		}
		renames := change.Op == catalog.RenameColumn || change.Op == catalog.RedefineColumn
		if renames && catalog.HasName(taken, change.Name) {
			aside := *change
			aside.Op, aside.Column = catalog.RenameColumn, catalog.Column{Name: change.Name + " (old)"}
			setAside, change.Name = append(setAside, aside), aside.Column.Name
		}
	}
	changes = append(setAside, changes...)
	slices.SortStableFunc(changes, func(a, b catalog.Change) int { return cmp.Compare(phase(&a), phase(&b)) })
	return changes
}

// The phases of an ALTER TABLE.
const (
	dropsForeignKey = iota
	dropsKey
	dropsColumn
	changesColumn
	addsConstraint
	renamesTable
)

func phase(change *catalog.Change) int {
	switch change.Op {
	case catalog.DropForeignKey:
		return dropsForeignKey
	case catalog.DropConstraint, catalog.DropIndex, catalog.DropPrimaryKey:
		return dropsKey
	case catalog.DropColumn:
		return dropsColumn
	case catalog.AddPrimaryKey, catalog.AddForeignKey, catalog.AddIndex, catalog.AddCheck:
		return addsConstraint
	case catalog.RenameTable:
		return renamesTable
	default:
		return changesColumn
	}
}
