package browser

import (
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
	elsewhere func(*url.URL) *url.URL

	mu sync.Mutex
	// origins are the site's: that of the visit, and those that its redirects lead through.
	origins map[probe.Origin]bool
	// arrival is the newest hop of the visit's own navigation.
	arrival fetch.RequestID
	// taken maps what the page asked for to what was sent, so that a prefetch and its navigation agree.
	taken map[string]*url.URL
}

// newDetour is nil for a visit that has none.
func newDetour(visit Visit) *detour {
	if visit.Detour == nil {
		return nil
	}
	return &detour{elsewhere: visit.Detour, origins: map[probe.Origin]bool{}, taken: map[string]*url.URL{}}
}

// detourPatterns pause the kinds of request that can ask for a page.
func detourPatterns() (patterns []*fetch.RequestPattern) {
	for _, kind := range []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypeOther} {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind})
	}
	return patterns
}

// asksForPage is true of all that a server half can take for a navigation. Over plain HTTP, where
// Chrome sends no Sec-Fetch-Dest, that is any request that accepts HTML.
func asksForPage(paused fetch.EventRequestPaused) bool {
	return paused.ResourceType == network.ResourceTypeDocument || strings.Contains(convertHeaders(paused.Request.Headers).Get("Accept"), "text/html")
}

// follow learns the site's origins from a request of the main frame.
func (d *detour) follow(paused fetch.EventRequestPaused) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if paused.ResourceType == network.ResourceTypeDocument && paused.RedirectedRequestID == d.arrival {
		d.arrival, d.origins[probe.OriginOf(parseURL(paused.Request.URL))] = paused.RequestID, true
	}
}

// redirect returns where a request for a page goes instead, or "" for another site's.
func (d *detour) redirect(address string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	asked := parseURL(address)
	if !d.origins[probe.OriginOf(asked)] {
		return ""
	}
	sent, known := d.taken[address]
	if !known {
		sent = d.elsewhere(asked)
		if len(d.taken) < maxDetours {
			d.taken[address] = sent
		}
	}
	return probe.Href(sent)
}

// sent is the URL that the server was asked for in place of this address. d may be nil.
func (d *detour) sent(address string) *url.URL {
	if d != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		if sent, known := d.taken[address]; known {
			return sent
		}
	}
	return parseURL(address)
}
