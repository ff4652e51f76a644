package browser

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"botscent/probe"
)

const (
	// settleTime covers the probes that the page half runs again 1.5 s after its start.
	settleTime = 2 * time.Second
	// loadPatience ends the wait for a load event, which one stalled image withholds for ever.
	loadPatience = 10 * time.Second
	// maxDocuments is more script and meta redirects than any real entry page makes.
	maxDocuments = 8

	errAborted = "net::ERR_ABORTED"
)

// errUnconfirmed means that the virtual clock did not confirm a good state. That may be the clock's
// own doing, and it cannot be turned back, so the visit has to be made again in real time.
var errUnconfirmed = errors.New("the fast path did not confirm the page")

// reading is the page half at the end of the wait.
type reading struct {
	instance *Instance
	// early means that the timeout left the page less than its time to settle.
	early, fastForwarded bool
}

// Error lets trouble end a wait like any other error.
func (t *Trouble) Error() string { return t.Reason }

// visit navigates and reads the page. Its only error is errUnconfirmed.
func (t *tab) visit(ctx context.Context, visit Visit) (Page, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.lifetime, cancel)()
	limit := newDeadline(visit, cancel)
	defer limit.timer.Stop()

	var read reading
	err := t.navigate(ctx, visit.URL)
	if err == nil {
		read, err = t.watch(ctx, limit, visit)
	}
	if errors.Is(err, errUnconfirmed) {
		return Page{}, err
	}
	seen := t.tracker.page()
	if err != nil {
		seen.Trouble = t.explain(ctx, err)
		return seen, nil
	}
	seen.Instance, seen.FastForwarded = read.instance, read.fastForwarded
	seen.Unsettled = seen.Unsettled || read.early
	seen.SocketLackedHeaders = lackedHeaders(seen.RefusedSockets, visit.Credentials)
	seen.DevHostRefused = slices.ContainsFunc(seen.RefusedSockets, func(socket *url.URL) bool {
		return strings.Contains(socket.Path, "/_next/") && strings.Contains(socket.Path, "hmr")
	})
	seen.reconcileScripts()
	if !seen.Instance.good() {
		t.investigate(ctx, &seen, limit.end)
	}
	if seen.Document != nil {
		seen.Document.Settle()
	}
	t.gatherSecrets(ctx, &seen)
	return seen, nil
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
	wait := waiting{realTime: visit.RealTime}
	for ctx.Err() == nil {
		now := t.tracker.progress()
		if now.compiling {
			limit.postpone()
		}
		readBy := limit.readBy()
		wait.readBy = readBy
		if trouble := now.trouble(readBy); trouble != nil {
			return reading{}, trouble
		}
		wait.follow(now)
		timeIsUp := !now.navigating && (time.Now().After(wait.due(now)) || time.Now().After(readBy))
		if timeIsUp || wait.mayHurry(now) {
			// An error here is a document that went away; the next turn sees what replaced it.
			instance, live, err := t.readInstance(ctx)
			after := t.tracker.progress()
			switch same := err == nil && after.documents == now.documents && !after.navigating; {
			case same && timeIsUp && !wait.stretches(after, instance):
				return reading{instance: instance, early: !instance.Started() && wait.due(now).After(readBy)}, nil
			case same && !timeIsUp && after.quiet && !after.framed && live.isStill() && instance.good():
				return t.fastForward(ctx, after, live)
			case same && live.lasting:
				wait.live = true
			}
		}
		if visit.OnIdle != nil && wait.isIdle(now) {
			visit.OnIdle()
			visit.OnIdle = nil
		}
		t.pause(ctx, wait.interval(now))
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

// due is when the document has had its time.
func (p progress) due() time.Time {
	switch {
	case p.loadedAt.IsZero():
		return p.committedAt.Add(loadPatience)
	case p.status >= http.StatusBadRequest: // an error page has nothing to wait for
		return p.loadedAt
	default:
		return p.loadedAt.Add(settleTime)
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
		seen.InFrame = seen.InFrame || (seen.Instance == nil && t.tracker.progress().framed && t.frameHasInstance(ctx, end))
	}
}
