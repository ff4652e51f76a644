// Package lazy compiles a pattern on first use, since most runs need none and start-up time is measured.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp panics at its first use if the pattern is not valid.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
