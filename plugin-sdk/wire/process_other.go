//go:build !unix

package wire

import (
	"os"
	"syscall"
)

func laneAttributes() *syscall.SysProcAttr { return nil }

func killGroup(leader *os.Process) { _ = leader.Kill() }
