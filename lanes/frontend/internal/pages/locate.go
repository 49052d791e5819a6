package pages

import (
	"path"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
)

type (
	namesKey   struct{}
	closureKey struct{ page string }
)

// Locate returns the template or script that a page names, or "". A path that is
// not relative to the page lies under a root that only the server's configuration
// knows, so it is matched by its end, and the file nearest to the page wins.
func Locate(u *script.Unit, page, reference string) string {
	if strings.Contains(reference, "//") && !strings.Contains(reference, "__") {
		return ""
	}
	for _, word := range []string{document.ContextPath, document.ServerText} {
		reference = strings.TrimPrefix(reference, word)
	}
	if extension := path.Ext(reference); extension != ".js" && !document.IsTemplate(reference) {
		reference += path.Ext(page)
	}
	byName := script.Shared(u, namesKey{}, func(u *script.Unit) map[string][]string {
		files := map[string][]string{}
		for _, file := range u.Glob("*.{js" + strings.ReplaceAll(strings.Join(document.Extensions, ""), ".", ",") + "}") {
			files[path.Base(file)] = append(files[path.Base(file)], file)
		}
		return files
	})
	relative, tail := path.Join(path.Dir(page), reference), path.Join("/", reference)
	best := ""
	for _, file := range byName[path.Base(reference)] {
		if file == relative && !strings.HasPrefix(reference, "/") {
			return file
		}
		if strings.HasSuffix("/"+file, tail) && (best == "" || shared(file, page) > shared(best, page)) {
			best = file
		}
	}
	// A server may publish a folder under another name, such as /static or /resources.
	if _, rest, _ := strings.Cut(tail[1:], "/"); best == "" && strings.Contains(rest, "/") && idiom.Stem(rest)+".js" == rest {
		return Locate(u, page, "/"+rest)
	}
	return best
}

// shared counts the bytes that two paths start with in common.
func shared(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// closure returns a page with all the templates and scripts that it loads.
func closure(u *script.Unit, page string) map[string]bool {
	return script.Shared(u, closureKey{page}, func(u *script.Unit) map[string]bool {
		loaded := map[string]bool{page: true}
		for queue := []string{page}; len(queue) > 0; queue = queue[1:] {
			if !document.IsTemplate(queue[0]) {
				continue
			}
			p := document.Of(u.Open(queue[0])).Page
			for _, reference := range append(p.Includes, p.Scripts...) {
				if file := Locate(u, queue[0], reference.Name); file != "" && !loaded[file] {
					loaded[file] = true
					queue = append(queue, file)
				}
			}
		}
		return loaded
	})
}
