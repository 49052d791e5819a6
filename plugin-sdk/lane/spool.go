package lane

import (
	"os"
	"sync"
)

// A spool keeps shards out of memory while they wait for the last round of Settle. Those of a large
// project would otherwise be a quarter of the lane's heap. It is safe for concurrent use.
type spool struct {
	// dir is the cache folder. Where there is none, or no room in it, shards stay in memory.
	dir string

	mutex sync.Mutex
	seen  int
	file  *os.File
	size  int64
}

// A spooledBytes is where a shard's bytes lie in the spool's file.
type spooledBytes struct {
	offset int64
	size   int
}

// spoolAfter is how many bytes wait in memory first, so that an ordinary edit writes no file.
const spoolAfter = 4 << 20

// put writes a shard's bytes. If it returns no size, as a nil spool does, they must stay in memory.
func (s *spool) put(bytes []byte) spooledBytes {
	if s == nil {
		return spooledBytes{}
	}
	if file, offset := s.reserve(len(bytes)); file != nil {
		if _, err := file.WriteAt(bytes, offset); err == nil {
			return spooledBytes{offset, len(bytes)}
		}
	}
	return spooledBytes{}
}

func (s *spool) reserve(size int) (file *os.File, offset int64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.seen += size
	if s.file == nil && s.dir != "" && s.seen > spoolAfter {
		dir := s.dir
		s.dir = "" // one try is enough
		s.file, _ = os.CreateTemp(dir, "spool")
		// Without a name it goes when the lane does, even one that is killed.
		if s.file != nil {
			_ = os.Remove(s.file.Name())
		}
	}
	if s.file == nil {
		return nil, 0
	}
	s.size += int64(size)
	return s.file, s.size - int64(size)
}

// restore gives a task's shards their bytes back.
func (s *spool) restore(task *Task) error {
	for i := range task.shards {
		shard := &task.shards[i]
		if shard.spooled.size == 0 {
			continue
		}
		shard.bytes = make([]byte, shard.spooled.size)
		if _, err := s.file.ReadAt(shard.bytes, shard.spooled.offset); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name()) // where an open file cannot be removed
	}
}
