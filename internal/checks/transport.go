package checks

import (
	"botscent/browser"
	"botscent/probe"
	"botscent/report"
)

var (
	transportRejected = fault(report.Transport, "transport-rejected", verdictDropped,
		"The document had several entries, a malformed one, or one outside the time window.",
		"Keep one adapter's transport on, keep caches from storing the entry, and check the server's clock.")
	transportStripped = fault(report.Transport, "transport-stripped", verdictLost,
		"A hop removes Server-Timing from responses to browsers, though not from the plain request's.",
		"Have the proxy or CDN pass Server-Timing on.")

	transportUnsupported = doubt(report.Transport, "transport-unsupported", pageOnItsOwn,
		"Browsers show Server-Timing to a page only in a secure context.",
		"Check the site over https, or on localhost.")
	transportNothingSent = remark(report.Transport, "transport-no-entry", pageOnItsOwn,
		"The server sent no entry, so there was none to receive. The page half works without one.",
		"Nothing, if the site has the page half alone or its transport is off on purpose. Otherwise see server-half.")
	transportCached = remark(report.Transport, "transport-cached", pageOnItsOwn,
		"A cache answered Chrome with a person's copy, which rightly has no entry.",
		"Nothing is broken. To test the transport, check a page that the cache does not store, or the origin.")
	transportUnexplained = doubt(report.Transport, "transport-absent", pageOnItsOwn,
		"Chrome's document is not the response that the plain request got, so the two cannot be compared.",
		"Check the URL at which Chrome ends.")
)

// transport: the entry has to survive the way to the page, not only to an HTTP client.
func transport(f facts) report.Finding {
	if check, none := f.noInstance(); none {
		return check
	}
	switch state := f.Page.Instance.Diagnostics.Transport; state {
	case browser.TransportReceived:
		return pass("the page received the server's entry")
	case browser.TransportRejected:
		return rejected(f)
	case browser.TransportUnsupported:
		return transportUnsupported.seen("the page cannot see Server-Timing")
	case browser.TransportAbsent:
		return absent(f)
	default:
		return transportUnexplained.because("A started page half has read the entry, so this state is not one that the check knows.").
			fixedBy("Update this command and the library.").seen("the transport is %s", state)
	}
}

func rejected(f facts) report.Finding {
	if document := f.Page.Document; document.Decorated() {
		if flaw, observed, flawed := f.entryFlaw(document); flawed {
			return transportRejected.because("%s", flaw.Cause).fixedBy("%s", flaw.Fix).seen("the page rejected what it got: %s", observed)
		}
	}
	return transportRejected.seen("the page rejected the entry")
}

// DocumentSeemsStripped reports whether only a visit by Chrome to an unused URL can tell a hop that
// removes the entry from a cache.
func (o Observations) DocumentSeemsStripped() bool {
	f := derive(o)
	return f.pageRead && f.Page.Instance.Started() && f.seemsStripped()
}

func (f facts) seemsStripped() bool {
	document := f.Page.Document
	return f.decorated != nil && document.Stripped() && f.sameURL() && f.Page.Declared && !f.Page.FromBrowserCache && probe.IsSecureContext(document.URL)
}

func absent(f facts) report.Finding {
	const observed = "the page got no entry"
	document, atUnused := f.Page.Document, f.Visits.First(ByChrome, ToUnused)
	switch {
	case document.Timing().HiddenBy != "":
		return withDetail(transportUnexplained.because("%s", hiddenEntry.Cause).fixedBy("%s", hiddenEntry.Fix).
			seen("%s: an earlier metric hides it", observed), "Chrome stops at: "+document.Timing().HiddenBy)
	case document.Decorated():
		return transportUnexplained.because("The entry reached Chrome but not the page half: a script hides it, or a service worker remade the response.").
			fixedBy("Look for a script that wraps the Performance API, and for a service worker.").seen("%s, though its document had one", observed)
	case f.decorated == nil:
		return transportNothingSent.seen("%s, and neither did the check's own request", observed)
	case !probe.IsSecureContext(document.URL):
		return transportUnsupported.because("Outside a secure context a browser sends no Sec-Fetch-Dest, so the server half writes no entry for it.").
			seen("%s: it is served over plain http", observed)
	case !f.sameURL():
		return transportUnexplained.fixedBy("Check that URL directly.").seen("%s%s", observed, f.elsewhere())
	case !f.Page.Declared:
		return transportUnexplained.because("This browser's user agent does not say HeadlessChrome, so the server half takes it for a person.").
			fixedBy("Use Chrome or Chromium, with --chrome.").seen(observed)
	case f.Page.FromBrowserCache:
		return transportCached.because("A service worker or Chrome's own cache supplied the document.").seen(observed)
	case f.seemsStripped() && !atUnused.Made():
		return f.leftOutByNoDeep(transportUnexplained.because("A hop removed the entry, or a cache that shows no sign of a hit stored a page that sends no-store of its own.").
			seen("%s, though the check's own request got one", observed))
	case f.seemsStripped() && atUnused.GotPage() && IsUnused(atUnused.Response.URL) && atUnused.Response.Stripped():
		return transportStripped.fixedBy("%s", f.stripFix()).seen("Chrome's document has no-store but no entry, though the check's own request got one")
	default:
		return transportCached.seen("%s: Chrome got a person's copy%s", observed, hitWords(document))
	}
}
