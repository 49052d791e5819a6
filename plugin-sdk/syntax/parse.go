// Package syntax parses with tree-sitter and hands back a tree that lives in Go
// memory. Walking it never crosses into C, and there is nothing to close.
// Comments are left out of the tree.
//
// A parse is one call into C, which leaves the tree in a flat array in pre-order. A [Node] is an index
// into that array. Nearly every text has no syntax error, and takes the direct parser (direct.c), which
// runs the grammar's tables about three times as fast as tree-sitter does. Any other text goes to
// tree-sitter's own parser, which recovers from errors (flatten.c). Both are stopped by a count of
// their steps, not by the clock, so every machine gives up on the same files.
//
// Two hooks change what the parser sees, and never what a node's text or offsets are. A [Repair]
// respells valid code that the grammar rejects. An [Abridger] shortens the text, for speed.
package syntax

/*
#cgo CFLAGS: -O2
#include <stdlib.h>
#include "flatten.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	treesitter "github.com/tree-sitter/go-tree-sitter"
)

// Parse refuses a text past these limits, so a walk may recurse without a guard of its own.
const (
	MaxBytes = 8 << 20
	MaxDepth = 5000
)

func init() { C.cascade_arena_install() }

// A Language is a grammar. It is safe for concurrent use.
type Language struct {
	grammar unsafe.Pointer
	// table is nil for a grammar that the direct parser cannot run.
	table   unsafe.Pointer
	abridge Abridger
	kinds   []string
	fields  []string
	repairs []Repair
}

// NewLanguage wraps what a grammar's Go binding returns from Language().
func NewLanguage(grammar unsafe.Pointer, repairs ...Repair) *Language {
	inner := treesitter.NewLanguage(grammar)
	l := &Language{
		grammar: grammar, table: C.cascade_new_table(grammar),
		repairs: repairs,
		kinds:   make([]string, inner.NodeKindCount()), fields: make([]string, inner.FieldCount()+1),
	}
	for id := range l.kinds {
		l.kinds[id] = inner.NodeKindForId(uint16(id))
	}
	for id := 1; id < len(l.fields); id++ {
		l.fields[id] = inner.FieldNameForId(uint16(id))
	}
	return l
}

// Parse returns the tree of text, which must not change afterwards. Syntax
// errors are no failure: they become ERROR and missing nodes.
func (l *Language) Parse(text []byte) (*Tree, error) { return l.ParseAs(text, text) }

// ParseAs is Parse for a text that has been repaired beforehand, which spares a second parse where a
// grammar misreads much. The parser sees spelling, which must be as long as text: see [Repair].
func (l *Language) ParseAs(text, spelling []byte) (*Tree, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the source is larger than the limit of %d MiB", MaxBytes>>20)
	}
	tree, err := l.parse(spelling)
	if err != nil {
		return nil, err
	}
	tree.text = asString(text)
	if l.repairs == nil {
		return tree, nil
	}
	return l.repair(tree), nil
}

func (l *Language) parse(text []byte) (*Tree, error) {
	parseNodes := l.parseNodes
	if l.abridge != nil {
		parseNodes = l.parseAbridged
	}
	nodes, err := parseNodes(text)
	if err != nil {
		return nil, err
	}
	return &Tree{language: l, text: asString(text), parsed: asString(text), nodes: nodes}, nil
}

func (l *Language) parseNodes(text []byte) ([]record, error) {
	if nodes := l.parseDirectly(text); nodes != nil {
		return nodes, nil
	}
	return l.parseWithRecovery(text)
}

// parseDirectly returns nil for a text that it leaves to tree-sitter's own parser.
func (l *Language) parseDirectly(text []byte) []record {
	if l.table == nil {
		return nil
	}
	f := spareForests.Get().(*forest) //nolint:errcheck // the pool holds nothing else
	nodes := copyNodes(C.cascade_direct_parse(l.table, f.memory, cText(text), C.uint32_t(len(text))))
	if len(text) <= largestUsualText {
		spareForests.Put(f)
	} else {
		f.cleanup.Stop()
		C.cascade_forest_free(f.memory)
	}
	return nodes
}

// A forest is memory in C. Asking the system for it at each parse would take as long as the parse.
type forest struct {
	memory  *C.struct_forest
	cleanup runtime.Cleanup
}

// largestUsualText keeps one huge file from leaving a huge forest in the pool.
const largestUsualText = 256 << 10

var spareForests = sync.Pool{New: func() any {
	f := &forest{memory: C.cascade_forest_new()}
	f.cleanup = runtime.AddCleanup(f, func(memory *C.struct_forest) { C.cascade_forest_free(memory) }, f.memory)
	return f
}}

func (l *Language) parseWithRecovery(text []byte) ([]record, error) {
	flat := C.cascade_flat_parse(l.grammar, cText(text), C.uint32_t(len(text)), MaxDepth)
	defer C.free(unsafe.Pointer(flat.nodes))
	switch flat.status {
	case C.FLAT_TOO_DEEP:
		return nil, fmt.Errorf("the source is nested deeper than the limit of %d levels", MaxDepth)
	case C.FLAT_TOO_HARD:
		return nil, errors.New("the source has too many syntax errors to parse")
	case C.FLAT_BAD_LANGUAGE:
		return nil, errors.New("the grammar was built for another version of tree-sitter")
	}
	return copyNodes(flat), nil
}

func cText(text []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(text))) }

// copyNodes returns a tree in Go's memory.
func copyNodes(flat C.flat_tree) []record {
	if flat.nodes == nil {
		return nil
	}
	var nodes []record
	if spare, ok := spareNodes.Get().(*[]record); ok {
		nodes = (*spare)[:0]
	}
	return append(nodes, unsafe.Slice((*record)(unsafe.Pointer(flat.nodes)), flat.count)...)
}

// spareNodes holds the memory of released trees.
var spareNodes sync.Pool

// record mirrors flat_node.
type record struct {
	start, end, after, parent uint32
	kind                      uint16
	field, flags              uint8
}

const (
	flagNamed    = C.FLAT_NAMED
	flagMissing  = C.FLAT_MISSING
	flagHasError = C.FLAT_HAS_ERROR
)
