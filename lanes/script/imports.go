package script

import (
	"reflect"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// imported lists the files whose nodes some work has seen without depending on all of them: it
// depends only on the parts that hold the names it took. See ir.File.ExportDigest.
type imported struct {
	files []*ir.File
	// through holds those of the Shared results that it used.
	through []*imported
}

// each calls visit for every file, perhaps more than once.
func (i *imported) each(seen map[*imported]bool, visit func(*ir.File)) {
	for _, file := range i.files {
		visit(file)
	}
	for _, inner := range i.through {
		if !seen[inner] {
			seen[inner] = true
			inner.each(seen, visit)
		}
	}
}

// openForImport is Open for a caller that goes on through Exported.
func (u *Unit) openForImport(path string) *ir.File {
	if file, whole := u.opened[path]; whole {
		return file
	}
	if at := slices.IndexFunc(u.imported.files, func(f *ir.File) bool { return f.Path == path }); at >= 0 {
		return u.imported.files[at]
	}
	ask[lane.Key](u, question{kind: askHeader, path: path})
	file := u.linker.open(path)
	if file != nil {
		u.imported.files = append(u.imported.files, file)
	}
	return file
}

func (h host) Exported(file *ir.File, name string) []ir.Export {
	if _, whole := h.u.opened[file.Path]; !whole {
		ask[lane.Key](h.u, question{kind: askExport, path: file.Path, name: name})
	}
	return file.Exported(name)
}

func (h host) Exports(file *ir.File) []ir.Export { return h.u.Open(file.Path).Exports }

// dependOnScanned makes the unit depend on the whole of each imported file that it may have scanned.
func (u *Unit) dependOnScanned() {
	if len(u.imported.files)+len(u.imported.through) == 0 {
		return
	}
	u.imported.each(map[*imported]bool{}, func(file *ir.File) {
		if file.ScannedSince(u.started) {
			u.keys = append(u.keys, fileKey(file.Path))
		}
	})
}

// holdsOldNodes reports whether an imported file has been edited. Work that saw only unchanged
// parts of it stands, but a result that points into the old file cannot be used again.
func (l *Linker) holdsOldNodes(i *imported, known map[*imported]bool) bool {
	old, checked := known[i]
	if !checked {
		old = slices.ContainsFunc(i.files, func(f *ir.File) bool { return l.edited[f.Path] || l.files[f.Path] != f }) ||
			slices.ContainsFunc(i.through, func(inner *imported) bool { return l.holdsOldNodes(inner, known) })
		known[i] = old
	}
	return old
}

// importKey counts the files of the nodes in a key of Shared as imported, since the computation
// gets those nodes without opening anything.
func (u *Unit) importKey(key reflect.Value) {
	switch {
	case key.Kind() == reflect.Struct:
		for _, field := range key.Fields() {
			u.importKey(field)
		}
	case key.Kind() == reflect.Pointer && key.Type() == reflect.TypeFor[*ir.File]() && !key.IsNil():
		u.openForImport(key.Elem().FieldByName("Path").String())
	}
}
