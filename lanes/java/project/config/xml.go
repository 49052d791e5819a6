package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cascade-graph/cascade/lanes/java/project/xmltree"
)

// An Element is a piece of XML configuration with the file that holds it.
type Element struct {
	*xmltree.Node
	File string
}

// Roots returns the XML files whose root element has that name, such as "web-app" or "persistence".
func (e *Env) Roots(name string) []Element {
	var roots []Element
	for _, f := range e.files {
		if f.xml != nil && f.xml.Name == name {
			roots = append(roots, Element{f.xml, f.path})
		}
	}
	return roots
}

// Elements returns the Spring XML elements with that name, at any depth, in the active profiles.
func (e *Env) Elements(name string) []Element {
	var found []Element
	var visit func(node *xmltree.Node, file string)
	visit = func(node *xmltree.Node, file string) {
		if profile := node.Attr("profile"); node.Name == "beans" && profile != "" && !e.holds(strings.Join(strings.Fields(profile), ",")) {
			return
		}
		if node.Name == name {
			found = append(found, Element{node, file})
		}
		for _, child := range node.Children {
			visit(child, file)
		}
	}
	for _, root := range e.Roots("beans") {
		visit(root.Node, root.File)
	}
	return found
}

// Beans returns the active Spring XML beans whose class ends in one of the suffixes.
func (e *Env) Beans(classSuffixes ...string) []Element {
	return slices.DeleteFunc(e.Elements("bean"), func(bean Element) bool {
		class := bean.Attr("class")
		return !slices.ContainsFunc(classSuffixes, func(suffix string) bool { return strings.HasSuffix(class, suffix) })
	})
}

// Values returns what a bean sets a property to, in any of the ways to write
// it. Placeholders are not resolved.
func (el Element) Values(property string) []string {
	if value := el.Attr(property); value != "" {
		return []string{value}
	}
	for node := range el.Each("property") {
		if node.Attr("name") != property {
			continue
		}
		if value := cmp.Or(node.Attr("value"), node.Text()); value != "" {
			return []string{value}
		}
		var values []string
		for _, value := range node.Find("value") {
			values = append(values, value.Text())
		}
		return values
	}
	return nil
}

// Value returns the first of the properties that a bean sets, resolved; otherwise "".
func (e *Env) Value(bean Element, properties ...string) string {
	for _, property := range properties {
		if values := bean.Values(property); len(values) > 0 {
			resolved, _ := e.Resolve(values[0])
			return resolved
		}
	}
	return ""
}

// OnClasspath reports whether a location such as "classpath*:mapper/**/*.xml" can name the file.
func OnClasspath(location, file string) bool {
	matched, _ := doublestar.Match("**/"+ResourcePath(location), strings.TrimLeft(file, "./"))
	return matched
}

// ResourcePath returns a location without its scheme and leading slash.
func ResourcePath(location string) string {
	location = strings.TrimSpace(location[strings.LastIndexByte(location, ':')+1:])
	return strings.TrimPrefix(path.Clean("/"+location), "/")
}

// importedProperties recognises the properties files that Spring XML loads.
func (e *Env) importedProperties() func(file string) bool {
	var locations []string
	for _, element := range slices.Concat(e.Elements("property-placeholder"), e.Beans("PlaceholderConfigurer")) {
		for _, value := range slices.Concat(element.Values("location"), element.Values("locations")) {
			locations = append(locations, strings.Split(value, ",")...)
		}
	}
	return func(file string) bool {
		return slices.ContainsFunc(locations, func(location string) bool { return OnClasspath(location, file) })
	}
}

func xmlProfiles(root *xmltree.Node) []string {
	if root == nil || root.Name != "beans" {
		return nil
	}
	profiles := []string{root.Attr("profile")}
	for nested := range root.Each("beans") {
		profiles = append(profiles, xmlProfiles(nested)...)
	}
	return profiles
}

// profilesOfWebXML returns the profiles that web.xml switches on. Where it has
// none, an application that picks its XML profile in code does so from a property
// naming the database type, so a profile that is such a property's value counts.
func (e *Env) profilesOfWebXML() []string {
	for _, name := range []string{"spring.profiles.active", "spring.profiles.default"} {
		for _, root := range e.Roots("web-app") {
			for _, value := range slices.Concat(root.Find("context-param"), root.Find("init-param")) {
				if value.Child("param-name").Text() == name {
					return profileNames(value.Child("param-value").Text())
				}
			}
		}
	}
	var declared []string
	for _, root := range e.Roots("beans") {
		declared = append(declared, profileNames(strings.Join(xmlProfiles(root.Node), ","))...)
	}
	if len(declared) == 0 {
		return nil
	}
	for _, key := range e.Keys("") {
		name := canonical(key)
		if (strings.HasSuffix(name, "dbtype") || strings.HasSuffix(name, "db.type")) && slices.Contains(declared, e.Get(key)) {
			return []string{e.Get(key)}
		}
	}
	return nil
}
