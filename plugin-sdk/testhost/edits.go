package testhost

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"unicode"
)

// An Editor changes a project at random, the same way for the same seed.
type Editor struct {
	// Files is the project as it now stands.
	Files map[string]string

	original map[string]string
	random   *rand.Rand
}

// NewEditor starts from files, which must not be empty.
func NewEditor(files map[string]string, seed uint64) *Editor {
	return &Editor{Files: maps.Clone(files), original: files, random: rand.New(rand.NewPCG(seed, 0))}
}

// Edit makes one change to Files and says what it was.
func (e *Editor) Edit() string {
	choice := e.random.IntN(9)
	// Restoring often keeps the project from wearing down to nothing that resolves.
	if choice < 3 || len(e.Files) == 0 {
		if name, ok := e.restore(); ok {
			return "restore " + name
		}
	}
	name := pick(e.random, slices.Sorted(maps.Keys(e.Files)))
	content := e.Files[name]
	lines := strings.SplitAfter(content, "\n")
	at := e.random.IntN(len(lines))
	switch choice {
	case 3:
		delete(e.Files, name)
		return "delete " + name
	case 4:
		renamed := path.Join(path.Dir(name), "Re"+path.Base(name))
		delete(e.Files, name)
		e.Files[renamed] = content
		return "rename " + name
	case 5:
		e.Files[name] = strings.Join(slices.Delete(lines, at, at+1), "")
		return fmt.Sprintf("delete line %d of %s", at+1, name)
	case 6:
		e.Files[name] = strings.Join(slices.Insert(lines, at, "\n"), "")
		return fmt.Sprintf("insert a line before line %d of %s", at+1, name)
	}
	words := strings.FieldsFunc(content+" word", func(r rune) bool { return !unicode.IsLetter(r) })
	old, replacement := pick(e.random, words), pick(e.random, words)
	e.Files[name] = strings.ReplaceAll(content, old, replacement)
	return fmt.Sprintf("replace %s with %s in %s", old, replacement, name)
}

func (e *Editor) restore() (string, bool) {
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(e.original)), func(name string) bool {
		content, exists := e.Files[name]
		return exists && content == e.original[name]
	})
	if len(changed) == 0 {
		return "", false
	}
	name := pick(e.random, changed)
	e.Files[name] = e.original[name]
	return name, true
}

func pick(random *rand.Rand, options []string) string { return options[random.IntN(len(options))] }
