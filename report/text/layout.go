// Package text writes results for a person at a terminal. layout.go has the page of aligned, wrapped rows, and
// problem.go the lines of a problem, which are the same in a check, a crawl and a sweep. Each other file lays out one
// kind of document, and rows.go the pieces of the interactive view.
package text

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Style is what the stream that receives text can show. The zero value suits a pipe or a file.
type Style struct {
	// Width is the terminal's, in columns; 0 wraps nothing.
	Width  int
	Colour bool
}

// Ink is a terminal's code for a colour or weight.
type Ink string

// The inks.
const (
	Plain  Ink = ""
	Bold   Ink = "1"
	Faint  Ink = "2"
	Red    Ink = "1;31"
	Green  Ink = "32"
	Yellow Ink = "33"
)

// minTextColumns keeps text readable in a terminal that is narrower than the columns before it.
const minTextColumns = 12

// Cell is a column before a row's text. It is padded to Width.
type Cell struct {
	Text  string
	Width int
	Ink   Ink
}

// Page lays out rows of aligned cells, each ending in text that wraps under itself.
type Page struct {
	Style Style
	out   strings.Builder
}

func (p *Page) String() string { return p.out.String() }

// Blank adds an empty line.
func (p *Page) Blank() { p.out.WriteByte('\n') }

// Gap adds an empty line, unless the page is empty or ends in one.
func (p *Page) Gap() {
	if text := p.out.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.Blank()
	}
}

// Row adds cells and then text.
func (p *Page) Row(text string, ink Ink, cells ...Cell) {
	indent := 0
	for _, cell := range cells {
		padding := max(cell.Width-ansi.StringWidth(cell.Text), 0)
		p.out.WriteString(p.paint(cell.Text, cell.Ink) + strings.Repeat(" ", padding))
		indent += ansi.StringWidth(cell.Text) + padding
	}
	lines := []string{text}
	if p.Style.Width > 0 {
		lines = wrap(text, max(p.Style.Width-indent, minTextColumns))
	}
	for i, line := range lines {
		if i > 0 {
			p.out.WriteString(strings.Repeat(" ", indent))
		}
		p.out.WriteString(p.paint(line, ink) + "\n")
	}
}

// verbatim adds a line that must be copied whole, so it is never wrapped.
func (p *Page) verbatim(indent int, line string) {
	p.out.WriteString(strings.TrimRight(strings.Repeat(" ", indent)+line, " ") + "\n")
}

func (p *Page) paint(text string, ink Ink) string {
	if !p.Style.Colour || ink == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(ink) + "m" + text + "\x1b[0m"
}

// wrap keeps flags and codes whole, which the library would break at a hyphen. A word that is too
// long is cut anywhere, so a line could start with "::", which CI reads as a command.
func wrap(text string, limit int) []string {
	const unbreakable = "\u2011"
	wrapped := ansi.Wrap(strings.ReplaceAll(text, "-", unbreakable), limit, "")
	return strings.Split(strings.NewReplacer(unbreakable, "-", "\n::", "\n: :").Replace(wrapped), "\n")
}
