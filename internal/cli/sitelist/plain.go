package sitelist

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// readPlain reads one URL a line. A URL may hold a comma, so one that looks like a separator gets only a warning.
func readPlain(lines []string, sites *builder) error {
	for i, line := range lines {
		typed := withoutComment(line)
		if typed == "" {
			continue
		}
		if err := sites.addURL(i+1, typed, ""); err != nil {
			return err
		}
		if sites.Warnings == nil && hasSeparator(typed) {
			sites.Warnings = []string{fmt.Sprintf("%d: a comma or semicolon is taken as part of the URL; if it is a separator, remove it and put one URL on each line", i+1)}
		}
	}
	return nil
}

func hasSeparator(typed string) bool {
	path, _, _ := strings.Cut(strings.ReplaceAll(typed, ";", ","), "?")
	return strings.HasSuffix(path, ",") || slices.ContainsFunc(strings.Split(path, ",")[1:], isURL)
}

// addURL adds a site that has nothing but its URL, and perhaps a name.
func (b *builder) addURL(line int, typed, name string) error {
	if strings.ContainsFunc(typed, unicode.IsSpace) {
		return mistakef(line, "this is not one URL; put one on each line, write a space in it as %%20, and start a comment with #")
	}
	if err := checkText(line, typed); err != nil {
		return err
	}
	site := Site{Line: line, Name: name}
	if err := site.setURL(line, typed); err != nil {
		return err
	}
	return b.add(site, line)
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
