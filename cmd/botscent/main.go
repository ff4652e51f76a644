// Command botscent verifies a Botscent install from outside.
package main

import (
	"context"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	"botscent/internal/cli"
)

// signalBase plus a signal's number is the exit code, as in a shell.
const signalBase = 128

func main() {
	log.SetOutput(io.Discard) // net/http would quote a server's stray bytes there, uncleaned
	ctx, cancel := context.WithCancel(context.Background())
	// The command ends by itself after a signal, once Chrome and its files are gone.
	signals, caught := make(chan os.Signal, 1), make(chan syscall.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // nohup stays in force
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A reader that hangs up becomes a write error, so that the clean-up still runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		caught <- (<-signals).(syscall.Signal)
		cancel()
	}()

	exit := cli.Run(ctx, cli.System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Environ: os.Environ}, os.Args[1:])
	if ctx.Err() != nil {
		os.Exit(signalBase + int(<-caught))
	}
	os.Exit(int(exit))
}
