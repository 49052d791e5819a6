package target

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var severalLines = regexp.MustCompile(`^(.+:\d+)(?:,\d+)+$`)

// byPlace finds a file by the end of its path, or what lies at "file:line".
func (f *finder) byPlace() []graph.Ref {
	file, line := f.name, 0
	if match := severalLines.FindStringSubmatch(file); match != nil { // as answers group them
		file = match[1]
	}
	for range 2 { // editors add a column
		colon := strings.LastIndexByte(file, ':')
		if number, err := strconv.Atoi(file[colon+1:]); colon > 0 && err == nil && number > 0 {
			file, line = file[:colon], number
		}
	}
	if line == 0 && !f.wants(graph.KindFile) {
		return nil
	}
	files := f.files(file)
	if line == 0 || len(files) != 1 {
		return files
	}
	if fits := f.atLine(files[0], line); len(fits) > 0 || !f.wants(graph.KindFile) {
		return fits
	}
	return files
}

// Relative spells a file's path as the graph does.
func Relative(root, file string) string {
	if root != "" && filepath.IsAbs(file) {
		if resolved, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil && !strings.HasPrefix(file, root) {
			file = filepath.Join(resolved, filepath.Base(file))
		}
		if relative, err := filepath.Rel(root, file); err == nil {
			file = relative
		}
	}
	return path.Clean(strings.ReplaceAll(file, `\`, "/"))
}

func (f *finder) files(file string) []graph.Ref {
	file = Relative(f.root, file)
	if n, ok := f.g.Find(fact.FilePrefix + file); ok {
		return []graph.Ref{n}
	}
	var files []graph.Ref
	tail := "/" + file
	for n := range f.candidates(graph.KindFile) {
		if strings.HasSuffix(f.g.ID(n), tail) {
			files = append(files, n)
		}
	}
	return files
}

// byStem finds a file without its extension, which is how single-file components are named.
func (f *finder) byStem() []graph.Ref {
	if !f.wants(graph.KindFile) {
		return nil
	}
	var files []graph.Ref
	tail := "/" + f.name
	for n := range f.g.OfKind(graph.KindFile) {
		file := f.g.Path(n)
		if stem := strings.TrimSuffix(file, path.Ext(file)); stem == f.name || strings.HasSuffix(stem, tail) {
			files = append(files, n)
		}
	}
	return files
}

// atLine returns the innermost function around a line, or else the innermost
// of anything. Declarations side by side on that line all fit.
func (f *finder) atLine(file graph.Ref, line int) []graph.Ref {
	g := f.g
	around := slices.DeleteFunc(walk.InFile(g, file), func(n graph.Ref) bool {
		span, kind := g.Node(n).Span, g.Kind(n)
		return line < span.Line || line > max(span.EndLine, span.Line) || g.Flags(n).Has(graph.Synthetic) ||
			kind == graph.KindEndpoint || kind == graph.KindEntry || !f.wants(kind) && !f.wants(graph.KindFile)
	})
	if functions := slices.DeleteFunc(slices.Clone(around), func(n graph.Ref) bool { return !walk.Callable(g, n) }); len(functions) > 0 {
		around = functions
	}
	if len(around) == 0 {
		return nil
	}
	lines := func(n graph.Ref) int { span := g.Node(n).Span; return max(span.EndLine-span.Line, 0) }
	least := lines(slices.MinFunc(around, func(a, b graph.Ref) int { return cmp.Compare(lines(a), lines(b)) }))
	return slices.DeleteFunc(around, func(n graph.Ref) bool { return lines(n) > least })
}
