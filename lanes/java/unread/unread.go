// Package unread names the technologies that reach data or serve requests but
// that no package here reads, so that the answers they affect say so.
package unread

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework reports each such technology on the classes built on it and the methods that call it.
func Framework() link.Framework {
	return link.Framework{Class: reportClass, Call: reportCall, Project: reportConfiguration}
}

func reportClass(out *link.Out, class *model.Class) {
	if out.File.Test {
		return
	}
	t := technologyOf(out, class)
	for _, a := range class.Annotations() {
		if t == nil {
			t = technologyOf(out, a.Class)
		}
	}
	if t != nil {
		out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{Kind: fact.GapTechnology, From: class.ID(), Name: t.name, Line: class.Line(), Reason: t.reason})
	}
}

func reportCall(out *link.Out, call model.Call) {
	reportRewriter(out, call)
	class := call.ReceiverType().Erasure()
	if class == nil || class.IsJDK() || out.File.Test || call.Method().HasBody() || call.Method().IsImplied() {
		return
	}
	t := technologyOf(out, class)
	if t == nil && !class.IsLibrary() && len(call.Targets()) < 2 {
		t = remoteReference(out, call)
	}
	if t == nil || t.reason == ways {
		return
	}
	report := func(kind fact.GapKind) {
		if !slices.ContainsFunc(out.Shard.Gaps, func(g fact.Gap) bool { return g.Kind == kind && g.Name == t.name && g.From == out.From() }) {
			out.GapAt(call.Expr, kind, t.name, t.reason)
		}
	}
	report(fact.GapTechnology)
	// An unknown statement also limits the answers about any table, which it may touch.
	if t.reason == sql {
		report(fact.GapStatement)
	}
}

// remoteReference recognises a call through a field that an RPC library fills.
func remoteReference(out *link.Out, call model.Call) *technology {
	for _, a := range call.Receiver().Field().Annotations() {
		if t := technologyOf(out, a.Class); t != nil && t.reason == remote {
			return t
		}
	}
	return nil
}

type classKey struct{ *model.Class }

// technologyOf returns the one that a class or one of its supertypes is from, or nil.
func technologyOf(out *link.Out, class *model.Class) *technology {
	return model.Memo(out.World, classKey{class}, func() *technology {
		for _, t := range class.Ancestors() {
			if !t.Class.IsLibrary() || t.Class.IsJDK() {
				continue
			}
			// Stubs that a build generates from a .proto file.
			if name := t.Class.Qualified; strings.Contains(name, "Grpc.") && (strings.HasSuffix(name, "Stub") || strings.HasSuffix(name, "ImplBase")) {
				return &grpc
			}
			for i := range technologies {
				if slices.ContainsFunc(technologies[i].prefixes, t.Class.IsUnder) {
					return &technologies[i]
				}
			}
		}
		return nil
	})
}

// reportConfiguration names what shows in no Java code: mappings in XML, and repositories exported over HTTP.
func reportConfiguration(w *model.World) (shards []*fact.Shard) {
	for _, m := range w.Layout.Modules {
		if !m.HasCode {
			continue
		}
		if len(m.IncludedBy) == 0 && m.HasLibrary("starter-data-rest") {
			shards = append(shards, &fact.Shard{Key: "unread:" + m.Name, App: m.Name, Gaps: []fact.Gap{{Kind: fact.GapTechnology, Name: "Spring Data REST", Reason: ways}}})
		}
		if len(m.IncludedBy) == 0 && (m.HasLibrary("shardingsphere-jdbc") || m.HasLibrary("sharding-jdbc")) {
			shards = append(shards, &fact.Shard{Key: "unread:sharding:" + m.Name, App: m.Name, Gaps: []fact.Gap{{Kind: fact.GapTechnology, Name: "ShardingSphere", Reason: movesTables}}})
		}
		env := w.Config.For(m)
		for _, root := range slices.Concat(env.Roots("entity-mappings"), env.Roots("hibernate-mapping")) {
			if w.Layout.ModuleOf(root.File) == m && (root.Child("entity") != nil || root.Child("class") != nil) {
				shards = append(shards, &fact.Shard{Key: "unread:" + root.File, File: root.File, App: m.Name, Gaps: []fact.Gap{{
					Kind: fact.GapTechnology, Name: "JPA and Hibernate XML mappings", Line: root.Line, Reason: "entities declared in XML are not read",
				}}})
			}
		}
	}
	return shards
}
