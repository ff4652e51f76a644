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
func dropLargeEvents(to io.Writer, from io.Reader) error {
	messages := bufio.NewReaderSize(from, maxEventBytes)
	for atStart, dropping := true, false; ; {
		part, err := messages.ReadSlice(0)
		more := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more {
			return err
		}
		if atStart {
			dropping = more && !bytes.HasPrefix(part, []byte(`{"id":`))
		}
		if !dropping {
			if _, err := to.Write(part); err != nil {
				return err
			}
		}
		atStart = !more
	}
}
