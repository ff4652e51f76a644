package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const commandPackage = "botscent/cmd/botscent"

// compile returns the command's binary, which depends only on the source and the Go release.
func compile(ctx context.Context, platform target) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "botscent-packaging-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	path := filepath.Join(scratch, platform.binaryName())
	build := goCommand(ctx, platform, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, commandPackage)
	build.Env = append(build.Env, "GOTMPDIR="+scratch)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build for %s: %w\n%s", platform, err, output)
	}
	return os.ReadFile(path)
}

// goCommand keeps the builder's own settings from changing the dependencies or raising the CPU level.
func goCommand(ctx context.Context, platform target, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+platform.goos, "GOARCH="+platform.goarch,
		"GOWORK=off", "GOFLAGS=-mod=readonly", "GOAMD64=v1", "GOARM64=v8.0")
	return command
}
