package redact

import (
	"strings"
	"unicode"
)

// minToken is the length from which an unbroken run of letters and digits is unlikely to be a name.
const minToken = 20

// LooksLikeToken reports whether text that should be a name is more likely a pasted secret.
func LooksLikeToken(text string) bool {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(run) >= minToken && strings.ContainsFunc(run, unicode.IsDigit) {
			return true
		}
	}
	return false
}
