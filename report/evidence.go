package report

// Evidence is what a maintainer needs beside the checks to diagnose a run. It holds only what
// Botscent owns or bounds, since it gets published.
type Evidence struct {
	Platform string `json:"platform,omitempty"`
	Browser  string `json:"browser,omitempty"`
	// VirtualClock says that the two seconds after load ran on Chrome's virtual clock.
	VirtualClock bool `json:"virtual_clock,omitempty"`
	// Clock is nil when Chrome read no page.
	Clock    *Clock   `json:"clock,omitempty"`
	Stack    []string `json:"stack,omitempty"`
	Adapters []string `json:"adapters,omitempty"`
	// Visits are in the order of a check: the page, the origin, the unused URL, Chrome, and a person after it.
	Visits []EvidenceVisit `json:"visits,omitempty"`
	// Diagnostics is nil when Chrome read no page.
	Diagnostics *Diagnostics `json:"diagnostics,omitempty"`
	// LeakTested is true when a leaking cache would have shown: an entry came back, or a new URL got through.
	LeakTested bool `json:"leak_tested,omitempty"`
	// Asked is nil in what earlier releases wrote.
	Asked *Asked `json:"asked,omitempty"`
}

// Asked has the flags that make a run test more, where its visits do not show them. It holds none of their values.
type Asked struct {
	Origin bool `json:"origin,omitempty"`
	Expect bool `json:"expect,omitempty"`
	EndsAt bool `json:"ends_at,omitempty"`
	// Guarded counts the paths.
	Guarded int `json:"guarded,omitempty"`
}

// AsOwn is the name that evidence has for AsCheck.
const AsOwn Visitor = "own"

// Target is which URL a visit asked for.
type Target string

// The targets.
const (
	AtPage Target = "page"
	// AtOrigin is the URL of --origin.
	AtOrigin Target = "origin"
	// AtUnused is the page under a query that no cache has seen.
	AtUnused Target = "unused"
)

// EvidenceVisit is a visit as evidence lists it.
type EvidenceVisit struct {
	Visitor Visitor `json:"visitor"`
	Target  Target  `json:"target"`
	Answer
}

// SeenEntry is a botscent metric: its value if that is well-formed, else its flaw, since a
// malformed value could be anybody's text.
type SeenEntry struct {
	Value string `json:"value,omitempty"`
	Flaw  string `json:"flaw,omitempty"`
}

// CacheSign is a header which says that a shared cache answered with a stored copy.
type CacheSign struct {
	Header string `json:"header"`
	Value  string `json:"value"`
	Vendor string `json:"vendor,omitempty"`
}

// InstanceState is how far the page half could be read.
type InstanceState string

// The states.
const (
	InstanceAbsent     InstanceState = "absent"
	InstanceUnreadable InstanceState = "unreadable"
	InstanceStopped    InstanceState = "not-started"
	InstanceStarted    InstanceState = "started"
)

// Diagnostics is what the page half said about itself.
type Diagnostics struct {
	Instance InstanceState `json:"instance"`
	Version  string        `json:"version,omitempty"`
	// StartedAt counts milliseconds from the start of the navigation.
	StartedAt int64   `json:"started_at_ms,omitempty"`
	Transport string  `json:"transport,omitempty"`
	Probes    []Probe `json:"probes,omitempty"`
}

// Probe is one of the page half's detections, and its state.
type Probe struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

// Clock is how the two seconds after load passed.
type Clock struct {
	Virtual bool `json:"virtual"`
	// WaitedFor names what kept them real.
	WaitedFor []string `json:"waited_for,omitempty"`
}
