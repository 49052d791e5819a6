package link

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/lanes/java/language/extract"
	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A resource is the cached form of a file that is not Java. Stored is empty if no reader wants it.
type resource struct {
	Reader int
	Keys   []string
	Stored []byte

	// value is nil when the resource came from disk.
	value any
}

func isCode(path string) bool { return strings.HasSuffix(path, ".java") || isKotlin(path) }

func isKotlin(path string) bool { return strings.HasSuffix(path, ".kt") }

func extractJava(source lane.Source) (*ir.File, error) {
	if isKotlin(source.Path) {
		return extract.Kotlin(source.Path, source.Text())
	}
	return extract.FileAt(source.Path, source.Text())
}

func (r *Reader) matches(file string) bool {
	for i := 0; r != nil && i < len(r.patterns); i++ {
		if matched, _ := path.Match(r.patterns[i], path.Base(file)); matched {
			return true
		}
	}
	return false
}

func (l *Linker) extractResource(source lane.Source) (*resource, error) {
	for i, framework := range l.frameworks {
		if !framework.Reader.matches(source.Path) {
			continue
		}
		value, keys, err := framework.Reader.extract(source)
		if err != nil {
			return nil, err
		}
		if value != nil {
			stored := bytes.NewBuffer(make([]byte, 0, len(source.Bytes))) // a summary is seldom longer
			encoder := msgpack.NewEncoder(stored)
			encoder.UseArrayEncodedStructs(true) // only this build reads it
			err := encoder.Encode(value)
			return &resource{Reader: i, Keys: keys, Stored: stored.Bytes(), value: value}, err
		}
	}
	return &resource{}, nil
}

// reads reports whether a file is Java or may be a framework's resource.
func (l *Linker) reads(path string) bool {
	return isCode(path) || slices.ContainsFunc(l.frameworks, func(f Framework) bool { return f.Reader.matches(path) })
}

// sources are the linker's files in one run. They implement symbols.Files.
type sources struct {
	*Linker
	run *lane.Run
}

func (s sources) Has(path string) bool {
	_, selected := s.run.File(path)
	return selected && s.reads(path)
}

// extracted returns a file's tree or its resource; neither if it cannot be extracted.
func (s sources) extracted(path string) (*ir.File, *resource) {
	file, _ := s.run.File(path)
	if isCode(path) {
		return s.java.Get(s.run, file), nil
	}
	return nil, s.resources.Get(s.run, file)
}

func (s sources) Summary(path string) symbols.Summary {
	tree, r := s.extracted(path)
	if r == nil {
		return symbols.Summary{Java: tree}
	}
	if r.value == nil && len(r.Stored) > 0 {
		value, err := s.frameworks[r.Reader].Reader.decode(msgpack.NewDecoder(bytes.NewReader(r.Stored)))
		if err != nil {
			panic(err) // this very build stored it; the file being linked reports the fault
		}
		r.value = value
	}
	r.Stored = nil
	return symbols.Summary{Resource: r.value}
}

// declareAll enters the files in the index.
func (s sources) declareAll(files []lane.File) error {
	units := make([]lane.Unit, len(files))
	for i, file := range files {
		units[i] = lane.Unit{Name: file.Path, Input: lane.NewKey(file.Hash)}
	}
	return s.record.Update(s.run, "declare", units, s.declare)
}

func (s sources) declare(task *lane.Task) {
	file, _ := s.run.File(task.Name)
	tree, r := s.extracted(task.Name)
	var keys []string
	if r != nil {
		keys = r.Keys
	}
	index.Declare(task, file, tree, keys)
}
