package main

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"botscent/internal/base/testkit"
)

// saver returns a function that takes a tarball as it is made and gives its path on disk.
func saver(t *testing.T) func(artefact, error) string {
	return func(file artefact, err error) string {
		testkit.Must(t, err)
		path := filepath.Join(t.TempDir(), file.name)
		writeFile(t, path, string(file.content))
		return path
	}
}

// installWithBinary installs the launcher over a script, to make the binary do what a check never does.
func installWithBinary(t *testing.T, script string) string {
	save := saver(t)
	return installTarballs(t, save(launcherTarball()), save(platformTarball(hostTarget(t), []byte("#!/bin/sh\n"+script), nil)))
}

func TestLauncherKnowsEveryPlatformAndHasNoScriptOrDependency(t *testing.T) {
	text := testkit.Read(t, filepath.Join(installWithBinary(t, ""), "node_modules", "botscent-cli", "package.json"))
	var installed manifest
	testkit.Must(t, json.Unmarshal([]byte(text), &installed))
	var want []string
	for platform := range strings.FieldsSeq("linux-x64 linux-arm64 darwin-x64 darwin-arm64 win32-x64 win32-arm64") {
		want = append(want, "botscent-cli-"+platform)
	}
	if !slices.Equal(installed.Binaries, want) || strings.Contains(text, `"scripts"`) || strings.Contains(text, "ependencies") {
		t.Errorf("want no scripts, no dependencies and the binaries %v, got\n%s", want, text)
	}
}

func TestNpmRefusesAnotherPlatformsPackage(t *testing.T) {
	for _, platform := range targets {
		if platform == hostTarget(t) {
			continue
		}
		t.Run(platform.npmName(), func(t *testing.T) {
			tarball := saver(t)(platformTarball(platform, nil, nil))
			npm(t, t.TempDir(), "npm", "install", "--offline", "--prefix", ".", tarball).want(t, 1, "", "EBADPLATFORM")
		})
	}
}

func TestLauncherNamesTheMissingPackage(t *testing.T) {
	project := installTarballs(t, saver(t)(launcherTarball()))
	finish(t, program(t, project, launcherIn(project), "--version")).want(t, 64, "", "install "+hostPlatformFile(t))

	t.Run("on a platform that has none", func(t *testing.T) {
		preload := filepath.Join(project, "riscv.js")
		writeFile(t, preload, "Object.defineProperty(process, 'arch', { value: 'riscv64' })")
		finish(t, program(t, project, "node", "--require", preload, launcherIn(project))).want(t, 64, "", "riscv64: build one")
	})
}

func TestLauncherExplainsABinaryThatCannotStart(t *testing.T) {
	project := installWithBinary(t, "")
	testkit.Must(t, os.Chmod(filepath.Join(project, "node_modules", hostTarget(t).npmName(), "bin", "botscent"), plain))
	finish(t, program(t, project, launcherIn(project))).want(t, 64, "", "install botscent-cli again")
}

func TestLauncherReportsAKilledBinaryAsAShellDoes(t *testing.T) {
	project := installWithBinary(t, "kill -KILL $$")
	finish(t, program(t, project, launcherIn(project))).want(t, 128+int(syscall.SIGKILL), "", "")
}

func TestLauncherWaitsForTheCleanUp(t *testing.T) {
	project := installWithBinary(t, `trap 'sleep 0.3; exit 7' TERM; echo ready; for _ in $(seq 600); do sleep 0.1; done`)
	launcher := program(t, project, launcherIn(project))
	stdout, err := launcher.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, launcher.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	testkit.Must(t, err)
	testkit.Must(t, launcher.Process.Signal(syscall.SIGTERM))
	if err := launcher.Wait(); launcher.ProcessState.ExitCode() != 7 {
		t.Errorf("want the binary's own exit code 7, got %v", err)
	}
}
