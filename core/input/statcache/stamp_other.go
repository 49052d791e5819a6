//go:build !unix

package statcache

import (
	"os"
	"path/filepath"
)

const nonBlocking = 0

// stampOf gives no ctime, so that no record settles and every check hashes.
func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), mtime: info.ModTime().UnixNano()}
}

type stamper struct{ root string }

func openStamper(root string) stamper { return stamper{root} }

func (stamper) close() {}

func (s stamper) of(path string) stamp { return stampOf(filepath.Join(s.root, path)) }
