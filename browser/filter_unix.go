//go:build unix

package browser

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// maxEventBytes bounds one event from Chrome. A page decides the size of its error messages, data
// URLs and request bodies, and chromedp would read each one whole.
const maxEventBytes = 1 << 20

// filterEvents puts dropLargeEvents between Chrome and chromedp, whose pipe from Chrome is the
// command's second extra file. The result releases the filter of a Chrome that never started.
func filterEvents(command *exec.Cmd) (release func()) {
	fromChrome, chromeEnd, err := os.Pipe()
	if err != nil {
		return func() {} // out of descriptors: the start fails next, and says so
	}
	release = func() { _ = chromeEnd.Close() } // closing twice is harmless
	// chromedp closes its own copy once Chrome runs.
	descriptor, err := unix.FcntlInt(command.ExtraFiles[1].Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		_ = fromChrome.Close()
		return release
	}
	toChromedp := os.NewFile(uintptr(descriptor), "chromedp")
	command.ExtraFiles[1] = chromeEnd
	// Our copy of Chrome's end must close after the start, or its exit would not show. Reading
	// standard input is the one thing that exec does at that moment.
	command.Stdin = onRead(release)
	go func() {
		defer toChromedp.Close()
		defer fromChrome.Close()
		_ = dropLargeEvents(toChromedp, fromChrome) // either side has ended
	}()
	return release
}

type onRead func()

func (call onRead) Read([]byte) (int, error) {
	call()
	return 0, io.EOF
}

// dropLargeEvents copies messages that end in a zero byte. Replies always pass: we bound those ourselves.
// A large event loses its long strings first, since a paused request must get through whatever its body.
func dropLargeEvents(to io.Writer, from io.Reader) error {
	messages := bufio.NewReaderSize(from, maxEventBytes)
	var large *shortener
	for atStart := true; ; {
		part, err := messages.ReadSlice(0)
		more := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more {
			return err
		}
		if atStart && more && !bytes.HasPrefix(part, []byte(`{"id":`)) {
			large = &shortener{}
		}
		if large != nil {
			large.add(part)
			if part = nil; !more {
				part, large = large.result(), nil
			}
		}
		if len(part) > 0 {
			if _, err := to.Write(part); err != nil {
				return err
			}
		}
		atStart = !more
	}
}

// maxStringBytes is Chrome's limit for headers, so no header is lost.
const maxStringBytes = 256 << 10

// shortener copies JSON in which every long string becomes an empty one.
type shortener struct {
	kept                      []byte
	opened                    int
	quoted, escaped, skipping bool
}

func (s *shortener) add(part []byte) {
	for _, c := range part {
		switch {
		case s.escaped:
			s.escaped = false
		case c == '\\':
			s.escaped = true
		case c == '"':
			s.quoted, s.skipping, s.opened = !s.quoted, false, len(s.kept)+1
		}
		if s.quoted && len(s.kept)-s.opened > maxStringBytes {
			s.kept, s.skipping = s.kept[:s.opened], true
		}
		if !s.skipping && len(s.kept) <= 2*maxEventBytes {
			s.kept = append(s.kept, c)
		}
	}
}

func (s *shortener) result() []byte {
	if len(s.kept) > maxEventBytes {
		return nil
	}
	return s.kept
}
