package sitelist

import (
	"fmt"
	"strings"
	"unicode"

	"botscent/internal/redact"
	"botscent/internal/suggest"
)

// mistakef says what is wrong on a line and what to do about it. Load adds the file's name.
func mistakef(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

func noSites(line int) error {
	return mistakef(line, "the list has no sites; add one URL a line, or entries under sites:")
}

// maxWord is longer than any key or check id, and shorter than most tokens.
const maxWord = 24

// quoted adds what was typed to its kind only when it reads as a word, since it may be a pasted secret.
func quoted(kind, typed string) string {
	if len(typed) > maxWord || strings.ContainsFunc(typed, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("_- ", r) }) {
		return kind
	}
	return fmt.Sprintf("%s %q", kind, typed)
}

func unknownWord[Word ~string](line int, kind, typed string, choices []Word) error {
	if nearest, isSlip := suggest.Nearest(typed, choices); isSlip {
		return mistakef(line, "unknown %s %q; did you mean %s?", kind, redact.Clean(typed, maxWord), nearest)
	}
	return mistakef(line, "unknown %s; choose from %s", quoted(kind, typed), suggest.Join(choices))
}

func duplicateKey(second field, firstLine int) error {
	return mistakef(second.line, "duplicate %s, first set on line %d; remove one, or start a new site with -", quoted("key", second.key), firstLine)
}

// minToken is the length from which an unbroken run of letters and digits is unlikely to be a name.
const minToken = 20

func looksLikeToken(text string) bool {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(run) >= minToken && strings.ContainsFunc(run, unicode.IsDigit) {
			return true
		}
	}
	return false
}
