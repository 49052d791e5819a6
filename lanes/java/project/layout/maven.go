package layout

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/project/xmltree"
)

const (
	maxInterpolations = 32
	maxPropertyBytes  = 4096
)

type pom struct {
	module *Module
	root   *xmltree.Node
	parent *pom
}

// A reactor holds every POM of the project by artifact id.
type reactor map[string][]*pom

func (l *Layout) readMaven(files []string, read Reader) {
	var poms []*pom
	all := reactor{}
	for _, file := range files {
		p := &pom{module: l.module(path.Dir(file))}
		text, err := read(file)
		if err == nil {
			p.root, err = xmltree.Parse(text)
		}
		if err != nil {
			l.report(file, err)
		}
		m := p.module
		m.BuildFile = file
		m.artifact = p.root.Child("artifactId").Text()
		m.group = cmp.Or(p.root.Child("groupId").Text(), p.root.Child("parent", "groupId").Text())
		poms = append(poms, p)
		all[m.artifact] = append(all[m.artifact], p)
	}
	for _, p := range poms {
		if parent := p.root.Child("parent"); parent != nil {
			p.parent = all.find(p, parent.Child("groupId").Text(), parent.Child("artifactId").Text())
		}
	}
	for _, p := range poms {
		p.readProperties()
		p.readBuild(all)
	}
}

func (r reactor) find(from *pom, group, artifact string) *pom {
	candidates := slices.DeleteFunc(slices.Clone(r[artifact]), func(p *pom) bool {
		unknown := group == "" || strings.Contains(group+p.module.group, "${")
		return p == from || (p.module.group != group && !unknown)
	})
	return nearest(from.module.Dir, candidates, func(p *pom) string { return p.module.Dir })
}

// lineage returns p and its parents, nearest first.
func (p *pom) lineage() []*pom {
	var chain []*pom
	for ; p != nil && !slices.Contains(chain, p); p = p.parent {
		chain = append(chain, p)
	}
	return chain
}

func (p *pom) readProperties() {
	m := p.module
	m.properties = map[string]string{}
	add := func(owner *xmltree.Node) {
		for property := range owner.Child("properties").Each("") {
			m.properties[property.Name] = property.Text()
		}
	}
	for _, ancestor := range slices.Backward(p.lineage()) {
		add(ancestor.root)
		for profile := range ancestor.root.Child("profiles").Each("profile") {
			if profile.Child("activation", "activeByDefault").Text() == "true" {
				add(profile)
			}
		}
	}
	for _, prefix := range []string{"", "project.", "pom."} {
		m.properties[prefix+"groupId"] = m.group
		m.properties[prefix+"artifactId"] = m.artifact
	}
	m.properties["project.name"] = cmp.Or(p.root.Child("name").Text(), m.artifact)
	m.properties["project.parent.groupId"] = p.root.Child("parent", "groupId").Text()
	m.properties["project.parent.artifactId"] = p.root.Child("parent", "artifactId").Text()
	m.properties["basedir"], m.properties["project.basedir"] = ".", "."
}

func (p *pom) readBuild(all reactor) {
	m := p.module
	packaging := p.value(p.root.Child("packaging"))
	m.Archive = packaging == "war" || packaging == "ear"
	for _, ancestor := range slices.Backward(p.lineage()) {
		for _, node := range append(ancestor.root.Find("dependency"), ancestor.root.Child("parent")) {
			m.setVersion(node.Child("artifactId").Text(), p.value(node.Child("version")))
		}
	}
	for _, ancestor := range p.lineage() {
		if dir := p.value(ancestor.root.Child("build", "testSourceDirectory")); dir != "" {
			m.testDirs = append(m.testDirs, path.Clean(dir))
		}
		p.readDependencies(ancestor.root, all)
		for profile := range ancestor.root.Child("profiles").Each("profile") {
			p.readDependencies(profile, all)
		}
	}
}

func (p *pom) readDependencies(owner *xmltree.Node, all reactor) {
	m := p.module
	for node := range owner.Child("dependencies").Each("dependency") {
		group, artifact := p.value(node.Child("groupId")), p.value(node.Child("artifactId"))
		test := p.value(node.Child("scope")) == "test"
		target := all.find(p, group, artifact)
		if target == nil {
			if !test {
				m.libraries = append(m.libraries, group+":"+artifact)
			}
			continue
		}
		d := dependency{module: target.module, test: test}
		for exclusion := range node.Child("exclusions").Each("exclusion") {
			excluded, ofGroup := p.value(exclusion.Child("artifactId")), p.value(exclusion.Child("groupId"))
			if excluded != "*" || ofGroup == "*" {
				d.excludes = append(d.excludes, excluded)
			}
		}
		m.dependencies = append(m.dependencies, d)
	}
}

func (p *pom) value(node *xmltree.Node) string {
	return interpolate(node.Text(), p.module.properties)
}

// interpolate replaces ${name} with known properties and leaves the others.
func interpolate(text string, properties map[string]string) string {
	for at, budget := 0, maxInterpolations; budget > 0 && len(text) < maxPropertyBytes; budget-- {
		start := strings.Index(text[at:], "${")
		if start < 0 {
			break
		}
		at += start
		name, rest, closed := strings.Cut(text[at+2:], "}")
		if value, known := properties[name]; closed && known {
			text = text[:at] + value + rest
		} else {
			at += 2
		}
	}
	return text
}
