// Package stubs describes classes outside the project, since no library is on the class path.
//
// A stub is Java source in which each line that starts with "package " begins a new file.
// It lists only what matters: a method that it lacks is still taken for a library call.
// Members need no modifiers but static and default, and no bodies but a constructor's "{}".
// An interface's first method that is neither is the one that lambdas implement. The
// packages java.io, java.util, java.util.function and java.util.stream need no import.
// @Identity on a method says that it returns its receiver, and on a parameter that it
// returns that argument, so that values are followed through the call.
//
// A file whose package line has no semicolon is Kotlin. There @Scope says that a function hands its
// receiver, or else its first argument, to its lambda; @Yields that it returns what that lambda
// does; and @Items that it returns a collection or an array of its arguments.
package stubs

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/language/extract"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

//go:embed *.stub
var builtin embed.FS

// A Library is a set of stubs. It is safe for concurrent use.
type Library struct {
	packages map[string][]*File
}

// A File is the part of a stub that one package line begins.
type File struct {
	Kotlin bool
	// Tree parses the file when it is first asked for.
	Tree func() *ir.File
}

const impliedImports = "import java.io.*; import java.util.*; import java.util.function.*; import java.util.stream.*;"

// New returns the JDK and a few common helpers, with the given stubs added.
func New(stubs ...string) *Library {
	l := &Library{packages: map[string][]*File{}}
	names, _ := fs.Glob(builtin, "*.stub") // the pattern is well formed
	for _, name := range names {
		text, _ := builtin.ReadFile(name) // just listed
		l.add(string(text))
	}
	for _, text := range stubs {
		l.add(text)
	}
	return l
}

// Package returns the files of a package.
func (l *Library) Package(name string) []*File { return l.packages[name] }

func (l *Library) add(text string) {
	for _, part := range strings.Split("\n"+text, "\npackage ")[1:] {
		end := strings.IndexAny(part, ";\n")
		name, rest, kotlin := part[:end], part[end+1:], part[end] != ';'
		l.packages[name] = append(l.packages[name], &File{kotlin, sync.OnceValue(func() *ir.File {
			tree, err := parse(name, rest, kotlin)
			if err != nil {
				panic(fmt.Sprintf("the stub of %s: %v", name, err))
			}
			return tree
		})})
	}
}

func parse(pkg, text string, kotlin bool) (*ir.File, error) {
	if kotlin {
		return extract.Kotlin(ir.SimpleName(pkg), []byte("package "+pkg+"\n"+text))
	}
	return extract.File([]byte("package " + pkg + ";" + impliedImports + text))
}

// Check reports a stub that does not parse.
func (l *Library) Check() error {
	for name, files := range l.packages {
		for _, file := range files {
			if line := file.Tree().ErrorLine; line != 0 {
				return fmt.Errorf("the stub of %s has a syntax error on its line %d", name, line)
			}
		}
	}
	return nil
}

// Marks reports whether the declaration at n in a stub has one of the annotations described above.
func Marks(tree *ir.File, n ir.ID, mark string) bool {
	for a := range tree.Each(n, ir.Annotation) {
		if tree.Text(a) == mark {
			return true
		}
	}
	return false
}
