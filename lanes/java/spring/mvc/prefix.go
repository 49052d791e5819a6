package mvc

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A prefixRule puts a prefix in front of the controllers that its predicate accepts.
type prefixRule struct {
	prefix    string
	predicate model.Expr
}

var configurers = []string{
	"org.springframework.web.servlet.config.annotation.WebMvcConfigurer",
	"org.springframework.web.servlet.config.annotation.WebMvcConfigurerAdapter",
	"org.springframework.web.servlet.config.annotation.WebMvcConfigurationSupport",
	"org.springframework.web.reactive.config.WebFluxConfigurer",
	"org.springframework.boot.autoconfigure.web.servlet.WebMvcRegistrations",
	"org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations",
	"org.springframework.boot.autoconfigure.web.reactive.WebFluxRegistrations",
}

// pathConfigurers are the methods of a configurer that say how paths are matched.
var pathConfigurers = []string{"configurePathMatch", "configurePathMatching", "getRequestMappingHandlerMapping"}

// prefixesOf applies the first rule that accepts the class. Where a predicate cannot
// be decided, both outcomes are kept.
func prefixesOf(out *link.Out, class *model.Class) (prefixes []string, grade fact.Grade) {
	for _, rule := range prefixRules(out.World) {
		if !out.File.Reaches(rule.predicate.Frame.File()) {
			continue
		}
		switch (&evaluator{class: class}).predicate(rule.predicate) {
		case yes:
			return append(prefixes, rule.prefix), grade
		case maybe:
			prefixes, grade = append(prefixes, rule.prefix), fact.SoundSet
			out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
				Kind: fact.GapRoute, From: class.ID(), Name: rule.prefix, Line: class.Line(),
				Reason: "code decides whether this prefix applies, so the endpoints are listed with it and without",
			})
		}
	}
	return append(prefixes, ""), grade
}

type prefixRulesKey struct{}

func prefixRules(w *model.World) []prefixRule {
	return model.Memo(w, prefixRulesKey{}, func() (rules []prefixRule) {
		for _, class := range meta.Subtypes(w, configurers...) {
			for _, m := range class.Methods() {
				if m.HasBody() && slices.Contains(pathConfigurers, m.Name) {
					rules = append(rules, rulesIn(model.FrameOf(m), map[*model.Method]bool{})...)
				}
			}
		}
		return rules
	})
}

func rulesIn(frame *model.Frame, visited map[*model.Method]bool) (rules []prefixRule) {
	// A helper that gives rules may give others for other arguments, so only a fruitless one stays marked.
	visited[frame.Method] = true
	defer func() { visited[frame.Method] = len(rules) == 0 }()
	var pairs []model.Expr
	for call := range frame.Calls() {
		switch {
		case call.Name() == "addPathPrefix":
			pairs = append(pairs, call.Arg(0), call.Arg(1))
		case call.Name() == "setPathPrefixes":
			pairs = append(pairs, entriesOf(call.Arg(0))...)
		default:
			for _, callee := range call.Callees() {
				if !visited[callee.Method] {
					rules = append(rules, rulesIn(callee, visited)...)
				}
			}
		}
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1].Exists() {
			rules = append(rules, prefixRule{setting.Text(pairs[i]), pairs[i+1]})
		}
	}
	// A chain yields its last call first.
	slices.SortStableFunc(rules, func(a, b prefixRule) int {
		if a.predicate.Frame != b.predicate.Frame {
			return 0
		}
		return int(a.predicate.Node() - b.predicate.Node())
	})
	return rules
}

// entriesOf returns a map's keys and values in turn.
func entriesOf(e model.Expr) (pairs []model.Expr) {
	for _, origin := range e.Origins() {
		if call, ok := origin.Call(); ok && (call.Name() == "of" || call.Name() == "singletonMap") {
			pairs = append(pairs, call.Args()...)
		}
	}
	for _, call := range e.CallsOn() {
		if call.Name() == "put" {
			pairs = append(pairs, call.Arg(0), call.Arg(1))
		}
	}
	return pairs
}
