// Package limit tells input that is past one of our limits from input that is wrong.
package limit

import (
	"errors"
	"strings"
)

// Error names the limit, in words that follow "the file is".
type Error string

func (e Error) Error() string { return string(e) }

// Is reports whether err comes from a limit.
func Is(err error) bool {
	_, is := errors.AsType[Error](err)
	return is
}

// maxAlternatives is far more than any written glob stands for.
const maxAlternatives = 1024

// GlobMultiplies reports whether a glob's braces stand for too many patterns to try.
func GlobMultiplies(glob string) bool {
	alternatives := 1
	for _, group := range strings.Split(glob, "{")[1:] {
		if alternatives *= 1 + strings.Count(group, ","); alternatives > maxAlternatives {
			return true
		}
	}
	return false
}
