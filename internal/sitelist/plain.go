package sitelist

import (
	"strings"
	"unicode"
)

// readPlain reads one URL a line.
func readPlain(lines []string, sites *roster) error {
	for i, line := range lines {
		number, typed := i+1, withoutComment(line)
		if typed == "" {
			continue
		}
		if strings.ContainsFunc(typed, unicode.IsSpace) {
			return mistakef(number, "the line is not one URL; put one on each line, write a space in it as %%20, and start a comment with #")
		}
		if err := checkText(number, typed); err != nil {
			return err
		}
		site := Site{Line: number}
		if err := site.setURL(number, typed); err != nil {
			return err
		}
		if err := sites.add(site, number); err != nil {
			return err
		}
	}
	return nil
}

// withoutComment keeps a # that follows no space, since it starts a URL's fragment.
func withoutComment(line string) string {
	previous := ' '
	for i, r := range line {
		if r == '#' && isBlank(previous) {
			line = line[:i]
			break
		}
		previous = r
	}
	return strings.TrimFunc(line, isBlank)
}

// isBlank includes what pasting and joining files leave behind: zero-width spaces and byte-order marks.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }
