package values

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A Row says what a library's function does with values:
//
//	{"library": "methods", "path": "map", "flows": "new[] = arg0(receiver[], plain, receiver)"}
//
// Library and Path are as in a library.Row. The library "methods" matches by name a method of anything
// that is not the project's own, and "operators" a function that is given to an observable's pipe.
//
// Flows are separated by semicolons, and each is one of:
//
//	place = value     the place may hold the value
//	place = ...value  the place gets the value's fields
//	return value      the result is that very value
//	value             a function is called for what it does
//
// A value is a root, followed by any of .name, [] for the elements, .* for any member, and (values) to call it.
// A function has what it is called with under .(0), .(1) and so on, and a URL its parameters under .(query).
//
//	arg0, arg1…     an argument
//	args, rest      each argument, and each after the first
//	receiver        the object that the method is called on
//	result, new     the result; "new" makes it a new object
//	a, b            a variable, and another new object
//	absent          undefined
//	plain, unknown  a value that carries nothing, and one of which nothing is known
//	made(values)    a plain value that is computed from others
//	tuple(values)   an array with these items
//	sent, received  the body of the call's request, and of the response
//	log, message, export, cache  an output of that kind
type Row struct {
	Library string `json:"library"`
	Path    string `json:"path"`
	Flows   string `json:"flows"`
}

const (
	anyReceiver = "methods"
	operators   = "operators"
	role        = library.Role("values")
)

// Rows finds the Row for a call.
type Rows struct {
	byLibrary, byName *library.Table
	programs          map[library.Source]*program
}

//go:embed rows/*.json
var commonRows embed.FS

// LoadRows returns a function that gives the rows in a lane's files, and after them those that both lanes have.
// They are the lane's own, so a bad one is a panic.
func LoadRows(own fs.FS, pattern string) func() *Rows {
	return sync.OnceValue(func() *Rows {
		r := &Rows{programs: map[library.Source]*program{}}
		var byLibrary, byName []library.Row
		for _, row := range append(readRows(own, pattern), readRows(commonRows, "rows/*.json")...) {
			indexed := library.Row{Library: row.Library, Path: row.Path, Role: role, Text: library.Source(row.Flows)}
			r.programs[indexed.Text] = mustParse(row.Flows)
			if row.Library == anyReceiver || row.Library == operators {
				byName = append(byName, indexed)
			} else {
				byLibrary = append(byLibrary, indexed)
			}
		}
		r.byLibrary, r.byName = library.NewTable(nil, byLibrary), library.NewTable(nil, byName)
		return r
	})
}

func readRows(files fs.FS, pattern string) (all []Row) {
	names, _ := fs.Glob(files, pattern) // the pattern is a constant
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		var rows []Row
		if err = cmp.Or(err, decoder.Decode(&rows)); err != nil {
			panic(fmt.Sprintf("the rows in %s: %v", name, err))
		}
		all = append(all, rows...)
	}
	return all
}

func (r *Rows) find(c *Call) *program {
	for _, callee := range c.trace.Callees {
		if found := r.forValue(callee); found != nil {
			return found
		}
	}
	if c.Node.Kind() == ir.Call && Bare(c.Node.Get(ir.Callee)).Kind() == ir.Member {
		return r.named(anyReceiver, c.Name)
	}
	return nil
}

func (r *Rows) forValue(fn *eval.Value) *program {
	if fn.Kind != eval.External {
		return nil
	}
	pkg, path := cmp.Or(fn.Package, "global"), fn.Path
	if strings.HasPrefix(pkg, "lodash") { // each of its functions is a module too
		pkg, path = "lodash", cmp.Or(path, pkg[strings.LastIndexAny(pkg, "/.")+1:])
	}
	return r.programOf(r.byLibrary.FindFunc(role, path, func(m *library.Model) bool {
		return m.Covers(pkg) || m.Covers(modules.PackageName(pkg))
	}))
}

func (r *Rows) named(group, name string) *program {
	return r.programOf(r.byName.Find(role, group, name))
}

func (r *Rows) programOf(m *library.Model) *program {
	if m == nil {
		return nil
	}
	return r.programs[m.Text]
}
