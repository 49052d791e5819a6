// Package extract turns one JavaScript or TypeScript source into an ir.Summary.
package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// A Grammar is a dialect of the language. JavaScript includes JSX.
type Grammar uint8

// The grammars.
const (
	JavaScript Grammar = iota
	TypeScript
	TSX
)

var grammars = [...]func() *syntax.Language{
	JavaScript: sync.OnceValue(func() *syntax.Language {
		return syntax.NewLanguage(javascript.Language(), append(scriptRepairs(), ampersands)...).Abridged(abridge)
	}),
	TypeScript: sync.OnceValue(func() *syntax.Language {
		return syntax.NewLanguage(typescript.LanguageTypescript(), typeRepairs()...).Abridged(abridge)
	}),
	TSX: sync.OnceValue(func() *syntax.Language {
		return syntax.NewLanguage(typescript.LanguageTSX(), append(typeRepairs(), ampersands)...).Abridged(abridge)
	}),
}

// A Document says where a file's code is. All of it shares one module scope.
type Document struct {
	Scripts   []Script
	Fragments []Fragment
	// Data becomes Summary.Data. It is cached, so it must hold no secret.
	Data []byte
	// Digest is mixed into the file's, for meaning that lies outside the code.
	Digest uint64
	// ReadInLink says that a hook will read the text again, as it does a template's.
	ReadInLink bool
	// Lenient keeps quiet about syntax errors, as in scripts that a server's template completes.
	Lenient bool
	// Status and Problem override those of parsing when Status is set.
	Status  fact.Status
	Problem fact.Diagnostic
	// Text, when set, is parsed in place of the file's text. It must have the
	// same length and line breaks.
	Text []byte
}

// A Script is a range of the file's text.
type Script struct {
	Start, End int
	Grammar    Grammar
	// Setup marks Vue's <script setup>.
	Setup bool
}

// A Fragment is code that a lane made from a template. It becomes an
// ir.Fragment, a block of its own in which nothing is a declaration.
type Fragment struct {
	// Code holds TypeScript statements; Line is the line of its first byte in the file.
	Code string
	Line int
	Tag  string
}

// Split returns the Document of a script or a .vue file.
func Split(name string, text []byte) Document {
	grammar := JavaScript
	switch path.Ext(name) {
	case ".vue":
		return Document{Scripts: vueScripts(text)}
	case ".ts", ".mts", ".cts":
		grammar = TypeScript
	case ".tsx":
		grammar = TSX
	}
	if reason := foreign(name, text, grammar); reason != "" {
		return Document{Status: fact.Skipped, Problem: fact.Diagnostic{Message: reason}}
	}
	return Document{Scripts: []Script{{End: len(text), Grammar: grammar}}}
}

// File summarises a document. It fails only when the text is past a limit.
func File(text []byte, document Document) (*ir.Summary, error) {
	if document.Text != nil {
		text = document.Text
	}
	b := newBuilder()
	defer b.release()
	b.Data, b.Digest = document.Data, document.Digest
	root := b.open(ir.Program, ir.Item, "", syntax.Node{})
	for _, script := range document.Scripts {
		if err := b.script(text, script, document.Lenient); err != nil {
			return nil, err
		}
	}
	b.fragments(document.Fragments)
	b.close(root)
	b.resolveNames()
	b.commonJS()
	b.Index()
	b.redact()
	b.declare()
	if document.Status != fact.Parsed {
		b.Status, b.Problem = document.Status, document.Problem
	}
	return b.finish(), nil
}

func (b *builder) script(text []byte, script Script, lenient bool) error {
	tree, err := grammars[script.Grammar]().Parse(text[script.Start:script.End])
	if err != nil {
		return err
	}
	before := text[:script.Start]
	b.lineShift = bytes.Count(before, []byte("\n"))
	b.parts = append(b.parts, part{
		tree: tree, firstCell: int32(len(b.Cells)), offset: script.Start, lineShift: b.lineShift,
		columnShift: len(before) - bytes.LastIndexByte(before, '\n') - 1,
	})
	b.Module = b.Module || script.Setup
	if fault := tree.FirstError(); fault.Exists() && !lenient && b.Status == fact.Parsed {
		b.Status = fact.Partial
		b.Problem = fact.Diagnostic{
			Line: fault.Line() + b.lineShift, Message: "syntax error; the code around it was read",
		}
	}
	b.Cells, b.origins = slices.Grow(b.Cells, tree.Len()/2), slices.Grow(b.origins, tree.Len()/2)
	b.children(tree.Root(), ir.Item)
	return nil
}

// fragments parses all the fragments at once, and one by one only if one is faulty.
func (b *builder) fragments(fragments []Fragment) {
	if len(fragments) == 0 {
		return
	}
	var code strings.Builder
	for _, fragment := range fragments {
		code.WriteString("if(0){" + fragment.Code + "\n}")
	}
	tree, err := grammars[TypeScript]().Parse([]byte(code.String()))
	if err != nil {
		b.Status, b.Problem = fact.Partial, fact.Diagnostic{Message: "the template's code is not read: " + err.Error()}
		return
	}
	defer tree.Release()
	statements := slices.Collect(tree.Root().NamedChildren())
	if half := len(fragments) / 2; half > 0 && (tree.Root().HasError() || len(statements) != len(fragments)) {
		b.fragments(fragments[:half])
		b.fragments(fragments[half:])
		return
	}
	for i, statement := range statements[:min(len(statements), len(fragments))] {
		b.lineShift = fragments[i].Line - statement.Line()
		b.Digest = b.Digest*31 + statement.Digest(nil)
		if body := statement.Field("consequence"); body.Exists() {
			statement = body
		}
		b.scoped(ir.Fragment, ir.Item, fragments[i].Tag, statement)
	}
}
