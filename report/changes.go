package report

import "time"

// Changed is what changed: a check's id, or one of the constants below.
type Changed string

// What can change beside a check.
const (
	FinalURL Changed = "final_url"
	Library  Changed = "library"
)

// Change is one difference from an earlier result. Wording is never one.
type Change struct {
	ID Changed `json:"id"`
	// Subject is as in Finding.
	Subject string `json:"subject,omitempty" clean:"2000"`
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
	// Standing has the fresh failures of earlier runs that this one did not test for.
	Standing []StandingFailure `json:"standing,omitempty"`
	// History has the earlier runs that the store knows, oldest first.
	History []Run `json:"history,omitempty"`
}

// Run is what is kept of every run.
type Run struct {
	RanAt   time.Time `json:"ran_at"`
	Verdict Verdict   `json:"verdict"`
}
