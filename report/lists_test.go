package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestGroupsKeepTheOrderOfTheirFirstItems(t *testing.T) {
	for words, want := range map[string]string{"": "[]", "b1": "[[b1]]", "b1 a1 b2 c1 a2": "[[b1 b2] [a1 a2] [c1]]"} {
		if got := fmt.Sprint(Groups(strings.Fields(words), func(word string) byte { return word[0] })); got != want {
			t.Errorf("%q: got %s, want %s", words, got, want)
		}
	}
}
