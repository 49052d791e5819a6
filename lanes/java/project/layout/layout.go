// Package layout finds a Java project's modules, their dependencies on each
// other and their test sources, from Maven and Gradle files or folder names alone.
package layout

import (
	"cmp"
	"hash/fnv"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A Reader returns the text of a selected file.
type Reader func(path string) ([]byte, error)

// A Problem is a file that was understood only in part, or not at all.
type Problem struct {
	File    string
	Message string
}

// A Layout is immutable once loaded.
type Layout struct {
	// Modules are ordered by folder.
	Modules  []*Module
	Problems []Problem

	digest uint64
	byDir  map[string]*Module
}

// Load reads the build files among files. It returns previous, which may be
// nil, when nothing that shapes the layout has changed.
func Load(previous *Layout, files []wire.File, read Reader) *Layout {
	poms, scripts, trees, digest := survey(files)
	if previous != nil && previous.digest == digest {
		return previous
	}
	l := &Layout{digest: digest, byDir: map[string]*Module{}}
	l.readMaven(poms, read)
	l.readGradle(scripts, read)
	for _, dir := range trees {
		l.addSourceTree(dir)
	}
	l.Modules = slices.SortedFunc(maps.Values(l.byDir), func(a, b *Module) int { return cmp.Compare(a.Dir, b.Dir) })
	for i, m := range l.Modules {
		m.Index = i
		m.closeDependencies()
	}
	l.nameModules()
	for _, f := range files {
		if isCode(f.Path) && !l.IsTest(f.Path) {
			l.ModuleOf(f.Path).HasCode = true
		}
	}
	return l
}

// survey picks out the build files, and the folders that need a module: every
// root, and whatever holds a conventional source set.
func survey(files []wire.File) (poms, scripts, trees []string, digest uint64) {
	hash := fnv.New64a()
	seen := map[[2]string]bool{}
	note := func(tree, detail string) {
		if key := [2]string{tree, detail}; !seen[key] {
			seen[key], trees = true, append(trees, tree)
			_, _ = hash.Write([]byte(tree + "\x00" + detail + "\x00"))
		}
	}
	note(".", "")
	for _, f := range files {
		root := rootOf(f.Path)
		note(root, "")
		switch tree, set := sourceSet(f.Path); {
		case isCode(f.Path) && set != "":
			note(tree, strconv.FormatBool(isTestFile(f.Path, set)))
		case isCode(f.Path):
			note(root, path.Dir(f.Path))
		case set != "": // a build file inside a source set is a template or a fixture
		case path.Base(f.Path) == "pom.xml":
			poms = append(poms, f.Path)
			note(root, f.Path+f.Hash)
		case strings.HasSuffix(f.Path, ".gradle"), strings.HasSuffix(f.Path, ".gradle.kts"):
			scripts = append(scripts, f.Path)
			note(root, f.Path+f.Hash)
		}
	}
	return poms, scripts, trees, hash.Sum64()
}

// rootOf returns ".", or for a file outside it the first folder off the way up.
func rootOf(file string) string {
	up := 0
	for strings.HasPrefix(file[up:], "../") {
		up += len("../")
	}
	if up == 0 {
		return "."
	}
	if end := strings.IndexByte(file[up:], '/'); end >= 0 {
		return file[:up+end]
	}
	return file[:up-1]
}

// sourceSet splits a path at its first "src/<set>/" whose set is conventional.
func sourceSet(file string) (tree, set string) {
	for at := 0; ; {
		i := strings.Index(file[at:], "src/")
		if i < 0 {
			return "", ""
		}
		start := at + i
		at = start + len("src/")
		name, _, ok := strings.Cut(file[at:], "/")
		if ok && (start == 0 || file[start-1] == '/') && (isMainSet(name) || isTestSet(name)) {
			return cmp.Or(strings.TrimSuffix(file[:start], "/"), "."), name
		}
	}
}

// isMainSet includes those of Kotlin Multiplatform, such as commonMain.
func isMainSet(name string) bool { return name == "main" || strings.HasSuffix(name, "Main") }

func isTestSet(name string) bool {
	switch name {
	case "test", "tests", "it", "itest", "e2e", "jmh", "gatling", "testFixtures":
		return true
	}
	return strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "-test") || strings.HasPrefix(name, "test-")
}

// addSourceTree gives a folder without a build file a module. A build above it
// may well compile it, so that one depends on it.
func (l *Layout) addSourceTree(dir string) {
	if l.byDir[dir] != nil {
		return
	}
	outer := l.ModuleOf(dir)
	m := l.module(dir)
	if outer != nil && outer.BuildFile != "" && rootOf(dir+"/") == rootOf(outer.Dir+"/") {
		outer.dependencies = append(outer.dependencies, dependency{module: m})
	}
}

func (l *Layout) module(dir string) *Module {
	if l.byDir[dir] == nil {
		l.byDir[dir] = &Module{Dir: dir}
	}
	return l.byDir[dir]
}

// nameModules never uses the root folder's name, which differs between checkouts.
func (l *Layout) nameModules() {
	count := map[string]int{}
	for _, m := range l.Modules {
		m.Name = m.artifact
		if m.Name == "" || strings.ContainsAny(m.Name, "${") {
			m.Name = path.Base(m.Dir)
		}
		if m.Name == "." {
			m.Name = "app"
		}
		count[m.Name]++
	}
	for _, m := range l.Modules {
		if count[m.Name] > 1 && m.Dir != "." {
			m.Name = m.Dir
		}
	}
	if root := l.byDir["."]; l.byDir[root.Name] != nil && l.byDir[root.Name].Name == root.Name {
		root.Name = "."
	}
}

// ModuleOf returns the nearest module above a file. Every file has one.
func (l *Layout) ModuleOf(file string) *Module {
	for end := len(file); end > 0; {
		end = max(strings.LastIndexByte(file[:end], '/'), 0)
		if m := l.byDir[file[:end]]; m != nil {
			return m
		}
	}
	return l.byDir["."]
}

// IsTest reports whether a file stays out of the running application: it is in a
// test source set, or is Java kept among the resources as a template.
func (l *Layout) IsTest(file string) bool {
	if _, set := sourceSet(file); set != "" {
		return isTestFile(file, set)
	}
	m := l.ModuleOf(file)
	inside := strings.TrimPrefix(file, m.Dir+"/")
	if first, _, ok := strings.Cut(inside, "/"); ok && (first == "test" || first == "tests" || first == "javatests") {
		return true
	}
	return slices.ContainsFunc(m.testDirs, func(dir string) bool { return strings.HasPrefix(inside, dir+"/") })
}

func isTestFile(file, set string) bool {
	return !isMainSet(set) || (isCode(file) && strings.Contains(file, "src/main/resources/"))
}

func isCode(file string) bool {
	return strings.HasSuffix(file, ".java") || strings.HasSuffix(file, ".kt")
}

func (l *Layout) report(file string, err error) {
	l.Problems = append(l.Problems, Problem{File: file, Message: err.Error()})
}

// nearest returns the candidate whose folder shares the most with dir.
func nearest[T any](dir string, candidates []T, dirOf func(T) string) (best T) {
	longest := -1
	for _, candidate := range candidates {
		a, b := strings.Split(dir, "/"), strings.Split(dirOf(candidate), "/")
		shared := 0
		for shared < min(len(a), len(b)) && a[shared] == b[shared] {
			shared++
		}
		if shared > longest {
			best, longest = candidate, shared
		}
	}
	return best
}
