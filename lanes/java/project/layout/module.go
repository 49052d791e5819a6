package layout

import (
	"maps"
	"slices"
	"strings"
)

// A Module is a Maven or Gradle project, or a source tree that has no build file.
type Module struct {
	// Name is short and unique in the project. It is the module's Shard.App.
	Name string
	// Dir is "." for the project root.
	Dir string
	// BuildFile is empty when the module has none.
	BuildFile string
	// Index is the module's place in Layout.Modules.
	Index int
	// Archive says that the build makes a war or an ear, which is an application.
	Archive bool
	// HasCode says that it has Java sources outside its tests.
	HasCode bool
	// Includes are the modules on its run-time class path, nearest first.
	Includes []*Module
	// IncludedBy are the modules whose Includes hold this one.
	IncludedBy []*Module

	group, artifact string
	properties      map[string]string
	libraries       []string
	// versions are major versions, by artifact.
	versions     map[string]int
	testDirs     []string
	dependencies []dependency
	distances    map[*Module]int
}

type dependency struct {
	module   *Module
	test     bool
	excludes []string
}

// Distance ranks other as a source of the types that m names: 0 for m itself,
// then the length of the dependency chain, or -1 when the build puts other on
// neither of m's class paths. A module with no build file sees every other.
func (m *Module) Distance(other *Module) int {
	if m == other {
		return 0
	}
	if d, ok := m.distances[other]; ok {
		return d
	}
	if m.BuildFile == "" {
		return 1
	}
	return -1
}

// Sees reports whether other is on m's compile class path.
func (m *Module) Sees(other *Module) bool { return m.Distance(other) >= 0 }

// Together reports whether some module has both m and other on its class path.
func (m *Module) Together(other *Module) bool {
	return m.Sees(other) || other.Sees(m) ||
		slices.ContainsFunc(m.IncludedBy, func(user *Module) bool { return user.Sees(other) })
}

// Property returns a Maven property, as resource filtering would insert it.
func (m *Module) Property(name string) (string, bool) {
	value, ok := m.properties[name]
	return interpolate(value, m.properties), ok
}

// Libraries returns the third-party dependencies that m and its Includes declare
// outside tests, as sorted "group:artifact". The group may be empty.
func (m *Module) Libraries() []string {
	all := slices.Clone(m.libraries)
	for _, included := range m.Includes {
		all = append(all, included.libraries...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// HasLibrary reports whether one of Libraries contains the fragment.
func (m *Module) HasLibrary(fragment string) bool {
	has := func(module *Module) bool {
		return slices.ContainsFunc(module.libraries, func(library string) bool { return strings.Contains(library, fragment) })
	}
	return has(m) || slices.ContainsFunc(m.Includes, has)
}

// closeDependencies fills Includes and the distances from the direct dependencies.
func (m *Module) closeDependencies() {
	m.distances = map[*Module]int{}
	for _, reached := range m.walk(true) {
		m.distances[reached.module] = reached.depth
	}
	for _, reached := range m.walk(false) {
		m.Includes = append(m.Includes, reached.module)
		reached.module.IncludedBy = append(reached.module.IncludedBy, m)
	}
}

type step struct {
	module   *Module
	depth    int
	excludes map[string]bool
}

func (m *Module) walk(tests bool) []step {
	seen := map[*Module]bool{m: true}
	steps := []step{{module: m}}
	for i := 0; i < len(steps); i++ {
		from := steps[i]
		for _, d := range from.module.dependencies {
			if seen[d.module] || (d.test && (!tests || i > 0)) || from.excludes[d.module.artifact] || from.excludes["*"] {
				continue
			}
			seen[d.module] = true
			steps = append(steps, step{d.module, from.depth + 1, extended(from.excludes, d.excludes)})
		}
	}
	return steps[1:]
}

func extended(set map[string]bool, more []string) map[string]bool {
	if len(more) == 0 {
		return set
	}
	all := map[string]bool{}
	maps.Copy(all, set)
	for _, name := range more {
		all[name] = true
	}
	return all
}
