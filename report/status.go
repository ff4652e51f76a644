package report

import (
	"slices"
	"strings"
	"time"
)

// Status is what the store holds for one project.
type Status struct {
	Format  int           `json:"format"`
	Version string        `json:"check"`
	Results []SavedResult `json:"results"`
	Ledger  []LedgerRow   `json:"ledger"`
	// Unreadable names each file of the store that is damaged or newer, with the reason.
	Unreadable []string `json:"unreadable,omitempty" clean:"800"`
	Exit       ExitCode `json:"exit"`
}

// Kind is which command made a result.
type Kind string

// The kinds. A sweep saves each of its sites as one of them.
const (
	OfCheck Kind = "check"
	OfCrawl Kind = "crawl"
)

// Key says which runs are the same, so that one replaces the other in the store.
type Key struct {
	Kind Kind `json:"kind"`
	// URL is as outputs show it, without credentials, query or fragment.
	URL string `json:"url" clean:"2000"`
	// Query has the parameters that name content, with a digest in place of each value that could be a secret.
	Query string `json:"query,omitempty" clean:"public"`
	// Credentials says that the run sent headers of the user's.
	Credentials bool `json:"credentials,omitempty"`
	// Name tells apart the sites of one list whose keys would be equal. In a SavedResult every listed site has its own.
	Name string `json:"name,omitempty"`
}

// SavedResult is the last run for one key.
type SavedResult struct {
	Key
	Verdict     Verdict   `json:"verdict"`
	RanAt       time.Time `json:"ran_at"`
	Head        string    `json:"head,omitempty"`
	Stale       bool      `json:"stale"`
	StaleReason string    `json:"stale_reason,omitempty"`
	// CutShort is as in Result.
	CutShort bool `json:"cut_short,omitempty"`
	// Standing has the failures that this run did not test for. A fresh one makes Verdict broken.
	Standing []StandingFailure `json:"standing,omitempty"`
	// History ends with this run.
	History []Run `json:"history"`
}

// StandingFailure is a failure of an earlier run, whose subject no later run has tested.
type StandingFailure struct {
	ID      ID        `json:"id"`
	Code    Code      `json:"code,omitempty"`
	Subject string    `json:"subject,omitempty" clean:"2000"`
	RanAt   time.Time `json:"ran_at"`
	Head    string    `json:"head,omitempty"`
	Stale   bool      `json:"stale"`
}

// Concluded returns the status with its exit code. Only a fresh result says anything of the site.
func (s Status) Concluded() Status {
	s.Format, s.Results, s.Ledger = Format, append([]SavedResult{}, s.Results...), append([]LedgerRow{}, s.Ledger...)
	slices.SortStableFunc(s.Results, func(a, b SavedResult) int { return strings.Compare(a.Label(), b.Label()) })
	switch {
	case s.Fresh(Broken) > 0:
		s.Exit = ExitFailed
	case len(s.Results) > 0 && s.Fresh(Installed) == len(s.Results) && len(s.Unreadable) == 0:
		s.Exit = ExitOK
	default:
		s.Exit = ExitUnverified
	}
	return s
}

// Fresh counts the fresh results with this verdict.
func (s Status) Fresh(verdict Verdict) int {
	return Count(s.Results, func(r SavedResult) bool { return !r.Stale && r.Verdict == verdict })
}

// Label tells the result from the project's others.
func (r SavedResult) Label() string {
	label := strings.TrimSuffix(r.URL+"?"+r.Query, "?")
	if r.Name != "" && r.Name != r.URL {
		label = r.Name + ": " + label
	}
	if r.Kind == OfCrawl {
		label += " (crawl)"
	}
	if r.Credentials {
		label += " (with credentials)"
	}
	return label
}
