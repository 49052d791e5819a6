package liquibase

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// refer includes the file that an attribute names.
func (e *expander) refer(n *node, attribute string, runs bool) {
	for _, wanted := range e.locations(n, attribute) {
		if _, found := slices.BinarySearch(e.files.Paths(), wanted); found {
			e.include(wanted, runs)
			return
		}
	}
	for _, file := range e.classPath(n) {
		if strings.HasSuffix(file, "/"+e.reference(n, attribute)) {
			e.include(file, runs)
			return
		}
	}
	if runs && n.attributes["errorIfMissing"] != "false" {
		e.missing(n, attribute)
	}
}

func (e *expander) includeAll(n *node, runs bool) {
	var inside []string
	for _, folder := range e.locations(n, "path") {
		inside = slices.DeleteFunc(slices.Clone(e.files.Paths()), func(file string) bool {
			return folder != "." && !strings.HasPrefix(file, folder+"/")
		})
		if len(inside) > 0 {
			break
		}
	}
	if len(inside) == 0 || strings.HasPrefix(e.value(n, "path"), "classpath*:") {
		folder := "/" + e.reference(n, "path") + "/"
		below := func(file string) string {
			_, name, _ := strings.Cut("/"+file, folder)
			return name
		}
		inside = append(inside, slices.DeleteFunc(e.classPath(n),
			func(file string) bool { return below(file) == "" })...)
		slices.SortStableFunc(inside, func(a, b string) int { return strings.Compare(below(a), below(b)) })
	}
	if len(inside) == 0 && runs && n.attributes["errorIfMissingOrEmpty"] != "false" {
		e.missing(n, "path")
	}
	for _, file := range inside {
		e.include(file, runs && strings.HasSuffix(file, n.attributes["endsWithFilter"]))
	}
}

func (e *expander) missing(n *node, attribute string) {
	const message = "the changelog includes %q, which is not among the schema files found; name it with --ddl"
	e.fault(n.line, fmt.Sprintf(message, e.value(n, attribute)))
}

// reference returns the path in an attribute, without "classpath:" or the like.
func (e *expander) reference(n *node, attribute string) string {
	reference := strings.ReplaceAll(e.value(n, attribute), `\`, "/")
	return strings.TrimPrefix(path.Clean(reference[strings.IndexByte(reference, ':')+1:]), "/")
}

func isRelative(n *node) bool { return n.attributes["relativeToChangelogFile"] == "true" }

// locations returns what a reference may mean in the changelog's own module. Unless it is
// relative to the changelog, it starts at the class path, which is some folder above it.
func (e *expander) locations(n *node, attribute string) []string {
	var found []string
	for dir := path.Dir(e.file); ; dir = path.Dir(dir) {
		found = append(found, path.Join(dir, e.reference(n, attribute)))
		if isRelative(n) || dir == "." || dir == "/" {
			break
		}
	}
	if len(found) > 1 { // beside the changelog is the least likely
		found = append(found[1:], found[0])
	}
	return found
}

// classPath lists the files, of any module, that a reference can reach.
func (e *expander) classPath(n *node) []string {
	if isRelative(n) {
		return nil
	}
	return e.files.ClassPath(e.Files[0])
}
