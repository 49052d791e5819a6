package statcache

import (
	"fmt"
	"time"
)

// A stamp is what the file system says of a path. That of an absent path is zero.
type stamp struct {
	size, inode, mtime, ctime int64
}

// File systems round times, so a second write soon after the first can leave the stamp as it was.
const (
	fineTick   = 50 * time.Millisecond
	coarseTick = 2500 * time.Millisecond
)

func (s stamp) settledAt(now time.Time) bool {
	if s == (stamp{}) {
		return true
	}
	if s.ctime == 0 {
		return false
	}
	// Ticks of 10 ms and more are those of FAT and its kin, whose ctime a program can put back.
	if s.ctime == s.mtime && s.ctime%int64(10*time.Millisecond) == 0 {
		return false
	}
	tick := fineTick
	if s.ctime%int64(time.Second) == 0 {
		tick = coarseTick
	}
	return now.Sub(time.Unix(0, s.ctime)) > tick
}

// Identity returns text that changes whenever the file at path is written or
// replaced; it is empty when there is none.
func Identity(path string) string {
	s := stampOf(path)
	if s == (stamp{}) {
		return ""
	}
	return fmt.Sprintf("%x-%x-%x-%x", s.size, s.inode, s.mtime, s.ctime)
}
