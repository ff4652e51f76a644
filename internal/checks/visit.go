package checks

import (
	"net/http"

	"botscent/browser"
	"botscent/probe"
	"botscent/report"
)

var (
	chromeDidNotStart = doubt(report.PageScript, "chrome-did-not-start", checkCutShort,
		"The browser is damaged, lacks a system library, or is not Chrome.",
		"Run botscent doctor, or name a working Chrome or Chromium with --chrome.")
	chromeSandbox = doubt(report.PageScript, "chrome-no-sandbox", checkCutShort,
		"This system does not let Chrome set up its sandbox, as in many containers and with Playwright's build on Ubuntu 24.04.",
		"Use the system's own Chrome package, or add --no-sandbox for a site that you trust.")
	chromeNoFolder = doubt(report.PageScript, "chrome-no-temp-folder", checkCutShort,
		"Chrome needs a folder for its profile, and the temporary folder is missing, full or read-only.",
		"Point TMPDIR at a folder that you can write to.")
	chromeCrashed = doubt(report.PageScript, "chrome-crashed", checkCutShort,
		"The page, or a lack of memory, brought Chrome down.",
		"Run the check again with more free memory. If it repeats, open the page in Chrome and watch its memory.")
	visitTimeout = doubt(report.PageScript, "visit-timeout", pageHalfUnseen,
		"The page is slow to arrive, a script that blocks it never comes, or a script never yields.",
		"Raise --timeout if the page is only slow; otherwise open it in Chrome and look for what hangs.")
	visitFailed = doubt(report.PageScript, "visit-failed", pageHalfUnseen,
		"Chrome could not load a page that the plain request got: the site treats it differently, or the page leads to an address that fails.",
		"Open the URL in Chrome on this machine, and check the URL at which it ends.")
	keptNavigating = doubt(report.PageScript, "page-kept-navigating", pageHalfUnseen,
		"The page reloads or redirects again and again, so no document stayed for two seconds.",
		"Check the URL at which a visitor ends up, or a page that stays.")
	visitWall = doubt(report.PageScript, "visit-wall", checkKeptOut,
		"Protection in front of the site stopped headless Chrome, which says nothing about the install.",
		"Pass its bypass header with --header-env, or check a preview instead.")
	visitRefused = doubt(report.PageScript, "visit-error-page", checkKeptOut,
		"The site gave Chrome an error page though the plain request got the real one; some sites refuse headless browsers.",
		"Let the user agent HeadlessChrome through for the check, or check a preview instead.")
)

// noVisit is the line of any browser check for which Chrome had nothing to open.
func (f facts) noVisit() (report.Finding, bool) {
	switch {
	case f.NoBrowser == BrowserDeclined:
		return leftOut("the browser was turned off", "To test the page half, leave out --no-browser (in a site list, browser: false)."), true
	case !f.reached:
		return notReached(), true
	case f.Own.Response.Content() != probe.HTML:
		return notAPage(f.Own.Response.Content()), true
	case f.Page == nil:
		return leftOut("no Chrome or Chromium was found",
			"Install Chrome or Chromium (Debian: apt install chromium-headless-shell), or name one with --chrome or CHROME_PATH."), true
	case f.Page.Trouble != nil && f.Page.Trouble.Kind == browser.NothingToShow:
		return notAPage(probe.Download), true
	case f.pageRead && f.Page.Document.Content() != probe.HTML:
		return notAPage(f.Page.Document.Content()), true
	default:
		return report.Finding{}, false
	}
}

func notAPage(content probe.Content) report.Finding {
	return skipped("the answer is "+string(content), "Check an HTML page to test the page half.")
}

// unreadPage says why Chrome's visit gave no reading of the site's page.
func (f facts) unreadPage() report.Finding {
	if document := f.Page.Document; document != nil && !document.IsPage() {
		return f.refusedChrome(document, f.elsewhere())
	}
	if f.Page.Trouble == nil {
		return visitFailed.seen("Chrome showed no document")
	}
	return troubleLine(f, *f.Page.Trouble)
}

func (f facts) refusedChrome(answer *probe.Response, where string) report.Finding {
	if wall := answer.Wall(); wall != nil {
		return visitWall.fixedBy("%s", f.wayThrough(wall)).seen("Chrome met a wall of %s: %s%s", wall.Vendor, status(answer), where)
	}
	refused := visitRefused
	if answer.Status == http.StatusTooManyRequests {
		refused = refused.because("A rate limit refused Chrome's request.").fixedBy("Run the check again later, or exempt this machine from the limit.")
	}
	return refused.seen("Chrome got %s%s", status(answer), where)
}

func troubleLine(f facts, trouble browser.Trouble) report.Finding {
	switch trouble.Kind {
	case browser.DidNotStart:
		return withDetail(chromeDidNotStart.seen("Chrome did not start"), trouble.Reason)
	case browser.NoSandbox:
		return withDetail(chromeSandbox.seen("Chrome did not start: it has no usable sandbox"), trouble.Reason)
	case browser.NoTempFolder:
		return withDetail(chromeNoFolder.seen("Chrome did not start: no temporary folder could be made"), trouble.Reason)
	case browser.BrowserDied:
		return chromeCrashed.seen("Chrome ended or froze during the visit")
	case browser.TabCrashed:
		return chromeCrashed.seen("the tab crashed")
	case browser.TimedOut:
		return visitTimeout.seen("the page could not be read within %s", f.Asked.Timeout)
	case browser.KeptNavigating:
		return keptNavigating.seen("the page kept navigating")
	case browser.UntrustedCertificate:
		return withDetail(visitFailed.because("Chrome does not trust the certificate; it keeps a list of authorities of its own.").
			fixedBy("Add the authority to Chrome's list, or use --insecure.").seen("Chrome refused the certificate"), trouble.Reason)
	default:
		return withDetail(visitFailed.seen("Chrome could not load the page"), trouble.Reason)
	}
}

// sameURL reports whether Chrome ended at the page that the check's own request got.
func (f facts) sameURL() bool {
	document, own := f.Page.Document.URL, f.Own.Response.URL
	query := document.Query()
	query.Del(unusedParameter)
	return probe.OriginOf(document) == probe.OriginOf(own) && document.Path == own.Path && query.Encode() == own.Query().Encode()
}

// elsewhere names the page at which Chrome ended, when it is another one.
func (f facts) elsewhere() string {
	if f.sameURL() {
		return ""
	}
	return " at " + probe.Display(f.Page.Document.URL)
}

// noInstance is the line of any check that needs a started page half and has none.
func (f facts) noInstance() (report.Finding, bool) {
	if check, none := f.noVisit(); none {
		return check, true
	}
	return skipped("no started page half to ask", ""), !f.pageRead || !f.Page.Instance.Started()
}
