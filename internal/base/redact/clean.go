// Package redact makes outside text safe to print: no secret, no control character, no CI command.
package redact

import (
	"botscent/internal/base/lazy"
	"strings"
	"unicode"
	"unicode/utf8"
)

// visible puts text on one line and drops what a reader cannot see but a terminal obeys.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		// Cf holds the bidirectional controls and the zero-width characters.
		case unicode.IsControl(r), r > unicode.MaxASCII && unicode.Is(unicode.Cf, r), r == 0xFFFE, r == 0xFFFF:
			return -1
		default:
			return r
		}
	}, text)
}

// Code makes a line of source harmless and keeps its layout. What cannot be seen shows as U+FFFD, so that a diff hides nothing.
func Code(line string) string {
	return defuse(strings.Map(func(r rune) rune {
		if r != '\t' && r != ' ' && visible(string(r)) != string(r) {
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\uFEFF", "")))
}

var leadingColons = lazy.Regexp(`(^| )::+`)

// defuse breaks up CI commands. Wrapping can move any word to the start of a line, so "::" goes
// wherever it starts a word.
func defuse(text string) string {
	if strings.Contains(text, "::") {
		text = leadingColons().ReplaceAllStringFunc(text, func(colons string) string {
			return strings.TrimSuffix(strings.ReplaceAll(colons, ":", ": "), " ")
		})
	}
	return strings.ReplaceAll(text, "##[", "## [")
}

// cut shortens text to at most limit characters, the last of them an ellipsis.
func cut(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + ellipsis
}

const ellipsis = "…"
