//go:build unix

package browser

import (
	"os/exec"
	"syscall"
)

// contain gives Chrome a process group, so that it can be ended with all of its children, and bounds
// its events. If this process is killed outright, Chrome sees its pipe close and exits by itself.
// Call the result after Chrome has ended: children can outlive one that died by itself.
func contain(command *exec.Cmd) (sweep func()) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	unfilter := filterEvents(command)
	return func() {
		if command.Process != nil {
			_ = command.Cancel() // the group may be gone already
		}
		unfilter()
	}
}
