package script

import "github.com/cascade-graph/cascade/lanes/script/ir"

// A barrel is what a file passes on with "export * from", at any depth. It is
// searched once for all importers, and each of them depends only on the names it takes.
type barrel struct {
	// suppliers maps a name to the paths of the files that export it.
	suppliers map[string][]string
	library   string
}

type barrelKey string

// A supply says where a barrel gets one name from.
type supply struct {
	paths   []string
	library string
}

func (u *Unit) supplyOf(path, name string) supply {
	b := Shared(u, barrelKey(path), func(u *Unit) barrel { return readBarrel(u, path) })
	return supply{b.suppliers[name], b.library}
}

func (h host) Starred(file *ir.File, name string) (suppliers []*ir.File, library string) {
	found := ask[supply](h.u, question{kind: askSupply, path: file.Path, name: name})
	for _, path := range found.paths {
		if supplier := h.u.openForImport(path); supplier != nil {
			suppliers = append(suppliers, supplier)
		}
	}
	return suppliers, found.library
}

func readBarrel(u *Unit, path string) barrel {
	b := barrel{suppliers: map[string][]string{}}
	root := u.Open(path)
	queue, seen := []*ir.File{root}, map[*ir.File]bool{root: true}
	for i := 0; i < len(queue) && root != nil; i++ {
		file := queue[i]
		for _, export := range u.Open(file.Path).Exports {
			if export.Name != "*" {
				b.suppliers[export.Name] = append(b.suppliers[export.Name], file.Path)
				continue
			}
			next, library := host{u}.Import(file, file.At(export.Node).Text())
			if next != nil && !seen[next] {
				queue, seen[next] = append(queue, next), true
			}
			if b.library == "" {
				b.library = library
			}
		}
	}
	return b
}
