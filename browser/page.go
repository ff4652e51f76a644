package browser

import (
	"net/url"
	"slices"

	"botscent/probe"
)

// Page is what one visit saw of the main frame's newest document.
type Page struct {
	// Browser is the product and its version. Declared tells whether its user agent says
	// HeadlessChrome, without which a server half takes it for a person.
	Browser  string
	Declared bool
	// Trouble is why the page could not be read. Document can be set all the same.
	Trouble  *Trouble
	Document *probe.Response
	// Loads are all the navigations of the main frame in order, those of an earlier attempt included.
	Loads []Load
	// FromBrowserCache means that Chrome's own cache or a service worker supplied the document.
	FromBrowserCache bool
	// Unsettled means that the page was read while it could still run scripts that it had asked for.
	Unsettled bool
	// Unanswered is a fetch or XMLHttpRequest that still had no answer when the page was read.
	Unanswered *url.URL
	Clock      Clock

	// Instance is nil when the page half is not there.
	Instance *Instance
	// Scripts are the requests for the library's script build; FailedScripts counts the other
	// scripts that did not load. RefusedScript is a wall's or a rate limit's answer to one of the site's.
	Scripts       []Script
	FailedScripts int
	RefusedScript *probe.Response
	// DivertedScript is the page of HTML at which a redirect for one of the site's scripts ended.
	DivertedScript *url.URL
	// InFrame means that a frame has the page half.
	InFrame bool
	// RefusedSockets are the WebSockets that no server accepted, as the http and https URLs of their handshakes.
	RefusedSockets []*url.URL
	// SocketLackedHeaders means that one of those is the site's, and went without the supplied headers.
	SocketLackedHeaders bool
	Violations          []Violation
	// Errors is filled only when the page half is not in a good state.
	Errors Errors
	// Cookies are values to keep out of every output.
	Cookies []string
	// Addresses holds the queries and fragments that the page has been at, when Errors could quote one.
	Addresses []*url.URL

	// rebundled means that a development server took back a script, as it does while it bundles again.
	rebundled bool
}

// Clock tells how the two seconds after load went by.
type Clock struct {
	// Virtual means that the page's clock skipped to their end, or over most of them.
	Virtual bool
	// WaitedFor names in a few words each what kept them at the real pace, the longest first.
	WaitedFor []string
}

// Load is one navigation of the main frame. Its URLs are those that the server was asked for.
type Load struct {
	URL *url.URL
	// Response is the last answer, and nil when none came.
	Response *probe.Response
}

// TroubleKind is the way in which a visit ended without a reading.
type TroubleKind int

// The kinds of trouble.
const (
	DidNotStart TroubleKind = iota
	NoSandbox
	NoTempFolder
	BrowserDied
	TabCrashed
	TimedOut
	NavigationFailed
	UntrustedCertificate
	KeptNavigating
	NothingToShow
)

// Trouble ends a visit. Reason is Chrome's own text.
type Trouble struct {
	Kind   TroubleKind
	Reason string
}

// Instance is the page half's account of itself. Its words are checked against the protocol's
// grammar, so they are safe to show; whatever breaks it makes a part unreadable.
type Instance struct {
	// Diagnostics and Verdict are nil when the call threw or gave nonsense.
	Diagnostics *Diagnostics
	Verdict     *Verdict
}

// Diagnostics is the answer of diagnostics().
type Diagnostics struct {
	Version string
	Started bool
	// StartedAt is in milliseconds after the navigation began.
	StartedAt int64
	Transport Transport
	Probes    []Probe
	// Cut means that the page half has more probes than were read.
	Cut bool
}

// Transport says whether the server's entry reached the page half.
type Transport string

// The states of the transport.
const (
	TransportPending     Transport = "pending"
	TransportReceived    Transport = "received"
	TransportAbsent      Transport = "absent"
	TransportRejected    Transport = "rejected"
	TransportUnsupported Transport = "unsupported"
	// TransportUnreadable stands for any other answer.
	TransportUnreadable Transport = "unreadable"
)

// Probe is one of the page half's detections.
type Probe struct {
	Name  string
	State ProbeState
}

// ProbeState is how a probe's last run ended.
type ProbeState string

// The states of a probe.
const (
	ProbePending     ProbeState = "pending"
	ProbeOK          ProbeState = "ok"
	ProbeUnsupported ProbeState = "unsupported"
	ProbeFailed      ProbeState = "failed"
	// ProbeUnreadable stands for any other answer.
	ProbeUnreadable ProbeState = "unreadable"
)

// ProbesIn returns the names of the probes in any of these states.
func (d *Diagnostics) ProbesIn(states ...ProbeState) []string {
	var names []string
	for _, probe := range d.Probes {
		if slices.Contains(states, probe.State) {
			names = append(names, probe.Name)
		}
	}
	return names
}

// Verdict is the answer of verdict().
type Verdict struct {
	Agent   bool
	Reasons []string
}

// WebdriverReason is the reason that the page half gives for any browser under automation.
const WebdriverReason = "browser.webdriver-flag"

// SeesAutomation reports whether the verdict is the one that a driven browser must get.
func (v *Verdict) SeesAutomation() bool {
	return v != nil && v.Agent && slices.Contains(v.Reasons, WebdriverReason)
}

// Started reports whether the page half is there and says that it runs.
func (i *Instance) Started() bool { return i != nil && i.Diagnostics != nil && i.Diagnostics.Started }

// good reports whether nothing is wrong and nothing is still to come.
func (i *Instance) good() bool {
	if !i.Started() || !i.Verdict.SeesAutomation() {
		return false
	}
	settled := []Transport{TransportReceived, TransportAbsent, TransportUnsupported}
	return slices.Contains(settled, i.Diagnostics.Transport) && len(i.Diagnostics.ProbesIn(ProbePending, ProbeFailed, ProbeUnreadable)) == 0
}

// Script is one request for botscent.js.
type Script struct {
	// URL is where it came from in the end, after redirects.
	URL       *url.URL
	State     ScriptState
	Status    int
	MediaType string
	// Error is Chrome's name for a failure, such as net::ERR_CONNECTION_REFUSED.
	Error string
}

// ScriptState is how far the request for a script got.
type ScriptState int

// The states of a script.
const (
	ScriptPending ScriptState = iota
	ScriptLoaded
	ScriptErrorStatus
	ScriptWrongType
	ScriptBlockedByPolicy
	ScriptFailed
)

// Violation counts the blocks of one kind that an enforced Content Security Policy made.
type Violation struct {
	Kind      ViolationKind
	Directive string
	Count     int
}

// ViolationKind is what was blocked.
type ViolationKind string

// The kinds of violation.
const (
	BlockedBotscent     ViolationKind = "botscent.js"
	BlockedScript       ViolationKind = "script"
	BlockedInlineScript ViolationKind = "inline script"
	BlockedEval         ViolationKind = "eval"
	BlockedDOMSink      ViolationKind = "untrusted type"
	BlockedStyle        ViolationKind = "style"
	BlockedImage        ViolationKind = "image"
	BlockedFont         ViolationKind = "font"
	BlockedFrame        ViolationKind = "frame"
	BlockedConnection   ViolationKind = "connection"
	BlockedResource     ViolationKind = "resource"
)

// Errors are the page's uncaught exceptions and console errors.
type Errors struct {
	// Messages holds the first few, uncaught ones first. They are the page's own words.
	Messages []string
	Uncaught int
	Logged   int
}
