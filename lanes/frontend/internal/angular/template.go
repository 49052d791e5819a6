package angular

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The keys of the index, each followed by a name.
const (
	elementKey   = "angular element "
	attributeKey = "angular attribute "
	pipeKey      = "angular pipe "
)

// surveySelectors files a class under each selector's first attribute, or else its element.
func surveySelectors(u *script.Unit, class ir.Node) {
	metadata := decorator(class, declarables...).Get(ir.Arg)
	if name, ok := u.Eval(idiom.Written(metadata, "name"), nil).Constant(); ok {
		u.Publish(pipeKey+name, class)
	}
	selectors, _ := u.Eval(idiom.Written(metadata, "selector"), nil).Constant()
	for selector := range strings.SplitSeq(selectors, ",") {
		selector, _, _ = strings.Cut(strings.TrimSpace(selector), ":")
		if element, rest, bracketed := strings.Cut(selector, "["); bracketed {
			u.Publish(attributeKey+rest[:strings.IndexAny(rest+"]", "]=")], class)
		} else if element != "" {
			u.Publish(elementKey+element, class)
		}
	}
}

func linkTemplate(u *script.Unit, class, metadata ir.Node) {
	written := idiom.Written(metadata, "template", "templateUrl")
	text, ok := u.Eval(written, nil).Constant()
	if !ok {
		return
	}
	template := document.Inline(text)
	if written.Parent().Text() == "templateUrl" {
		file := u.Open(path.Join(path.Dir(u.File.Path), text))
		if file == nil {
			u.Gap(fact.GapImport, written, text, "no selected file is at that path")
			return
		}
		idiom.Link(u, file.ID(), fact.Renders, fact.Exact, written.Line(), "template")
		template = document.Of(file)
	}
	place(u, metadata, elementKey, template.Elements, written)
	place(u, metadata, attributeKey, template.Attributes, written)
	place(u, metadata, pipeKey, template.Pipes, written)
	self := u.InstanceOf(u.Eval(class, nil))
	for _, name := range template.Paths {
		usePath(u, self, name.Name, written)
	}
}

func place(u *script.Unit, metadata ir.Node, key string, names []document.Reference, at ir.Node) {
	for _, name := range names {
		classes := visible(u, metadata, u.Lookup(key+name.Name))
		for _, class := range classes {
			idiom.Link(u, class.Symbol(), fact.Renders, idiom.Among(len(classes)), at.Line(), "selector")
		}
	}
}

// visible narrows the classes that share a selector to those that the component
// imports, or else to those of its own application.
func visible(u *script.Unit, metadata ir.Node, classes []ir.Node) []ir.Node {
	if len(classes) < 2 {
		return classes
	}
	imports := u.Elements(u.Eval(idiom.Written(metadata, "imports"), nil))
	for _, near := range []func(ir.Node) bool{
		func(class ir.Node) bool {
			return slices.ContainsFunc(imports, func(v *eval.Value) bool { return v.Node == class })
		},
		func(class ir.Node) bool { return u.PackageOf(class.File.Path).App == u.Package.App },
	} {
		if kept := slices.DeleteFunc(slices.Clone(classes), func(class ir.Node) bool { return !near(class) }); len(kept) > 0 {
			return kept
		}
	}
	return classes
}

// usePath links a template's "orders.load" to what it reads and calls, beyond the component's own members.
func usePath(u *script.Unit, self *eval.Value, dotted string, at ir.Node) {
	owner := self
	for name := range strings.SplitSeq(dotted, ".") {
		if owner.Kind != eval.Instance && owner.Kind != eval.Object {
			return
		}
		var member ir.Node
		if owner.Kind == eval.Instance {
			var frame *eval.Env
			if member, frame = u.Holder(owner, name); member.Has(ir.Getter) {
				u.Pass(&eval.Value{Kind: eval.Function, Node: member, Env: frame, This: owner}, at)
			}
			idiom.UseField(u, owner, name, at.Line())
		}
		if owner = u.Member(owner, name); owner.Kind == eval.Function && member.Parent() != self.Node {
			u.Pass(owner, at)
		}
	}
}
