//go:build unix

package browser

import (
	"os/exec"
	"syscall"
)

// isolate gives Chrome a process group, so that it can be ended with all of its children. If this
// process is killed outright, Chrome sees its pipe close and exits by itself.
func isolate(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killTree(command *exec.Cmd) {
	if command.Process != nil {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // the group may be gone already
	}
}
