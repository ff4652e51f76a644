package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/audits"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"botscent/probe"
)

// tab is one page in a browser context of its own, so it shares no cookie or cache with another.
type tab struct {
	Visit
	chrome  *process
	tracker *tracker
	target  *chromedp.Target
	profile cdp.BrowserContextID
	// lifetime ends when the tab is closed.
	lifetime context.Context
}

// openTab prepares a blank tab, which closes when ctx ends.
func openTab(ctx context.Context, chrome *process, visit Visit) (*tab, *Trouble) {
	// The Runtime domain stays off until errors are wanted, so a console flood costs nothing.
	lifetime, release := chromedp.NewContext(chrome.session, chromedp.WithNewBrowserContext(route(chrome.options.Proxy)),
		chromedp.WithRuntimeDisabled(), chromedp.WithDetachOnCancel())
	context.AfterFunc(ctx, release)
	defer time.AfterFunc(chrome.options.StartTimeout, release).Stop()
	err := chromedp.Do(lifetime)
	session := chromedp.FromContext(lifetime)
	t := &tab{Visit: visit, chrome: chrome, target: session.Target, profile: session.BrowserContextID, lifetime: lifetime}
	context.AfterFunc(lifetime, func() {
		release()
		// This also closes the tab, for less than asking it to close first. Chrome may be gone, or the context never made.
		_, _ = cdp.Call(chrome.session, chrome.browser, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.profile})
	})
	if err == nil {
		err = t.prepare()
	}
	switch {
	case err == nil:
		return t, nil
	case ctx.Err() == nil && !chrome.answers(ctx):
		return nil, &Trouble{Kind: BrowserDied}
	default:
		return nil, &Trouble{DidNotStart, "Chrome opened no tab: " + err.Error()}
	}
}

func (t *tab) prepare() error {
	t.tracker = newTracker(cdp.FrameID(t.target.TargetID), site{newDetour(t.Detour), t.chrome.options.DevServer.Shows})
	if err := chromedp.Listen(t.lifetime, t.hear); err != nil {
		return err
	}
	source := watchCookiesScript
	if !t.RealTime {
		source += clockScript()
	}
	var calls errgroup.Group
	calls.Go(calling(t.lifetime, t.chrome.browser, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.profile,
	}))
	// chromedp turns these on, and with them Chrome would report every node, style sheet, warning and other tab.
	calls.Go(func() error {
		return errors.Join(calling(t.lifetime, t.target, css.Disable, cdp.Empty{})(), calling(t.lifetime, t.target, dom.Disable, cdp.Empty{})())
	})
	calls.Go(calling(t.lifetime, t.target, log.Disable, cdp.Empty{}))
	calls.Go(calling(t.lifetime, t.target, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: false}))
	calls.Go(calling(t.lifetime, t.target, audits.Enable, cdp.Empty{}))
	calls.Go(calling(t.lifetime, t.target, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source}))
	// The headless shell sends the flag's languages without their weights.
	calls.Go(calling(t.lifetime, t.target, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{AcceptLanguage: languages}))
	if t.Detour != nil {
		// A service worker can have Chrome preload each navigation, which nobody may pause.
		calls.Go(calling(t.lifetime, t.target, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}))
	}
	if len(t.Credentials.Header) > 0 || wantsLogin(t.chrome.options.Proxy) {
		calls.Go(calling(t.lifetime, t.target, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)}))
	}
	calls.Go(t.joinGate)
	return calls.Wait()
}

// calling makes a command whose answer is not wanted into a function.
func calling[Params, Result any](ctx context.Context, session cdp.Session, command cdp.Command[Params, Result], params Params) func() error {
	return func() error {
		_, err := cdp.Call(ctx, session, command, params)
		return err
	}
}

// hear answers the events that hold the page up, and leaves the others to the tracker. It must not
// block. An answer can fail, since the page may have dropped what it was for.
func (t *tab) hear(event any) {
	switch event := event.(type) {
	case *page.EventJavascriptDialogOpening:
		// Nothing is agreed to in the visitor's name, except leaving the page.
		leave := event.Type == page.DialogTypeBeforeunload
		go func() {
			_, _ = cdp.Call(t.lifetime, t.target, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: leave})
		}()
	case *fetch.EventRequestPaused:
		go resume(t.lifetime, t.target, event, t.Credentials, "")
	case *fetch.EventAuthRequired:
		go t.answerChallenge(event)
	default:
		t.tracker.handle(event)
	}
}

// evaluate returns the value of an expression. One without a ContextID runs in the page's own world.
func evaluate(ctx context.Context, session cdp.Session, params runtime.EvaluateParams) (gjson.Result, error) {
	params.ReturnByValue, params.Silent = new(true), new(true)
	answer, err := cdp.Call(ctx, session, runtime.Evaluate, params)
	if err != nil {
		return gjson.Result{}, err
	}
	if answer.ExceptionDetails != nil {
		return gjson.Result{}, errors.New("reading the page threw an error")
	}
	return gjson.ParseBytes(answer.Result.Value), nil
}

// readMarkup returns the start of the document, for the table of walls. It reads in a world of its
// own, where the page's changes to built-ins do not reach.
func (t *tab) readMarkup(ctx context.Context) []byte {
	world, err := cdp.Call(ctx, t.target, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.tracker.mainFrame})
	if err != nil {
		return nil
	}
	start := fmt.Sprintf("document.documentElement.outerHTML.slice(0, %d)", probe.MaxWallBytes)
	markup, _ := evaluate(ctx, t.target, runtime.EvaluateParams{Expression: start, ContextID: world.ExecutionContextID}) // without it, no wall is seen
	return []byte(markup.Str)
}
