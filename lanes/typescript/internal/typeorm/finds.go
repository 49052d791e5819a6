package typeorm

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var findOptions = []string{"where", "select", "relations", "order", "take", "skip", "withDeleted", "join", "cache", "lock", "loadEagerRelations", "loadRelationIds"}

// options returns the find options among the arguments. Version 0.2 also takes an id or bare conditions.
func (r *reader) options(e *entity, args *eval.Args) *eval.Value {
	first := r.Unit.Arg(args, 0)
	props, _ := r.Unit.Props(first)
	isConditions := len(props) > 0 && !slices.ContainsFunc(props, func(p eval.Prop) bool {
		return slices.Contains(findOptions, p.Name) && (p.Name == "where" || e.columnsOf(p.Name) == nil && e.relation(p.Name) == nil)
	})
	if isConditions || isID(first) || first.Kind == eval.List {
		r.criteria(e, first)
		return r.Unit.Arg(args, 1)
	}
	return first
}

func (r *reader) count(e *entity, args *eval.Args) {
	r.visible(e)
	r.filter(e, statement.Option(r.Unit, r.options(e, args), "where"), "where")
}

func (r *reader) countBy(e *entity, args *eval.Args) {
	r.visible(e)
	r.criteria(e, r.Unit.Arg(args, 0))
}

func (r *reader) aggregate(e *entity, args *eval.Args) {
	r.visible(e)
	r.named(e, r.Unit.Arg(args, 0), fact.Read)
	r.criteria(e, r.Unit.Arg(args, 1))
}

func (r *reader) findBy(e *entity, args *eval.Args) {
	r.countBy(e, args)
	r.load(e)
}

func (r *reader) reload(e *entity, _ *eval.Args) {
	r.visible(e)
	r.load(e)
}

func (r *reader) find(e *entity, args *eval.Args) {
	options := r.options(e, args)
	option := func(name string) *eval.Value { return statement.Option(r.Unit, options, name) }
	r.visible(e)
	if where := option("where"); where.Kind == eval.String {
		r.fragment(map[string]*entity{e.class.Text(): e}, e, where, fact.Read)
	} else {
		r.filter(e, where, "where")
	}
	r.filter(e, option("order"), "order")
	r.selection(e, option("select"))
	if option("loadEagerRelations").Text != "false" {
		r.eager(e)
	}
	r.relations(e, option("relations"), option("select"))
	r.joinOption(e, option("join"))
}

// joinOption reads { alias: 'a', leftJoinAndSelect: { b: 'a.bs' } }.
func (r *reader) joinOption(e *entity, join *eval.Value) {
	aliases := map[string]*entity{text(r.Unit.Member(join, "alias")): e}
	kinds, _ := r.Unit.Props(join)
	for _, kind := range kinds {
		joins, _ := r.Unit.Props(r.Unit.Value(kind))
		for _, p := range joins {
			owner, property, _ := strings.Cut(text(r.Unit.Value(p)), ".")
			if from := aliases[owner]; from != nil && from.relation(property) != nil {
				to := r.join(from, from.relation(property))
				if aliases[p.Name] = to; to != nil && strings.HasSuffix(kind.Name, "AndSelect") {
					r.wholeRow(to)
				}
			}
		}
	}
}

func (r *reader) selection(e *entity, selected *eval.Value) {
	for _, v := range selected.Alternatives() {
		r.within(selected.Kind == eval.Union, func() {
			switch {
			case v.Absent() || v.Kind == eval.Literal:
				r.wholeRow(e)
			case v.Kind == eval.List:
				r.named(e, v, fact.Read)
			default:
				r.each(e, v, fact.Read, func(p eval.Prop) {
					if !statement.Off(r.Unit.Value(p)) {
						r.touchAll(e, r.embedded(e, p), fact.Read, "select")
					}
				})
			}
		})
	}
}

// named touches the properties that a string or a list of strings names.
func (r *reader) named(e *entity, v *eval.Value, mode fact.Mode) {
	if v.Kind == eval.List {
		v = eval.OneOf(r.Unit.Elements(v)...)
	}
	for _, name := range v.Present().Alternatives() {
		if property, ok := name.Constant(); ok {
			r.touchAll(e, e.columnsOf(property), mode, "named-property")
		} else if !name.Absent() {
			r.anyColumn(e, mode, []*eval.Value{name})
		}
	}
}

// relations loads those of a list of dotted paths, or of a nested object.
func (r *reader) relations(e *entity, v, selected *eval.Value) {
	for _, alternative := range v.Present().Alternatives() {
		r.within(v.Kind == eval.Union, func() {
			var unknown []*eval.Value
			if alternative.Kind == eval.List {
				unknown = r.relationPaths(e, alternative, selected)
			} else {
				unknown = r.Entries(alternative, false, func(p eval.Prop) {
					if inner := r.Unit.Value(p); !statement.Off(inner) {
						r.within(p.Maybe, func() { r.loadRelation(e, p.Name, inner, selected) })
					}
				})
			}
			for _, part := range unknown {
				r.Unit.Need(part)
				r.Unit.Gap(fact.GapStatement, r.Call, r.Call.Source(), "the relations to load could not be followed")
			}
		})
	}
}

func (r *reader) relationPaths(e *entity, list, selected *eval.Value) (unknown []*eval.Value) {
	for _, element := range eval.OneOf(r.Unit.Elements(list)...).Present().Alternatives() {
		if path, ok := element.Constant(); ok {
			first, rest, _ := strings.Cut(path, ".")
			r.loadRelation(e, first, eval.ListOf(optional(rest)), selected)
		} else if !element.Absent() {
			unknown = append(unknown, element)
		}
	}
	return unknown
}

func (r *reader) loadRelation(e *entity, property string, inner, selected *eval.Value) {
	rel := e.relation(property)
	if rel == nil {
		return
	}
	if to := r.join(e, rel); to != nil {
		if selected.Kind != eval.Object {
			selected = eval.Undefined
		}
		selected = r.Unit.Member(selected, property)
		r.selection(to, selected)
		r.eager(to)
		if inner.Kind == eval.List || inner.Kind == eval.Object {
			r.relations(to, inner, selected)
		}
	}
}
