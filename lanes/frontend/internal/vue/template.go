package vue

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const uploadClient = "upload"

// nativeTags are those that a component of the same name must not be taken for.
var nativeTags = strings.Fields(`a article aside audio button code dialog div footer form header i img input label li main menu nav
	option p progress section select slot span table template textarea transition ul video`)

// linkTemplate links a single-file component to those that its template places.
// The template's expressions are part of the file's code, and are linked with it.
func linkTemplate(u *script.Unit) {
	var self *instance
	switch options := u.Member(eval.ModuleOf(u.File), "default"); {
	case options.Kind == eval.Object && options.Node.Exists():
		self = newInstance(u, options)
	case options.Kind == eval.Class && options.Node.File == u.File:
		self = linkClass(u, options.Node)
	}
	placed, slots := map[string][]string{}, placements{}
	u.Note(u.File.Root(), slots)
	for _, element := range document.Of(u.File).Elements {
		if element.Name == "component" && self != nil {
			// The tag may be any that the options register.
			u.Pass(self.option(self.layers[0], "components"), self.self.Node)
		}
		placed[element.Name] = place(u, self, element.Name, element.Line)
		if ids := placed[element.Name]; len(ids) == 1 && idiom.IsSingleFile(ids[0]) {
			slots[element.Name] = ids[0]
		}
	}
	for fragment := range u.File.Root().Children() {
		if fragment.Kind() == ir.Fragment && fragment.Text() == document.Upload {
			url := u.Eval(fragment.Get(ir.Item), nil)
			idiom.Send(u, idiom.Request{At: fragment, URL: url, Usual: "POST", Client: uploadClient})
		}
		if given, ok := strings.CutPrefix(fragment.Text(), document.Given); ok && fragment.Kind() == ir.Fragment {
			tag, prop, _ := strings.Cut(given, " ")
			for _, id := range placed[tag] {
				sendGiven(u, u.Open(strings.TrimPrefix(id, fact.FilePrefix)), prop, fragment)
			}
		}
	}
}

// linkClass links a class-style component to its methods, and returns the options in its decorator.
func linkClass(u *script.Unit, class ir.Node) *instance {
	for member := range class.Children() {
		if member.Kind() == ir.Function && member.Declaration() != nil {
			idiom.Link(u, member.Symbol(), fact.Renders, fact.Exact, member.Line(), "component-member")
		}
	}
	for options := range class.Get(ir.Decorator).Find(ir.Object) {
		return newInstance(u, u.Eval(options, nil))
	}
	return nil
}

func linkInline(u *script.Unit, self *instance, template string, at ir.Node) {
	for _, element := range document.Inline(template).Elements {
		place(u, self, element.Name, at.Line())
	}
}

// place links a tag to its components, and returns those.
func place(u *script.Unit, self *instance, tag string, line int) []string {
	if slices.Contains(nativeTags, tag) {
		return nil
	}
	head, member, dotted := strings.Cut(tag, ".")
	names := []string{markup.Pascal(head), markup.Camel(head), head}
	var local *eval.Value
	if self != nil {
		local = self.component(names)
	}
	for _, name := range names {
		if declared := u.File.TopLevel(name); local == nil && declared.Exists() && declared.Kind() != ir.Function {
			local = u.Eval(declared, nil)
		}
	}
	if dotted && local != nil {
		local = u.Member(local, member)
	}
	if local != nil && (idiom.Render(u, local, fact.Exact, line, "template") || local.Kind == eval.External) {
		return idiom.Components(u, local)
	}
	ids := registered(u, names[0])
	for _, id := range ids {
		idiom.Link(u, id, fact.Renders, idiom.Among(len(ids)), line, "global-component")
	}
	return ids
}
