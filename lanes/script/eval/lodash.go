package eval

import (
	"slices"
	"strings"
)

// LodashName returns the function of lodash or es-toolkit that a value is, however it was imported, or else nothing.
func LodashName(callee *Value) string {
	if callee.Kind != External || !strings.HasPrefix(callee.Package, "lodash") && !callee.From("es-toolkit") {
		return ""
	}
	if callee.Path != "" {
		return callee.Path
	}
	return callee.Package[strings.LastIndexAny(callee.Package, "/.")+1:]
}

func (e *Evaluator) lodash(callee *Value, args *Args) *Value {
	switch name := LodashName(callee); name {
	case "":
		return nil
	case "clone", "cloneDeep", "debounce", "throttle", "memoize", "once", "omitBy", "pickBy", "compact", "uniq",
		"uniqBy", "sortBy", "orderBy":
		return e.Arg(args, 0)
	case "assign", "merge", "extend":
		return e.assign(args)
	case "pick", "omit":
		var names []string
		for _, arg := range e.AllArgs(args) {
			names = append(names, arg.Constants()...)
			if arg.Kind == List {
				names = append(names, OneOf(e.Elements(arg)...).Constants()...)
			}
		}
		keep := func(prop string) bool { return slices.Contains(names, prop) == (name == "pick") }
		return e.Filter(e.Arg(args, 0), keep)
	default:
		if arrange := arrangements[name]; arrange != nil {
			return arrange(e.anyOfCollection(e.Arg(args, 0)))
		}
		return nil
	}
}

// arrangements gives, for a function that picks or regroups the elements of a collection, its result for one element.
var arrangements = func() map[string]func(element *Value) *Value {
	all := map[string]func(*Value) *Value{}
	add := func(names string, arrange func(*Value) *Value) {
		for name := range strings.FieldsSeq(names) {
			all[name] = arrange
		}
	}
	add("find findLast first head last sample minBy maxBy", func(v *Value) *Value { return v })
	add("filter reject remove take drop shuffle values difference differenceBy without",
		func(v *Value) *Value { return ListOf(v) })
	add("chunk partition", func(v *Value) *Value { return ListOf(ListOf(v)) })
	add("keyBy", dictionaryOf)
	add("groupBy", func(v *Value) *Value { return dictionaryOf(ListOf(v)) })
	return all
}()

func dictionaryOf(v *Value) *Value { return &Value{Kind: Object, Base: v, Open: v.Open} }

// anyOfCollection returns what a list or an object may hold.
func (e *Evaluator) anyOfCollection(collection *Value) *Value {
	return collection.Present().each(func(v *Value) *Value { return e.anyMember(v).opened(v.Open) })
}

// iterates reports whether a function calls its second argument with each element of its first.
func iterates(callee *Value) bool {
	name := LodashName(callee)
	return arrangements[name] != nil || name == "each" || name == "forEach" || name == "map" || name == "flatMap"
}
