//go:build unix

package statcache

import "golang.org/x/sys/unix"

const nonBlocking = unix.O_NONBLOCK

func stampOf(path string) stamp { return stamper{unix.AT_FDCWD}.of(path) }

// A stamper holds the root open, which spares the kernel that part of every path.
type stamper struct{ root int }

func openStamper(root string) stamper {
	fd, err := unix.Open(root, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return stamper{-1}
	}
	return stamper{fd}
}

func (s stamper) close() { _ = unix.Close(s.root) }

func (s stamper) of(path string) stamp {
	var st unix.Stat_t
	if unix.Fstatat(s.root, path, &st, 0) != nil {
		return stamp{}
	}
	return stamp{size: st.Size, inode: int64(st.Ino), mtime: st.Mtim.Nano(), ctime: st.Ctim.Nano()}
}
