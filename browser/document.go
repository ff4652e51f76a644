package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"botscent/probe"
)

// document is one navigation of the main frame, and all that the page it led to has asked for.
type document struct {
	site
	request network.RequestID
	// address is what the navigation first asked for.
	address   string
	sentAt    time.Time
	redirects []*probe.Response
	response  *probe.Response
	// setCookies holds the Set-Cookie lines, which Chrome reports apart, by the status that they came with.
	setCookies map[int][]string
	// failure is Chrome's error when no page came of the navigation.
	failure string

	committedAt, loadedAt time.Time
	parsed                bool

	// seen has those parts of a Page that need no working out: the scripts, the violations and their like.
	seen    Page
	open    map[network.RequestID]openRequest
	sockets []socket
	// frames are those that are attached, each with a clock of its own.
	frames map[cdp.FrameID]bool
	// traffic counts the requests that began or ended, and the frames that came.
	traffic int
	// lateScriptAt is when a script last arrived after load.
	lateScriptAt time.Time
	// leaving means that it has asked for another document, or soon will.
	leaving bool
	// fromDevServer means that it asked for what only a development server has. timedOutScript is a 504.
	fromDevServer, timedOutScript bool
}

// site is what the documents of one visit share. showsDevServer may be nil.
type site struct {
	detour         *detour
	showsDevServer func(*url.URL) bool
}

func (d *document) noteDevServer(asked *url.URL) {
	d.fromDevServer = d.fromDevServer || (d.showsDevServer != nil && d.showsDevServer(asked))
}

func (s site) newDocument(request network.RequestID, address string) *document {
	return &document{site: s, request: request, address: address, sentAt: time.Now(), open: map[network.RequestID]openRequest{}, setCookies: map[int][]string{}, frames: map[cdp.FrameID]bool{}}
}

func (d *document) redirected(answer *network.Response) {
	d.redirects = append(d.redirects, d.convert(answer))
	d.sentAt = time.Now()
}

func (d *document) answered(answer *network.Response) {
	d.response = d.convert(answer)
	d.response.Redirects = d.redirects
	if refresh := d.response.Header.Get("Refresh"); refresh != "" {
		var seconds int
		_, _ = fmt.Sscanf(refresh, "%d", &seconds) // one without a number counts as due at once
		d.leaving = seconds <= refreshSeconds
	}
	d.seen.FromBrowserCache = answer.FromDiskCache || answer.FromServiceWorker || answer.FromPrefetchCache
}

func (d *document) convert(answer *network.Response) *probe.Response {
	return &probe.Response{URL: d.detour.sent(answer.URL), Status: int(answer.Status), Header: convertHeaders(answer.Headers), SentAt: d.sentAt, ReceivedAt: time.Now()}
}

func convertHeaders(headers network.Headers) http.Header {
	header := http.Header{}
	for name, value := range headers {
		if lines, ok := value.(string); ok {
			for line := range strings.SplitSeq(lines, "\n") { // Chrome joins repeated headers this way
				header.Add(name, line)
			}
		}
	}
	return header
}

// page shares nothing with the document that a later event could change.
func (d *document) page() Page {
	seen := d.seen
	seen.Document, seen.Scripts, seen.Violations = d.lastAnswer(), slices.Clone(d.seen.Scripts), d.ownViolations()
	seen.Unsettled, seen.Unanswered, seen.RefusedSockets = d.awaitsScripts(), d.unanswered(), d.refusedSockets()
	seen.rebundled = d.fromDevServer && d.timedOutScript
	return seen
}

// lastAnswer is the response, or the last redirect when what it pointed at never answered.
func (d *document) lastAnswer() *probe.Response {
	last := d.response
	if last == nil && len(d.redirects) > 0 {
		last = d.redirects[len(d.redirects)-1]
	}
	if last == nil {
		return nil
	}
	answer := *last
	if d.response == nil {
		answer.Redirects = slices.Clone(d.redirects[:len(d.redirects)-1])
	}
	answer.Header = last.Header.Clone()
	answer.Header["Set-Cookie"] = d.setCookies[last.Status]
	return &answer
}

// parseURL never fails, since Chrome accepts a few addresses that Go does not.
func parseURL(address string) *url.URL {
	if u, err := probe.ParseURL(address); err == nil {
		return u
	}
	return &url.URL{}
}
