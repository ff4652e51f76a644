// Package suggest finds the word that a person most likely meant to type.
package suggest

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice closest to typed, and false when none is close enough to be a slip.
func Nearest[Word ~string](typed string, choices []Word) (Word, bool) {
	typed = strings.ToLower(typed)
	var best Word
	letters := utf8.RuneCountInString(typed)
	// Two edits cover a swapped pair of letters; longer words get more room.
	bestDistance := max(2, letters/3) + 1
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(typed, string(choice))
		if letters >= 3 && strings.Contains(string(choice), typed) {
			distance = min(distance, 2)
		}
		if distance < bestDistance && distance < letters {
			best, bestDistance = choice, distance
		}
	}
	return best, best != ""
}

// Join lists choices for a message.
func Join[Word ~string](choices []Word) string {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return strings.Join(words, ", ")
}

// NextStep tells a person who typed an unknown word what to type instead.
func NextStep[Word ~string](typed string, choices []Word) string {
	if nearest, ok := Nearest(typed, choices); ok {
		return "did you mean " + string(nearest) + "?"
	}
	return "choose from " + Join(choices)
}

// maxWord is longer than any of our words, and shorter than most tokens.
const maxWord = 30

// maxListed keeps a message on a line or two.
const maxListed = 30

// Quoted adds what was typed to its kind only when it reads as a word, since it may be a pasted secret.
func Quoted(kind, typed string) string {
	if len(typed) > maxWord || strings.ContainsFunc(typed, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("_- ", r) }) {
		return kind
	}
	return fmt.Sprintf("%s %q", kind, typed)
}

// Unknown is the whole message about a word of some kind that is none of the choices.
func Unknown[Word ~string](kind, typed string, choices []Word) string {
	switch nearest, isSlip := Nearest(typed, choices); {
	case isSlip:
		return fmt.Sprintf("unknown %s %q; did you mean %s?", kind, typed, nearest)
	case len(choices) > maxListed:
		return fmt.Sprintf("unknown %s; copy it from a result's JSON, or from the manual", Quoted(kind, typed))
	default:
		return fmt.Sprintf("unknown %s; choose from %s", Quoted(kind, typed), Join(choices))
	}
}
