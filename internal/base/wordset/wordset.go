// Package wordset holds lists of words that are written as text and looked up often.
package wordset

import (
	"strings"
	"sync"
)

// Set is built at its first use, so that a package's lists cost nothing at start-up.
type Set struct{ members func() map[string]bool }

// Of takes words with white space between them.
func Of(words string) Set {
	return Set{sync.OnceValue(func() map[string]bool {
		members := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			members[word] = true
		}
		return members
	})}
}

// Has reports whether the word is one of the set.
func (s Set) Has(word string) bool { return s.members()[word] }
