package jpa

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/jpql"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// moved is what a statement has learnt that says which values it loads and stores.
type moved struct {
	// id is set once the statement has been added.
	id       string
	subjects []*orm.Entity
	query    *jpql.Result
	sql      string
}

func mappingID(e *orm.Entity) string { return mapping.Class(e).ID() }

func stepTo(a *orm.Attribute) flow.Step {
	if field := mapping.Field(a); field != nil {
		return shape.Step(field.Class, field)
	}
	return flow.Step{Name: a.Name}
}

func declareMapping(out *link.Out, e *orm.Entity) {
	mapper := orm.Mapper{ID: mappingID, Step: stepTo, Resolve: mapping.Of(out.World).Resolve}
	out.Values.Mappings = append(out.Values.Mappings, mapper.Mapping(e))
}

// describeMethod adds the summary of a repository's query method, which is declared in this file.
func (s *statement) describeMethod(repository *model.Class, m *model.Method) {
	if s.id == "" || m.Class != repository {
		return
	}
	b, line := flow.NewBuilder(m.ID()), m.Line()
	if isSaving(m.Name) && s.query == nil && s.sql == "" && m.Arity() > 0 {
		entity, _ := shape.Content(b.Parameter(0), m.Parameters()[0].Type)
		s.store(b, entity, line)
		b.Add(b.Return(), b.Parameter(0), line)
	} else {
		s.bindParameters(b, line, func(name string) flow.Value { return namedArgument(b, m, name, b.Parameter) })
		b.Add(b.Return(), shape.Holding(b, line, m.Result(), s.result(b, shape.ContentType(m.Result()), line)), line)
	}
	s.out.Values.Add(b)
}

// describeCall says what a call does that has a statement of its own.
func (s *statement) describeCall(call model.Call) {
	if s.id == "" {
		return
	}
	values.Describe(s.out, call, func(site *values.Site) flow.Value {
		b, line := site.Builder, site.Line
		switch isText := s.query != nil || s.sql != ""; {
		case isText && strings.HasPrefix(call.Name(), "create"):
			// The library rows of a query's methods store to these fields, and read them.
			query := b.Object()
			b.Add(query.Field("row"), s.result(b, site.ResultType().Arg(0), line), line)
			site.AtEnd(func() { s.bindParameters(b, line, query.Field("parameters").Field) })
			return query
		case !isText && isSaving(call.Name()):
			return s.describeSave(site)
		case strings.HasPrefix(call.Name(), "delete"), strings.HasPrefix(call.Name(), "remove"):
			s.returnsNothing(b, line)
			return b.Opaque()
		case !call.Method().IsLibrary():
			s.bindParameters(b, line, func(name string) flow.Value { return namedArgument(b, call.Method(), name, site.Arg) })
		}
		content := shape.ContentType(site.ResultType())
		if class := content.Erasure(); class == nil || class.IsLibrary() && !content.IsVariable() && !shape.IsPlain(content) {
			return b.Unknown(call.Name(), line, s.result(b, nil, line))
		}
		return site.Holding(s.result(b, content, line))
	})
}

// returnsNothing says that the code gets none of what the statement loads, or gets it through a relation.
func (s *statement) returnsNothing(b *flow.Builder, line int) {
	b.Add(b.Loaded(s.id, ""), b.Opaque(), line)
}

func isSaving(method string) bool {
	return slices.ContainsFunc([]string{"save", "persist", "merge", "insert", "upsert"}, func(verb string) bool {
		return strings.HasPrefix(method, verb)
	}) || method == "update" || method == "updateAll"
}

func (s *statement) describeSave(site *values.Site) flow.Value {
	last := site.Count() - 1
	given, entity := site.Arg(last), site.Content(last)
	if last < 0 {
		given, entity = site.Receiver(), site.Receiver()
	} else if shape.IsPlain(site.ArgType(last)) {
		return site.Unfollowed()
	}
	// A callback of the entity's own has it as its receiver, and a listener's as its argument.
	if callbacks := site.TargetsByRule("entity-lifecycle"); len(callbacks) > 0 {
		site.Builder.Call(flow.Call{Targets: callbacks, Unsure: true, Line: int32(site.Line)}, entity, entity)
	}
	if len(s.subjects) == 1 && isChangedCopy(site.Call.Arg(last), s.subjects[0]) {
		site.Add(site.Stored(s.id, mappingID(s.subjects[0]), false), entity, site.Line)
	} else {
		s.store(site.Builder, entity, site.Line)
	}
	return given
}

// isChangedCopy recognises how an immutable entity is changed: order.withNote(text), or Kotlin's copy. The object is
// a new one, but it has the key of the old, and so is stored in the same row.
func isChangedCopy(instance model.Expr, e *orm.Entity) bool {
	if declared := chain.Declared(instance); declared.Exists() {
		instance = declared
	}
	call, _ := instance.Call()
	m, keys := call.Method(), e.With(orm.Key)
	if m.IsLibrary() || m.Class != mapping.Class(e) || m.Has(ir.Static) || len(keys) == 0 {
		return false
	}
	if m.IsCopy() {
		at := slices.IndexFunc(m.Parameters(), func(p model.Parameter) bool { return p.Name == keys[0].Name })
		return !call.ArgFor(at).Exists()
	}
	property := shape.PropertyAfter(m.Name, "with")
	return property != "" && property != keys[0].Name
}

func (s *statement) store(b *flow.Builder, entity flow.Value, line int) {
	for _, e := range s.subjects {
		b.Add(b.Saved(s.id, mappingID(e), false), entity, line)
	}
}

// namedArgument returns the argument that a query's parameter stands for: "1", "name" or "#{#owner.name}".
func namedArgument(b *flow.Builder, m *model.Method, name string, argument func(int) flow.Value) flow.Value {
	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		return argument(position - 1)
	}
	names := strings.Split(strings.Trim(name, "#{}"), ".")
	for i, p := range m.Parameters() {
		if cmp.Or(p.Annotations.Get("org.springframework.data.repository.query.Param").Text("value"), p.Name) != names[0] {
			continue
		}
		v := argument(i)
		for _, property := range names[1:] {
			v = v.Field(property)
		}
		if !strings.Contains(name, "(") {
			return v
		}
	}
	return b.Unknown("the parameter "+name, m.Line())
}

var nativeParameter = regexp.MustCompile(`[^:][:?](\d+|\w+|#\{[^}]*\})`)

// bindParameters leads the values of a query's parameters to the columns that it stores them in.
func (s *statement) bindParameters(b *flow.Builder, line int, parameter func(name string) flow.Value) {
	if verb, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(s.sql)), " "); verb == "update" || verb == "insert" {
		position := 0
		for _, found := range nativeParameter.FindAllStringSubmatch(s.sql, -1) {
			name := found[1]
			if found[0][1] == '?' || name[0] == '#' {
				position++
				name = strconv.Itoa(position)
			}
			b.Add(b.Placeholders(s.id, false).Field(name), parameter(found[1]), line)
		}
	}
	if s.query == nil {
		return
	}
	for _, item := range s.query.Assigned {
		inputs := s.inputsOf(b, item)
		for _, name := range item.Parameters {
			inputs = append(inputs, parameter(name))
		}
		value := combined(b, item, inputs, line)
		for _, a := range item.Into.Attributes {
			for _, column := range a.Columns() {
				b.Add(b.WrittenColumn(s.id, a.Table, column, false), value, line)
			}
		}
	}
}

func (s *statement) inputsOf(b *flow.Builder, item jpql.Item) (inputs []flow.Value) {
	for _, path := range item.Paths {
		if target := path.Target(); target != nil {
			inputs = append(inputs, b.Loaded(s.id, mappingID(target)))
			continue
		}
		for _, a := range path.Attributes {
			if a.Column.Name != "" {
				inputs = append(inputs, b.ReadColumn(s.id, a.Table, a.Column.Name))
			}
		}
	}
	return inputs
}

func combined(b *flow.Builder, item jpql.Item, inputs []flow.Value, line int) flow.Value {
	if item.Computed || len(inputs) != 1 {
		return b.Computed(line, append(inputs, b.Opaque())...)
	}
	return inputs[0]
}

// result returns what one row of the statement becomes, where the code wants a t. That may be unknown.
func (s *statement) result(b *flow.Builder, t *model.Type, line int) flow.Value {
	if t.Erasure().Named("void") {
		return b.Opaque()
	}
	if s.query != nil && len(s.query.Selected) > 0 {
		return s.selected(b, t, line)
	}
	subjects := s.subjects
	switch e := s.entities.Entity(t.Erasure()); {
	case e != nil && !t.IsVariable():
		subjects = []*orm.Entity{e}
	case len(subjects) == 1 && mapping.IsAggregate(subjects[0]) && mapping.Class(subjects[0]) == t.Erasure():
		return b.Loaded(s.id, mappingID(subjects[0]))
	case s.sql != "":
		return s.nativeResult(b, t, line)
	case shape.IsPlain(t):
		return b.Opaque()
	}
	var loaded []flow.Value
	for _, e := range subjects {
		whole := b.Loaded(s.id, mappingID(e))
		if projection := shape.Of(t); projection != "" && !mapping.Class(e).Extends(t.Erasure()) {
			part := b.Object()
			b.Merge(part, whole, line, projection)
			whole = part
		}
		loaded = append(loaded, whole)
	}
	if len(loaded) != 1 {
		return b.Either(line, append(loaded, b.Unknown("a query's result", line))...)
	}
	return loaded[0]
}

func (s *statement) nativeResult(b *flow.Builder, t *model.Type, line int) flow.Value {
	if shape.IsPlain(t) {
		return b.Row(s.id).Field("1")
	}
	object := b.Object()
	b.MapColumns(object, b.Row(s.id), line, shape.Of(t), true)
	if shape.Of(t) == "" && !t.Is("java.util.Map") {
		return b.Unknown("a row of native SQL", line, object)
	}
	return object
}

// selected returns what the select list of JPQL gives: a value, an entity, or an object with a field for each item.
func (s *statement) selected(b *flow.Builder, t *model.Type, line int) flow.Value {
	items := s.query.Selected
	results, class := s.resultsOf(b, items, line), t.Erasure()
	if s.query.Constructor != "" {
		class = s.out.World.Class(s.query.Constructor, s.file)
	} else if len(items) == 1 && (items[0].Name == "" || shape.Of(t) == "") {
		return results[0]
	}
	return constructed(b, class, items, results, line)
}

func (s *statement) resultsOf(b *flow.Builder, items []jpql.Item, line int) []flow.Value {
	results := make([]flow.Value, len(items))
	for i, item := range items {
		results[i] = combined(b, item, s.inputsOf(b, item), line)
	}
	return results
}

// constructed returns an object whose constructor is given the results, if it has one for so many.
func constructed(b *flow.Builder, class *model.Class, items []jpql.Item, results []flow.Value, line int) flow.Value {
	at := slices.IndexFunc(class.Constructors(), func(m *model.Method) bool { return m.Arity() == len(items) })
	if at < 0 {
		return filled(b, class, items, results, line)
	}
	switch constructor := class.Constructors()[at]; {
	case constructor.HasBody():
		object := b.Object()
		b.Call(flow.Call{Targets: []string{constructor.ID()}, Line: int32(line)}, object, results...)
		return object
	case constructor.IsImplied():
		object := b.Object()
		for i, result := range results {
			b.Add(shape.Member(object, class, constructor.Takes()[i]), result, line)
		}
		return object
	}
	return filled(b, class, items, results, line)
}

// filled returns an object that has each result under its item's name.
func filled(b *flow.Builder, class *model.Class, items []jpql.Item, results []flow.Value, line int) flow.Value {
	object := b.Object()
	for i, item := range items {
		if item.Name == "" {
			return b.Unknown("a row of several values", line, results...)
		}
		b.Add(object.Member(shape.ID(class), item.Name), results[i], line)
	}
	return object
}

// A change is an attribute of an entity that code gives a new value.
type change struct {
	object    model.Expr
	entity    *orm.Entity
	attribute *orm.Attribute
}

// describeFlush leads the changed objects to the statement that writes them.
func (u *managedUse) describeFlush() {
	id, line := u.flush.id, u.flush.at.Line()
	for _, c := range u.changes {
		values.Observe(u.out, c.object, func(b *flow.Builder, object flow.Value) {
			b.Add(b.Stored(id, mappingID(c.entity), false), object, line)
			// The column is written whatever can be seen of its new value.
			for _, a := range orm.Flatten([]*orm.Attribute{u.flush.entities.Resolve(c.attribute)}) {
				for _, column := range a.Columns() {
					b.Add(b.WrittenColumn(id, a.Table, column, false), b.Opaque(), line)
				}
			}
		})
	}
}
