package browser

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"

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

	var wanted []fetch.RequestPattern
	if t.Detour != nil {
		for _, kind := range pageRequests {
			wanted = append(wanted, fetch.RequestPattern{ResourceType: kind})
		}
	}
	if len(t.Credentials.Header) > 0 {
		// Chrome spells no default port, so any port matches here. Credentials.For is the exact test.
		site := parseURL(string(t.Credentials.Origin))
		wanted = append(wanted, fetch.RequestPattern{URLPattern: site.Scheme + "://" + strings.TrimSuffix(site.Host, ":"+site.Port()) + "*"})
	}
	return t.chrome.stopAtGate(wanted)
}

// stopAtGate adds to the kinds of request that are paused.
func (p *process) stopAtGate(wanted []fetch.RequestPattern) error {
	g := &p.gate
	g.enabling.Lock()
	defer g.enabling.Unlock()
	before := len(g.patterns)
	for _, pattern := range wanted {
		if !slices.ContainsFunc(g.patterns, func(known *fetch.RequestPattern) bool { return *known == pattern }) {
			g.patterns = append(g.patterns, &pattern)
		}
	}
	if len(g.patterns) == before {
		return nil
	}
	// Other visits rely on this call, so it does not end with the tab that made it.
	ctx, cancel := context.WithTimeout(p.session, p.options.StartTimeout)
	defer cancel()
	_, err := cdp.Call(ctx, p.browser, fetch.Enable, fetch.EnableParams{Patterns: g.patterns})
	return err
}

// hear takes the browser's own events. It must not block.
func (p *process) hear(event any) {
	if paused, is := event.(*fetch.EventRequestPaused); is {
		go p.admit(paused)
	}
}

// admit also gets the requests of tabs, which have their headers by now. Chrome does not say which
// tab a frame, a pop-up or a worker belongs to, so those take the detour of any visit to their origin.
func (p *process) admit(paused *fetch.EventRequestPaused) {
	p.gate.mu.Lock()
	tabs := p.gate.tabs
	p.gate.mu.Unlock()
	var credentials probe.Credentials
	if own := slices.IndexFunc(tabs, func(t *tab) bool { return t.tracker.mainFrame == paused.FrameID }); own >= 0 {
		tabs = tabs[own : own+1]
		tabs[0].tracker.detour.follow(paused)
	} else {
		credentials = p.workerCredentials(tabs, paused.FrameID)
	}
	var instead string
	for _, t := range tabs {
		if instead = t.tracker.detour.redirect(paused); instead != "" {
			break
		}
	}
	resume(p.session, p.browser, paused, credentials, instead)
}

// workerCredentials is empty for all but a worker, whose target Chrome names in place of a frame.
func (p *process) workerCredentials(tabs []*tab, frame cdp.FrameID) probe.Credentials {
	sender, err := cdp.Call(p.session, p.browser, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(frame)})
	isWorker := err == nil && (sender.TargetInfo.Type == "service_worker" || sender.TargetInfo.Type == "shared_worker")
	for _, t := range tabs {
		if isWorker && t.profile == sender.TargetInfo.BrowserContextID {
			return t.Credentials
		}
	}
	return probe.Credentials{}
}
