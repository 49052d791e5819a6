package mybatis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// linkTargets links a result map to the fields that it fills.
func (d *definition) linkTargets(out *link.Out) {
	for _, target := range d.resultMap.Targets {
		class := d.classOf(target, d.mappedClass())
		for _, property := range target.Properties {
			for _, field := range follow(class.Type(), property.Name, bean.Writable).fields {
				out.Edge(fact.Edge{
					From: cmp.Or(d.resultMap.Method, d.id), To: field.ID(), Type: fact.Uses, Line: d.Span.Line,
				})
			}
		}
	}
}

// mappedClass returns the class that a result map makes, or nil.
func (d *definition) mappedClass() *model.Class {
	for _, m := range d.source.mapper().AnnotatedMethods() {
		if m.ID() == d.resultMap.Method {
			return d.classIn(m, m.Result())
		}
	}
	if len(d.resultMap.Targets) == 0 || d.resultMap.Method != "" {
		return nil
	}
	return d.source.class(d.resultMap.Targets[0].Type)
}

// classOf returns the class of a target in a map that makes root. A nested one without a type has that of its property.
func (d *definition) classOf(target mapperxml.Target, root *model.Class) *model.Class {
	switch {
	case target.Path == "" && (target.Type == "" || target.Type == d.resultMap.Targets[0].Type):
		return root
	case target.Type != "":
		return d.source.class(target.Type)
	}
	t := root.Type()
	for name := range strings.SplitSeq(target.Path, ".") {
		t = follow(t, name, bean.Writable).end
		t = cmp.Or(t.Element(), t)
	}
	return t.Erasure()
}

// results returns the columns that a result map reads into the project's classes.
func (d *definition) results(use mapUse) (results []fact.Result) {
	root := cmp.Or(use.extender, d.mappedClass())
	for _, target := range d.resultMap.Targets {
		class := d.classOf(target, root)
		holder := cmp.Or(target.Type[strings.LastIndexByte(target.Type, '.')+1:], "the result")
		if !class.IsLibrary() {
			holder = class.Name
		}
		for _, property := range target.Properties {
			outermost, _, _ := strings.Cut(cmp.Or(target.Path, property.Name), ".")
			if property.Column == "" || slices.Contains(use.hidden, outermost) {
				continue
			}
			result := fact.Result{
				Column: use.prefix + property.Column, Into: holder + "." + property.Name,
				Lost: lacks(class, property.Name, bean.Writable),
			}
			if lost := cmp.Or(use.lost, lostAssociation(root, target.Path)); lost != "" {
				result.Into, result.Lost = lost, true
			}
			results = append(results, result)
		}
	}
	return results
}

func lacks(class *model.Class, path string, has func(*model.Class, string) bool) bool {
	fault := follow(class.Type(), path, has).fault
	return fault.Cause != "" && fault.Doubt == ""
}

// lostAssociation names the first property on the way to a nested mapping if the class lacks it, and else returns "".
// A getter is enough, since MyBatis adds to the collection that it returns.
func lostAssociation(class *model.Class, path string) string {
	name, _, _ := strings.Cut(path, ".")
	if lacks(class, name, bean.Writable) && lacks(class, name, bean.Readable) {
		return class.Name + "." + name
	}
	return ""
}

// linkResultType links a statement with no result map to the fields that its columns fill by name.
func (d *definition) linkResultType(out *link.Out) {
	if len(d.statement.ResultMaps) > 0 {
		return
	}
	method, result := d.method(), d.source.class(d.statement.ResultType)
	if result == nil && method != nil {
		result = d.classIn(method, method.Result())
	}
	if !result.IsLibrary() {
		d.useSelected(out, result)
	}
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
		if at := slices.IndexFunc(imports, func(i model.Import) bool {
			_, simple := split(i.Name, "")
			return strings.EqualFold(simple, name)
		}); at >= 0 {
			name = imports[at].Name
		} else {
			name = strings.TrimPrefix(mapper.File().Package()+"."+strings.ToUpper(name[:1])+name[1:], ".")
		}
	}
	if name == "" {
		return nil
	}
	if class := s.file.World().Class(name, s.file); !class.IsLibrary() {
		return class
	}
	return nil
}

func (d *definition) useSelected(out *link.Out, class *model.Class) {
	selected := map[string]bool{}
	for _, v := range d.shared().variants {
		for _, sql := range v.sql {
			list, _, _ := strings.Cut(strings.ToLower(sql), " from ")
			list = strings.ReplaceAll(strings.ReplaceAll(list, "_", ""), "(*)", "")
			selected["*"] = selected["*"] || strings.Contains(list, "select *") || strings.Contains(list, ".*")
			for word := range strings.FieldsFuncSeq(list, func(r rune) bool {
				return r < 0x80 && !dynsql.IsWordByte(byte(r))
			}) {
				selected[word] = true
			}
		}
	}
	for _, t := range class.Ancestors() {
		for _, field := range t.Class.Fields() {
			if !field.Has(ir.Static) && (selected["*"] ||
				selected[strings.ToLower(strings.ReplaceAll(field.Name, "_", ""))]) {
				out.Edge(fact.Edge{From: d.id, To: field.ID(), Type: fact.Uses, Line: d.Span.Line})
			}
		}
	}
}
