package jpa

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/jpa/mapping"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/mapstruct"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A conversion follows MapStruct or ModelMapper from an entity to the object made of it.
type conversion struct {
	*managedUse
	at     model.Expr
	mapper mapstruct.Mapper
	seen   map[[2]*model.Class]bool
}

// mapFrom loads the lazy associations that a mapper copies.
func (u *managedUse) mapFrom(call model.Call) {
	c := conversion{managedUse: u, at: call.Expr, mapper: mapstruct.Of(call)}
	var source, result *model.Type
	var called *model.Method
	switch m, receiver := call.Method(), call.ReceiverType(); {
	case call.Name() == "map" && call.On("org.modelmapper.ModelMapper"):
		source, result = call.Arg(0).Type(), call.Arg(1).Const().Type
	case c.mapper != nil && len(m.Parameters()) > 0:
		called = receiver.Erasure().Implementation(m)
		source, result = receiver.Member(m.Class, m.Parameters()[0].Type), receiver.Member(m.Class, m.Result())
	}
	if roleOf(u.out.World, contentOf(source)) == mapped {
		if contentOf(source) != source {
			called = nil // the method for the elements decides
		}
		c.seen = map[[2]*model.Class]bool{}
		c.convert(contentOf(source).Erasure(), contentOf(result).Erasure(), called)
	}
}

func (c *conversion) convert(from, to *model.Class, by *model.Method) {
	entities := mapping.Of(c.out.World)
	e, pair := entities.Entity(from), [2]*model.Class{from, to}
	if e == nil || to.IsLibrary() || to == from || c.seen[pair] {
		return
	}
	c.seen[pair] = true
	if by == nil {
		by = c.mapper.MethodFor(from, to)
	}
	told := c.readMappings(e, by)
	if by.HasBody() || by.Annotations().Get(mapstruct.Package+"BeanMapping").Text("ignoreByDefault") == "true" {
		return
	}
	for _, a := range e.Attributes {
		if field := to.Field(a.Name); a.IsLink() && field != nil && !slices.Contains(told, a.Name) {
			c.visit(a)
			if target := entities.Resolve(a).Target; target != nil {
				c.convert(mapping.Class(target), contentOf(field.Type()).Erasure(), nil)
			}
		}
	}
}

// readMappings loads the sources that @Mapping names, and returns the targets that it settles.
func (c *conversion) readMappings(e *orm.Entity, by *model.Method) (targets []string) {
	for _, a := range mapstruct.Mappings(by) {
		for _, names := range mapstruct.CallsIn(a) {
			if len(names) == 2 && names[0] == by.Parameters()[0].Name {
				c.follow(e, mapping.PropertyName(names[1]))
			}
		}
		source := a.Text("source")
		if source == "" && a.Text("ignore") != "true" && a.Text("expression", "constant") == "" {
			source = a.Text("target")
		}
		targets = append(targets, a.Text("target"))
		c.follow(e, source)
	}
	return targets
}

// follow loads what lies along a dotted path, which may start with the parameter's name.
func (c *conversion) follow(e *orm.Entity, source string) {
	path := mapping.Of(c.out.World).Root(e)
	names := strings.Split(source, ".")
	for i, name := range names {
		next := path.Child(name)
		if i == 0 && !next.Known() {
			continue
		}
		path = next
		if i == len(names)-2 && path.Known() && c.proxyKnows(path.Attributes[0], names[i+1]) {
			return
		}
		for _, attribute := range path.Attributes {
			c.visit(attribute)
		}
	}
}

func (c *conversion) visit(a *orm.Attribute) {
	if a.Is(orm.Lazy) {
		c.fetch(c.at, a, "lazy-load")
	}
}
