package main

import (
	"os"
	"path/filepath"
	"time"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	treesitter "github.com/tree-sitter/go-tree-sitter"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

var grammars = map[string]unsafe.Pointer{
	".java": java.Language(),
	".kt":   kotlin.Language(),
	".ts":   typescript.LanguageTypescript(),
	".tsx":  typescript.LanguageTSX(),
}

// floor returns the time that one thread takes only to parse files that are
// already in memory, with go-tree-sitter as it comes.
func (p project) floor(files []string) (time.Duration, error) {
	contents := make([][]byte, len(files))
	for i, file := range files {
		var err error
		if contents[i], err = os.ReadFile(filepath.Join(p.root, file)); err != nil {
			return 0, err
		}
	}
	parsers := map[string]*treesitter.Parser{}
	for extension, grammar := range grammars {
		parsers[extension] = treesitter.NewParser()
		defer parsers[extension].Close()
		if err := parsers[extension].SetLanguage(treesitter.NewLanguage(grammar)); err != nil {
			return 0, err
		}
	}
	var took time.Duration
	for i, file := range files {
		start := time.Now()
		tree := parsers[filepath.Ext(file)].Parse(contents[i], nil)
		took += time.Since(start)
		tree.Close() // not parsing, so not timed
	}
	return took, nil
}
