package report

import (
	"slices"
	"time"
)

// Subject is what changed: a check's id, or one of the constants below.
type Subject string

// The subjects that are no check.
const (
	FinalURL Subject = "final_url"
	Library  Subject = "library"
)

func (Subject) isOurWord() {}

// Change is one difference from an earlier result. Wording is never one.
type Change struct {
	ID Subject `json:"id"`
	// From and To are outcomes, paths or versions.
	From     string `json:"from" clean:"public"`
	To       string `json:"to" clean:"public"`
	FromCode Code   `json:"from_code,omitempty"`
	ToCode   Code   `json:"to_code,omitempty"`
	// Page and Site say where, in a crawl and in a sweep.
	Page string `json:"page,omitempty" clean:"page"`
	Site string `json:"site,omitempty"`
	// Since is when From was seen, if the run before this one did not test it.
	Since time.Time `json:"since,omitzero"`
}

// Past is how a document stands to the runs before it. It is empty when there were none.
type Past struct {
	// ComparedWith is when the run that Changes is counted from began.
	ComparedWith time.Time `json:"compared_with,omitzero"`
	Changes      []Change  `json:"changes,omitempty"`
	// History has the earlier runs that the store knows, oldest first.
	History []Run `json:"history,omitempty"`
}

// Run is what is kept of every run.
type Run struct {
	RanAt   time.Time `json:"ran_at"`
	Verdict Verdict   `json:"verdict"`
}

// Since returns the result with what differs from an earlier one or, where that tested less, from those kept before it.
func (r Result) Since(earlier Result, kept ...Kept[Result]) Result {
	r.ComparedWith, r.Changes = earlier.RanAt, nil
	now, before := r.survey(), timelineOf(earlier, kept)
	for _, check := range r.Checks {
		if change, changed := before.change(now, pageCheck{id: check.ID}); changed {
			r.Changes = append(r.Changes, change)
		}
	}
	if from, to := pathOf(earlier.FinalURL), pathOf(r.FinalURL); from != "" && to != "" && from != to {
		r.Changes = append(r.Changes, Change{ID: FinalURL, From: from, To: to})
	}
	if change, changed := before.libraryChange(now); changed {
		r.Changes = append(r.Changes, change)
	}
	return r
}

// since names the first code that came or went, since a check's worst finding can stay while another changes.
func (c Check) since(before Check) (Change, bool) {
	change := Change{ID: Subject(c.ID), From: string(before.Outcome), To: string(c.Outcome), FromCode: before.Code, ToCode: c.Code}
	switch gone, added := before.codeNotIn(c), c.codeNotIn(before); {
	case before.Outcome == "" || before.Untested || c.Untested || slices.Equal(before.marks(), c.marks()):
		return change, false
	case before.Outcome != c.Outcome || before.Code != c.Code:
		return change, true
	default:
		change.FromCode, change.ToCode = gone, added
		return change, gone != "" || added != ""
	}
}

func (c Check) codeNotIn(other Check) Code {
	for _, finding := range c.Findings {
		if !slices.ContainsFunc(other.Findings, func(f Finding) bool { return f.Code == finding.Code }) {
			return finding.Code
		}
	}
	return ""
}
