//go:build unix && !linux

package wire

import "syscall"

func laneAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
