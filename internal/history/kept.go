package history

import (
	"slices"
	"time"

	"botscent/report"
)

// Bounds on what is kept of earlier runs: far more than a run with each flag leaves, and than anyone looks back.
const (
	maxKept    = 200
	maxKeptAge = 90 * 24 * time.Hour
)

// Kept is what the runs before the last one saw, and no run since has tested again.
type Kept struct {
	// Sightings are newest first.
	Sightings []sighting `json:"sightings,omitempty"`
	// Library is the last version that a browser saw, at LibraryAt.
	Library   string    `json:"library,omitempty"`
	LibraryAt time.Time `json:"library_at,omitzero"`
}

// with puts a run's own sightings before those that were kept for it.
func (k Kept) with(last report.Result) Kept {
	// A masked outcome is no word on a failure that stands. Where none does, a failure after it is news.
	own := slices.DeleteFunc(sightingsOf(last), func(s sighting) bool {
		return s.masked && slices.ContainsFunc(k.Sightings, func(kept sighting) bool { return kept.ID == s.ID && kept.fails() })
	})
	for i := range own {
		own[i].masked = false
	}
	if k.Sightings = append(own, k.Sightings...); last.Library != "" {
		k.Library, k.LibraryAt = last.Library, last.RanAt
	}
	return k
}

// without returns what a new run leaves open.
func (k Kept) without(result report.Result) (open Kept) {
	if result.Library == "" {
		open.Library, open.LibraryAt = k.Library, k.LibraryAt
	}
	if len(k.Sightings) == 0 {
		return open
	}
	now := latestOf(result)
	for _, earlier := range k.Sightings {
		if result.RanAt.Sub(earlier.RanAt) > maxKeptAge {
			continue
		}
		// Pages are seen again one by one, and the marks of a page too.
		earlier.Pages = slices.DeleteFunc(slices.Clone(earlier.Pages), func(page string) bool { return now.gone[page] })
		for _, pages := range now.split(&earlier) {
			left := earlier
			left.Pages, left.Marks = pages, slices.DeleteFunc(slices.Clone(earlier.Marks), now.again(&earlier, pages[0]).replaces)
			if len(left.Marks) > 0 && len(open.Sightings) < maxKept {
				open.Sightings = append(open.Sightings, left)
			}
		}
	}
	return open
}

// replaces reports whether this sighting, which may be nil, is now the last word on an earlier mark. A doubt is none on a failure.
func (s *sighting) replaces(earlier mark) bool {
	switch {
	case s == nil:
		return false
	case s.has(earlier):
		return true
	default:
		return s.couldSee(earlier) && (!earlier.isFailure() || !s.doubts(earlier.Subject))
	}
}

func (s *sighting) has(other mark) bool {
	return slices.ContainsFunc(s.Marks, func(m mark) bool {
		if !other.isProblem() {
			return m.seen() == other.seen() && s.couldSee(other)
		}
		return m.seen() == other.seen() && m.Code == other.Code && m.Subject == other.Subject
	})
}

func (s *sighting) fails() bool { return slices.ContainsFunc(s.Marks, mark.isFailure) }

func (s *sighting) doubts(subject string) bool {
	return slices.ContainsFunc(s.Marks, func(m mark) bool {
		return m.seen() == report.Unknown && !m.AsksNothing && (m.Subject == subject || m.Subject == "")
	})
}

// standing returns each failure that is kept, once.
func (k Kept) standing(now Present) (failures []report.StandingFailure) {
	for _, seen := range k.Sightings {
		for _, m := range seen.Marks {
			failure := report.StandingFailure{ID: seen.ID, Code: m.Code, Subject: m.Subject, RanAt: seen.RanAt, Head: seen.Head, Stale: now.staleness(seen.run) != ""}
			if m.isFailure() && !slices.Contains(failures, failure) {
				failures = append(failures, failure)
			}
		}
	}
	return failures
}
