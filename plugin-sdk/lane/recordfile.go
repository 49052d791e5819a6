package lane

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A recordFile is a Record on disk: one frame with everything, then a frame for each later run
// with what that changed. A frame is its length, its payload and a checksum.
//
// Each checksum continues the one before, and the first starts from the lane's build and setup.
// So the frames that check out always describe one finished run of this very lane, whatever was
// torn, or appended by another process. An older run is as good a start as the last one.
type recordFile struct {
	name   string
	opened bool

	// dir, size and checksum say how the file ended when it was last read or written.
	dir      string
	size     int64
	checksum uint32
	// firstFrame is the size of the frame that holds everything.
	firstFrame int64
	// stored holds the contents of each Reads in the file, by id.
	stored map[Key]Key
	probes int
	saves  int
}

// spareBytes keeps a small project's file from being written anew after every few edits.
const spareBytes = 64 << 10

// firstChecksum leaves out the root, since a project can be moved with its cache.
func (r *Run) firstChecksum() uint32 {
	setup := r.memory.setup
	setup.Root, setup.Build = "", r.request.Build
	return crc32.Checksum(fmt.Appendf(nil, "%#v", setup), castagnoli)
}

// load reads the file. Whatever is wrong with it leaves the record empty.
func (r *Record) load() {
	r.file.opened = true
	request := r.run.request
	dir := request.CacheDir
	if dir == "" {
		dir = request.ReadOnlyCacheDir
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }()
	data, err := root.ReadFile(r.file.name)
	if err != nil {
		return
	}
	file := recordFile{name: r.file.name, opened: true, dir: dir, checksum: r.run.firstChecksum()}
	d := newRecordDecoder()
	for payload, ok := file.nextFrame(data); ok; payload, ok = file.nextFrame(data) {
		if guard(func() error { d.frame(payload); return nil }) != nil {
			return
		}
	}
	if file.size == 0 || !probesHold(d.probes, request) {
		return
	}
	file.stored, file.probes = d.stored, len(d.probes)
	r.file, r.steps = file, d.steps
	r.read.Store(true)
	r.run.mutex.Lock()
	maps.Copy(r.run.memory.probes, d.probes)
	r.run.mutex.Unlock()
	for _, step := range r.steps {
		for _, file := range r.run.Files { // most units are files, and publishing in order is quickest
			if o := step[file.Path]; o != nil {
				r.publish(file.Path, o)
			}
		}
		for name, o := range step {
			if _, isFile := wire.Find(r.run.Files, name); !isFile {
				r.publish(name, o)
			}
		}
	}
}

// nextFrame returns the payload that follows those already read, if it is whole.
func (f *recordFile) nextFrame(data []byte) (payload []byte, ok bool) {
	rest := data[f.size:]
	if len(rest) < 8 {
		return nil, false
	}
	end := 4 + int64(binary.LittleEndian.Uint32(rest))
	if end+4 > int64(len(rest)) {
		return nil, false
	}
	checksum := crc32.Update(f.checksum, castagnoli, rest[:end])
	if checksum != binary.LittleEndian.Uint32(rest[end:]) {
		return nil, false
	}
	f.advance(end+4, checksum)
	return rest[4:end], true
}

func (f *recordFile) advance(size int64, checksum uint32) {
	if f.size == 0 {
		f.firstFrame = size
	}
	f.size, f.checksum = f.size+size, checksum
}

// seal turns a payload that follows four spare bytes into the file's next frame.
func (f *recordFile) seal(frame []byte) []byte {
	binary.LittleEndian.PutUint32(frame, uint32(len(frame)-4))
	f.advance(int64(len(frame)+4), crc32.Update(f.checksum, castagnoli, frame))
	return binary.LittleEndian.AppendUint32(frame, f.checksum)
}

// save brings the file up to date, if the run may write. Failing to costs a later process time, and no more.
func (r *Record) save() {
	dir := r.run.request.CacheDir
	if dir == "" {
		if len(r.renewed) > len(r.file.stored) { // rather than let them pile up, start a new file later
			r.file.dir, r.renewed = "", nil
		}
		return
	}
	if len(r.unsaved)+len(r.renewed) == 0 && r.file.dir == dir {
		return
	}
	root, err := os.OpenRoot(dir)
	if err == nil {
		if r.file.dir != dir || r.file.size > 2*r.file.firstFrame+spareBytes || r.appendFrame(root) != nil {
			err = r.rewrite(root)
		}
		_ = root.Close()
	}
	r.file.dir, r.unsaved, r.renewed = dir, map[unitID]bool{}, nil
	if err != nil {
		r.file.dir = ""
	}
}

var errOtherWriter = errors.New("another process has written the record")

func (r *Record) appendFrame(root *os.Root) (err error) {
	file, err := root.OpenFile(r.file.name, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	var tail [5]byte // one more than there should be
	if n, _ := file.ReadAt(tail[:], r.file.size-4); n != 4 || binary.LittleEndian.Uint32(tail[:]) != r.file.checksum {
		return errOtherWriter
	}
	_, err = file.Write(r.file.seal(r.encodeFrame(r.unsaved)))
	return err
}

func (r *Record) rewrite(root *os.Root) error {
	f := &r.file
	f.size, f.checksum, f.stored, f.probes = 0, r.run.firstChecksum(), map[Key]Key{}, 0
	r.renewed = nil
	for step, units := range r.steps {
		for name := range units {
			r.unsaved[unitID{step, name}] = true
		}
	}
	if err := root.WriteFile(f.name+".next", f.seal(r.encodeFrame(r.unsaved)), 0o600); err != nil {
		return errors.Join(err, root.Remove(f.name+".next"))
	}
	return root.Rename(f.name+".next", f.name)
}
