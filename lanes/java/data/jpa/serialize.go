package jpa

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/mvc"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const jackson = "com.fasterxml.jackson.annotation."

// genericNesting ends the walk through envelopes whose types grow without end.
var genericNesting = fact.Cap{Most: 6, Of: "generic classes inside one another in a response"}

// A response follows Jackson through what a handler returns.
type response struct {
	*managedUse
	at        model.Expr
	envelopes map[string]bool
	seen      map[*orm.Attribute]bool
}

// serialize loads what Jackson reads of the entities that a handler returns while the session is open.
func (u *managedUse) serialize() {
	m, file := u.frame.Method, u.frame.File()
	if m == nil || !mvc.IsController(u.frame.Class) || meta.OnMethod(m.Class, m, route.RequestMapping) == nil ||
		!sessionStaysOpen(file) || file.Module.HasLibrary("jackson-datatype-hibernate") {
		return
	}
	r := response{managedUse: u, envelopes: map[string]bool{}, seen: map[*orm.Attribute]bool{}}
	for _, r.at = range u.frame.Results() {
		r.value(m.Result(), 0)
		r.expression(r.at)
	}
}

// expression looks into ok(body) and the like, whose declared type often says nothing of the body.
func (r *response) expression(e model.Expr) {
	r.value(e.Type(), 0)
	call, ok := e.Call()
	if !ok {
		return
	}
	library := call.Method().IsLibrary()
	wraps := library && (call.Name() == "body" || e.Type().Is("org.springframework.http.HttpEntity"))
	makes := !library && (call.Kind() == ir.New || call.Method().Has(ir.Static))
	for i, arg := range call.Args() {
		if wanted := call.ParameterType(i); wraps ||
			(makes && (wanted.IsVariable() || wanted.Erasure().Named("java.lang.Object"))) {
			r.expression(arg)
		}
	}
}

func (r *response) value(t *model.Type, depth int) {
	if entries := t.As("java.util.Map"); entries != nil {
		t = entries.Arg(1)
	}
	t = contentOf(t)
	if t.IsVariable() && depth == 0 {
		t = contentOf(r.frame.Substitute(t))
	}
	class := t.Erasure()
	switch {
	case class.IsLibrary() || r.envelopes[t.String()]:
	case genericNesting.Exceeded(depth):
		sqlsite.ReportCap(r.out, genericNesting, r.out.From(), r.at.Line())
	case roleOf(r.out.World, t) == mapped:
		r.entity(mapping.Of(r.out.World).Entity(class), nil)
	default:
		r.envelopes[t.String()] = true
		if len(t.Args) > 0 || depth == 0 {
			depth++
		}
		for _, ancestor := range class.Ancestors() {
			for _, f := range ancestor.Class.Fields() {
				if !f.Has(ir.Static) && !isHidden(f.Annotations()) {
					r.value(t.Member(f.Class, f.Type()), depth)
				}
			}
		}
	}
}

func (r *response) entity(e *orm.Entity, ignored []string) {
	if e == nil {
		return
	}
	entities := mapping.Of(r.out.World)
	class := mapping.Class(e)
	ignored = slices.Concat(ignored, ignoredBy(class.Annotations()))
	for _, a := range orm.Flatten(e.Attributes) {
		if !a.IsLink() || r.seen[a] || slices.Contains(ignored, a.Name) {
			continue
		}
		on := slices.Concat(mapping.Annotations(a), bean.Getter(class, a.Name).Annotations())
		if isHidden(on) {
			continue
		}
		r.seen[a] = true
		if a.Is(orm.Lazy) {
			r.fetch(r.at, a, "serialized")
		}
		r.entity(entities.Resolve(a).Target, ignoredBy(on))
	}
}

func ignoredBy(on model.Annotations) []string {
	return meta.Texts(on.Get(jackson+"JsonIgnoreProperties"), "value")
}

func isHidden(on model.Annotations) bool {
	return on.Get(jackson+"JsonIgnore", jackson+"JsonBackReference") != nil ||
		on.Get(jackson+"JsonProperty").Text("access") == "WRITE_ONLY" ||
		on.Get("com.alibaba.fastjson.annotation.JSONField",
			"com.alibaba.fastjson2.annotation.JSONField").Text("serialize") == "false"
}
