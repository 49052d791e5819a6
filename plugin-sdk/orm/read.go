package orm

import "github.com/cascade-graph/cascade/plugin-sdk/fact"

// From puts an entity in a query's FROM clause.
func (p Plan) From(e *Entity) Path {
	if !p.First(e, "from") {
		return p.Root(e)
	}
	for _, member := range e.Family() {
		if len(member.Rows) == 0 || (member != e && len(e.Rows) > 0 && member.Rows[0].Table == e.Rows[0].Table) {
			continue
		}
		p.Touch(fact.Read, member.Primary.Table)
		p.Restrict(member)
	}
	return p.Root(e)
}

// Restrict reads what limits an update or a delete to the entity's rows. From does so for a query.
func (p Plan) Restrict(e *Entity) {
	if e == nil || len(e.Rows) == 0 {
		return
	}
	root := e.Rows[0].Table
	if e.SoftDelete != "" {
		p.Touch(fact.Read, root, e.SoftDelete)
	}
	if e.Parent != nil && e.Discriminator != "" {
		p.Touch(fact.Read, root, e.Discriminator)
	}
	if e.Restriction != "" {
		p.AddSQL("SELECT 1 FROM " + root + " WHERE " + e.Restriction)
	}
}

// Join joins the relation at the end of a path and returns what it leads to.
func (p Plan) Join(path Path) Path {
	path.resolve = p.resolve
	for _, a := range path.Attributes {
		if a.IsLink() {
			a = p.resolve.complete(a)
			p.join(a.Table, a.Link.Near, a.Link.Owner)
			p.join(a.Table, a.Link.Far, a.Link.Target)
			p.From(a.Target)
		}
	}
	if target := path.Target(); target != nil {
		return p.Root(target)
	}
	return path
}

// Use reads a path as a predicate, an ordering or a function's argument does.
func (p Plan) Use(path Path) {
	if path.Entity != nil {
		for _, member := range path.Entity.Family() {
			if member == path.Entity || len(path.Entity.Rows) == 0 {
				p.Touch(fact.Read, member.Primary.Table, member.Primary.Key...)
			}
		}
	}
	for _, a := range p.resolve.flatten(path.Attributes) {
		switch {
		case a.Formula != "":
			p.AddSQL("SELECT " + a.Formula + " FROM " + a.Table)
		case a.IsLink():
			p.join(a.Table, a.Link.Near, a.Link.Owner)
			p.Touch(fact.Read, a.Table, a.Link.Far...)
			p.Touch(fact.Read, a.Table, a.Column.Name)
		default:
			p.Touch(fact.Read, a.Table, a.Column.Name)
		}
	}
}

// Select reads a path as a query's result or a fetch: whole, if it is an entity.
func (p Plan) Select(path Path) {
	p.Load(path.Entity)
	for _, a := range p.resolve.flatten(path.Attributes) {
		one := a.Path()
		if !a.IsLink() {
			p.Use(one)
			continue
		}
		p.Join(one)
		p.Touch(fact.Read, a.Table, a.Column.Name)
		p.Touch(fact.Read, a.Table, a.Link.Extra...)
		p.Whole().readRow(a.Parts)
		p.Whole().fetchEager(a.Parts)
		p.Load(a.Target)
	}
}

// Load reads whole instances, with everything that is fetched eagerly.
func (p Plan) Load(e *Entity) {
	if p.defersEager {
		p.Scan(e)
		p.defersEager = false
		p = p.Maybe(true)
	}
	p.do(e, load)
}

// DeferringEager returns the plan for a query with a fetch graph, which loads eager relations only when used.
func (p Plan) DeferringEager() Plan {
	p.defersEager = true
	return p
}

func (p Plan) load(e *Entity) {
	p.Scan(e)
	for _, member := range e.Family() {
		p.Whole().fetchEager(member.Attributes)
	}
}

// Scan reads any column of the entity's own rows, as a condition made at run time may.
func (p Plan) Scan(e *Entity) { p.do(e, scan) }

func (p Plan) scan(e *Entity) {
	whole := p.Whole()
	if p.declaring != "" {
		p = whole // a statement that names the entity has these accesses itself
	}
	p.From(e)
	for _, member := range e.Family() {
		for i, row := range member.Rows {
			if i == 0 {
				whole.Touch(fact.Read, row.Table, member.Discriminator)
			} else {
				whole.join(row.Table, row.Key, member.Rows[0])
			}
		}
		whole.readRow(member.Attributes)
		if member.Open {
			whole.Maybe(true).Touch(fact.Read, member.Primary.Table, fact.AllColumns)
		}
	}
}

func (p Plan) readRow(attributes []*Attribute) {
	for _, a := range p.resolve.flatten(attributes) {
		if (!a.IsLink() || a.InRow()) && !a.Is(NoSelect) {
			p.Use(a.Path())
		}
		if a.Is(LoadsKeys) {
			p.LoadKeys(a)
		}
	}
}

// LoadKeys reads the keys of a relation's targets, and not the targets themselves.
func (p Plan) LoadKeys(a *Attribute) {
	a = p.resolve.complete(a)
	if a.InRow() || a.Target == nil {
		p.Use(a.Path())
		return
	}
	p.Use(p.Join(a.Path()))
	if !a.OwnsTable() {
		p.Columns(fact.Read, a.Target.With(DefaultOrder)...)
	}
}

func (p Plan) fetchEager(attributes []*Attribute) {
	for _, a := range Flatten(attributes) {
		if a.IsLink() && !a.Is(Lazy) {
			p.At(fact.Exact, "eager-fetch").Select(a.Path())
		}
	}
}

// Find loads an instance by its identifier.
func (p Plan) Find(e *Entity) {
	p.Use(p.From(e))
	p.Load(e)
}

// Refer makes a proxy for an instance, which is loaded only if more than its identifier is used.
func (p Plan) Refer(e *Entity) { p.Maybe(true).Find(e) }

// FetchEager loads the relations of instances that native SQL has returned.
func (p Plan) FetchEager(e *Entity) { p.Maybe(true).fetchEager(e.Attributes) }

// Fetch loads each relation along a path, as an entity graph does.
func (p Plan) Fetch(from Path, names ...string) bool {
	from.resolve = p.resolve
	for _, name := range names {
		from = from.Child(name)
		p.Select(from)
	}
	return from.Known()
}
