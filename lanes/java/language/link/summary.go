package link

import (
	"bytes"
	"errors"
	"path"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/lanes/java/language/extract"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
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

func isJava(path string) bool { return strings.HasSuffix(path, ".java") }

func extractJava(source lane.Source) (*ir.File, error) {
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
			stored, err := msgpack.Marshal(value)
			return &resource{Reader: i, Keys: keys, Stored: stored, value: value}, err
		}
	}
	return &resource{}, nil
}

// open returns the resource's value, and lets go of its stored form.
func (l *Linker) open(r *resource) (any, error) {
	if r.value == nil && len(r.Stored) > 0 {
		if r.Reader >= len(l.frameworks) || l.frameworks[r.Reader].Reader == nil {
			return nil, errors.New("a cached resource names no reader")
		}
		value, err := l.frameworks[r.Reader].Reader.decode(msgpack.NewDecoder(bytes.NewReader(r.Stored)))
		if err != nil {
			return nil, err
		}
		r.value = value
	}
	r.Stored = nil
	return r.value, nil
}
