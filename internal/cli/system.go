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

func (y *yielding) Write(data []byte) (int, error) {
	if y.blocked.Load() {
		return 0, errAbandoned
	}
	own := string(data) // the write can outlive the call
	written, err := untilAbandoned(y.ended, lastWords, func() (int, error) { return io.WriteString(y.stream, own) })
	if errors.Is(err, errAbandoned) {
		y.blocked.Store(true)
	}
	return written, err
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
	return untilAbandoned(ctx.Done(), 0, read)
}

var errAbandoned = errors.New("the run has ended, and the other side does not answer")

// untilAbandoned waits for a read or a write. Once the run has ended, it waits no longer than grace.
func untilAbandoned[Value any](ended <-chan struct{}, grace time.Duration, transfer func() (Value, error)) (Value, error) {
	var value, nothing Value
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = transfer()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ended:
	}
	select {
	case err := <-done:
		return value, err
	case <-time.After(grace):
		return nothing, errAbandoned
	}
}
