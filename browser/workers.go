package browser

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"botscent/probe"
)

// workers adds the supplied headers to the requests of service workers and shared workers, which no
// tab sees. Chrome fetches a service worker's script before a session with it can be set up, so
// this intercepts in the browser as a whole, and tells the visits apart by their contexts.
type workers struct {
	// credentials maps the cdp.BrowserContextID of each open visit to its probe.Credentials.
	credentials sync.Map

	mu sync.Mutex
	// patterns spare the hosts that get no headers a pause.
	patterns []*fetch.RequestPattern
}

// serveWorkers lasts until the tab is closed.
func (t *tab) serveWorkers(visit Visit) error {
	if len(visit.Credentials.Header) == 0 {
		return nil
	}
	w, browser := &t.chrome.workers, chromedp.FromContext(t.lifetime).Browser
	w.credentials.Store(t.profile, visit.Credentials)
	context.AfterFunc(t.lifetime, func() { w.credentials.Delete(t.profile) })

	// Chrome spells no default port, so any port matches here. Credentials.For is the exact test.
	site := parseURL(string(visit.Credentials.Origin))
	pattern := site.Scheme + "://" + strings.TrimSuffix(site.Host, ":"+site.Port()) + "*"
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.ContainsFunc(w.patterns, func(known *fetch.RequestPattern) bool { return known.URLPattern == pattern }) {
		return nil
	}
	if w.patterns == nil {
		go w.addHeaders(t.chrome.session, browser, cdp.Events(t.chrome.session, browser, fetch.RequestPaused))
	}
	w.patterns = append(w.patterns, &fetch.RequestPattern{URLPattern: pattern})
	// Other visits rely on this call, so it does not end with this tab.
	ctx, cancel := context.WithTimeout(t.chrome.session, t.chrome.options.StartTimeout)
	defer cancel()
	_, err := cdp.Call(ctx, browser, fetch.Enable, fetch.EnableParams{Patterns: w.patterns})
	return err
}

// addHeaders also gets the requests of tabs, which have their headers by now.
func (w *workers) addHeaders(ctx context.Context, browser cdp.Session, requests iter.Seq2[fetch.EventRequestPaused, error]) {
	for paused, err := range requests {
		if err != nil {
			return
		}
		go func() { resume(ctx, browser, paused, w.credentialsOf(ctx, browser, paused.FrameID)) }()
	}
}

// credentialsOf is empty for all but a worker, whose target Chrome names in place of a frame.
func (w *workers) credentialsOf(ctx context.Context, browser cdp.Session, frame cdp.FrameID) probe.Credentials {
	sender, err := cdp.Call(ctx, browser, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(frame)})
	if err != nil || (sender.TargetInfo.Type != "service_worker" && sender.TargetInfo.Type != "shared_worker") {
		return probe.Credentials{}
	}
	stored, _ := w.credentials.Load(sender.TargetInfo.BrowserContextID)
	credentials, _ := stored.(probe.Credentials)
	return credentials
}
