// Package pages links server-rendered pages: what they include, the scripts that
// they load, the forms that they submit, and the globals that their scripts share.
// A link to another page is no part of a page's work, and is not followed.
package pages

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

const formClient = "forms"

// Framework returns the hooks.
func Framework() script.Framework {
	return script.Framework{Survey: survey, File: linkFile, Global: global, Call: call, Result: result}
}

// isClassic reports whether a file's code shares the page's global scope.
func isClassic(file *ir.File) bool {
	return document.IsTemplate(file.Path) || !file.Module && len(file.Exports) == 0 && path.Ext(file.Path) == ".js"
}

func linkFile(u *script.Unit) {
	if !isClassic(u.File) {
		return
	}
	d := document.Of(u.File)
	if d.Served || len(u.Package.Dependencies) == 0 {
		u.Out.App = "" // it belongs to whichever server's folder holds it
	}
	if d.Served {
		u.Out.Templates = []fact.Template{{Symbol: u.File.ID()}}
		linkReferences(u, d.Page.Includes, "include")
		linkReferences(u, d.Page.Scripts, "script")
		addStaticScreen(u, d)
	}
	for _, form := range d.Page.Forms {
		if form.URL != "" {
			request := fact.Request{From: u.From, Method: form.Method, URL: idiom.Public(form.URL), Client: formClient, Line: form.Line}
			u.Out.Requests = append(u.Out.Requests, request)
		}
	}
	linkActions(u, d.Page.Forms)
}

// addStaticScreen makes a screen of a whole page that a server sends as it is, if a script of the project's drives it.
func addStaticScreen(u *script.Unit, d *document.Document) {
	_, route, static := strings.Cut(u.File.Path, "resources/static/")
	if !static || !slices.ContainsFunc(d.Elements, func(e document.Reference) bool { return e.Name == "body" }) {
		return
	}
	for _, reference := range d.Page.Scripts {
		if file := u.Open(Locate(u, u.File.Path, reference.Name)); file != nil && file.Status != fact.Skipped {
			u.Out.Screens = []fact.Screen{{Path: "/" + route, Renders: []string{u.File.ID()}, Line: 1, Rule: "static-page"}}
			return
		}
	}
}

func linkReferences(u *script.Unit, references []document.Reference, rule string) {
	for _, reference := range references {
		if file := Locate(u, u.File.Path, reference.Name); file != "" {
			idiom.Link(u, fact.FilePrefix+file, fact.Renders, fact.Exact, reference.Line, rule)
		} else if rule == "include" && !strings.HasSuffix(reference.Name, "spring.ftl") {
			u.Out.Gaps = append(u.Out.Gaps, fact.Gap{
				Kind: fact.GapImport, From: u.From, Name: idiom.Public(reference.Name), Line: reference.Line, Reason: "no template has that path",
			})
		}
	}
}

// linkActions records the requests of forms that a script points at a URL.
func linkActions(u *script.Unit, forms []document.Form) {
	send := func(at, form, url ir.Node) {
		if v := u.Eval(url, nil); slices.ContainsFunc(v.Alternatives(), isAddress) {
			request := idiom.Request{At: at, URL: v, Usual: methodOf(forms, form, at), Client: formClient}
			idiom.As(u, at.Symbol(), func() { idiom.Send(u, request) })
		}
	}
	for assignment := range u.File.Root().Find(ir.Assign) {
		if target := assignment.Get(ir.Target); target.Kind() == ir.Member && target.Text() == "action" {
			send(assignment, target.Get(ir.Base), assignment.Get(ir.Value))
		}
	}
	for call := range u.File.Root().Find(ir.Call) {
		if name := idiom.CalleeName(call); (name == "attr" || name == "prop" || name == "setAttribute") && call.Get(ir.Arg).Text() == "action" {
			send(call, call.Get(ir.Callee).Get(ir.Base), call.Nth(ir.Arg, 1))
		}
	}
}

func isAddress(v *eval.Value) bool { return v.Kind == eval.String && strings.ContainsAny(v.Text, "/.") }

// methodOf returns the method of the form that an expression names, or of all the
// page's forms if they agree. It is unknown where the script sets it too.
func methodOf(forms []document.Form, form, at ir.Node) string {
	for assignment := range at.Enclosing(ir.Function).Find(ir.Assign) {
		if assignment.Get(ir.Target).Text() == "method" {
			return ""
		}
	}
	if value := form.Definition().Get(ir.Value); value.Exists() {
		form = value
	}
	name := strings.TrimPrefix(form.Text()+form.Get(ir.Arg).Text()+form.Get(ir.Key).Text(), "#")
	var methods []string
	for _, f := range forms {
		if slices.Contains(f.Names, name) {
			return f.Method
		}
		if len(f.Names) > 0 {
			methods = append(methods, f.Method)
		}
	}
	if methods = slices.Compact(methods); len(methods) == 1 {
		return methods[0]
	}
	return ""
}
