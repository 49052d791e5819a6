// Package setting spells strings whose parts come from the application's configuration.
package setting

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// maxDepth ends settings that refer to themselves. What lies deeper becomes a hole, and so is not lost.
const maxDepth = 8

// Env returns the configuration that a file's code runs under.
func Env(file *model.File) *config.Env { return file.World().Config.For(file.Module) }

// A Speller fills the holes of a string from @Value, @ConfigurationProperties and Environment.
type Speller struct {
	// Other, if set, is asked about each hole that is no setting.
	Other func(hole model.Expr) (text string, ok bool)
	depth int
}

// Text returns the first value of a string, or "".
func Text(e model.Expr) string {
	for _, text := range new(Speller).Texts(e) {
		return text
	}
	return ""
}

// Texts returns the values of a string, with a fact.Hole for each part that stays unknown.
func (s *Speller) Texts(e model.Expr) []string {
	if s.depth >= maxDepth {
		return []string{fact.Hole(e.String())}
	}
	s.depth++
	defer func() { s.depth-- }()
	var texts, overridden []string
	for _, text := range stringvalue.Of(e) {
		configured, initial := s.spell(text)
		if !slices.Contains(texts, configured) {
			texts = append(texts, configured)
		}
		if initial != configured {
			overridden = append(overridden, initial)
		}
	}
	// A field's initial value is among the texts too, though a setting replaces it.
	return slices.DeleteFunc(texts, func(text string) bool { return len(texts) > 1 && slices.Contains(overridden, text) })
}

func (s *Speller) spell(text stringvalue.Text) (configured, initial string) {
	for _, part := range text {
		value, fallback := part.Literal, part.Literal
		if part.Hole.Exists() {
			value, fallback = s.fill(part.Hole)
		}
		configured, initial = configured+value, initial+fallback
	}
	return configured, initial
}

func (s *Speller) fill(hole model.Expr) (value, initial string) {
	env, p := Env(hole.Frame.File()), propertyOf(hole, 0)
	initial = fact.Hole(hole.String())
	if constant := p.initial.Const(); constant.Kind == model.String || constant.Kind == model.Number {
		initial = constant.Text
	}
	if p.injected != "" {
		return Resolve(env, p.injected), initial
	}
	if configured := env.Get(p.key); p.key != "" && configured != "" {
		return config.Public(configured), initial
	}
	if s.Other != nil && !p.initial.Exists() {
		if text, ok := s.Other(hole); ok {
			return text, text
		}
	}
	return initial, initial
}

// Resolve fills the placeholders in an annotation's text, and makes a hole of an expression in #{…}.
func Resolve(env *config.Env, text string) string {
	if start := strings.Index(text, "#{"); start >= 0 {
		end := max(strings.LastIndexByte(text, '}')+1, start+2)
		text = text[:start] + "${expression}" + text[end:]
	}
	var resolved strings.Builder
	for {
		before, placeholder, after := config.CutPlaceholder(text)
		resolved.WriteString(before)
		if placeholder == "" {
			return resolved.String()
		}
		value, _ := env.Resolve(placeholder)
		resolved.WriteString(config.Public(value))
		text = after
	}
}

// A property is what an expression is bound to, and the value that it has when nothing is set.
type property struct {
	key      string
	injected string
	initial  model.Expr
}

func propertyOf(e model.Expr, depth int) property {
	if depth > maxDepth || !e.Exists() {
		return property{}
	}
	if text := injected(e.Annotations()); text != "" {
		return property{injected: text, initial: model.InitializerOf(e.Field())}
	}
	call, isCall := e.Call()
	switch {
	case e.Kind() == ir.Local:
		return propertyOf(valueOf(e.Variable()), depth+1)
	case e.Field() != nil:
		if e.Kind() == ir.Select && e.Child(0).Kind() != ir.This {
			return member(e.Child(0), e.Field(), depth)
		}
		if !e.Frame.Caller.Exists() {
			return member(model.Expr{}, e.Field(), depth)
		}
		return member(e.Frame.Caller.Receiver(), e.Field(), depth)
	case !isCall:
		return property{}
	case call.On("org.springframework.core.env.Environment"):
		return property{key: call.Arg(0).Const().Text, initial: call.Arg(1)}
	}
	return member(call.Receiver(), model.FieldReturnedBy(call.Method()), depth)
}

func injected(annotations model.Annotations) string {
	if a := annotations.Get("org.eclipse.microprofile.config.inject.ConfigProperty"); a != nil {
		return "${" + strings.TrimSuffix(a.Text("name")+":"+a.Text("defaultValue"), ":") + "}"
	}
	return annotations.Get("org.springframework.beans.factory.annotation.Value").Text("value")
}

// valueOf returns what a local starts as, or what the caller passes for a parameter.
func valueOf(variable model.Expr) model.Expr {
	if i := slices.Index(variable.Frame.Parameters(), variable); i >= 0 {
		if !variable.Frame.Caller.Exists() {
			return model.Expr{}
		}
		return variable.Frame.Caller.Arg(i)
	}
	if children := variable.Children(); len(children) > 0 && children[len(children)-1].Kind().IsExpr() {
		return children[len(children)-1]
	}
	return model.Expr{}
}

func member(owner model.Expr, field *model.Field, depth int) property {
	if field.IsLibrary() {
		return property{}
	}
	p := property{injected: injected(field.Annotations()), initial: model.InitializerOf(field)}
	if bound := field.Class.Annotations().Get("org.springframework.boot.context.properties.ConfigurationProperties"); bound != nil {
		p.key = strings.TrimPrefix(bound.Text("prefix", "value")+"."+field.Name, ".")
		return p
	}
	outer := propertyOf(owner, depth+1)
	if outer.key == "" {
		return p
	}
	p.key = outer.key + "." + field.Name
	if creation, ok := outer.initial.Call(); ok {
		if i := slices.IndexFunc(creation.Method().Parameters(), func(p model.Parameter) bool { return p.Name == field.Name }); i >= 0 {
			p.initial = creation.Arg(i)
		}
	}
	return p
}
