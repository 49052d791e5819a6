package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sys/windows"

	"github.com/cascade-graph/cascade/core/input/statcache"
)

// birthOf leaves out the time of change, which moves when a backup clears the file's archive bit.
func birthOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return statcache.Identity(path)
	}
	defer func() { _ = file.Close() }()
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) != nil {
		return statcache.Identity(path)
	}
	return fmt.Sprint(info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds())
}

func exchange(_, _ string) error { return errors.ErrUnsupported }

// mapFile copies, because a file that is mapped cannot be replaced.
func mapFile(file *os.File, size int64) ([]byte, error) { return readWhole(file, size) }

// removeAll waits for a reader or a virus scanner to let go. It deletes file by file where the
// system lacks the call that os.RemoveAll makes, as Wine does.
func removeAll(path string) error {
	if err := robustio.RemoveAll(path); !errors.Is(err, windows.ERROR_INVALID_FUNCTION) {
		return err
	}
	if isFolder(path) {
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			_ = removeAll(filepath.Join(path, entry.Name())) // what stays fails the last step
		}
	}
	return os.Remove(path)
}
