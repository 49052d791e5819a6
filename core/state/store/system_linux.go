package store

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"github.com/cascade-graph/cascade/core/input/statcache"
)

// birthOf prefers the time of creation, which survives chmod and a move.
func birthOf(path string) string {
	var st unix.Statx_t
	if err := unix.Statx(
		unix.AT_FDCWD,
		path,
		0,
		unix.STATX_BTIME|unix.STATX_INO,
		&st,
	); err != nil ||
		st.Mask&unix.STATX_BTIME == 0 {
		return statcache.Identity(path)
	}
	return fmt.Sprint(st.Ino, st.Btime.Sec, st.Btime.Nsec)
}

// exchange swaps two names in one step.
func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// mapFile maps a file for the life of the process, and faults it in at once
// because checking its seal reads all of it.
func mapFile(file *os.File, size int64) ([]byte, error) {
	if mapped, err := unix.Mmap(
		int(file.Fd()),
		0,
		int(size),
		unix.PROT_READ,
		unix.MAP_PRIVATE|unix.MAP_POPULATE,
	); err == nil {
		return mapped, nil
	}
	return readWhole(file, size)
}

func removeAll(path string) error { return os.RemoveAll(path) }
