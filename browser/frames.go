package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"golang.org/x/sync/errgroup"
)

const (
	// maxFrames bounds the frames that are looked into, in the page's process and outside it.
	maxFrames = 100
	// framePatience keeps a frame that spins from using up the time for reading the page.
	framePatience = 2 * time.Second

	// findInstance also looks into those of a frame's own frames that have its origin.
	findInstance = `(() => {
		for (let i = -1; i < 100 && (i < 0 || window[i]); i++) try { if ((window[i] ?? window)[Symbol.for('botscent')]) return true } catch {}
	})()`
)

// errFound ends the search of the other frames.
var errFound = errors.New("a frame has the page half")

// frameHasInstance looks into frames of any origin. worlds are those of the frames in the page's process.
func (t *tab) frameHasInstance(visit context.Context, worlds []runtime.ExecutionContextID, deadline time.Time) bool {
	patient, cancel := context.WithTimeout(t.lifetime, min(framePatience, time.Until(deadline)/2))
	defer cancel()
	defer context.AfterFunc(visit, cancel)()
	search, ctx := errgroup.WithContext(patient)
	look := func(session cdp.Session, world runtime.ExecutionContextID) error {
		if answer, _ := evaluate(ctx, session, runtime.EvaluateParams{Expression: findInstance, ContextID: world}); answer.Bool() {
			return errFound
		}
		return nil
	}
	for _, world := range worlds {
		search.Go(func() error { return look(t.target, world) })
	}
	for _, id := range t.framesElsewhere(ctx) {
		search.Go(func() error {
			// Closing a frame's target would close the tab.
			frame, detach := chromedp.NewContext(ctx, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(), chromedp.WithRuntimeDisabled())
			defer detach()
			if chromedp.Do(frame) == nil { // it may be gone already
				return look(chromedp.FromContext(frame).Target, 0)
			}
			return nil
		})
	}
	return errors.Is(search.Wait(), errFound)
}

// framesElsewhere are those that Chrome runs in a process of their own, as it does for another site.
func (t *tab) framesElsewhere(ctx context.Context) []target.ID {
	all, _ := cdp.Call(ctx, t.chrome.browser, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "iframe"}}})
	var ids []target.ID
	for _, frame := range all.TargetInfos {
		if frame.BrowserContextID == t.profile && len(ids) < maxFrames {
			ids = append(ids, frame.TargetID)
		}
	}
	return ids
}
