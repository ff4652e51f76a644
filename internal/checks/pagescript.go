package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"botscent/browser"
	"botscent/internal/catalog"
	"botscent/probe"
	"botscent/report"
)

const divertedFix = "Let signed-out visitors fetch the site's scripts: take their paths out of the guard, or out of the rule that redirects them."

var (
	scriptBlocked = fault(report.PageScript, "page-half-blocked", pageHalfIdle,
		"The Content Security Policy blocked botscent.js.",
		"Allow the script in the policy.")
	scriptNotServed = fault(report.PageScript, "page-half-not-served", pageHalfIdle,
		"The page asks for botscent.js, and does not get it.",
		"Copy node_modules/botscent/dist/botscent.js to where the tag points, and deploy it.")
	bundleBlocked = fault(report.PageScript, "page-half-bundle-blocked", pageHalfIdle,
		"The Content Security Policy blocked a script, perhaps the one that holds the page half.",
		"Allow the site's own scripts in the policy; the browser's console names those that were blocked.")
	bundleFailed = fault(report.PageScript, "page-half-bundle-failed", pageHalfIdle,
		"A script of the site did not load, perhaps the one that holds the page half.",
		"Find the failing script in the browser's network panel, and deploy it.")
	pageError = fault(report.PageScript, "page-half-page-error", pageHalfIdle,
		"A script on the page threw an error, perhaps before the page half could start.",
		"Fix the error that the detail shows.")
	notStarted = fault(report.PageScript, "page-half-not-started", pageHalfIdle,
		"The page loads the library but never calls start(), or stops it again.",
		"Call start() and leave it running, or import 'botscent/auto', which starts by itself.")
	pageHalfAbsent = fault(report.PageScript, "page-half-absent", pageHalfIdle,
		"Nothing on this page loads the page half.",
		"Install the page half.")

	scriptDiverted = fault(report.PageScript, "page-half-redirected", pageHalfIdle,
		"A redirect answers the request for a script with a page, as a sign-in guard does that also covers static files.",
		divertedFix)
	tagHeld = fault(report.PageScript, "page-half-held-back", pageHalfIdle,
		"An optimiser has rewritten the tag for botscent.js, so that it loads only once a visitor moves or taps. An agent seldom does.",
		"Add botscent.js to the scripts that the optimiser leaves alone, then purge its cache.")
	onlyInFrame = fault(report.PageScript, "page-half-in-frame", pageHalfIdle,
		"Only a frame of this page has the page half, and a frame gets neither the page's entry nor its events.",
		"Add the page half to the outer page too, or check the frame's own URL.")

	socketLackedHeaders = doubt(report.PageScript, "socket-lacks-headers", checkKeptOut,
		"The site refused a WebSocket of the page, to which Chrome cannot add the supplied headers. The page half may be waiting for it.",
		"Let the socket's path through without the header, or check a deployment that needs none.")
	devHostRefused = doubt(report.PageScript, "dev-host-refused", pageHalfUnseen,
		"The development server does not start a page under a host name that it does not expect, such as 127.0.0.1 when it was started on localhost.",
		"Check the URL that the server prints, or allow this host in its settings.")
	instanceUnreadable = doubt(report.PageScript, "page-half-unreadable", pageHalfUnseen,
		"The page breaks a built-in that the library needs, or something else has taken its place at Symbol.for('botscent').",
		"Call diagnostics() in the browser's console to see the error, and update the library.")
	stillLoading = doubt(report.PageScript, "page-still-loading", pageHalfUnseen,
		"The page was still waiting for a script or for data when its time ran out, so the page half may be yet to come.",
		"Find the slow request in the browser's network panel. If the whole page is slow, raise --timeout.")
)

// pageScript: the page half is there and runs.
func pageScript(f facts) report.Finding {
	if check, none := f.noVisit(); none {
		return check
	}
	if !f.pageRead {
		return f.unreadPage()
	}
	if instance := f.Page.Instance; instance.Started() {
		return pass("version %s started after %d ms%s%s", instance.Diagnostics.Version, instance.Diagnostics.StartedAt, f.elsewhere(), f.otherVersion())
	}
	line := notRunning(f)
	return withDetail(line, cmp.Or(line.Detail, errorWords(f.Page.Errors)))
}

func notRunning(f facts) report.Finding {
	page := f.Page
	observed := "no page half" + f.elsewhere()
	if page.Instance != nil {
		observed = "the page half is there but not started" + f.elsewhere()
	}
	broken := slices.IndexFunc(page.Scripts, func(s browser.Script) bool {
		return s.State != browser.ScriptLoaded && s.State != browser.ScriptPending
	})
	switch hostCheck := failedHostCheck(page); {
	case page.Instance != nil && page.Instance.Diagnostics == nil:
		return instanceUnreadable.seen("an instance is there%s, but its diagnostics() threw or gave nonsense", f.elsewhere())
	case page.Instance == nil && f.blocked(browser.BlockedBotscent):
		return scriptBlocked.fixedBy("%s", f.policyFix()).seen("%s: the policy blocked botscent.js", observed)
	case page.Instance == nil && page.Document.SandboxStopsScripts():
		return scriptBlocked.because(sandboxCause).fixedBy(sandboxFix).seen("%s: the policy's sandbox lets no script run", observed)
	case page.RefusedScript != nil:
		return f.refusedChrome(page.RefusedScript, " for a script")
	case page.Instance == nil && page.DivertedScript != nil:
		return scriptDiverted.seen("%s: a redirect sends a script to %s", observed, probe.Display(page.DivertedScript))
	case hostCheck != nil && len(page.Scripts) == 0:
		return devHostRefused.because("%s", hostCheck.Cause).fixedBy("%s", hostCheck.Fix).seen("%s: %s refused the host %s", observed, hostCheck.Server, page.Document.URL.Hostname())
	case page.Instance == nil && broken >= 0:
		return f.notServed(page.Scripts[broken]).seen("%s: botscent.js %s", observed, scriptTrouble(page.Scripts[broken]))
	case page.SocketLackedHeaders && len(page.Scripts) == 0:
		return socketLackedHeaders.seen("%s, and a socket of the page was refused", observed)
	case page.Unsettled:
		return stillLoading.seen("%s, and the page had not finished loading", observed)
	case page.Instance != nil && page.Errors.Uncaught > 0:
		return pageError.seen("%s%s", observed, errorCount(page.Errors))
	case page.Instance != nil:
		return notStarted.seen("%s", observed)
	default:
		return f.absence(observed + errorCount(page.Errors))
	}
}

// failedHostCheck is nil where the missing headers explain a refused socket as well.
func failedHostCheck(page *browser.Page) *catalog.HostCheck {
	for _, socket := range page.RefusedSockets {
		if check := catalog.HostCheckOf(socket); check != nil && !page.SocketLackedHeaders {
			return check
		}
	}
	return nil
}

func errorCount(errors browser.Errors) string {
	if errors.Uncaught == 0 {
		return ""
	}
	return ", and " + report.Plural(errors.Uncaught, "uncaught error")
}

func errorWords(errors browser.Errors) string {
	words := strings.Join(errors.Messages, " | ")
	if more := errors.Uncaught + errors.Logged - len(errors.Messages); more > 0 && words != "" {
		words += fmt.Sprintf(" (and %d more)", more)
	}
	return words
}
