// Package suggest finds the word that a person most likely meant to type.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice closest to typed, and false when none is close enough to be a slip.
func Nearest[Word ~string](typed string, choices []Word) (Word, bool) {
	typed = strings.ToLower(typed)
	var best Word
	// Two edits cover a swapped pair of letters; longer words get more room.
	bestDistance := max(2, len(typed)/3) + 1
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(typed, string(choice))
		if len(typed) >= 3 && strings.Contains(string(choice), typed) {
			distance = min(distance, 2)
		}
		if distance < bestDistance && distance < len(typed) {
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
