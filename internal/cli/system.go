package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"botscent/internal/base/redact"
)

const (
	// maxMessage is the length, in characters, to which a line on stderr is cut.
	maxMessage = 1000
	// lastWords is how long a write may still block after a signal.
	lastWords = time.Second
)

// System is all that the command takes from its process.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Environ        func() []string
}

// withVariable returns the system with one variable set.
func (s System) withVariable(name, value string) System {
	getenv := s.Getenv
	s.Getenv = func(asked string) string {
		if asked == name {
			return value
		}
		return getenv(asked)
	}
	return s
}

// say writes one cleaned line to stderr.
func (s System) say(format string, args ...any) {
	fmt.Fprintln(s.Stderr, "botscent: "+redact.Clean(fmt.Sprintf(format, args...), maxMessage))
}

func (s System) print(text string) error {
	_, err := io.WriteString(s.Stdout, text)
	return outputError(err)
}

func outputError(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the output: check where it is sent: %w", err)
	}
	return nil
}

// givingWayTo lets a signal end a run whose reader has stopped reading.
func (s System) givingWayTo(ctx context.Context) System {
	s.Stdout, s.Stderr = &yielding{stream: s.Stdout, ended: ctx.Done()}, &yielding{stream: s.Stderr, ended: ctx.Done()}
	return s
}

// yielding is a stream whose writes give up soon after the run has ended.
type yielding struct {
	stream  io.Writer
	ended   <-chan struct{}
	blocked atomic.Bool
}

var errBlocked = errors.New("nobody reads it")

func (y *yielding) Write(data []byte) (int, error) {
	if y.blocked.Load() {
		return 0, errBlocked
	}
	done, own := make(chan error, 1), string(data) // the write can outlive the call
	go func() {
		_, err := io.WriteString(y.stream, own)
		done <- err
	}()
	var err error
	select {
	case err = <-done:
	case <-y.ended:
		select {
		case err = <-done:
		case <-time.After(lastWords):
			y.blocked.Store(true)
			err = errBlocked
		}
	}
	if err != nil {
		return 0, err
	}
	return len(data), nil
}

// underlying returns the stream that a System was given, which may be a terminal.
func underlying(stream io.Writer) io.Writer {
	if wrapped, is := stream.(*yielding); is {
		return wrapped.stream
	}
	return stream
}

// interruptibly gives way to a signal, which a read from a terminal or a pipe would not.
func interruptibly[Value any](ctx context.Context, read func() (Value, error)) (Value, error) {
	var value, nothing Value
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nothing, ctx.Err()
	case err := <-done:
		return value, err
	}
}
