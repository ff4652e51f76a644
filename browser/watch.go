package browser

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"botscent/probe"
)

const (
	// maxDocuments is more script and meta redirects than any real entry page makes.
	maxDocuments = 8

	errAborted = "net::ERR_ABORTED"
)

// reading is the page half at the end of the wait.
type reading struct {
	instance *Instance
	// early means that the timeout left the page less than its time to settle.
	early bool
	clock Clock
}

// Error lets trouble end a wait like any other error.
func (t *Trouble) Error() string { return t.Reason }

// visit navigates and reads the page.
func (t *tab) visit(ctx context.Context, visit Visit) Page {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.lifetime, cancel)()
	limit := newDeadline(visit.Timeout, t.chrome.options.DevServer.Timeout, cancel)
	defer limit.timer.Stop()

	var read reading
	err := t.navigate(ctx, visit.URL)
	if err == nil {
		read, err = t.watch(ctx, limit, visit)
	}
	seen := t.tracker.page()
	if err != nil {
		seen.Trouble = t.explain(ctx, err)
		return seen
	}
	seen.Instance, seen.Clock = read.instance, read.clock
	seen.Unsettled = seen.Unsettled || read.early
	seen.SocketLackedHeaders = lackedHeaders(seen.RefusedSockets, visit.Credentials)
	seen.reconcileScripts()
	if !seen.Instance.good() {
		t.investigate(ctx, &seen, limit.end)
	}
	if seen.Document != nil {
		seen.Document.Settle()
	}
	t.gatherSecrets(ctx, &seen)
	return seen
}

func (t *tab) navigate(ctx context.Context, target *url.URL) error {
	// Its user and password are sent as a header, to this origin only.
	result, err := cdp.Call(ctx, t.target, page.Navigate, page.NavigateParams{URL: probe.Href(target)})
	switch {
	case err != nil:
		return err
	case result.IsDownload:
		return &Trouble{NothingToShow, "a download"}
	case result.ErrorText != "":
		return navigationTrouble(result.ErrorText)
	default:
		return nil
	}
}

func navigationTrouble(chromeError string) *Trouble {
	if strings.Contains(chromeError, "ERR_CERT_") {
		return &Trouble{UntrustedCertificate, chromeError}
	}
	return &Trouble{NavigationFailed, chromeError}
}

// watch waits until the newest document has had its time after load, and reads it.
func (t *tab) watch(ctx context.Context, limit *deadline, visit Visit) (reading, error) {
	w := waiting{limit: limit, realTime: visit.RealTime}
	for ctx.Err() == nil {
		began, now := time.Now(), t.tracker.progress()
		w.follow(now)
		if trouble := now.trouble(limit.readBy()); trouble != nil {
			return reading{}, trouble
		}
		if visit.OnIdle != nil && w.isIdle(now) {
			visit.OnIdle()
			visit.OnIdle = nil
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
				return w.reading(after, instance, false), nil
			case timeIsUp:
				obstacle = forRequest
			case skips && w.clock.last.finished:
				return w.reading(after, instance, true), nil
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
	return reading{}, ctx.Err()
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
	if trouble, ok := errors.AsType[*Trouble](err); ok {
		return trouble
	}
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

// investigate gathers what can explain a page half that is not well.
func (t *tab) investigate(ctx context.Context, seen *Page, end time.Time) {
	seen.Errors = t.readErrors(ctx)
	if seen.Document != nil && !seen.Instance.Started() {
		seen.Document.Body = t.readMarkup(ctx)
		seen.InFrame = seen.InFrame || (seen.Instance == nil && t.tracker.progress().frames > 0 && t.frameHasInstance(ctx, end))
	}
}
