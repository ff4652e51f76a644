package words

import (
	"slices"
	"testing"

	"botscent/report"
)

func TestAChangeIsGivenOnceWithItsSitesOrPages(t *testing.T) {
	var changes []report.Change
	for _, site := range "abcdefg" {
		changes = append(changes, report.Change{ID: "cache", Site: string(site)})
	}
	for _, page := range []string{"https://a.example/x", "https://a.example/y"} {
		changes = append(changes, report.Change{ID: "csp", Site: "a", Page: page})
	}
	got := Changes(changes, func(c report.Change) string { return string(c.ID) })
	if want := []string{"a, b, c, d, e and 2 more: cache", "a: csp at /x and 1 more page"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
