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

// gate pauses requests in the browser as a whole, since a tab does not see those of its service
// workers, shared workers, pop-ups and other sites' frames. It gives workers the supplied headers,
// and sends requests for pages on their detours.
type gate struct {
	mu   sync.Mutex
	tabs []*tab

	// enabling is held while Chrome is told the patterns, which spare other requests a pause.
	enabling sync.Mutex
	patterns []*fetch.RequestPattern
}

// joinGate lasts until the tab is closed.
func (t *tab) joinGate() error {
	g := &t.chrome.gate
	g.mu.Lock()
	g.tabs = append(g.tabs, t)
	g.mu.Unlock()
	context.AfterFunc(t.lifetime, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.tabs = slices.DeleteFunc(slices.Clone(g.tabs), func(open *tab) bool { return open == t })
	})

	var wanted []*fetch.RequestPattern
	if t.detour != nil {
		wanted = detourPatterns()
	}
	if len(t.credentials.Header) > 0 {
		// Chrome spells no default port, so any port matches here. Credentials.For is the exact test.
		site := parseURL(string(t.credentials.Origin))
		wanted = append(wanted, &fetch.RequestPattern{URLPattern: site.Scheme + "://" + strings.TrimSuffix(site.Host, ":"+site.Port()) + "*"})
	}
	return g.pause(t.chrome, wanted)
}

func (g *gate) pause(chrome *process, wanted []*fetch.RequestPattern) error {
	g.enabling.Lock()
	defer g.enabling.Unlock()
	wanted = slices.DeleteFunc(wanted, func(pattern *fetch.RequestPattern) bool {
		return slices.ContainsFunc(g.patterns, func(known *fetch.RequestPattern) bool { return *known == *pattern })
	})
	if len(wanted) == 0 {
		return nil
	}
	browser := chromedp.FromContext(chrome.session).Browser
	if g.patterns == nil {
		go g.serve(chrome.session, browser, cdp.Events(chrome.session, browser, fetch.RequestPaused))
	}
	g.patterns = append(g.patterns, wanted...)
	// Other visits rely on this call, so it does not end with the tab that made it.
	ctx, cancel := context.WithTimeout(chrome.session, chrome.options.StartTimeout)
	defer cancel()
	_, err := cdp.Call(ctx, browser, fetch.Enable, fetch.EnableParams{Patterns: g.patterns})
	return err
}

// serve also gets the requests of tabs, which have their headers by now.
func (g *gate) serve(ctx context.Context, browser cdp.Session, requests iter.Seq2[fetch.EventRequestPaused, error]) {
	for paused, err := range requests {
		if err != nil {
			return
		}
		g.mu.Lock()
		tabs := g.tabs
		g.mu.Unlock()
		go func() {
			resume(ctx, browser, paused, workerCredentials(ctx, browser, tabs, paused.FrameID), detourOf(tabs, paused))
		}()
	}
}

// detourOf returns the URL to ask for instead, or "". Chrome does not say which tab a frame, a
// pop-up or a worker belongs to, so those take the detour of any visit to their origin.
func detourOf(tabs []*tab, paused fetch.EventRequestPaused) string {
	if !asksForPage(paused) {
		return ""
	}
	if i := slices.IndexFunc(tabs, func(t *tab) bool { return t.tracker.mainFrame == paused.FrameID }); i >= 0 {
		if tabs = tabs[i : i+1]; tabs[0].detour != nil {
			tabs[0].detour.follow(paused)
		}
	}
	for _, t := range tabs {
		if t.detour != nil {
			if instead := t.detour.redirect(paused.Request.URL); instead != "" {
				return instead
			}
		}
	}
	return ""
}

// workerCredentials is empty for all but a worker, whose target Chrome names in place of a frame.
func workerCredentials(ctx context.Context, browser cdp.Session, tabs []*tab, frame cdp.FrameID) probe.Credentials {
	if slices.ContainsFunc(tabs, func(t *tab) bool { return t.tracker.mainFrame == frame }) {
		return probe.Credentials{}
	}
	sender, err := cdp.Call(ctx, browser, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(frame)})
	if err != nil || (sender.TargetInfo.Type != "service_worker" && sender.TargetInfo.Type != "shared_worker") {
		return probe.Credentials{}
	}
	if i := slices.IndexFunc(tabs, func(t *tab) bool { return t.profile == sender.TargetInfo.BrowserContextID }); i >= 0 {
		return tabs[i].credentials
	}
	return probe.Credentials{}
}
