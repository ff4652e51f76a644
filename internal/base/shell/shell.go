// Package shell writes command lines for the system's shell.
package shell

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
)

// Join makes a line of the words, and quotes those that the shell would split or expand.
func Join(words ...string) string {
	line := make([]string, len(words))
	for i, word := range words {
		switch {
		case word != "" && word[0] != '~' && !strings.ContainsFunc(word, isSpecial):
			line[i] = word
		case runtime.GOOS == "windows":
			line[i] = `"` + word + `"`
		default:
			line[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(line, " ")
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@~+", r) && r != filepath.Separator
}
