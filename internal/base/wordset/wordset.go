// Package wordset holds lists of words that are written as text and looked up often.
package wordset

import "strings"

// Set is not changed once it is made.
type Set map[string]bool

// Of takes words with white space between them.
func Of(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Has reports whether the word is one of the set.
func (s Set) Has(word string) bool { return s[word] }
