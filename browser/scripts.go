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

// maxOpenRequests and maxScripts bound what a page can make us remember.
const (
	maxOpenRequests = 2000
	maxScripts      = 8
)

type openRequest struct {
	isScript, ownOrigin bool
	// isData means a fetch or XMLHttpRequest, on which a loader may wait. heardAt is when its answer last grew.
	isData  bool
	heardAt time.Time
	// isFetch tells the two apart: a page need not read the body of a fetch.
	isFetch bool
	// diverted means that a script of the site was redirected.
	diverted bool
	// build is a place in Page.Scripts, counted from 1; 0 for any other request.
	build  int
	source *url.URL
}

// ofSite is false for a third party's script, whose troubles are seldom the site's.
func (r openRequest) ofSite() bool { return r.build > 0 || (r.isScript && r.ownOrigin) }

// bringsData is false once the answer pauses: Chrome never ends a request whose body the page does not read.
func (r openRequest) bringsData() bool {
	return r.isData && (r.heardAt.IsZero() || time.Since(r.heardAt) < bodyPause)
}

func (d *document) requested(event *network.EventRequestWillBeSent) {
	if event.Type == network.ResourceTypePing {
		return // the page never hears of a beacon again
	}
	d.traffic++
	request, redirected := d.open[event.RequestID]
	if event.Type == network.ResourceTypeScript && d.response != nil {
		source := parseURL(event.Request.URL)
		d.noteDevServer(source)
		request.diverted = request.diverted || (redirected && request.ofSite())
		request.isScript, request.ownOrigin = true, probe.OriginOf(source) == probe.OriginOf(d.response.URL)
		// Chrome drops a preload whose redirect the policy forbids, and asks again when it parses the tag.
		dropped := slices.IndexFunc(d.seen.Scripts, func(s Script) bool { return s.Error == errAborted && s.URL.String() == source.String() })
		switch request.source = source; {
		case request.build > 0:
			d.seen.Scripts[request.build-1].URL = source
		case dropped >= 0:
			d.seen.Scripts[dropped], request.build = Script{URL: source}, dropped+1
		case probe.IsBotscentScript(source) && len(d.seen.Scripts) < maxScripts:
			d.seen.Scripts = append(d.seen.Scripts, Script{URL: source})
			request.build = len(d.seen.Scripts)
		}
	}
	if event.Type == network.ResourceTypeFetch || event.Type == network.ResourceTypeXHR {
		request.isData, request.isFetch, request.source = true, event.Type == network.ResourceTypeFetch, parseURL(event.Request.URL)
	}
	if redirected || request.build > 0 || len(d.open) < maxOpenRequests {
		d.open[event.RequestID] = request
	}
}

func (d *document) received(id network.RequestID, event *network.Response) {
	request := d.open[id]
	if request.isData {
		// A stream of events has no end to wait for.
		d.open[id] = openRequest{isData: event.MimeType != "text/event-stream", isFetch: request.isFetch, heardAt: time.Now()}
	}
	if !request.isScript {
		return
	}
	answer := d.convert(event)
	if request.ofSite() && (answer.Wall() != nil || answer.Status == http.StatusTooManyRequests) {
		d.seen.RefusedScript = answer
	}
	d.timedOutScript = d.timedOutScript || answer.Status == http.StatusGatewayTimeout
	if request.diverted && event.MimeType == "text/html" {
		d.seen.DivertedScript = answer.URL
	}
	failed := answer.Status >= http.StatusBadRequest
	if request.build == 0 {
		if failed { // from any origin, since bundles often live on an asset host
			d.seen.FailedScripts++
			d.open[id] = openRequest{}
		}
		return
	}
	script := &d.seen.Scripts[request.build-1]
	script.Status, script.MediaType = answer.Status, mediaType(event.MimeType)
	switch {
	case failed:
		script.State = ScriptErrorStatus
	case !probe.IsScriptType(script.MediaType) && strings.EqualFold(answer.Header.Get("X-Content-Type-Options"), "nosniff"):
		script.State = ScriptWrongType
	}
}

func (d *document) bodyGrew(id network.RequestID) {
	if request := d.open[id]; request.isData {
		request.heardAt = time.Now()
		d.open[id] = request
	}
}

// ended closes a request; failure is nil when it succeeded.
func (d *document) ended(id network.RequestID, failure *network.EventLoadingFailed) {
	request, known := d.open[id]
	if !known {
		return
	}
	delete(d.open, id)
	d.traffic++
	if request.isScript && !d.loadedAt.IsZero() {
		d.lateScriptAt = time.Now()
	}
	if request.diverted && failure != nil && failure.ErrorText == "net::ERR_BLOCKED_BY_ORB" {
		d.seen.DivertedScript = request.source
	}
	if request.build == 0 {
		// Chrome hides another origin's error page behind its own error.
		if failure != nil && failure.BlockedReason != network.BlockedReasonCsp &&
			(request.ofSite() || (request.isScript && failure.ErrorText == "net::ERR_BLOCKED_BY_ORB")) {
			d.seen.FailedScripts++
		}
		return
	}
	switch script := &d.seen.Scripts[request.build-1]; {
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

// awaitsScripts reports whether code that could hold the page half has yet to run: any script that
// holds up the load event, or a later one of the site's.
func (d *document) awaitsScripts() bool {
	for _, request := range d.open {
		if request.ofSite() || (request.isScript && d.loadedAt.IsZero()) {
			return true
		}
	}
	return !d.parsed
}

// unanswered picks the same request in every run, whatever the order of the map.
func (d *document) unanswered() (first *url.URL) {
	for _, request := range d.open {
		if request.isData && request.heardAt.IsZero() && request.source.Host != "" && (first == nil || request.source.String() < first.String()) {
			first = request.source
		}
	}
	return first
}

// ownViolations drops a block of botscent.js that only an iframe suffered; Chrome's report names no frame.
func (d *document) ownViolations() []Violation {
	blocked := slices.ContainsFunc(d.seen.Scripts, inState(ScriptBlockedByPolicy))
	return slices.DeleteFunc(slices.Clone(d.seen.Violations), func(v Violation) bool {
		return v.Kind == BlockedBotscent && d.seen.InFrame && !blocked
	})
}

func inState(state ScriptState) func(Script) bool {
	return func(s Script) bool { return s.State == state }
}

func mediaType(text string) string {
	family, subtype, _ := strings.Cut(text, "/")
	return identifier(family) + "/" + identifier(subtype)
}

// reconcileScripts settles what the requests alone leave open, now that the page half has been read.
func (p *Page) reconcileScripts() {
	if p.Instance == nil {
		// Chrome runs some wrongly typed files and not others, and does not say which.
		for i, script := range p.Scripts {
			if script.State == ScriptLoaded && !probe.IsScriptType(script.MediaType) {
				p.Scripts[i].State = ScriptWrongType
			}
		}
	}
	if p.Instance.Started() && slices.ContainsFunc(p.Scripts, inState(ScriptLoaded)) {
		// The script ran, so what the policy blocked was a second request for it, such as a preload.
		p.Scripts = slices.DeleteFunc(p.Scripts, inState(ScriptBlockedByPolicy))
		for i := range p.Violations {
			if p.Violations[i].Kind == BlockedBotscent {
				p.Violations[i].Kind = BlockedResource
			}
		}
	}
}
