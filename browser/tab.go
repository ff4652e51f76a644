package browser

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/chromedp/cdproto/audits"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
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
	chrome  *process
	target  *chromedp.Target
	profile cdp.BrowserContextID
	tracker *tracker
	// detour is nil for a visit that has none.
	detour      *detour
	credentials probe.Credentials
	// lifetime ends when the tab is closed.
	lifetime context.Context
	release  context.CancelFunc
	closing  sync.Once
}

// openTab prepares a blank tab. ctx bounds the preparation only.
func openTab(ctx context.Context, chrome *process, visit Visit) (*tab, error) {
	// The Runtime domain stays off until errors are wanted, so a console flood costs nothing.
	lifetime, release := chromedp.NewContext(chrome.session, chromedp.WithNewBrowserContext(route(chrome.options.Proxy)),
		chromedp.WithRuntimeDisabled(), chromedp.WithDetachOnCancel())
	t := &tab{chrome: chrome, detour: newDetour(visit), credentials: visit.Credentials, lifetime: lifetime, release: release}
	defer context.AfterFunc(ctx, release)()
	if err := t.prepare(visit); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *tab) prepare(visit Visit) error {
	if err := chromedp.Do(t.lifetime); err != nil {
		return err
	}
	session := chromedp.FromContext(t.lifetime)
	t.target, t.profile = session.Target, session.BrowserContextID
	t.tracker = newTracker(cdp.FrameID(t.target.TargetID), site{t.detour, t.chrome.options.DevServer.Shows})
	if err := chromedp.Listen(t.lifetime, t.tracker.handle); err != nil {
		return err
	}
	go t.dismissDialogs(cdp.Events(t.lifetime, t.target, page.JavascriptDialogOpening))
	source := watchCookiesScript
	if !visit.RealTime {
		source += clockScript()
	}
	var calls errgroup.Group
	calls.Go(calling(t.lifetime, session.Browser, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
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
	if t.detour != nil {
		// A service worker can have Chrome preload each navigation, which nobody may pause.
		calls.Go(calling(t.lifetime, t.target, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}))
	}
	calls.Go(func() error { return t.intercept(visit.Credentials, t.chrome.options.Proxy) })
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

// close returns at once: nothing waits for a tab that hangs. Disposing of the context also
// closes the tab, for less than asking it to close first.
func (t *tab) close() {
	t.closing.Do(func() {
		go func() {
			t.release()
			session := chromedp.FromContext(t.lifetime)
			// Chrome may be gone, or the context never made.
			_, _ = cdp.Call(t.chrome.session, session.Browser, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: session.BrowserContextID})
		}()
	})
}

// dismissDialogs answers alert, confirm and beforeunload, each of which would freeze the page.
func (t *tab) dismissDialogs(dialogs iter.Seq2[page.EventJavascriptDialogOpening, error]) {
	for dialog, err := range dialogs {
		if err != nil {
			return
		}
		// Nothing is agreed to in the visitor's name, except leaving the page.
		leave := dialog.Type == page.DialogTypeBeforeunload
		_, _ = cdp.Call(t.lifetime, t.target, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: leave}) // it may be gone already
	}
}

// evaluate returns the JSON of an expression; world 0 is the page's own.
func evaluate(ctx context.Context, session cdp.Session, expression string, world runtime.ExecutionContextID) ([]byte, error) {
	return valueOf(ctx, session, runtime.EvaluateParams{Expression: expression, ContextID: world})
}

func valueOf(ctx context.Context, session cdp.Session, params runtime.EvaluateParams) ([]byte, error) {
	params.ReturnByValue, params.Silent = new(true), new(true)
	answer, err := cdp.Call(ctx, session, runtime.Evaluate, params)
	if err != nil {
		return nil, err
	}
	if answer.ExceptionDetails != nil {
		return nil, errors.New("reading the page threw an error")
	}
	return answer.Result.Value, nil
}

func (t *tab) readInstance(ctx context.Context) (*Instance, error) {
	answer, err := evaluate(ctx, t.target, readInstanceScript, 0)
	return parseInstance(answer), err
}

// readMarkup returns the start of the document, for the table of walls. It reads in a world of its
// own, where the page's changes to built-ins do not reach.
func (t *tab) readMarkup(ctx context.Context) []byte {
	world, err := cdp.Call(ctx, t.target, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.tracker.mainFrame})
	if err != nil {
		return nil
	}
	answer, err := evaluate(ctx, t.target, fmt.Sprintf("document.documentElement.outerHTML.slice(0, %d)", probe.MaxWallBytes), world.ExecutionContextID)
	if err != nil {
		return nil
	}
	return []byte(gjson.ParseBytes(answer).Str)
}

// readErrors has Chrome replay the messages that it stored: the last 1,000, and 10 MB at most.
// Chrome also names the worlds of the frames then.
func (t *tab) readErrors(ctx context.Context) Errors {
	if _, err := cdp.Call(ctx, t.target, runtime.Enable, cdp.Empty{}); err == nil {
		_, _ = cdp.Call(ctx, t.target, runtime.Disable, cdp.Empty{}) // the tab closes next
	}
	return t.tracker.pageErrors()
}
