package lane

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// maxFileBytes keeps a stray dump or archive out of memory.
const maxFileBytes = 32 << 20

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", maxFileBytes>>20)

// Read returns the bytes of any file, by its path relative to the project root;
// fact.Text turns them into text. Reading or missing an unselected file is
// reported to the host, so that a change to it is noticed. Never open files
// any other way. The error names no absolute path and may go into a shard.
func (r *Run) Read(path string) ([]byte, error) {
	content, _, err := r.read(path)
	return content, err
}

// read also reports whether a selected file is still as the host hashed it.
func (r *Run) read(path string) (content []byte, settled bool, err error) {
	r.out.active.Store(true)
	file, selected := r.File(path)
	if file.Owned {
		r.mutex.Lock()
		r.parsed[path] = true
		r.mutex.Unlock()
	}
	if file.Inline {
		return file.Content, true, nil
	}
	content, err = readFile(r.request.Root, path)
	hash := hashOf(content, err)
	if selected && hash != file.Hash && !errors.Is(err, errTooLarge) {
		r.unsettled.Store(true)
		return content, false, err
	}
	if !selected {
		r.mutex.Lock()
		r.memory.probes[path] = hash
		r.mutex.Unlock()
	}
	return content, true, err
}

func hashOf(content []byte, err error) string {
	if err != nil {
		return ""
	}
	return wire.Hash(content)
}

func readFile(root, path string) ([]byte, error) {
	content, err := readRegular(filepath.Join(root, filepath.FromSlash(path)))
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("the file cannot be read: %w", pathErr.Err)
	}
	return content, err
}

func readRegular(name string) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		return nil, errTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = buffer.ReadFrom(file)
	return buffer.Bytes(), err
}
