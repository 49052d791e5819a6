package typeorm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rawsql"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const pkg = "typeorm"

// Framework is TypeORM.
var Framework = script.Framework{
	Survey: survey, File: file, Call: call, Reference: lazyLoad, Result: result, Injected: injected, This: extension,
}

func repositoryFor(u *script.Unit, class *eval.Value) *eval.Value {
	repository := eval.Library(pkg, "Repository#")
	repository.Items = []*eval.Value{u.InstanceOf(class)}
	return repository
}

func injected(u *script.Unit, n ir.Node) *eval.Value {
	for _, d := range decorator.Of(u, n, nil) {
		if d.Name != "InjectRepository" || !d.From("@nestjs/typeorm") && !d.From("typeorm-typedi-extensions") {
			continue
		}
		// In 0.2 the token may be a custom repository, and the written type then says all.
		if class := d.Arg(u, 0); entityOf(u, class.Node) != nil && u.Type(n.Get(ir.Type), nil).Kind != eval.Instance {
			return repositoryFor(u, class)
		}
	}
	return nil
}

// extension gives "this" inside repository.extend({…}).
func extension(u *script.Unit, fn ir.Node) *eval.Value {
	call := fn.Parent().Parent().Parent()
	if call.Kind() != ir.Call || call.Get(ir.Callee).Text() != "extend" || !u.Eval(call.Get(ir.Callee), nil).From(pkg) {
		return nil
	}
	return u.Eval(call, nil)
}

func result(u *script.Unit, call *eval.Value) *eval.Value {
	if folded := foldCase(u, call); folded != nil || !call.From(pkg) || !strings.HasSuffix(call.Path, ")") {
		return folded
	}
	switch method := methodOf(call.Base); method {
	case "extend":
		return eval.Merge(call.Base.Base, u.Arg(call.Args, 0))
	case "getCustomRepository":
		return u.InstanceOf(u.Arg(call.Args, 0))
	case "withRepository":
		return u.Arg(call.Args, 0)
	case "merge":
		if call.Base.Base == nil || !isSession(call.Base.Base) {
			return nil
		}
		_, args := subject(u, call.Base.Base, call.Args)
		return u.Arg(args, 0)
	default:
		return rows(u, call, method)
	}
}

var (
	returningLists = strings.Fields("find findBy findByIds getMany findAndCount findAndCountBy getManyAndCount")
	// makers return an entity with the values that they are given.
	makers = []string{"create", "preload", "save"}
)

// rows gives the entities that a call returns, so that their methods and fields can be followed.
func rows(u *script.Unit, call *eval.Value, method string) *eval.Value {
	single := strings.HasPrefix(method, "findOne") || strings.HasPrefix(method, "getOne") ||
		slices.Contains(makers, method)
	if !single && !slices.Contains(returningLists, method) || call.Base.Base == nil {
		return nil
	}
	receiver, args := call.Base.Base, call.Args
	if origin := builders.Origin(receiver); origin != nil {
		receiver, args = origin.Base.Base, origin.Args
	}
	classes, _ := subject(u, receiver, args)
	if classes.Kind != eval.Class && classes.Kind != eval.Instance || !classes.Node.Get(ir.Decorator).Exists() {
		return nil
	}
	row := new(eval.Value)
	*row = *u.InstanceOf(u.Eval(classes.Node, nil))
	row.Base = call
	if strings.Contains(method, "AndCount") {
		return eval.ListOf(eval.ListOf(row), eval.Anything)
	}
	if !single || u.Arg(call.Args, 0).Kind == eval.List && (method == "create" || method == "save") {
		return eval.ListOf(row)
	}
	return row
}

// methodOf returns the name of a method, or of a function that 0.2 exports.
func methodOf(callee *eval.Value) string { return cmp.Or(callee.Text, callee.Path) }

// subject returns what names the entity of a call on a repository, a manager or an
// active record, and the arguments that are left.
func subject(u *script.Unit, receiver *eval.Value, args *eval.Args) (*eval.Value, *eval.Args) {
	if receiver == nil {
		receiver = eval.Anything
	}
	switch {
	case strings.HasSuffix(receiver.Path, "BaseEntity#") && receiver.This != nil:
		if receiver.This.Kind == eval.Instance {
			return receiver.This, eval.With(receiver.This)
		}
		return receiver.This, args
	case receiver.Path == "AbstractRepository#.repository":
		return ownEntity(u, receiver.Base), args
	case strings.HasSuffix(receiver.Path, "Repository#"):
		return ownEntity(u, receiver), args
	case strings.HasSuffix(receiver.Path, "Repository()") && receiver.Args != nil:
		return u.Arg(receiver.Args, 0), args
	}
	first := u.Arg(args, 0)
	switch kind := first.Present().Alternatives()[0].Kind; {
	case kind == eval.List:
		return eval.OneOf(u.Elements(first)...), args
	case kind == eval.Instance || kind == eval.Object || !args.Call.Exists():
		return first, args
	}
	return first, &eval.Args{Call: args.Call, Env: args.Env, Skip: args.Skip + 1}
}

// ownEntity reads a repository's entity from its type argument, its constructor or @EntityRepository.
func ownEntity(u *script.Unit, repository *eval.Value) *eval.Value {
	v := eval.Anything
	if len(repository.Items) > 0 {
		v = repository.Items[0]
	}
	if repository.This != nil && !classOf(u, v).Exists() {
		if d, ok := decorator.Of(u, repository.This.Node, nil).Find(pkg, "EntityRepository"); ok {
			return d.Arg(u, 0)
		}
	}
	if repository.Args != nil && !classOf(u, v).Exists() {
		return u.Arg(repository.Args, 0)
	}
	return v
}

// entities returns those that a subject may be. When there is none, callers may know more.
func entities(u *script.Unit, subject, receiver *eval.Value) (found []*orm.Entity) {
	for _, v := range subject.Present().Alternatives() {
		if e := entityOf(u, classOf(u, v)); e != nil && !slices.Contains(found, e) {
			found = append(found, e)
		}
	}
	if found == nil {
		u.Need(subject)
		u.Need(receiver)
	}
	return found
}

func call(u *script.Unit, site *script.Site) bool {
	callee := site.Callee
	if callee.Kind == eval.Function {
		site.Specialise = site.Specialise || u.Package.Has(pkg) && statement.HandsOver(u, site, isSession)
	}
	paginate(u, site)
	if !callee.From(pkg) || site.Node.Kind() != ir.Call || site.Node.Role() == ir.Decorator {
		return false
	}
	build(u, site)
	switch method := methodOf(callee); {
	case method == "query" || method == "sql":
		rawsql.Emit(u, site)
	case operations[method] != nil && callee.Base != nil && isSession(callee.Base):
		operate(u, site, method)
	}
	return false
}

// isSession recognises what can run a query, as opposed to what a query returned.
func isSession(v *eval.Value) bool {
	endsIn := func(suffix string) bool { return strings.HasSuffix(v.Path, suffix) }
	return v.From(pkg) && slices.ContainsFunc(sessions, endsIn)
}

// sessions end the paths, within TypeORM's own API, of the values that run queries.
var sessions = strings.Fields(`Repository# Repository() .repository BaseEntity#
	Manager# Manager() .manager transaction()<0>`)

// lazyLoad gives a statement to the reading of a lazy relation, which runs a query of its own.
func lazyLoad(u *script.Unit, n ir.Node, env *eval.Env) {
	if n.Kind() != ir.Member || !inUse(u) || len(u.Lookup(lazyKey+n.Text())) == 0 {
		return
	}
	for _, row := range u.Eval(n.Get(ir.Base), env).Alternatives() {
		e := entityOf(u, row.Node)
		if row.Kind != eval.Instance || e == nil {
			continue
		}
		q := newQuery(statement.Builder{Unit: u, Call: n}).Rule("lazy-relation")
		if a := q.Attribute(e, n.Text()); a != nil && slices.Contains(u.Lookup(lazyKey+n.Text()), fieldOf(a).node) {
			q.Select(a.Path())
			q.Emit(e.Name + "." + a.Name)
		}
	}
}

func operate(u *script.Unit, site *script.Site, method string) {
	named, args := subject(u, site.Callee.Base, site.Args)
	found := entities(u, named, site.Callee)
	if found == nil {
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(), "the TypeORM entity is not known here")
		lostEntity(u, site, named)
	}
	for _, e := range found {
		q := newQuery(newStatement(u, site)).Maybe(site.Alternative).OneOfSeveral(len(found) > 1)
		operations[method](q, e, args)
		q.Emit(e.Name + "." + method)
		describe(q, site, e, method, args)
	}
}

// lostEntity reports a call that names its entity by a string which no class answers to. The entity
// may be declared where the lane does not look, so this counts only against the change that loses it.
func lostEntity(u *script.Unit, site *script.Site, named *eval.Value) {
	name, isConstant := named.Constant()
	if isConstant && !u.InCopy() && len(u.Lookup(entitySchemaKey)) == 0 && !u.Out.Test {
		q := newQuery(statement.New(u, site))
		q.Tolerant().Fault("no entity is named " + name)
		q.Emit(name + "." + methodOf(site.Callee))
	}
}

// newStatement is statement.New for a call whose original may not know its entity.
func newStatement(u *script.Unit, site *script.Site) statement.Builder {
	b := statement.New(u, site)
	if u.InCopy() && !b.Standalone {
		receiver := u.Eval(site.Node.Get(ir.Callee), nil).Present().Alternatives()[0].Base
		named, _ := subject(u, receiver, &eval.Args{Call: site.Node})
		isEntity := func(v *eval.Value) bool { return entityOf(u, classOf(u, v)) != nil }
		b.Standalone = !slices.ContainsFunc(named.Alternatives(), isEntity)
	}
	return b
}
