package textfile

import (
	"cmp"
	"slices"
)

// Splice puts Text in the place of the bytes from Start to End.
type Splice struct {
	Start, End int
	Text       string
}

// Insert returns the splice that adds text at an offset.
func Insert(at int, text string) Splice { return Splice{at, at, text} }

// Spliced applies splices in any order, and refuses those that overlap. Insertions at one place keep their order.
func Spliced(text string, splices []Splice) (edited string, ok bool) {
	splices = slices.Clone(splices)
	slices.SortStableFunc(splices, func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	done := 0
	for _, next := range splices {
		if next.Start < done {
			return "", false
		}
		edited, done = edited+text[done:next.Start]+next.Text, next.End
	}
	return edited + text[done:], true
}
