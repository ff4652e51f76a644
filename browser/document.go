package browser

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"botscent/probe"
)

const (
	// maxOpenRequests and maxScripts bound what a page can make us remember.
	maxOpenRequests = 2000
	maxScripts      = 8
)

// document is one navigation of the main frame, and all that the page it led to has asked for.
type document struct {
	request   network.RequestID
	sentAt    time.Time
	redirects []*probe.Response
	response  *probe.Response
	fromCache bool
	// failure is Chrome's error when no page came of the navigation.
	failure string

	committedAt, loadedAt time.Time
	parsed                bool

	open          map[network.RequestID]openRequest
	scripts       []Script
	failedScripts int
	violations    []Violation
	// framesLoadBotscent tells that a violation about botscent.js may be an iframe's.
	framesLoadBotscent bool
}

type openRequest struct {
	ownScript bool
	// script is a place in document.scripts, counted from 1; 0 for any other request.
	script int
}

func newDocument(request network.RequestID) *document {
	return &document{request: request, sentAt: time.Now(), open: map[network.RequestID]openRequest{}}
}

func (d *document) redirected(answer *network.Response) {
	d.redirects = append(d.redirects, d.convert(answer))
	d.sentAt = time.Now()
}

func (d *document) answered(answer *network.Response) {
	d.response = d.convert(answer)
	d.response.Redirects = d.redirects
	d.fromCache = answer.FromDiskCache || answer.FromServiceWorker || answer.FromPrefetchCache
}

func (d *document) convert(answer *network.Response) *probe.Response {
	header := http.Header{}
	for name, value := range answer.Headers {
		if lines, ok := value.(string); ok {
			for line := range strings.SplitSeq(lines, "\n") { // Chrome joins repeated headers this way
				header.Add(name, line)
			}
		}
	}
	return &probe.Response{URL: parseURL(answer.URL), Status: int(answer.Status), Header: header, SentAt: d.sentAt, ReceivedAt: time.Now()}
}

// lastAnswer is the response, or the last redirect when what it pointed at never answered.
func (d *document) lastAnswer() *probe.Response {
	if d.response == nil && len(d.redirects) > 0 {
		return d.redirects[len(d.redirects)-1]
	}
	return d.response
}

func (d *document) requested(event *network.EventRequestWillBeSent) {
	request, redirected := d.open[event.RequestID]
	if event.Type == network.ResourceTypeScript && d.response != nil {
		source := parseURL(event.Request.URL)
		request.ownScript = probe.OriginOf(source) == probe.OriginOf(d.response.URL)
		switch {
		case request.script > 0:
			d.scripts[request.script-1].URL = source
		case probe.IsBotscentScript(source) && len(d.scripts) < maxScripts:
			d.scripts = append(d.scripts, Script{URL: source})
			request.script = len(d.scripts)
		}
	}
	if redirected || request.script > 0 || len(d.open) < maxOpenRequests {
		d.open[event.RequestID] = request
	}
}

func (d *document) received(id network.RequestID, answer *network.Response) {
	request, failed := d.open[id], answer.Status >= http.StatusBadRequest
	if request.script == 0 {
		if request.ownScript && failed {
			d.failedScripts++
			d.open[id] = openRequest{}
		}
		return
	}
	script := &d.scripts[request.script-1]
	script.Status = int(answer.Status)
	switch {
	case failed:
		script.State = ScriptErrorStatus
	case answer.MimeType == "text/html":
		script.State = ScriptIsHTML
	}
}

// ended closes a request; failure is nil when it succeeded.
func (d *document) ended(id network.RequestID, failure *network.EventLoadingFailed) {
	request := d.open[id]
	delete(d.open, id)
	if request.script == 0 {
		if request.ownScript && failure != nil && failure.BlockedReason != network.BlockedReasonCsp {
			d.failedScripts++
		}
		return
	}
	switch script := &d.scripts[request.script-1]; {
	case script.State != ScriptPending:
	case failure == nil:
		script.State = ScriptLoaded
	case failure.BlockedReason == network.BlockedReasonCsp:
		script.State = ScriptBlockedByPolicy
	case failure.BlockedReason != "":
		script.State, script.Error = ScriptFailed, "blocked: "+string(failure.BlockedReason)
	default:
		script.State, script.Error = ScriptFailed, failure.ErrorText
	}
}

// awaitsScripts reports whether code that the site asked for has yet to run.
func (d *document) awaitsScripts() bool {
	for _, request := range d.open {
		if request.script > 0 || request.ownScript {
			return true
		}
	}
	return !d.parsed
}

// ownViolations drops a block of botscent.js that only an iframe suffered; Chrome's report names no frame.
func (d *document) ownViolations() []Violation {
	blocked := slices.ContainsFunc(d.scripts, func(s Script) bool { return s.State == ScriptBlockedByPolicy })
	return slices.DeleteFunc(slices.Clone(d.violations), func(v Violation) bool {
		return v.Kind == BlockedBotscent && d.framesLoadBotscent && !blocked
	})
}

// parseURL never fails, since Chrome accepts a few addresses that Go does not.
func parseURL(address string) *url.URL {
	if u, err := probe.ParseURL(address); err == nil {
		return u
	}
	return &url.URL{}
}
