// Command picture runs the demo in a pseudo-terminal, and draws what it prints as an SVG image.
//
// Usage: picture BINARY FILE
package main

import (
	"errors"
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"botscent/report"
	"botscent/report/text"
)

// The terminal is in characters, and the rest in pixels.
const (
	columns         = 100
	characterWidth  = 7.8
	lineHeight, pad = 18, 16
)

var arguments = []string{"demo", "lost-no-store"}

var styles = map[text.Ink]string{
	text.Bold: `font-weight="bold"`, text.Faint: `fill="#99a3b0"`, text.Red: `fill="#ff9a96"`, text.Green: `fill="#6fd396"`, text.Yellow: `fill="#ecc65c"`,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: picture BINARY FILE")
	}
	printed, err := record(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], []byte(draw("$ botscent "+strings.Join(arguments, " ")+"\n"+printed)), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func record(binary string) (string, error) {
	command := exec.Command(binary, arguments...)
	command.Env, command.Stderr = append(os.Environ(), "TERM=xterm", "NO_COLOR="), io.Discard
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: columns})
	if err != nil {
		return "", err
	}
	defer terminal.Close()
	printed, _ := io.ReadAll(terminal) // a terminal ends with an error, not EOF
	if err := command.Wait(); command.ProcessState.ExitCode() != int(report.ExitFailed) {
		return "", errors.Join(errors.New("the demo did not find its fault"), err)
	}
	return strings.ReplaceAll(string(printed), "\r", ""), nil
}

func draw(text string) string {
	var pairs []string
	for ink, style := range styles {
		pairs = append(pairs, "\x1b["+string(ink)+"m", "<tspan "+style+">")
	}
	inks := strings.NewReplacer(append(pairs, "\x1b[0m", "</tspan>")...)
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	widest := columns // a diff's lines are not wrapped
	for _, line := range lines {
		widest = max(widest, ansi.StringWidth(line))
	}
	var image strings.Builder
	fmt.Fprintf(&image, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %d" font-family="ui-monospace, monospace" font-size="13" fill="#e7eaee">`+"\n",
		float64(widest)*characterWidth+2*pad, len(lines)*lineHeight+2*pad)
	image.WriteString(`<rect width="100%" height="100%" rx="8" fill="#14171c"/>` + "\n")
	for i, line := range lines {
		fmt.Fprintf(&image, `<text x="%d" y="%d" xml:space="preserve">%s</text>`+"\n", pad, pad+(i+1)*lineHeight-5, inks.Replace(html.EscapeString(line)))
	}
	return image.String() + "</svg>\n"
}
