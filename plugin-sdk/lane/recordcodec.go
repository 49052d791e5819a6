package lane

import (
	"encoding/binary"
	"slices"
)

// A frame's payload is a sequence of entries, each of which starts with its kind. A later entry
// replaces an earlier one of the same id or name, and a Reads comes before whatever refers to it.
const (
	probeEntry = iota
	readsEntry
	unitEntry
	removalEntry
)

type recordEncoder struct {
	bytes []byte
	file  *recordFile
}

// encodeFrame returns four spare bytes, then the entries of the units and of all else that the file lacks.
func (r *Record) encodeFrame(units map[unitID]bool) []byte {
	r.file.saves++
	e := recordEncoder{make([]byte, 4, 1024*len(units)+4), &r.file}
	if probes := r.run.memory.probes; len(probes) != r.file.probes { // they only accumulate
		r.file.probes = len(probes)
		for path, hash := range probes {
			e.number(probeEntry)
			e.texts(path, hash)
		}
	}
	for _, reads := range r.renewed {
		e.reads(reads)
	}
	for id := range units {
		if o := r.steps[id.step][id.name]; o != nil {
			e.unit(id, o)
		} else {
			e.number(removalEntry)
			e.texts(id.step, id.name)
		}
	}
	return e.bytes
}

func (e *recordEncoder) reads(reads *Reads) {
	if reads.saved == e.file.saves {
		return
	}
	reads.saved = e.file.saves
	for _, inner := range reads.shared {
		e.reads(inner)
	}
	contents := reads.id
	if reads.name != "" {
		contents = reads.contents()
	}
	if stored, has := e.file.stored[reads.id]; has && stored == contents {
		return
	}
	e.file.stored[reads.id] = contents
	e.number(readsEntry)
	e.key(reads.id)
	e.texts(reads.name)
	if reads.name != "" {
		e.key(reads.digest)
		e.key(contents)
	}
	e.number(len(reads.keys))
	for _, key := range reads.keys {
		e.bytes = binary.LittleEndian.AppendUint32(e.bytes, key)
	}
	e.number(len(reads.shared))
	for _, inner := range reads.shared {
		e.key(inner.id)
	}
}

func (e *recordEncoder) unit(id unitID, o *outcome) {
	e.reads(o.reads)
	e.number(unitEntry)
	e.texts(id.step, id.name)
	e.key(o.input)
	e.key(o.reads.id)
	if o.unfinished {
		e.number(1)
	} else {
		e.number(0)
	}
	e.number(len(o.defined))
	for _, d := range o.defined {
		e.key(Key(d))
	}
	e.number(len(o.published))
	for _, p := range o.published {
		e.key(p.key)
		e.texts(p.value)
	}
	e.number(len(o.shards))
	for _, shard := range o.shards {
		e.texts(shard.key, shard.hash)
	}
}

func (e *recordEncoder) number(n int) { e.bytes = binary.AppendUvarint(e.bytes, uint64(n)) }

func (e *recordEncoder) key(k Key) { e.bytes = binary.LittleEndian.AppendUint64(e.bytes, uint64(k)) }

func (e *recordEncoder) texts(texts ...string) {
	for _, text := range texts {
		e.number(len(text))
		e.bytes = append(e.bytes, text...)
	}
}

// A recordDecoder panics on a payload that is malformed.
type recordDecoder struct {
	rest   []byte
	steps  map[string]map[string]*outcome
	probes map[string]string
	byID   map[Key]*Reads
	stored map[Key]Key
}

func newRecordDecoder() *recordDecoder {
	return &recordDecoder{
		steps: map[string]map[string]*outcome{}, probes: map[string]string{},
		byID: map[Key]*Reads{}, stored: map[Key]Key{},
	}
}

func (d *recordDecoder) frame(payload []byte) {
	for d.rest = slices.Clip(payload); len(d.rest) > 0; {
		switch d.take(1)[0] {
		case probeEntry:
			path := d.text()
			d.probes[path] = d.text()
		case readsEntry:
			d.reads()
		case unitEntry:
			d.unit()
		case removalEntry:
			step := d.text()
			delete(d.steps[step], d.text())
		default:
			panic("unknown entry")
		}
	}
}

func (d *recordDecoder) reads() {
	id := d.key()
	reads := d.byID[id]
	if reads == nil {
		reads = &Reads{id: id}
		d.byID[id] = reads
	}
	reads.name, d.stored[id] = d.text(), id
	if reads.name != "" {
		reads.digest, d.stored[id] = d.key(), d.key()
	}
	reads.keys = make([]shortKey, d.count())
	for i := range reads.keys {
		reads.keys[i] = binary.LittleEndian.Uint32(d.take(4))
	}
	reads.shared = make([]*Reads, d.count())
	for i := range reads.shared {
		reads.shared[i] = d.reference()
	}
}

func (d *recordDecoder) unit() {
	step, name := d.text(), d.text()
	o := &outcome{input: d.key(), reads: d.reference(), unfinished: d.take(1)[0] == 1}
	o.defined = make([]definition, d.count())
	for i := range o.defined {
		o.defined[i] = definition(d.key())
	}
	o.published = make([]publication, d.count())
	for i := range o.published {
		o.published[i] = publication{d.key(), d.text()}
	}
	o.shards = make([]Encoded, d.count())
	for i := range o.shards {
		o.shards[i] = Encoded{key: d.text(), hash: d.text()}
	}
	if d.steps[step] == nil {
		d.steps[step] = map[string]*outcome{}
	}
	d.steps[step][name] = o
}

func (d *recordDecoder) reference() *Reads {
	reads := d.byID[d.key()]
	if reads == nil {
		panic("unknown id")
	}
	return reads
}

func (d *recordDecoder) take(size int) []byte {
	taken := d.rest[:size]
	d.rest = d.rest[size:]
	return taken
}

// count reads the length of a list, each of whose items takes at least a byte.
func (d *recordDecoder) count() int {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > uint64(len(d.rest)) {
		panic("bad length")
	}
	d.take(size)
	return int(n)
}

func (d *recordDecoder) key() Key { return Key(binary.LittleEndian.Uint64(d.take(8))) }

func (d *recordDecoder) text() string { return string(d.take(d.count())) }
