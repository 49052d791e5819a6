package orm

import "github.com/cascade-graph/cascade/plugin-sdk/fact"

// Persist inserts an instance of e or of a subclass, and what cascades from it.
func (p Plan) Persist(e *Entity) { p.do(e, persist) }

// Save persists a new instance or merges a detached one, whichever it is given.
func (p Plan) Save(e *Entity) { p.do(e, save) }

func (p Plan) save(e *Entity) {
	p.store(e, Persist|Merge)
	// A merge first reads the row. What that read fetches eagerly is seldom new to
	// the caller, who has usually loaded the instance, and is not read at all for a new one.
	p.At(fact.SoundSet, "merge").Scan(e)
	p.At(fact.Heuristic, "merge").Load(e)
}

func (p Plan) store(e *Entity, operations Cascade) {
	for _, member := range e.Family() {
		plan := p.Whole()
		if member != e {
			plan = plan.At(fact.SoundSet, "subclass")
		}
		for i, row := range member.Rows {
			// Only the first row can have its key made by the database. The others are given it.
			plan.Touch(fact.Insert, row.Table)
			plan.Maybe(i == 0 && len(member.With(MayDefault)) > 0).Touch(fact.Insert, row.Table, row.Key...)
			if i == 0 {
				plan.Touch(fact.Insert, row.Table, member.Discriminator, member.SoftDelete)
			}
		}
		for _, a := range p.resolve.flatten(member.Attributes) {
			plan.storeAttribute(a, operations)
		}
		if member.Open {
			plan.Maybe(true).Touch(fact.Insert, member.Primary.Table, fact.AllColumns)
		}
	}
}

func (p Plan) storeAttribute(a *Attribute, operations Cascade) {
	switch {
	case !a.IsLink() || a.InRow():
		if !a.Is(NoInsert) {
			p.Maybe(a.Is(MayDefault)).Columns(fact.Insert, a)
		} else if operations&Merge != 0 && !a.Is(NoUpdate) {
			p.Columns(fact.Write, a)
		}
	default:
		p.At(fact.SoundSet, "association").relink(a, operations&Merge != 0)
	}
	cascade := p.At(fact.SoundSet, "cascade")
	if a.Cascade&operations&Merge != 0 {
		cascade.Save(a.Target)
	} else if a.Cascade&operations != 0 {
		cascade.Persist(a.Target)
	}
	if a.Is(RemovesOrphans) && operations&Merge != 0 {
		p.At(fact.SoundSet, "orphan-removal").Remove(a.Target)
	}
}

// relink writes the rows or foreign keys that tie the members of a collection to its owner.
func (p Plan) relink(a *Attribute, existing bool) {
	if a.Link.Inverse {
		if len(a.Link.Extra) > 0 {
			p.Touch(fact.Write, a.Table, a.Link.Extra...)
		}
		return
	}
	mode := fact.Write
	if a.OwnsTable() {
		mode = fact.Insert
		if existing {
			p.unlink(a)
			p.Whole().Touch(fact.Read, a.Table, a.Link.Extra...)
			p.Whole().Columns(fact.Read, a)
		}
	} else if a.Is(NoInsert) && a.Is(NoUpdate) {
		return
	}
	p.Touch(mode, a.Table, a.Link.Near...)
	p.Touch(mode, a.Table, a.Link.Extra...)
	p.Columns(mode, a)
	p.Columns(mode, a.Parts...)
}

// Change flushes a new value of one attribute of a managed instance.
func (p Plan) Change(e *Entity, changed *Attribute) {
	for _, a := range p.resolve.flatten([]*Attribute{changed}) {
		inRow := !a.IsLink() || a.InRow()
		switch {
		case !inRow:
			p.relink(a, true)
			if !a.Link.Inverse && len(e.With(Version)) > 0 {
				p.updateRow(e) // a collection that it owns counts towards its version
			}
		case !a.Is(Key|NoUpdate) && !e.Immutable && a.Formula == "":
			p.Columns(fact.Write, a)
			p.updateRow(e)
		}
		if a.Cascade&Persist != 0 {
			p.At(fact.SoundSet, "cascade").Persist(a.Target)
		}
		if a.Is(RemovesOrphans) {
			p.At(fact.SoundSet, "orphan-removal").Remove(a.Target)
		}
	}
}

// updateRow adds what the update of a changed instance writes besides the change.
func (p Plan) updateRow(e *Entity) {
	p.Whole().Columns(fact.Write, e.With(SetOnUpdate)...)
	if e.UpdatesWholeRow {
		p.do(e, update)
	}
}

func (p Plan) update(e *Entity) {
	p.unchanged = true
	for _, member := range e.Family() {
		p.Maybe(member != e).AllColumns(fact.Write, member, Key|NoUpdate|SetOnUpdate)
	}
}

// unlink deletes an owner's rows from a join table or a collection table.
func (p Plan) unlink(a *Attribute) {
	p.Touch(fact.Delete, a.Table)
	p.Whole().Touch(fact.Read, a.Table, a.Link.Near...)
}

// ChangeAll flushes a managed instance of which any attribute may have changed.
func (p Plan) ChangeAll(e *Entity) {
	for _, a := range e.Attributes {
		p.Whole().Change(e, a)
	}
}

// Remove deletes instances one by one, so that removal cascades.
func (p Plan) Remove(e *Entity) { p.do(e, remove) }

func (p Plan) remove(e *Entity) {
	p.Use(Path{Entity: e})
	if e.DeleteSQL == "" {
		p.DeleteRows(e)
	} else {
		p.AddSQL(e.DeleteSQL)
	}
	for _, member := range e.Family() {
		for _, a := range p.resolve.flatten(member.Attributes) {
			p.release(a)
		}
	}
}

func (p Plan) release(a *Attribute) {
	if a.Cascade&Remove != 0 || a.Is(RemovesOrphans) {
		cascade := p.At(fact.SoundSet, "cascade")
		cascade.Join(a.Path())
		cascade.Scan(a.Target)
		cascade.Remove(a.Target)
	}
	switch plan := p.At(fact.SoundSet, "association"); {
	case !a.IsLink() || a.InRow() || a.Link.Inverse:
	case a.OwnsTable():
		plan.unlink(a)
	default:
		plan.relink(a, true)
	}
}

// DeleteRows deletes in bulk, which cascades to nothing but the entity's own join and collection tables.
func (p Plan) DeleteRows(e *Entity) {
	if e == nil {
		return
	}
	for _, member := range e.Family() {
		if member.SoftDelete != "" && len(member.Rows) > 0 {
			p.Touch(fact.Write, member.Rows[0].Table, member.SoftDelete)
			continue
		}
		for _, row := range member.Rows {
			p.Touch(fact.Delete, row.Table)
		}
		for _, a := range p.resolve.flatten(member.Attributes) {
			if a.OwnsTable() && !a.Link.Inverse {
				p.At(fact.SoundSet, "association").unlink(a)
			}
		}
	}
}
