package browser

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"botscent/probe"
)

const (
	// maxDocuments is more script and meta redirects than any real entry page makes.
	maxDocuments = 8

	errAborted = "net::ERR_ABORTED"
)

// read visits the page, and tells one that hangs from a Chrome that hangs.
func (t *tab) read(ctx context.Context) Page {
	seen := t.visit(ctx)
	if seen.Trouble != nil && seen.Trouble.Kind == TimedOut && ctx.Err() == nil && !t.chrome.answers(ctx) {
		seen.Trouble = &Trouble{Kind: BrowserDied}
	}
	seen.Browser, seen.Declared = t.chrome.version.Product, strings.Contains(t.chrome.version.UserAgent, "HeadlessChrome/")
	return seen
}

func (t *tab) visit(ctx context.Context) Page {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.lifetime, cancel)()
	limit := newDeadline(t.Timeout, t.chrome.options.DevServer.Timeout, cancel)
	defer limit.timer.Stop()

	// Its user and password are sent as a header, to this origin only.
	switch result, err := cdp.Call(ctx, t.target, page.Navigate, page.NavigateParams{URL: probe.Href(t.URL)}); {
	case err != nil:
		return t.tracker.page(t.explain(ctx, err))
	case result.IsDownload:
		return t.tracker.page(&Trouble{NothingToShow, "a download"})
	case result.ErrorText != "":
		return t.tracker.page(navigationTrouble(result.ErrorText))
	}
	seen := t.watch(ctx, limit)
	if seen.Trouble == nil {
		t.investigate(ctx, &seen, limit.end)
	}
	return seen
}

func navigationTrouble(chromeError string) *Trouble {
	if strings.Contains(chromeError, "ERR_CERT_") {
		return &Trouble{UntrustedCertificate, chromeError}
	}
	return &Trouble{NavigationFailed, chromeError}
}

// watch waits until the newest document has had its time after load, and reads it.
func (t *tab) watch(ctx context.Context, limit *deadline) Page {
	w := waiting{limit: limit, realTime: t.RealTime}
	for ctx.Err() == nil {
		began, now := time.Now(), t.tracker.progress()
		w.follow(now)
		if trouble := now.trouble(limit.readBy()); trouble != nil {
			return t.tracker.page(trouble)
		}
		if t.OnIdle != nil && w.isIdle(now) {
			t.OnIdle()
			t.OnIdle = nil
		}
		timeIsUp, obstacle := w.timeIsUp(now), w.obstacle(now)
		if timeIsUp || obstacle == noWait {
			// An error here is a document that went away; the next turn sees what replaced it.
			instance, err := t.readInstance(ctx)
			after := t.tracker.progress()
			skips := instance.good() && w.clock.atRest(after)
			switch {
			case err != nil || after.documents != now.documents || after.navigating:
				obstacle = forNavigation
			case timeIsUp && !w.stretches(after, instance):
				return w.conclude(t.tracker.page(nil), after, instance, false)
			case timeIsUp:
				obstacle = forRequest
			case skips && w.clock.last.finished:
				return w.conclude(t.tracker.page(nil), after, instance, true)
			case !instance.good() && (!instance.Started() || w.clock.atRest(after)):
				// Only a good page is hurried, so no fault is ever found in less than the page's own time.
				obstacle, w.clock.stepped = forPageHalf, false
			default:
				w.clock.step(ctx, t, after, time.Until(w.due(after)), skips)
				obstacle = w.clock.last.wait
			}
		}
		if obstacle != noWait {
			t.pause(ctx, w.interval(now))
		}
		if !now.loadedAt.IsZero() || obstacle == forLoad {
			w.waited[cmp.Or(obstacle, forChanges)] += time.Since(began)
		}
	}
	return t.tracker.page(t.explain(ctx, ctx.Err()))
}

// pause lasts until an event comes, or for this long.
func (t *tab) pause(ctx context.Context, longest time.Duration) {
	select {
	case <-ctx.Done():
	case <-t.tracker.changed:
	case <-time.After(longest):
	}
}

func (p progress) trouble(readBy time.Time) *Trouble {
	late := time.Now().After(readBy)
	switch {
	case p.crashed:
		return &Trouble{Kind: TabCrashed}
	case p.failure != "":
		return navigationTrouble(p.failure)
	case p.documents > maxDocuments, late && p.documents > 2 && (p.navigating || p.due().After(readBy)):
		return &Trouble{Kind: KeptNavigating}
	default:
		return nil
	}
}

// explain names what ended a visit without a reading.
func (t *tab) explain(ctx context.Context, err error) *Trouble {
	switch {
	case t.chrome.lost():
		return &Trouble{Kind: BrowserDied}
	case t.tracker.progress().crashed:
		return &Trouble{Kind: TabCrashed}
	case ctx.Err() != nil:
		return &Trouble{Kind: TimedOut}
	default:
		return &Trouble{NavigationFailed, err.Error()}
	}
}

// investigate completes a page that was read, above all with what can explain a page half that is not well.
func (t *tab) investigate(ctx context.Context, seen *Page, end time.Time) {
	seen.SocketLackedHeaders = lackedHeaders(seen.RefusedSockets, t.Credentials)
	seen.reconcileScripts()
	var frames []runtime.ExecutionContextID
	if !seen.Instance.good() {
		seen.Errors, frames = t.readErrors(ctx)
	}
	if seen.Document != nil {
		if !seen.Instance.Started() {
			seen.Document.Body = t.readMarkup(ctx)
			seen.InFrame = seen.InFrame || (seen.Instance == nil && t.tracker.progress().frames > 0 && t.frameHasInstance(ctx, frames, end))
		}
		seen.Document.Settle()
	}
	t.gatherSecrets(ctx, seen, frames)
}
