package lane

import (
	"bytes"
	"encoding"
	"fmt"
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Source is a file's content as a Cache hands it to be extracted.
type Source struct {
	Path string
	// Bytes are as saved. Only a format that declares its own encoding needs them.
	Bytes []byte
}

// Text returns what to parse, and what spans count in.
func (s Source) Text() []byte { return fact.Text(s.Bytes) }

// A Cache keeps each file's summary, in memory and on disk, for as long as the
// file and the lane's executable stay the same. While a file is unchanged, one
// Cache returns the same pointer for it, so comparing pointers finds the edits.
//
// Summaries are stored with msgpack, exported fields only. A summary that
// implements encoding.BinaryMarshaler and BinaryUnmarshaler stores itself.
// Nothing secret belongs in one.
type Cache[T any] struct {
	name    string
	extract func(Source) (*T, error)

	mutex   sync.Mutex
	entries map[string]*entry[T]
	run     *Run // the run that the journal is open for
	journal journal
}

type entry[T any] struct {
	hash    string
	once    sync.Once
	summary *T
	err     error
	// unsettled marks a result that the hash does not vouch for.
	unsettled bool
}

// NewCache returns a cache for extract, which must depend on its argument alone.
// The name tells one lane's caches apart on disk.
func NewCache[T any](name string, extract func(Source) (*T, error)) *Cache[T] {
	return &Cache[T]{name: name, extract: extract, entries: map[string]*entry[T]{}}
}

// All returns the summaries of files, in order, extracting on all cores.
func (c *Cache[T]) All(run *Run, files []File) ([]*T, error) {
	summaries := make([]*T, len(files))
	err := run.Parallel(len(files), func(i int) { summaries[i] = c.Get(run, files[i]) })
	return summaries, err
}

// Get returns one file's summary. It is safe for concurrent use.
//
// It returns nil if the file cannot be read, or extract fails or panics. Unless
// the lane emits a shard for such a file, it is reported as failed, with the cause.
func (c *Cache[T]) Get(run *Run, file File) *T {
	e := c.entry(run, file)
	e.once.Do(func() {
		c.load(run, file, e)
		run.out.extracted.Add(1)
	})
	if file.Owned && e.err != nil {
		run.noteFailure(file.Path, failure{err: e.err})
	}
	return e.summary
}

func (c *Cache[T]) entry(run *Run, file File) *entry[T] {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.run != run {
		c.run = run
		c.journal.open(run.request, c.name)
		run.onEnd(c.endRun)
	}
	e := c.entries[file.Path]
	if e == nil || e.hash != file.Hash {
		e = &entry[T]{hash: file.Hash}
		c.entries[file.Path] = e
	}
	return e
}

func (c *Cache[T]) load(run *Run, file File, e *entry[T]) {
	if stored, ok := c.journal.get(journalKey(file)); ok {
		summary := new(T)
		if guard(func() error { return decodeSummary(stored, summary) }) == nil {
			e.summary = summary
			return
		}
	}
	content, settled, err := run.read(file.Path)
	// A file saved since the host hashed it must not be remembered under that hash.
	e.unsettled = err != nil || !settled
	if err != nil {
		e.err = err
		return
	}
	var stored []byte
	e.err = forShard(guard(func() (err error) {
		e.summary, err = c.extract(Source{Path: file.Path, Bytes: content})
		if err != nil || e.summary == nil || e.unsettled || !c.journal.writable() {
			return err
		}
		stored, err = encodeSummary(e.summary)
		if err != nil { // the fault is in the summary's type, not in this file
			run.fail(fmt.Errorf("the summary of %s cannot be stored: %w", file.Path, err))
		}
		return err
	}))
	if e.err != nil {
		e.summary = nil
	} else if stored != nil {
		c.journal.put(journalKey(file), stored)
	}
}

func (c *Cache[T]) endRun() {
	for path, e := range c.entries {
		if _, selected := c.run.File(path); !selected || e.unsettled {
			delete(c.entries, path)
		}
	}
	c.journal.close(c.run.Files)
	c.run = nil
}

func decodeSummary(stored []byte, summary any) error {
	if own, ok := summary.(selfStoring); ok {
		return own.UnmarshalBinary(stored)
	}
	return msgpack.Unmarshal(stored, summary)
}

type selfStoring interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func encodeSummary(summary any) ([]byte, error) {
	if own, ok := summary.(selfStoring); ok {
		return own.MarshalBinary()
	}
	var buffer bytes.Buffer
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&buffer)
	encoder.UseArrayEncodedStructs(true)
	encoder.UseCompactInts(true)
	err := encoder.Encode(summary)
	return buffer.Bytes(), err
}
