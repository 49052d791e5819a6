package wire

import "syscall"

// The kernel ends even a lane that ignores the close of its standard input.
func laneAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
