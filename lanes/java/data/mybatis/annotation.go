package mybatis

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dsl"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const annotations = "org.apache.ibatis.annotations."

type annotatedMemo struct{ *model.Class }

var noAnnotations namespace

// annotated returns what the annotations on an interface's own methods define.
func annotated(w *model.World, class *model.Class) *namespace {
	if class.IsLibrary() || !class.Has(ir.Interface) {
		return &noAnnotations
	}
	return model.Memo(w, annotatedMemo{class}, func() *namespace {
		xml := &mapperxml.File{Namespace: class.Qualified}
		for _, m := range class.Methods() {
			if !m.HasBody() && len(namespaceNamed(w, class.Qualified).members[member{name: m.Name}]) == 0 {
				readMethod(xml, m)
			}
		}
		if len(xml.Statements) == 0 {
			return &noAnnotations
		}
		return newNamespace([]*source{{file: class.File(), xml: xml}}, fact.ParseID(class.ID()).Qualifier)
	})
}

// annotationKind returns the simple name of one of MyBatis's annotations, and otherwise "".
func annotationKind(a *model.Annotation) string {
	if a == nil || a.Class == nil || !a.Class.Named(annotations+a.Class.Name) {
		return ""
	}
	return a.Class.Name
}

func readMethod(xml *mapperxml.File, m *model.Method) {
	var statements, keys []mapperxml.Statement
	var resultMaps []string
	own := mapperxml.ResultMap{Element: mapperxml.Element{ID: m.Name + "-results", Tag: "resultMap"}, Method: m.ID()}
	for _, a := range m.Annotations() {
		switch annotationKind(a) {
		case "Select", "Insert", "Update", "Delete":
			statements = append(statements, annotationStatement(m, a, joined(a, "value")))
		case "SelectProvider", "InsertProvider", "UpdateProvider", "DeleteProvider":
			statements = append(statements, annotationStatement(m, a, provided(m, a)...))
		case "SelectKey":
			keys = append(keys, annotationStatement(m, a, joined(a, "statement")))
		case "ResultMap":
			for _, item := range a.Value("value").Items() {
				resultMaps = append(resultMaps, strings.Fields(strings.ReplaceAll(item.Text, ",", " "))...)
			}
		case "Results", "Result", "ConstructorArgs", "Arg":
			own.ID = cmp.Or(resultsID(a), own.ID)
			own.Links = mappings(own.Links, a)
			own.Targets = []mapperxml.Target{{Properties: properties(m.Annotations())}}
			own.Mapping.Inner = append(own.Mapping.Inner, valueMappings(a)...)
			resultMaps = union(resultMaps, "")
		}
	}
	for i, id := range resultMaps {
		if id == "" {
			resultMaps[i], xml.ResultMaps = own.ID, append(xml.ResultMaps, own)
		}
	}
	for _, s := range statements {
		s.Keys, s.ResultMaps = keys, resultMaps
		generated := m.Annotations().Get(annotations+"Options", annotations+"SelectKey").Text("keyProperty")
		s.KeyProperties = strings.Fields(strings.ReplaceAll(generated, ",", " "))
		xml.Statements = append(xml.Statements, s)
	}
}

// properties returns the mappings of a method's @Result annotations.
func properties(on model.Annotations) (all []mapperxml.Property) {
	for _, a := range on {
		results := []model.Value{{Annotation: a}}
		if annotationKind(a) == "Results" {
			results = a.Value("value").Items()
		}
		for _, item := range results {
			result := item.Annotation
			if column := result.Text("column"); annotationKind(result) == "Result" && !strings.Contains(column, "=") {
				all = append(all, mapperxml.Property{Name: result.Text("property"), Column: column})
			}
		}
	}
	return all
}

func resultsID(a *model.Annotation) string {
	if annotationKind(a) != "Results" {
		return ""
	}
	return a.Text("id")
}

func joined(a *model.Annotation, element string) string {
	var parts []string
	for _, item := range a.Value(element).Items() {
		if item.Kind != model.String {
			item.Text = fact.Hole(model.ElementOf(a, element).String())
		}
		parts = append(parts, item.Text)
	}
	return strings.Join(parts, " ")
}

// annotationStatement makes a statement that runs any one of the texts.
func annotationStatement(m *model.Method, a *model.Annotation, texts ...string) mapperxml.Statement {
	s := mapperxml.Statement{Element: mapperxml.Element{ID: m.Name, Span: m.Span()}, Database: a.Text("databaseId")}
	s.Tag = strings.ToLower(strings.TrimSuffix(a.Class.Name, "Provider"))
	if len(texts) == 0 && !dsl.Supplies(a.Value("type", "value").Type.Erasure(), m.File().World()) {
		s.Problems = []string{
			"the provider of its SQL is not in the project, or returns text that is only known at run time",
		}
	}
	choice := dynsql.Node{Kind: dynsql.Choose}
	for i, text := range texts {
		script, err := mapperxml.Script(text)
		if err != nil {
			s.Problems = append(s.Problems, "its <script> is malformed: "+err.Error())
		}
		s.Digest, s.Parameters = s.Digest*31+script.Digest, union(s.Parameters, script.Parameters...)
		s.Locals = union(s.Locals, script.Locals...)
		choice.Children = append(choice.Children, dynsql.Node{
			Kind: dynsql.If, Text: "_text" + strings.Repeat("_", i), Children: script.Body,
		})
	}
	s.Body = []dynsql.Node{choice}
	return s
}

// mappings gathers the nested selects and result maps of an annotation and of those inside it.
func mappings(links []mapperxml.Link, a *model.Annotation) []mapperxml.Link {
	mapping := mapperxml.Link{
		Select: a.Text("select"), ResultMap: a.Text("resultMap"), Conditional: a.Text("fetchType") == "LAZY",
	}
	if mapping.Select != "" || mapping.ResultMap != "" {
		links = append(links, mapping)
	}
	for _, element := range [...]string{"value", "one", "many"} {
		for _, item := range a.Value(element).Items() {
			if item.Annotation != nil {
				links = mappings(links, item.Annotation)
			}
		}
	}
	return links
}

// valueMappings returns the mappings of an annotation and of those inside it, in the form of a mapper file.
func valueMappings(a *model.Annotation) (all []mapperxml.Mapping) {
	kind := annotationKind(a)
	if kind != "Result" && kind != "Arg" {
		for _, item := range a.Value("value").Items() {
			all = append(all, valueMappings(item.Annotation)...)
		}
		return all
	}
	m, nested := mapperxml.Mapping{Property: a.Text("property", "name"), Column: a.Text("column")}, a
	switch {
	case kind == "Arg":
		m.Kind = mapperxml.Argument
	case model.ElementOf(a, "one").Exists():
		m.Kind, nested = mapperxml.Association, a.Value("one").Annotation
	case model.ElementOf(a, "many").Exists():
		m.Kind, nested = mapperxml.Collection, a.Value("many").Annotation
	}
	m.Select, m.ResultMap, m.ColumnPrefix = nested.Text("select"), nested.Text("resultMap"), nested.Text("columnPrefix")
	return []mapperxml.Mapping{m}
}
