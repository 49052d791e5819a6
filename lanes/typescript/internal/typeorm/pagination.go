package typeorm

import (
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
)

// paginate reads the libraries that run a find on a repository. A query builder
// that is given to them is a statement where it is made.
func paginate(u *script.Unit, site *script.Site) {
	var source *eval.Value
	var read func(*reader, *entity)
	switch options := func() *eval.Value { return u.Arg(site.Args, 2) }; {
	case site.Callee.Is("nestjs-typeorm-paginate", "paginate"):
		source, read = u.Arg(site.Args, 0), func(r *reader, e *entity) { r.find(e, eval.With(options())) }
	case site.Callee.Is("nestjs-paginate", "paginate"):
		source, read = u.Arg(site.Args, 1), func(r *reader, e *entity) { r.configuredPage(e, options()) }
	default:
		return
	}
	if !isSession(source) {
		u.Need(source)
		return
	}
	named, _ := subject(u, source, eval.With())
	for _, e := range entities(u, named, source) {
		r := reader{Builder: statement.Builder{Unit: u, Call: site.Node, Standalone: true}}
		r.Name = e.class.Text() + ".paginate"
		read(&r, e)
		r.Emit(site.Alternative)
	}
}

// configuredPage reads a PaginateConfig, which loads eager relations only if told to.
func (r *reader) configuredPage(e *entity, config *eval.Value) {
	option := func(name string) *eval.Value { return statement.Option(r.Unit, config, name) }
	r.visible(e)
	r.wholeRow(e)
	r.filter(e, option("where"), "where")
	r.relations(e, option("relations"), eval.Undefined)
	if option("loadEagerRelations").Text == "true" {
		r.eager(e)
	}
}
