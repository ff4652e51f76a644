package report

// Source is a kind of evidence that one run can have and another lack.
type Source string

// The sources.
const (
	// FromUnusedURL is every request beyond the pair, which --no-deep leaves out.
	FromUnusedURL Source = "unused-url"
	FromOrigin    Source = "origin"
	FromBrowser   Source = "browser"
	FromProject   Source = "project"
	// FromServerLog is the output of a server that the run started.
	FromServerLog Source = "server-log"
	// FromExpect and FromEndsAt are what the user said that the page must show, and where it must be.
	FromExpect Source = "expect"
	FromEndsAt Source = "ends-at"
)

// Basis is what a finding rests on, beside the file of its Location.
type Basis struct {
	// Visits are places in the result's visits, counted from 0.
	Visits []int `json:"visits,omitempty"`
	// Needs are the sources without which no run could have come to this outcome.
	Needs []Source `json:"needs,omitempty"`
}

// Place is where a problem is, on the way from the project to a visitor.
type Place string

// The places.
const (
	InProject Place = "project"
	AtServer  Place = "server"
	// AtHop is a proxy, a cache or a wall between the server and its visitors.
	AtHop  Place = "hop"
	InPage Place = "page"
	// InChecker is this machine, or how the command was run.
	InChecker Place = "checker"
)
