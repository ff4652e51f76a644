//go:build unix

package install

import (
	"context"
	"os/exec"
	"syscall"
)

// runWithChildren leaves none that could write after the files were put back. Without a terminal, none can wait for an answer.
func runWithChildren(ctx context.Context, command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
	err := command.Run()
	if ctx.Err() != nil && command.Process != nil {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // they may all be gone
	}
	return err
}
