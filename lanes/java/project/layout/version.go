package layout

import (
	"strconv"
	"strings"
)

func (m *Module) setVersion(artifact, version string) {
	major, _, _ := strings.Cut(version, ".")
	if number, err := strconv.Atoi(major); err == nil {
		if m.versions == nil {
			m.versions = map[string]int{}
		}
		m.versions[artifact] = number
	}
}

// MajorVersion returns that of the first of some artifacts or Gradle plugins that m's build gives one. Failing that, it
// is the lowest in the project, since a version is often set in one module for all. Zero means unknown.
func (l *Layout) MajorVersion(m *Module, artifacts ...string) (lowest int) {
	for _, artifact := range artifacts {
		if version := m.versions[artifact]; version != 0 {
			return version
		}
	}
	for _, other := range l.Modules {
		for _, artifact := range artifacts {
			if version := other.versions[artifact]; version != 0 && (lowest == 0 || version < lowest) {
				lowest = version
			}
		}
	}
	return lowest
}
