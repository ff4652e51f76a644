package install

import (
	"context"
	"os/exec"
)

// runWithChildren relies on the console, whose Ctrl-C reaches them all.
func runWithChildren(_ context.Context, command *exec.Cmd) error { return command.Run() }
