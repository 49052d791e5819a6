package mapperxml

import (
	"cmp"
	"strings"
)

func (x *extractor) resultMap(n *node) ResultMap {
	m := ResultMap{Element: x.element(n), Extends: n.attribute("extends"), Targets: targets(nil, n, "", "")}
	m.Mapping = mappingOf(n)
	for i := range n.children {
		property := n.children[i].attribute("property")
		if m.Extends != "" && property != "" {
			m.Overrides = append(m.Overrides, property)
		}
		m.Links = links(m.Links, &n.children[i], Link{Property: property})
	}
	return m
}

func links(all []Link, n *node, link Link) []Link {
	link.Select, link.ResultMap = n.attribute("select"), n.attribute("resultMap")
	link.Conditional = link.Conditional || n.tag == "case" || n.attribute("fetchType") == "lazy"
	link.ColumnPrefix += n.attribute("columnPrefix")
	if link.Select != "" || link.ResultMap != "" {
		all = append(all, link)
	}
	for i := range n.children {
		all = links(all, &n.children[i], link)
	}
	return all
}

// targets adds the classes that a mapping fills, its own first. path leads to it, and prefix goes in front of
// its columns.
func targets(all []Target, n *node, path, prefix string) []Target {
	if len(n.children) == 0 {
		return all
	}
	prefix += n.attribute("columnPrefix")
	target := Target{
		Type: cmp.Or(n.attribute("type"), n.attribute("ofType"), n.attribute("resultType"), n.attribute("javaType")),
		Path: path,
	}
	var inner []Target
	for i := range n.children {
		child := &n.children[i]
		name, column := child.attribute("property"), child.attribute("column")
		if name == "" {
			inner = targets(inner, child, path, prefix)
			continue
		}
		inner = targets(inner, child, strings.TrimPrefix(path+"."+name, "."), prefix)
		// A nested mapping reads no column itself, and a nested select may be given several.
		if (child.tag == "association" || child.tag == "collection") && child.attribute("select") == "" ||
			strings.Contains(column, "=") {
			column = ""
		}
		if column != "" {
			column = prefix + column
		}
		target.Properties = append(target.Properties, Property{Name: name, Column: column})
	}
	if len(target.Properties) > 0 || n.tag == "resultMap" {
		all = append(all, target)
	}
	return append(all, inner...)
}
