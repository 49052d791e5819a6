package layout

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

func load(previous *Layout, project map[string]string) *Layout {
	var files []wire.File
	for _, path := range slices.Sorted(maps.Keys(project)) {
		files = append(files, wire.File{Path: path, Hash: project[path]})
	}
	return Load(previous, files, func(path string) ([]byte, error) { return []byte(project[path]), nil })
}

func TestAnyScriptGivesUniqueNames(t *testing.T) {
	words := append(strings.Fields(`include project projectDir rootProject.name dependencies subprojects allprojects api projects.a group
		':a' ":a:b" 'a' ':' '' '..' 'g:x:1' ( ) { } [ ] , = ' """ /* // \`), "\n")
	script := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 40), func(w []string) string { return strings.Join(w, " ") })
	rapid.Check(t, func(t *rapid.T) {
		l := load(nil, map[string]string{"settings.gradle": script.Draw(t, "settings"), "build.gradle": script.Draw(t, "root"), "a/build.gradle": script.Draw(t, "a")})
		names := map[string]bool{}
		for _, m := range l.Modules {
			if names[m.Name] || m.Name == "" {
				t.Fatalf("the module in %s is named %q", m.Dir, m.Name)
			}
			names[m.Name] = true
		}
	})
}

func TestCyclesEnd(t *testing.T) {
	pom := func(own, other string) string {
		return "<project><parent><artifactId>" + other + "</artifactId></parent><artifactId>" + own + "</artifactId>" +
			"<properties><v>${v}${v}</v></properties><dependencies><dependency><groupId>${v}</groupId><artifactId>" + other + "</artifactId></dependency></dependencies></project>"
	}
	l := load(nil, map[string]string{"a/pom.xml": pom("a", "b"), "b/pom.xml": pom("b", "a")})
	if a, b := l.ModuleOf("a/X.java"), l.ModuleOf("b/X.java"); a.Distance(b) != 1 || b.Distance(a) != 1 {
		t.Errorf("distances are %d and %d, want 1 and 1", a.Distance(b), b.Distance(a))
	}
}

func TestAnotherSourceKeepsTheLayout(t *testing.T) {
	project := map[string]string{"pom.xml": "<project/>", "src/main/java/a/A.java": "", "../api/src/main/java/B.java": ""}
	first := load(nil, project)
	project["src/main/java/b/C.java"] = ""
	if load(first, project) != first {
		t.Error("the layout was loaded again, which relinks every file")
	}
	if name := first.ModuleOf("../api/src/main/java/B.java").Name; name != "api" {
		t.Errorf("the extra root's module is %q, want api", name)
	}
}
