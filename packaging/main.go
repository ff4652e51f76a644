// Command packaging writes the release files: an archive, an npm tarball and a wheel for each
// platform, the npm launcher, and their checksums. It publishes nothing.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	out := flag.String("out", "dist", "write the files to this `folder`")
	chosen := targets
	flag.Func("only", "build this `os/arch` alone", func(name string) error {
		only, err := findTarget(name)
		chosen = []target{only}
		return err
	})
	flag.Parse()
	if err := run(*out, chosen, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "packaging:", err)
		os.Exit(1)
	}
}

func run(out string, chosen []target, operands []string) error {
	if len(operands) > 0 {
		return errors.New("it takes flags only: name the folder with -out, or the platform with -only")
	}
	// An interrupted build still removes its temporary folder.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return writeRelease(ctx, out, chosen, os.Stdout)
}
