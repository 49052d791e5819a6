package lane

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"sync"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A journal is a Cache's file: records appended one after another, because one
// large write costs far less than thousands of small files. Every record is
// checked when read, so damage, a full disk or a second writer only costs misses.
//
// A record is a checksum, the payload's length, a key and the payload. The
// checksum is seeded with the lane's build.
type journal struct {
	dir, name string
	seed      uint32
	file      *os.File
	readOnly  bool

	mutex   sync.Mutex
	index   map[recordKey]extent // the records found when the file was first opened
	records int
	torn    bool // a write failed, perhaps half way
	pending []byte
}

type (
	recordKey [sha256.Size]byte
	extent    struct{ offset, length int64 }
)

const (
	headerBytes  = 8 + sha256.Size
	pendingBytes = 256 << 10
	// spareRecords keeps a small project from being compacted after every few edits.
	spareRecords = 64
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func journalKey(file File) recordKey { return sha256.Sum256([]byte(file.Path + "\x00" + file.Hash)) }

func (j *journal) open(request *wire.AnalyzeRequest, name string) {
	dir, mode := request.CacheDir, os.O_RDWR|os.O_APPEND|os.O_CREATE
	if j.readOnly = dir == ""; j.readOnly {
		dir, mode = request.ReadOnlyCacheDir, os.O_RDONLY
	}
	if dir == "" {
		return
	}
	if j.dir != dir {
		j.index = nil
	}
	j.dir, j.name, j.seed = dir, name+".journal", crc32.Checksum([]byte(request.Build), castagnoli)
	if root, err := os.OpenRoot(dir); err == nil {
		j.file, _ = root.OpenFile(j.name, mode, 0o600)
		_ = root.Close()
	}
	if j.usable() && j.index == nil {
		j.scan()
	}
}

func (j *journal) usable() bool { return j.file != nil }

func (j *journal) writable() bool { return j.usable() && !j.readOnly }

func (j *journal) scan() {
	j.index, j.records = map[recordKey]extent{}, 0
	info, err := j.file.Stat()
	if err != nil {
		return
	}
	var header [headerBytes]byte
	offset := int64(0)
	for ; offset < info.Size(); j.records++ {
		if _, err := j.file.ReadAt(header[:], offset); err != nil {
			break
		}
		length := headerBytes + int64(binary.LittleEndian.Uint32(header[4:]))
		if offset+length > info.Size() {
			break
		}
		j.index[recordKey(header[8:])] = extent{offset, length}
		offset += length
	}
	// Records appended after a torn one could never be found.
	j.torn = offset != info.Size() && j.file.Truncate(offset) != nil
}

func (j *journal) get(key recordKey) ([]byte, bool) {
	record, ok := j.record(key)
	if !ok {
		return nil, false
	}
	return record[headerBytes:], true
}

func (j *journal) record(key recordKey) ([]byte, bool) {
	at, ok := j.index[key]
	if !ok || !j.usable() {
		return nil, false
	}
	record := make([]byte, at.length)
	_, err := j.file.ReadAt(record, at.offset)
	return record, err == nil && recordKey(record[8:]) == key &&
		binary.LittleEndian.Uint32(record) == crc32.Update(j.seed, castagnoli, record[4:])
}

func (j *journal) put(key recordKey, payload []byte) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.pending == nil {
		j.pending = make([]byte, 0, 2*pendingBytes)
	}
	start := len(j.pending)
	j.pending = binary.LittleEndian.AppendUint32(append(j.pending, 0, 0, 0, 0), uint32(len(payload)))
	j.pending = append(append(j.pending, key[:]...), payload...)
	binary.LittleEndian.PutUint32(j.pending[start:], crc32.Update(j.seed, castagnoli, j.pending[start+4:]))
	j.records++
	if len(j.pending) >= pendingBytes {
		j.flush()
	}
}

func (j *journal) flush() {
	if _, err := j.file.Write(j.pending); err != nil {
		j.torn = true
	}
	j.pending = j.pending[:0]
}

// close ends a run, dropping the records of other contents once they outnumber the live ones.
func (j *journal) close(live []File) {
	if !j.usable() {
		return
	}
	if j.writable() {
		j.flush()
	}
	if j.writable() && (j.torn || j.records > 2*len(live)+spareRecords) {
		_ = j.compact(live) // on failure the old file stays, and is as good as it was
		j.index = nil
	}
	_ = j.file.Close()
	j.file, j.pending = nil, nil
}

func (j *journal) compact(live []File) error {
	j.scan()
	root, err := os.OpenRoot(j.dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	next, err := root.Create(j.name + ".next")
	if err != nil {
		return err
	}
	if err := errors.Join(j.copyRecords(next, live), next.Close()); err != nil {
		return errors.Join(err, root.Remove(j.name+".next"))
	}
	return root.Rename(j.name+".next", j.name)
}

func (j *journal) copyRecords(to io.Writer, live []File) error {
	writer := bufio.NewWriterSize(to, pendingBytes)
	for _, file := range live {
		if record, ok := j.record(journalKey(file)); ok {
			_, _ = writer.Write(record) // Flush reports the first failure
		}
	}
	return writer.Flush()
}
