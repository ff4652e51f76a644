package browser

import (
	"cmp"
	"net/url"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"botscent/probe"
)

// maxDetours bounds what a page can make us remember. Later requests are still sent elsewhere.
const maxDetours = 1000

// detour keeps a visit from asking for a real page of its site. Chrome changes the URL on the wire
// alone, so the page still sees the address that it asked for.
type detour struct {
	// elsewhere is nil for a visit that takes no detour.
	elsewhere func(*url.URL) *url.URL

	mu sync.Mutex
	// origins are the site's: that of the visit, and those that its redirects lead through.
	origins map[probe.Origin]bool
	// arrival is the newest hop of the visit's own navigation.
	arrival fetch.RequestID
	// taken maps what the page asked for to what was sent, so that a prefetch and its navigation agree.
	taken map[string]*url.URL
}

func newDetour(elsewhere func(*url.URL) *url.URL) *detour {
	return &detour{elsewhere: elsewhere, origins: map[probe.Origin]bool{}, taken: map[string]*url.URL{}}
}

// pageRequests are the kinds of request that can ask for a page.
var pageRequests = []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypeOther}

// asksForPage is true of all that a server half can take for a navigation. Over plain HTTP, where
// Chrome sends no Sec-Fetch-Dest, that is any request that accepts HTML.
func asksForPage(paused *fetch.EventRequestPaused) bool {
	return paused.ResourceType == network.ResourceTypeDocument || strings.Contains(convertHeaders(paused.Request.Headers).Get("Accept"), "text/html")
}

// follow learns the site's origins from a request of the main frame.
func (d *detour) follow(paused *fetch.EventRequestPaused) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.elsewhere != nil && paused.ResourceType == network.ResourceTypeDocument && paused.RedirectedRequestID == d.arrival {
		d.arrival, d.origins[probe.OriginOf(parseURL(paused.Request.URL))] = paused.RequestID, true
	}
}

// redirect returns where a request for a page of the site goes instead, and "" for any other request.
func (d *detour) redirect(paused *fetch.EventRequestPaused) string {
	if !asksForPage(paused) {
		return ""
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	address := paused.Request.URL
	if !d.origins[probe.OriginOf(parseURL(address))] {
		return ""
	}
	sent, known := d.taken[address]
	if !known {
		sent = d.elsewhere(parseURL(address))
		if len(d.taken) < maxDetours {
			d.taken[address] = sent
		}
	}
	return probe.Href(sent)
}

// sent is the URL that the server was asked for in place of this address.
func (d *detour) sent(address string) *url.URL {
	d.mu.Lock()
	defer d.mu.Unlock()
	return cmp.Or(d.taken[address], parseURL(address))
}
