package browser

import (
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/audits"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"

	"botscent/probe"
)

const (
	// maxCookies bounds the values that are remembered beyond those still in the jar at the end.
	maxCookies = 1000
	// maxLoads bounds the navigations that are listed: a page can start any number that lead nowhere.
	maxLoads = 32
)

// tracker follows a tab's events and keeps the state of its newest document.
type tracker struct {
	site
	mainFrame cdp.FrameID
	// changed holds a token whenever the state may differ from the last progress that was taken.
	changed chan struct{}

	mu sync.Mutex
	// current is the document on show; next is a navigation that has not replaced it yet.
	current, next *document
	loads         []*document
	documents     int
	crashed       bool
	errors        Errors
	cookies       []string
	addresses     addresses
	worlds        []runtime.ExecutionContextID
}

// progress is what the waiting loop needs to know of a tracker.
type progress struct {
	documents             int
	navigating            bool
	crashed               bool
	failure               string
	status                int
	committedAt, loadedAt time.Time
	// These are as in document, but that frames is a count.
	frames, traffic int
	lateScriptAt    time.Time
	leaving         bool
	// bodyOpen means that a fetch has its answer but not all of its body, and requestOpen any other open request.
	requestOpen, bodyOpen     bool
	scriptOpen, ownScriptOpen bool
	// dataOpen means that a script still waits for what it fetched.
	dataOpen bool
	// compiling means that a development server has yet to deliver a script.
	compiling bool
}

func newTracker(mainFrame cdp.FrameID, site site) *tracker {
	return &tracker{mainFrame: mainFrame, site: site, changed: make(chan struct{}, 1), current: site.newDocument("", ""), addresses: addresses{seen: map[string]struct{}{}}}
}

// handle takes any event, as chromedp delivers them. It must not block.
func (t *tracker) handle(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		t.requested(event)
	case *network.EventResponseReceived:
		if t.isNext(event.RequestID) {
			t.next.answered(event.Response)
		}
		t.current.received(event.RequestID, event.Response)
	case *network.EventResponseReceivedExtraInfo:
		t.cookiesSet(event)
	case *network.EventLoadingFinished:
		t.current.ended(event.RequestID, nil)
	case *network.EventLoadingFailed:
		t.failed(event)
	case *page.EventFrameNavigated:
		t.addresses.add(event.Frame.URL + event.Frame.URLFragment)
		t.navigated(event.Frame)
	case *page.EventNavigatedWithinDocument:
		t.addresses.add(event.URL)
	case *runtime.EventExecutionContextCreated:
		t.worldNamed(event.Context)
	case *page.EventLifecycleEvent:
		t.reached(event.FrameID, event.Name)
	case *page.EventFrameStoppedLoading: // window.stop() and an abandoned navigation leave no load event
		t.reached(event.FrameID, "load")
	case *audits.EventIssueAdded:
		t.current.seen.Violations = addViolation(t.current.seen.Violations, event.Issue.Details.ContentSecurityPolicyIssueDetails)
	case *runtime.EventExceptionThrown:
		t.errors.addException(event.ExceptionDetails)
	case *runtime.EventConsoleAPICalled:
		if event.Type == runtime.ConsoleAPICalledTypeError {
			t.errors.addLogged(event.Args)
		}
	case *page.EventFrameRequestedNavigation: // it comes in order with the page's answers, as the request does not
		t.current.leaving = t.current.leaving || event.FrameID == t.mainFrame
	case *inspector.EventTargetCrashed:
		t.crashed = true
	default:
		if !t.current.notes(event) {
			return
		}
	}
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// notes takes the events that say what else a document has, and reports whether to wake the waiting loop.
func (d *document) notes(event any) bool {
	switch event := event.(type) {
	case *page.EventFrameAttached:
		d.frames[event.FrameID] = true
		d.traffic++
	case *page.EventFrameDetached:
		if event.Reason == page.FrameDetachedReasonRemove { // otherwise it has moved to another process
			delete(d.frames, event.FrameID)
		}
	case *network.EventDataReceived:
		d.bodyGrew(event.RequestID)
		return false // too frequent
	case *network.EventWebSocketCreated:
		d.socketOpened(event)
	case *network.EventWebSocketHandshakeResponseReceived:
		d.socketAnswered(event)
	default:
		return false
	}
	return true
}

func (t *tracker) isNext(id network.RequestID) bool { return t.next != nil && t.next.request == id }

func (t *tracker) requested(event *network.EventRequestWillBeSent) {
	if event.Type == network.ResourceTypeDocument {
		t.addresses.add(event.Request.URL + event.Request.URLFragment)
	}
	switch {
	case event.FrameID != t.mainFrame:
		if event.Type == network.ResourceTypeScript && probe.IsBotscentScript(parseURL(event.Request.URL)) {
			t.current.seen.InFrame = true
		}
	case event.LoaderID == "": // a worker's request, whose end this tab is never told
	case event.Type != network.ResourceTypeDocument:
		t.current.requested(event)
	case t.isNext(event.RequestID) && event.RedirectResponse != nil:
		t.next.redirected(event.RedirectResponse)
	default:
		t.next = t.newDocument(event.RequestID, event.Request.URL)
		if len(t.loads) < maxLoads {
			t.loads = append(t.loads, t.next)
		}
	}
}

// cookiesSet remembers values as they come, since the page may echo one and then delete it.
func (t *tracker) cookiesSet(event *network.EventResponseReceivedExtraInfo) {
	lines := convertHeaders(event.Headers).Values("Set-Cookie")
	for _, line := range lines[:min(len(lines), maxCookies-len(t.cookies))] {
		t.cookies = append(t.cookies, probe.CookieValue(line))
	}
	for _, candidate := range []*document{t.current, t.next} {
		if candidate != nil && candidate.request == event.RequestID {
			candidate.setCookies[int(event.StatusCode)] = lines
		}
	}
}

func (t *tracker) worldNamed(world *runtime.ExecutionContextDescription) {
	about := gjson.ParseBytes(world.AuxData)
	if about.Get("isDefault").Bool() && about.Get("frameId").Str != string(t.mainFrame) && len(t.worlds) < maxFrames {
		t.worlds = append(t.worlds, world.ID)
	}
}

func (t *tracker) failed(event *network.EventLoadingFailed) {
	switch {
	case !t.isNext(event.RequestID):
		t.current.ended(event.RequestID, event)
	case event.ErrorText == errAborted && t.documents > 0: // a download or a 204: the page stays
		t.next = nil
	default:
		t.next.failure = event.ErrorText
		t.replace(t.next)
	}
}

func (t *tracker) navigated(frame *cdp.Frame) {
	switch {
	case frame.ID != t.mainFrame || t.current.failure != "":
	case t.next != nil && string(t.next.request) == string(frame.LoaderID):
		if frame.UnreachableURL != "" {
			t.next.failure = "Chrome showed its error page"
		}
		t.replace(t.next)
	case t.documents > 0 && string(t.current.request) != string(frame.LoaderID):
		left := t.newDocument("", "")
		left.failure = "the page left for an address that is not http or https"
		t.replace(left)
	}
}

func (t *tracker) replace(newest *document) {
	newest.committedAt = time.Now()
	t.current, t.next = newest, nil
	t.documents++
}

func (t *tracker) reached(frame cdp.FrameID, stage string) {
	if frame != t.mainFrame || t.documents == 0 {
		return
	}
	if stage == "DOMContentLoaded" || stage == "load" {
		t.current.parsed = true
	}
	if stage == "load" && t.current.loadedAt.IsZero() {
		t.current.loadedAt = time.Now()
	}
}

func (t *tracker) progress() progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := progress{
		documents: t.documents, navigating: t.next != nil || t.documents == 0, crashed: t.crashed,
		failure: t.current.failure, committedAt: t.current.committedAt, loadedAt: t.current.loadedAt,
		frames: len(t.current.frames), traffic: t.current.traffic, lateScriptAt: t.current.lateScriptAt, leaving: t.current.leaving,
	}
	for _, request := range t.current.open {
		now.scriptOpen, now.ownScriptOpen = now.scriptOpen || request.isScript, now.ownScriptOpen || request.ofSite()
		answered := request.isFetch && !request.heardAt.IsZero()
		now.requestOpen, now.bodyOpen = now.requestOpen || !answered, now.bodyOpen || answered
		now.dataOpen = now.dataOpen || request.bringsData()
	}
	now.compiling = t.current.fromDevServer && now.ownScriptOpen
	if t.current.response != nil {
		now.status = t.current.response.Status
	}
	return now
}

// page returns all that the events told of the newest document. trouble may be nil.
func (t *tracker) page(trouble *Trouble) Page {
	t.mu.Lock()
	defer t.mu.Unlock()
	newest := t.current
	if t.documents == 0 && t.next != nil {
		newest = t.next
	}
	seen := newest.page()
	seen.Trouble, seen.Cookies = trouble, slices.Clone(t.cookies)
	for _, load := range t.loads {
		seen.Loads = append(seen.Loads, Load{t.detour.sent(load.address), load.lastAnswer()})
	}
	return seen
}
