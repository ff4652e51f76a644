// Package e2e runs the built command against real Chromium, nginx, Varnish and git, on loopback.
// A missing program fails these tests; make test installs them all.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "botscent-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	binary = filepath.Join(folder, "botscent")
	exit := 1
	if output, err := exec.Command("go", "build", "-race", "-o", binary, "../cmd/botscent").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "the command does not build: %v\n%s", err, output)
	} else {
		exit = m.Run()
	}
	_ = os.RemoveAll(folder)
	os.Exit(exit)
}
