package layout

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// A gradleBuild is a settings file with the projects that it includes.
type gradleBuild struct {
	dir string
	// projects are keyed by their Gradle path, such as ":services:orders".
	projects map[string]*Module
}

func (l *Layout) readGradle(files []string, read Reader) {
	scripts := map[string][]statement{}
	builds := map[string]*gradleBuild{}
	for _, file := range files {
		text, err := read(file)
		if err != nil {
			l.report(file, err)
		}
		scripts[file] = splitScript(string(text))
		if scriptName(file) == "settings" {
			builds[path.Dir(file)] = l.readSettings(file, scripts[file])
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !l.isBuildScript(file) })
	for _, file := range files {
		// Beside a POM, the script describes the same module once more.
		if m := l.module(path.Dir(file)); path.Base(m.BuildFile) != "pom.xml" {
			m.BuildFile = file
		}
	}
	for _, file := range files {
		m := l.byDir[path.Dir(file)]
		build := l.buildOf(m, builds)
		for _, s := range scripts[file] {
			for _, target := range build.configuredBy(s, m) {
				build.apply(s, target)
			}
		}
	}
}

func scriptName(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".kts"), ".gradle")
}

// isBuildScript also accepts a script named after its project, a common setting.
func (l *Layout) isBuildScript(file string) bool {
	name, dir := scriptName(file), path.Dir(file)
	return name == "build" || (name == path.Base(dir) && l.byDir[dir] != nil)
}

func (l *Layout) readSettings(file string, statements []statement) *gradleBuild {
	build := &gradleBuild{dir: path.Dir(file), projects: map[string]*Module{}}
	dirs := map[string]string{":": "."}
	names := map[string]string{}
	for _, s := range statements {
		switch {
		case len(s.strings) == 0:
		case s.head() == "include":
			for _, project := range s.strings {
				dirs[projectPath(project)] = strings.ReplaceAll(strings.TrimPrefix(project, ":"), ":", "/")
			}
		case s.head() == "rootProject.name":
			names[":"] = s.strings[0]
		case s.head() == "project" && s.has("projectDir") && len(s.strings) > 1:
			dir := s.strings[len(s.strings)-1]
			if strings.HasPrefix(dir, "$") {
				_, dir, _ = strings.Cut(dir, "/")
			}
			dirs[projectPath(s.strings[0])] = dir
		}
	}
	for _, project := range slices.Sorted(maps.Keys(dirs)) {
		m := l.module(path.Join(build.dir, dirs[project]))
		m.BuildFile = cmp.Or(m.BuildFile, file)
		m.artifact = cmp.Or(m.artifact, names[project], project[strings.LastIndexByte(project, ':')+1:])
		build.projects[project] = m
	}
	return build
}

func projectPath(name string) string { return ":" + strings.TrimPrefix(name, ":") }

// buildOf returns the nearest build above m. Settings may compute their includes,
// so every module below it is also known by the path that its folder implies.
func (l *Layout) buildOf(m *Module, builds map[string]*gradleBuild) *gradleBuild {
	dir := m.Dir
	for builds[dir] == nil && dir != "." && path.Base(dir) != ".." {
		dir = path.Dir(dir)
	}
	if builds[dir] == nil {
		builds[dir] = &gradleBuild{dir: dir, projects: map[string]*Module{}}
	}
	build := builds[dir]
	for inner, module := range l.byDir {
		relative, below := strings.CutPrefix(inner, dir+"/")
		if !below && (dir != "." || inner == "." || rootOf(inner+"/") != ".") {
			continue
		}
		if project := ":" + strings.ReplaceAll(relative, "/", ":"); build.projects[project] == nil {
			build.projects[project] = module
		}
	}
	return build
}

// configuredBy returns the modules that a statement in m's script is about.
func (b *gradleBuild) configuredBy(s statement, m *Module) []*Module {
	for _, block := range slices.Backward(s.blocks) {
		switch head := block.head(); {
		case head == "buildscript" || head == "constraints" || head == "dependencyManagement":
			return nil
		case head == "project" && len(block.strings) > 0:
			if target := b.project(block.strings[0]); target != nil {
				return []*Module{target}
			}
			return nil
		case head == "subprojects" || head == "allprojects":
			var below []*Module
			for _, project := range slices.Sorted(maps.Keys(b.projects)) {
				if inner := b.projects[project]; inner != m && (m.Dir == "." || strings.HasPrefix(inner.Dir, m.Dir+"/")) {
					below = append(below, inner)
				}
			}
			if head == "allprojects" {
				below = append(below, m)
			}
			return below
		}
	}
	return []*Module{m}
}

// project finds a module by its Gradle path or type-safe accessor, or else by its last name alone.
func (b *gradleBuild) project(name string) *Module {
	if m := b.projects[projectPath(name)]; m != nil {
		return m
	}
	plain := strings.NewReplacer("-", "", "_", "", ".", ":")
	wanted := strings.ToLower(plain.Replace(projectPath(name)))
	var byLastName *Module
	for _, project := range slices.Sorted(maps.Keys(b.projects)) {
		candidate := strings.ToLower(plain.Replace(project))
		if candidate == wanted {
			return b.projects[project]
		}
		if byLastName == nil && strings.HasSuffix(candidate, wanted) {
			byLastName = b.projects[project]
		}
	}
	return byLastName
}

func (b *gradleBuild) apply(s statement, m *Module) {
	switch {
	case s.inside("dependencies"):
		b.addDependency(s, m)
	case s.inside("plugins") || s.head() == "apply":
		if len(s.strings) == 2 && s.has("version") {
			m.setVersion(s.strings[0], s.strings[1])
		}
		m.Archive = m.Archive || s.head() == "war" || slices.Contains(s.strings, "war") || slices.Contains(s.strings, "ear")
	case s.has("srcDir") && (s.inside("test") || s.has("test.")):
		for _, dir := range s.strings {
			m.testDirs = append(m.testDirs, path.Clean(dir))
		}
	}
}

func (b *gradleBuild) addDependency(s statement, m *Module) {
	if s.head() == "exclude" {
		return
	}
	test := strings.Contains(strings.ToLower(s.head()), "test")
	var projects, libraries []string
	switch {
	case slices.Contains(s.words, "project"):
		projects = s.strings
	case slices.Contains(s.words, "group") && len(s.strings) > 1:
		libraries = []string{s.strings[0] + ":" + s.strings[1]}
	default:
		for _, coordinates := range s.strings {
			if parts := strings.Split(coordinates, ":"); len(parts) > 1 {
				libraries = append(libraries, parts[0]+":"+parts[1])
				m.setVersion(parts[1], parts[len(parts)-1])
			}
		}
	}
	for _, word := range s.words {
		if accessor, ok := strings.CutPrefix(word, "projects."); ok {
			projects = append(projects, accessor)
		} else if alias, ok := strings.CutPrefix(word, "libs."); ok {
			libraries = append(libraries, ":"+strings.ReplaceAll(alias, ".", "-"))
		}
	}
	for _, name := range projects {
		if target := b.project(name); target != nil {
			m.dependencies = append(m.dependencies, dependency{module: target, test: test})
		}
	}
	if !test {
		m.libraries = append(m.libraries, libraries...)
	}
}
