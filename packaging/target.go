package main

import (
	"fmt"
	"strings"
)

// target is a platform under Go's names and under Node's.
type target struct {
	goos, goarch    string
	nodeOS, nodeCPU string
}

var targets = []target{
	{"linux", "amd64", "linux", "x64"},
	{"linux", "arm64", "linux", "arm64"},
	{"darwin", "amd64", "darwin", "x64"},
	{"darwin", "arm64", "darwin", "arm64"},
	{"windows", "amd64", "win32", "x64"},
	{"windows", "arm64", "win32", "arm64"},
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
