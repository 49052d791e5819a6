// Package link turns the resolved model into shards, and lets frameworks add to them.
//
// # Writing a framework
//
// A [Framework] is a value with a few optional hooks, each of which gets an [Out] to add facts
// to. Hooks run on several goroutines, in no order among files, more than once for a file,
// and not at all for a file that an edit cannot affect. So they keep no state outside
// Out and model.Memo, and learn about other files only through the model.
//
// # Copies
//
// Body and Call run for each original frame, and again for each copy of one. A method is
// copied for a caller when linking its original asked about the receiver or a parameter; see
// package dataflow. Copies live in the shard of the file whose code leads to them, so a hook
// takes ids from Out.From and Out.Site, never from the method, and lines from the call.
package link

import (
	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A Framework adds what one library or convention means.
type Framework struct {
	// Stubs declares the library's classes: see package stubs.
	Stubs string
	// Reader owns files that are not Java.
	Reader *Reader

	// File runs once for each Java file, after its classes and code.
	File func(out *Out, file *model.File)
	// Class runs for each class, nested and anonymous ones included, before any code.
	Class func(out *Out, class *model.Class)
	// Body runs for each frame, after Call has run for its calls.
	Body func(out *Out, frame *model.Frame)
	// Call runs for each call, creation and method reference, resolved or not. There are
	// many: test the name or the static receiver type first.
	Call func(out *Out, call model.Call)
	// Inspects reports whether a call is known never to run the objects that it is given.
	Inspects func(call model.Call) bool
	// Project returns shards that belong to no one Java file or resource.
	Project func(world *model.World) []*fact.Shard
}

// A Reader extracts and links a framework's own files.
type Reader struct {
	patterns []string
	extract  func(lane.Source) (value any, keys []string, err error)
	decode   func(*msgpack.Decoder) (any, error)
	link     func(out *Out, value any)
}

// NewReader returns a reader of the files whose names match patterns, such as "*.xml".
//
// extract must depend on its argument alone. It returns nil for a file that is not its
// business, and otherwise a value that msgpack can store, with the keys under which
// World.Resources finds the file. File.Resource then gives the *T. link fills that file's shard.
func NewReader[T any](
	patterns []string, extract func(lane.Source) (*T, []string, error), link func(out *Out, value *T),
) *Reader {
	return &Reader{
		patterns: patterns,
		extract: func(source lane.Source) (any, []string, error) {
			value, keys, err := extract(source)
			if value == nil {
				return nil, nil, err
			}
			return value, keys, err
		},
		decode: func(d *msgpack.Decoder) (any, error) {
			value := new(T)
			return value, d.Decode(value)
		},
		link: func(out *Out, value any) {
			if value, ok := value.(*T); ok {
				link(out, value)
			}
		},
	}
}
