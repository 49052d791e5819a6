//go:build !linux && !windows

package store

import (
	"errors"
	"os"

	"github.com/cascade-graph/cascade/core/input/statcache"
)

func birthOf(path string) string { return statcache.Identity(path) }

func exchange(_, _ string) error { return errors.ErrUnsupported }

func mapFile(file *os.File, size int64) ([]byte, error) { return readWhole(file, size) }

func removeAll(path string) error { return os.RemoveAll(path) }
