package typeorm

import (
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// paginate reads the libraries that run a find on a repository. A query builder
// that is given to them is a statement where it is made.
func paginate(u *script.Unit, site *script.Site) {
	var source *eval.Value
	var read func(ormcall.Query, *orm.Entity)
	switch options := func() *eval.Value { return u.Arg(site.Args, 2) }; {
	case site.Callee.Is("nestjs-typeorm-paginate", "paginate"):
		source, read = u.Arg(site.Args, 0), func(q ormcall.Query, e *orm.Entity) { find(q, e, eval.With(options())) }
	case site.Callee.Is("nestjs-paginate", "paginate"):
		source, read = u.Arg(site.Args, 1), func(q ormcall.Query, e *orm.Entity) { configuredPage(q, e, options()) }
	default:
		return
	}
	if !isSession(source) {
		u.Need(source)
		return
	}
	named, _ := subject(u, source, eval.With())
	for _, e := range entities(u, named, source) {
		q := newQuery(statement.Builder{Unit: u, Call: site.Node, Standalone: true}).Maybe(site.Alternative)
		read(q, e)
		q.Emit(e.Name + ".paginate")
	}
}

// configuredPage reads a PaginateConfig, which loads eager relations only if told to.
func configuredPage(q ormcall.Query, e *orm.Entity, config *eval.Value) {
	where(q, e, config)
	selection(q, e, eval.Undefined)
	loadRelations(q, e, q.Option(config, "relations"), eval.Undefined)
	if q.Option(config, "loadEagerRelations").Text == "true" {
		loadEager(q, e)
	}
}
