// Package e2e runs the built command against real Chromium, nginx, Varnish and git, on loopback.
// A missing program fails these tests; make test installs them all. With -short none runs.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"botscent/internal/base/testkit"
)

var binary string

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return
	}
	testkit.ResetSignalsForChildren()
	folder, err := os.MkdirTemp("", "botscent-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	binary = filepath.Join(folder, "botscent")
	exit := 1
	build := []string{"build", "-o", binary, "../cmd/botscent"}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build = slices.Insert(build, 1, "-race")
	}
	if output, err := exec.Command("go", build...).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "the command does not build: %v\n%s", err, output)
	} else {
		exit = m.Run()
	}
	_ = os.RemoveAll(folder)
	os.Exit(exit)
}
