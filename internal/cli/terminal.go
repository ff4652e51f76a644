package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"botscent/report/text"
)

// fallbackWidth is for a terminal that does not tell its size.
const fallbackWidth = 80

// terminalWidth returns 0 for a pipe or a file.
func terminalWidth(stream io.Writer) int {
	file, isFile := underlying(stream).(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return fallbackWidth
}

// isTerminal reports whether a person can be asked.
func (s System) isTerminal() bool {
	keys, isFile := s.Stdin.(*os.File)
	return isFile && term.IsTerminal(int(keys.Fd())) && terminalWidth(s.Stdout) > 0
}

func (s System) style() text.Style {
	width := terminalWidth(s.Stdout)
	return text.Style{Width: width, Colour: width > 0 && s.Getenv("NO_COLOR") == "" && s.Getenv("TERM") != "dumb" && enableColour(underlying(s.Stdout))}
}

// progressLine is one line on a terminal's stderr that is rewritten in place. It uses no escapes,
// and its text is always our own.
type progressLine struct {
	stream io.Writer
	width  int

	mu    sync.Mutex
	shown int
}

func (s System) progressLine() *progressLine {
	return &progressLine{stream: s.Stderr, width: terminalWidth(s.Stderr)}
}

// show replaces the line; "" clears it.
func (p *progressLine) show(doing string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width == 0 || (doing == "" && p.shown == 0) {
		return
	}
	if doing != "" {
		doing += "..."
	}
	doing = doing[:min(len(doing), p.width-1)]
	fmt.Fprint(p.stream, "\r"+strings.Repeat(" ", p.shown)+"\r"+doing)
	p.shown = len(doing)
}
