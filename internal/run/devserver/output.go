package devserver

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	// maxLine is the length, in bytes, at which a line is broken.
	maxLine = 16 << 10
	// keptLines hold a stack trace with the error before it.
	keptLines = 30
)

// output is what is remembered of all that a server printed. Its size has a bound.
type output struct {
	// drained is closed at the end of the output.
	drained chan struct{}

	mu       sync.Mutex
	last     []string
	printed  printed
	verdicts verdicts
}

func newOutput() *output {
	return &output{drained: make(chan struct{}), printed: printed{}, verdicts: newVerdicts()}
}

// drain reads to the end, since a server stalls when nobody reads its output.
func (o *output) drain(stream io.Reader) {
	defer close(o.drained)
	lines := bufio.NewScanner(stream)
	lines.Buffer(make([]byte, 4*maxLine), 4*maxLine)
	lines.Split(splitLines)
	for lines.Scan() {
		if line := strings.TrimRight(ansi.Strip(lines.Text()), " \t"); line != "" {
			o.read(line)
		}
	}
}

// splitLines also ends a line at the carriage return of a progress bar, and at maxLine.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	data = data[:min(len(data), maxLine)]
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end >= 0:
		return end + 1, data[:end], nil
	case len(data) == maxLine, atEOF && len(data) > 0:
		return len(data), data, nil
	default:
		return 0, nil, nil
	}
}

func (o *output) read(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	// The library's lines name the address of each request, which does not make it the site's.
	if o.verdicts.read(line, time.Now()) {
		return
	}
	o.printed.read(line)
	o.last = append(o.last[max(0, len(o.last)+1-keptLines):], line)
}

// LastLines returns the end of the output, without colours. It is outside text, and can hold secrets.
func (s *Server) LastLines() []string {
	s.output.mu.Lock()
	defer s.output.mu.Unlock()
	return slices.Clone(s.output.last)
}
