package browser

import "os/exec"

// isolate has nothing to do: on Windows, Chrome's children end with their parent.
func isolate(*exec.Cmd) {}

func killTree(command *exec.Cmd) {
	if command.Process != nil {
		_ = command.Process.Kill() // it may be gone already
	}
}
