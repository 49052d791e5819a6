package model

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/language/extract"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

//go:embed stubs/*.stub
var builtinStubs embed.FS

// A Library describes classes outside the project. It is safe for concurrent use.
type Library struct {
	packages map[string][]*stub
}

// A stub is parsed when its package is first asked for.
type stub struct {
	kotlin bool
	source func() *Source
}

const stubImports = "import java.io.*; import java.util.*; import java.util.function.*; import java.util.stream.*;"

// NewLibrary returns the JDK and a few common helpers, with the given stubs added.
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
func NewLibrary(stubs ...string) *Library {
	l := &Library{packages: map[string][]*stub{}}
	names, _ := fs.Glob(builtinStubs, "stubs/*.stub") // the pattern is well formed
	for _, name := range names {
		text, _ := builtinStubs.ReadFile(name) // just listed
		l.add(string(text))
	}
	for _, text := range stubs {
		l.add(text)
	}
	return l
}

func (l *Library) add(text string) {
	for _, part := range strings.Split("\n"+text, "\npackage ")[1:] {
		end := strings.IndexAny(part, ";\n")
		name, rest, kotlin := part[:end], part[end+1:], part[end] != ';'
		l.packages[name] = append(l.packages[name], &stub{kotlin, sync.OnceValue(func() *Source {
			file, err := extractStub(name, rest, kotlin)
			if err != nil {
				panic(fmt.Sprintf("the stub of %s: %v", name, err))
			}
			return &Source{summary: func() Summary { return Summary{Java: file} }}
		})})
	}
}

func extractStub(pkg, text string, kotlin bool) (*ir.File, error) {
	if kotlin {
		return extract.Kotlin(simpleName(pkg), []byte("package "+pkg+"\n"+text))
	}
	return extract.File([]byte("package " + pkg + ";" + stubImports + text))
}

// Check reports a stub that does not parse.
func (l *Library) Check() error {
	for name, stubs := range l.packages {
		for _, s := range stubs {
			if line := s.source().summary().Java.ErrorLine; line != 0 {
				return fmt.Errorf("the stub of %s has a syntax error on its line %d", name, line)
			}
		}
	}
	return nil
}
