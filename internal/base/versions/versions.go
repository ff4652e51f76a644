// Package versions reads npm's ranges of versions, to the minor version.
package versions

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Range is the releases that a dependency or a runtime can be. The zero Range is not known, and so can be any.
type Range []span

// span is the releases from first up to, and without, end.
type span struct{ first, end int }

const minors = 1000

func release(major, minor int) int { return major*minors + minor }

var anyRelease = span{0, math.MaxInt}

func (s span) within(other span) span { return span{max(s.first, other.first), min(s.end, other.end)} }

func (s span) isEmpty() bool { return s.first >= s.end }

// Parse reads a version or a range. What it cannot read, such as a tag or a URL, can be any release.
func Parse(text string) (allowed Range) {
	for alternative := range strings.SplitSeq(text, "||") {
		if from, to, isSpan := strings.Cut(alternative, " - "); isSpan {
			alternative = ">=" + from + " <=" + to
		}
		met, operator := anyRelease, ""
		for word := range strings.FieldsSeq(alternative) {
			version := strings.TrimLeft(word, "<>=^~v")
			if operator += strings.TrimSuffix(word[:len(word)-len(version)], "v"); version != "" {
				met, operator = met.within(bound(operator, version)), ""
			}
		}
		if !met.isEmpty() {
			allowed = append(allowed, met)
		}
	}
	return allowed
}

func bound(operator, version string) span {
	parts := append(strings.Split(version, "."), "")
	major, err := strconv.Atoi(parts[0])
	if err != nil {
		return anyRelease
	}
	named := span{release(major, 0), release(major+1, 0)}
	if minor, err := strconv.Atoi(parts[1]); err == nil {
		named = span{release(major, minor), release(major, minor+1)}
	}
	switch operator {
	case ">", ">=":
		return span{named.first, math.MaxInt}
	case "<":
		return span{0, named.first}
	case "<=":
		return span{0, named.end}
	case "^":
		return span{named.first, release(major+1, 0)}
	default:
		return named
	}
}

// Overlaps reports whether some release is in both.
func (r Range) Overlaps(other Range) bool {
	return r == nil || other == nil || slices.ContainsFunc(r, func(own span) bool {
		return slices.ContainsFunc(other, func(theirs span) bool { return !own.within(theirs).isEmpty() })
	})
}

// AtLeast reports whether the version is provably this one or later.
func (r Range) AtLeast(major, minor int) bool { return !r.Overlaps(Range{{0, release(major, minor)}}) }

// Before reports whether the version is provably earlier.
func (r Range) Before(major, minor int) bool {
	return !r.Overlaps(Range{{release(major, minor), math.MaxInt}})
}

// Latest names the last release of a range that is Before another: by its major alone, unless the minor is fixed.
func (r Range) Latest() string {
	last := slices.MaxFunc(r, func(a, b span) int { return a.end - b.end })
	if last.end-last.first == 1 {
		return fmt.Sprintf("%d.%d", last.first/minors, last.first%minors)
	}
	return strconv.Itoa((last.end - 1) / minors)
}
