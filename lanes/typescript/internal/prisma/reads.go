package prisma

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A reader reads the argument of one call.
type reader struct {
	schema *schema
	// client is the value that the call was traced to.
	client *eval.Value
	// isContinued marks a call whose row is not returned, because a fluent call goes on to one of its relations.
	isContinued bool
}

// groups hold more conditions on the same model, or on a relation's.
var groups = strings.Fields("AND OR NOT some every none is isNot")

var aggregates = strings.Fields("_sum _avg _min _max _count")

func (r *reader) start(b statement.Builder) ormcall.Query {
	return ormcall.New(b, &ormcall.Style{
		Sharing: sharing, Groups: groups, Condition: r.condition, Value: r.value, SkipsUndefined: true,
		WholeTables: true,
	}, "prisma-model")
}

type operation func(*reader, ormcall.Query, *orm.Entity, *eval.Value)

var operations = map[string]operation{
	"findMany":            (*reader).find,
	"findFirst":           (*reader).find,
	"findFirstOrThrow":    (*reader).find,
	"findUnique":          (*reader).find,
	"findUniqueOrThrow":   (*reader).find,
	"count":               (*reader).count,
	"aggregate":           (*reader).aggregate,
	"groupBy":             (*reader).aggregate,
	"create":              returning((*reader).create),
	"createMany":          (*reader).create,
	"createManyAndReturn": returning((*reader).create),
	"update":              returning((*reader).update),
	"updateMany":          (*reader).update,
	"updateManyAndReturn": returning((*reader).update),
	"upsert":              returning((*reader).upsert),
	"delete":              returning((*reader).delete),
	"deleteMany":          (*reader).delete,
}

func returning(write operation) operation {
	return func(r *reader, q ormcall.Query, e *orm.Entity, args *eval.Value) {
		write(r, q, e, args)
		r.selection(q, e, args)
	}
}

func filterBy(q ormcall.Query, e *orm.Entity, args *eval.Value, options ...string) {
	for _, name := range options {
		q.Rule(name).Filter(e, q.Option(args, name))
	}
}

func (r *reader) find(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	criteria(q, e, args)
	if !r.isContinued {
		r.selection(q, e, args)
	}
}

func criteria(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	q.From(e)
	filterBy(q, e, args, "where", "cursor", "orderBy")
	q.Rule("distinct").Names(e, q.Option(args, "distinct"), fact.Read)
}

func (r *reader) count(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	r.aggregate(q, e, args)
	readKey(q, e)
}

func (*reader) aggregate(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	criteria(q, e, args)
	q.Rule("by").Names(e, q.Option(args, "by"), fact.Read)
	filterBy(q, e, args, append([]string{"having", "select"}, aggregates...)...)
}

// condition reads the keys of a filter that are neither fields nor groups.
func (*reader) condition(q ormcall.Query, e *orm.Entity, a *orm.Attribute, p eval.Prop) bool {
	u, keys := q.Unit(), modelOf(e).Keys
	compound := slices.IndexFunc(keys, func(k key) bool { return k.Name == p.Name })
	switch {
	case a != nil:
		checkQuantifier(q, e, a, p)
		return false
	case p.Name == "_all":
	case p.Name == "_relevance":
		q.Names(e, u.Member(u.Value(p), "fields"), fact.Read)
	case slices.Contains(aggregates, p.Name):
		if inner := u.Value(p); inner.Kind == eval.Object {
			q.Filter(e, inner)
		}
	case compound >= 0:
		q.Touch(fact.Read, e.Primary.Table, modelOf(e).columns(keys[compound].Fields)...)
		q.Entries(u.Value(p), func(q ormcall.Query, part eval.Prop) {
			if !slices.Contains(keys[compound].Fields, part.Name) {
				q.LacksKey(ormcall.Parts(e, p.Name, nil), "field", part)
			}
		})
	default:
		return false
	}
	return true
}

// checkQuantifier reports a filter for a list on a relation to one row, or the other way round.
func checkQuantifier(q ormcall.Query, e *orm.Entity, a *orm.Attribute, p eval.Prop) {
	if !a.IsLink() || p.Node.Get(ir.Value).Kind() != ir.Object {
		return
	}
	wrong, is := []string{"some", "every", "none"}, " is no list"
	if fieldOf(a).List {
		wrong, is = []string{"is", "isNot"}, " is a list"
	}
	q.Entries(q.Unit().Value(p), func(q ormcall.Query, inner eval.Prop) {
		if slices.Contains(wrong, inner.Name) && q.Attribute(a.Target, inner.Name) == nil {
			q.Fault(e.Name + "." + a.Name + is + ", so it takes no " + inner.Name)
		}
	})
}

// selection reads what a call returns: select, or else every column but those omitted, and include.
func (r *reader) selection(q ormcall.Query, e *orm.Entity, args *eval.Value) {
	selected := q.Option(args, "select")
	if slices.ContainsFunc(selected.Alternatives(), (*eval.Value).Absent) {
		r.wholeRow(q.Maybe(!selected.Absent()), e, q.Option(args, "omit"))
	}
	readKey(q, e)
	q.Rule("select").Flags(e, selected, r.selected)
	q.Rule("include").Each(e, q.Option(args, "include"), fact.Read, func(q ormcall.Query, p eval.Prop) {
		on, value := q.Switched(p)
		if a := q.Attribute(e, p.Name); a != nil && a.IsLink() || p.Name == "_count" {
			r.selected(on, e, a, p, value)
		} else {
			q.LacksKey(e, "relation", p)
		}
	})
}

// readKey reads the key, by which Prisma tells apart the rows that it returns, counts or relates.
func readKey(q ormcall.Query, e *orm.Entity) { q.Rule("key").Whole().Use(q.Root(e)) }

// wholeRow reads every column but those that the client or the call omits. The call has the last word.
func (r *reader) wholeRow(q ormcall.Query, e *orm.Entity, omit *eval.Value) {
	u, omitted := q.Unit(), map[string]eval.Verdict{}
	note := func(q ormcall.Query, p eval.Prop) {
		if q.Attribute(e, p.Name) == nil && needsOf(u, e, p.Name) == nil {
			q.LacksKey(e, "field", p)
		}
		switch value := u.Value(p); {
		case value.Kind != eval.Literal || p.Maybe:
			omitted[p.Name] = eval.Undecided
		case value.Text == "true":
			omitted[p.Name] = eval.Yes
		default:
			delete(omitted, p.Name)
		}
	}
	if r.client.Args != nil {
		q.Entries(u.Path(u.Arg(r.client.Args, 0), "omit", accessor(e.Name)), note)
	}
	unknown := q.Entries(omit, note)
	if len(omitted) == 0 {
		q.Maybe(unknown != nil).Rule("whole-model").Scan(e)
		return
	}
	for _, a := range q.Stored(e, fact.Read) {
		verdict, isOmitted := omitted[a.Name]
		isNeeded := isOmitted && extensionsOf(u).isNeeded(e, a.Name)
		if !a.IsLink() && !a.Is(orm.NoSelect) && (verdict != eval.Yes || isNeeded) {
			q.Maybe(isOmitted).Rule("whole-model").Whole().Columns(fact.Read, a)
		}
	}
}

// needsOf returns the fields that a computed field is made from, or nil if there is no such field.
func needsOf(u *script.Unit, e *orm.Entity, name string) []string {
	needs := extensionsOf(u).needs
	if own, ok := needs[accessor(e.Name)+"."+name]; ok {
		return own
	}
	return needs[allModels+"."+name]
}

// selected reads the keys of a select or an include that are not columns.
func (r *reader) selected(q ormcall.Query, e *orm.Entity, a *orm.Attribute, p eval.Prop, value *eval.Value) {
	switch {
	case a == nil && p.Name != "_count":
		computed(q, e, p, value != nil)
	case value == nil:
	case a == nil:
		counts(q, e, value)
	default:
		r.find(q, q.Follow(a), value)
	}
}

func computed(q ormcall.Query, e *orm.Entity, p eval.Prop, isOn bool) {
	u := q.Unit()
	if needsOf(u, e, p.Name) == nil {
		if extensionsOf(u).unread {
			q = q.Doubting("an extension that could not be read may compute it")
		}
		q.LacksKey(e, "field", p)
	}
	for names, i := []string{p.Name}, 0; isOn && i < len(names); i++ {
		for _, need := range needsOf(u, e, names[i]) {
			if needsOf(u, e, need) == nil {
				q.Rule("computed-field").Names(e, eval.Text(need), fact.Read)
			} else if !slices.Contains(names, need) {
				names = append(names, need)
			}
		}
	}
}

// counts reads _count, which joins relations without returning their columns.
func counts(q ormcall.Query, e *orm.Entity, v *eval.Value) {
	selected := q.Option(v, "select")
	for _, a := range e.Attributes {
		if selected.Absent() && a.Kind == orm.ToMany {
			q.Follow(a)
		}
	}
	q.Flags(e, selected, func(q ormcall.Query, e *orm.Entity, a *orm.Attribute, p eval.Prop, value *eval.Value) {
		if a == nil {
			q.LacksKey(e, "relation", p)
		} else if value != nil {
			filterBy(q, q.Follow(a), value, "where")
		}
	})
}

// fluent reads findUnique(…).posts(args), and touches nothing unless the names are relations.
func (r *reader) fluent(q ormcall.Query, e *orm.Entity, names []string, site *script.Site) {
	var relations []*orm.Attribute
	for i, name := range names {
		a := q.Attribute(e, strings.TrimSuffix(name, "()"))
		// An awaited row has methods of its own, and so has a list of rows or a promise.
		isChained := site.Node.Get(ir.Callee).Get(ir.Base).Kind() == ir.Call
		if a == nil && i == len(names)-1 && isChained && !slices.Contains(promiseMethods, name) {
			q.Lacks(e, "relation", name)
		}
		if a == nil || !a.IsLink() {
			return
		}
		relations, e = append(relations, a), a.Target
	}
	for _, a := range relations {
		q.Follow(a)
	}
	r.find(q, e, q.Unit().Arg(site.Args, 0))
}

var promiseMethods = strings.Fields("then catch finally withAccelerateInfo")
