package mybatis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// linkTargets links a result map to the fields that it fills.
func (d *definition) linkTargets(out *link.Out) {
	for _, target := range d.resultMap.Targets {
		class := d.source.class(target.Type)
		for _, property := range target.Properties {
			d.use(out, class, property)
		}
	}
}

// linkFields links a statement to the fields that it binds, and to those that its columns fill by name.
func (d *definition) linkFields(out *link.Out) {
	paths := slices.Clone(d.statement.Parameters)
	for _, fragment := range d.shared().fragments {
		paths = append(paths, fragment.statement.Parameters...)
	}
	method, result := d.method(), d.source.class(d.statement.ResultType)
	holders := d.holders(method)
	for _, path := range paths {
		name, rest, _ := strings.Cut(path, ".")
		if class, named := holders[name]; named {
			d.use(out, class, rest)
		} else {
			d.use(out, holders[wholeParameter], path)
			d.use(out, holders[anyItem], rest)
		}
	}
	if len(d.statement.ResultMaps) > 0 {
		return
	}
	if result == nil && method != nil {
		result = d.classIn(method, method.Result())
	}
	if !result.IsLibrary() {
		d.useSelected(out, result)
	}
}

// Keys among holders for what has no name in a statement.
const (
	wholeParameter = "."
	anyItem        = "[]"
)

// holders returns the classes that the statement's paths start from, by the name that they start with.
func (d *definition) holders(method *model.Method) map[string]*model.Class {
	holders := map[string]*model.Class{wholeParameter: d.source.class(d.statement.ParameterType)}
	if method == nil {
		return holders
	}
	parameters := method.Parameters()
	for _, p := range parameters {
		switch class, name := d.classIn(method, p.Type), p.Annotations.Get(annotations+"Param").Text("value"); {
		case p.Type.Element() != nil:
			holders[anyItem] = cmp.Or(holders[anyItem], class)
		case name == "" && len(parameters) == 1:
			holders[wholeParameter] = class
		default:
			holders[cmp.Or(name, p.Name)] = class
		}
	}
	return holders
}

// classIn returns the project's class that a type in a method's signature is, or holds.
func (d *definition) classIn(method *model.Method, t *model.Type) *model.Class {
	t = d.source.mapper().Type().Member(method.Class, t)
	if class := cmp.Or(t.Element(), t.Arg(0), t).Erasure(); !class.IsLibrary() {
		return class
	}
	return nil
}

// class resolves a class's name, or an alias that is the name of a class which the mapper can see.
func (s *source) class(name string) *model.Class {
	mapper := s.mapper()
	if mapper != nil && name != "" && !strings.Contains(name, ".") {
		imports := mapper.File().Imports()
		if at := slices.IndexFunc(imports, func(i model.Import) bool { _, simple := split(i.Name, ""); return strings.EqualFold(simple, name) }); at >= 0 {
			name = imports[at].Name
		} else {
			name = mapper.File().Package() + "." + strings.ToUpper(name[:1]) + name[1:]
		}
	}
	if !strings.Contains(name, ".") {
		return nil
	}
	if class := s.file.World().Class(name, s.file); !class.IsLibrary() {
		return class
	}
	return nil
}

// use links d to each field along a path such as "owner.name".
func (d *definition) use(out *link.Out, class *model.Class, path string) {
	for name := range strings.SplitSeq(path, ".") {
		if class.IsLibrary() {
			return
		}
		field := class.Field(name)
		out.Edge(fact.Edge{From: d.id, To: field.ID(), Type: fact.Uses, Line: d.Span.Line})
		class = field.Type().Erasure()
	}
}

func (d *definition) useSelected(out *link.Out, class *model.Class) {
	selected := map[string]bool{}
	for _, v := range d.shared().variants {
		for _, sql := range v.sql {
			list, _, _ := strings.Cut(strings.ToLower(sql), " from ")
			list = strings.ReplaceAll(strings.ReplaceAll(list, "_", ""), "(*)", "")
			selected["*"] = selected["*"] || strings.Contains(list, "select *") || strings.Contains(list, ".*")
			for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r < 0x80 && !dynsql.IsWordByte(byte(r)) }) {
				selected[word] = true
			}
		}
	}
	for _, t := range class.Ancestors() {
		for _, field := range t.Class.Fields() {
			if !field.Has(ir.Static) && (selected["*"] || selected[strings.ToLower(strings.ReplaceAll(field.Name, "_", ""))]) {
				out.Edge(fact.Edge{From: d.id, To: field.ID(), Type: fact.Uses, Line: d.Span.Line})
			}
		}
	}
}
