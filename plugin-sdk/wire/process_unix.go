//go:build unix

package wire

import (
	"os"
	"syscall"
)

// The socket lies in a folder that only this user can enter.
const mutualTLS = false

// confine returns what ends a lane with all that it started, which laneAttributes has made one process group.
func confine(lane *os.Process) (kill func()) {
	return func() { _ = syscall.Kill(-lane.Pid, syscall.SIGKILL) }
}
