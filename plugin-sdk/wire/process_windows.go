package wire

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// On Windows go-plugin listens on a loopback port, which any user could reach. So both ends prove who they are.
const mutualTLS = true

// A lane has no console: none opens for it, and Ctrl+C reaches only the host.
func laneAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// confine puts a lane in a job that ends, with all that the lane starts, when its one handle closes.
// The system closes that handle however the host goes. A lane that no job will take, because it has
// ended already or a sandbox forbids it, still has its standard input to watch.
func confine(lane *os.Process) (kill func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() { _ = lane.Kill() }
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(
		job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)),
	)
	_ = lane.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return func() {
		_ = windows.CloseHandle(job)
		_ = lane.Kill()
	}
}
