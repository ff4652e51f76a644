package main

import (
	"fmt"
	"strings"
)

// target is a platform under the names of Go, of Node and of Python.
type target struct {
	goos, goarch    string
	nodeOS, nodeCPU string
	// wheelTags are sorted, with dots between them.
	wheelTags string
}

// The Linux binaries are static, so they suit either C library. macOS 12 is the oldest that Go 1.26 runs on.
var targets = []target{
	{"linux", "amd64", "linux", "x64", "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64"},
	{"linux", "arm64", "linux", "arm64", "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64"},
	{"darwin", "amd64", "darwin", "x64", "macosx_12_0_x86_64"},
	{"darwin", "arm64", "darwin", "arm64", "macosx_12_0_arm64"},
	{"windows", "amd64", "win32", "x64", "win_amd64"},
	{"windows", "arm64", "win32", "arm64", "win_arm64"},
}

func findTarget(name string) (target, error) {
	var known []string
	for _, candidate := range targets {
		if candidate.String() == name {
			return candidate, nil
		}
		known = append(known, candidate.String())
	}
	return target{}, fmt.Errorf("choose one of %s", strings.Join(known, ", "))
}

func (t target) String() string { return t.goos + "/" + t.goarch }

func (t target) isWindows() bool { return t.goos == "windows" }

func (t target) binaryName() string {
	if t.isWindows() {
		return "botscent.exe"
	}
	return "botscent"
}
