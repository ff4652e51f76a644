package report

import "time"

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

func (Kind) isOurWord() {}

// SavedResult is the last run for one URL.
type SavedResult struct {
	URL  string `json:"url" clean:"2000"`
	Kind Kind   `json:"kind"`
	// Credentials says that the run sent headers of the user's.
	Credentials bool      `json:"credentials,omitempty"`
	Verdict     Verdict   `json:"verdict"`
	RanAt       time.Time `json:"ran_at"`
	Head        string    `json:"head,omitempty"`
	Stale       bool      `json:"stale"`
	StaleReason string    `json:"stale_reason,omitempty"`
	// History ends with this run.
	History []Run `json:"history"`
}
