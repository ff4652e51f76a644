package checks

import (
	"net/url"

	"botscent/browser"
	"botscent/probe"
	"botscent/report"
)

func document(visit probe.Visit) change {
	return onPage(func(p *browser.Page) { p.Document = visit.Response })
}

func diagnostics(apply func(*browser.Diagnostics)) change {
	return onPage(func(p *browser.Page) { apply(p.Instance.Diagnostics) })
}

func transportIs(state browser.Transport) change {
	return diagnostics(func(d *browser.Diagnostics) { d.Transport = state })
}

func probeIs(state browser.ProbeState) change {
	return diagnostics(func(d *browser.Diagnostics) {
		d.Probes = append(d.Probes, browser.Probe{Name: "keyboard", State: state})
	})
}

func violation(kind browser.ViolationKind, directive string) change {
	return onPage(func(p *browser.Page) {
		p.Violations = []browser.Violation{{Kind: kind, Directive: directive, Count: 2}}
	})
}

func scriptIs(url string, state browser.ScriptState, status int) change {
	return onPage(func(p *browser.Page) { p.Scripts = []browser.Script{{URL: address(url), State: state, Status: status}} })
}

var (
	noPageHalf = onPage(func(p *browser.Page) { p.Instance, p.Scripts = nil, nil })
	unvisited  = func(o *scene) { o.Page, o.NoBrowser = nil, BrowserDeclined }
)

func visitCases() []ruleCase {
	const id = report.PageScript
	trouble := func(kind browser.TroubleKind) Observations {
		return healthy(onPage(func(p *browser.Page) { *p = browser.Page{Trouble: &browser.Trouble{Kind: kind, Reason: "its words"}} }))
	}
	cases := []ruleCase{
		{"turned off", id, healthy(unvisited), report.Skipped, "", "--no-browser"},
		{"no browser", id, healthy(func(o *scene) { o.Page, o.NoBrowser = nil, BrowserNotFound }), report.Skipped, "", "apt install chromium"},
		{"JSON", id, healthy(own(served("Content-Type: application/json"))), report.Skipped, "", "not HTML"},
		{"a download", id, trouble(browser.NothingToShow), report.Skipped, "", "download"},
		{"a wall", id, healthy(document(answer(403, "X-Dd-B: 1")), noPageHalf), report.Unknown, "visit-wall", "DataDome"},
		{"an error page", id, healthy(document(answer(403))), report.Unknown, "visit-error-page", "403"},
		{"no start", id, trouble(browser.DidNotStart), report.Unknown, "chrome-did-not-start", "its words"},
		{"no sandbox", id, trouble(browser.NoSandbox), report.Unknown, "chrome-no-sandbox", "--no-sandbox"},
		{"no folder", id, trouble(browser.NoTempFolder), report.Unknown, "chrome-no-temp-folder", "TMPDIR"},
		{"died", id, trouble(browser.BrowserDied), report.Unknown, "chrome-crashed", "ended"},
		{"crashed", id, trouble(browser.TabCrashed), report.Unknown, "chrome-crashed", "tab"},
		{"timed out", id, trouble(browser.TimedOut), report.Unknown, "visit-timeout", "20s"},
		{"failed", id, trouble(browser.NavigationFailed), report.Unknown, "visit-failed", "its words"},
		{"certificate", id, trouble(browser.UntrustedCertificate), report.Unknown, "visit-failed", "--insecure"},
		{"restless", id, trouble(browser.KeptNavigating), report.Unknown, "page-kept-navigating", "kept"},
		{"no page read", report.CSP, trouble(browser.TimedOut), report.Skipped, "", "no page"},
	}
	for _, dependent := range []report.ID{report.PageVerdict, report.Transport, report.Probes} {
		cases = append(cases, ruleCase{"no instance", dependent, healthy(noPageHalf), report.Skipped, "", "no started"})
	}
	return cases
}

func withReason(reason string) change {
	return onPage(func(p *browser.Page) { p.Instance.Verdict.Reasons = append(p.Instance.Verdict.Reasons, reason) })
}

func verdictCases() []ruleCase {
	return []ruleCase{
		{"a socket without the header", report.PageScript, healthy(onPage(func(p *browser.Page) { p.Instance, p.Scripts, p.SocketLackedHeaders = nil, nil, true })), report.Unknown, "socket-lacks-headers", "without the header"},
		{"pasted markup", report.PageVerdict, healthy(withReason("claude.marker.active")), report.Fail, "verdict-from-page-content", "claude.marker.active"},
		{"a reason with the page's text", report.PageVerdict, healthy(withReason("instinct.@all")), report.Fail, "verdict-from-page-content", "for instinct.*"},
		{"our own browser's reason", report.PageVerdict, healthy(withReason("ua.headless-chrome")), report.Pass, "", ""},
	}
}

func pageCases() []ruleCase {
	const id, ownScript, cdnScript = report.PageScript, "https://shop.example/botscent.js", "https://cdn.example/botscent.js"
	threw := onPage(func(p *browser.Page) { p.Errors = browser.Errors{Messages: []string{"kaboom"}, Uncaught: 3} })
	verdict := func(v *browser.Verdict) Observations {
		return healthy(onPage(func(p *browser.Page) { p.Instance.Verdict = v }))
	}
	blockedBy := func(policy, script string) Observations {
		return healthy(noPageHalf, document(served("Content-Security-Policy: "+policy)), violation(browser.BlockedBotscent, "script-src-elem"), scriptIs(script, browser.ScriptBlockedByPolicy, 0))
	}
	absent := transportIs(browser.TransportAbsent)
	plainHTTP := func(o *scene) {
		o.Own.Response.URL, o.Page.Document.URL = address("http://shop.example/"), address("http://shop.example/")
	}
	return []ruleCase{
		{"started", id, healthy(), report.Pass, "", "1.0.1"},
		{"absent", id, healthy(noPageHalf), report.Fail, "page-half-absent", "--no-browser"},
		{"absent in Nuxt", id, healthy(noPageHalf, own(served("X-Powered-By: Nuxt"))), report.Fail, "page-half-absent", "botscent/nuxt"},
		{"a matcher's gap delays no deploy", id, healthy(noPageHalf, project(gapped())), report.Fail, "page-half-absent", "Deploy this version"},
		{"imported but not deployed", id, healthy(noPageHalf, importing("botscent/auto")), report.Fail, "page-half-absent", "Deploy this version"},
		{"an error is not why it was never imported", id, healthy(noPageHalf, threw, importing("botscent/express")), report.Fail, "page-half-absent", "imports no page entry"},
		{"an empty file", id, healthy(noPageHalf, scriptIs(ownScript, browser.ScriptLoaded, 200)), report.Fail, "page-half-absent", "integrity"},
		{"parked for consent", id, healthy(noPageHalf, onPage(func(p *browser.Page) {
			p.Document.Body = []byte(`<script type="text/plain" src="/botscent.js"></script>`)
		})), report.Fail, "page-half-absent", "consent"},
		{"a rate limit on a script", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.RefusedScript = answer(429).Response })), report.Unknown, "visit-error-page", "rate limit"},
		{"a 404", id, healthy(noPageHalf, scriptIs(ownScript, browser.ScriptErrorStatus, 404)), report.Fail, "page-half-not-served", "404"},
		{"blocked", id, blockedBy("script-src 'none'", ownScript), report.Fail, "page-half-blocked", "Replace 'none'"},
		{"a script blocked", id, healthy(noPageHalf, violation(browser.BlockedScript, "script-src-elem")), report.Fail, "page-half-bundle-blocked", "Policy"},
		{"a script failed", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.FailedScripts = 1 })), report.Fail, "page-half-bundle-failed", "network panel"},
		{"an error", id, healthy(noPageHalf, threw), report.Fail, "page-half-page-error", "kaboom (and 2 more)"},
		{"not started", id, healthy(diagnostics(func(d *browser.Diagnostics) { d.Started = false })), report.Fail, "page-half-not-started", "start()"},
		{"nonsense", id, healthy(onPage(func(p *browser.Page) { p.Instance.Diagnostics = nil })), report.Unknown, "page-half-unreadable", "nonsense"},
		{"a request without an answer", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.Unanswered = address("https://shop.example/config?key=1") })), report.Fail, "page-half-absent", "no answer from https://shop.example/config."},
		{"still loading", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.Unsettled = true })), report.Unknown, "page-still-loading", "not finished"},

		{"automation", report.PageVerdict, healthy(), report.Pass, "", "webdriver"},
		{"a person", report.PageVerdict, verdict(&browser.Verdict{}), report.Fail, "verdict-misses-automation", "not an agent"},
		{"another reason", report.PageVerdict, verdict(&browser.Verdict{Agent: true, Reasons: []string{"ua.x"}}), report.Fail, "verdict-misses-automation", "ua.x"},
		{"nonsense", report.PageVerdict, verdict(nil), report.Fail, "verdict-unreadable", "nonsense"},

		{"received", report.Transport, healthy(), report.Pass, "", "received"},
		{"rejected", report.Transport, healthy(transportIs(browser.TransportRejected), document(served(ownEntry(), ownEntry()))), report.Fail, "transport-rejected", "2 entries"},
		{"a page's own no-store, from a silent cache", report.Transport, healthy(absent, document(served(noStoreLine)), fresh(served(entryLine("", 0)))), report.Unknown, "transport-cached", "person's copy"},
		{"stripped or cached, with --no-deep", report.Transport, healthy(absent, document(served(noStoreLine))), report.Unknown, "transport-absent", "no-store of its own"},
		{"sent to sign in", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.DivertedScript = address("https://shop.example/sign-in") })), report.Fail, "page-half-redirected", "/sign-in"},
		{"held back", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.Document.Body = []byte(`<script data-lazy-src="/botscent.js"></script>`) })), report.Fail, "page-half-held-back", "data-lazy-src"},
		{"in a frame", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.InFrame = true })), report.Fail, "page-half-in-frame", "outer page"},
		{"next dev", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.RefusedSockets = []*url.URL{{Path: "/_next/hmr"}} })), report.Unknown, "dev-host-refused", "allowedDevOrigins"},
		{"next dev behind a guard", id, healthy(noPageHalf, onPage(func(p *browser.Page) {
			p.RefusedSockets, p.SocketLackedHeaders = []*url.URL{{Path: "/_next/hmr"}}, true
		})), report.Unknown, "socket-lacks-headers", "without the header"},
		{"a refused socket of the site's own", id, healthy(noPageHalf, onPage(func(p *browser.Page) { p.RefusedSockets = []*url.URL{{Path: "/chat"}} })), report.Fail, "page-half-absent", ""},
		{"too many", report.Probes, healthy(onPage(func(p *browser.Page) { p.Instance.Diagnostics.Cut = true })), report.Unknown, "probes-cut", "64"},
		{"Trusted Types", report.CSP, healthy(noPageHalf, violation(browser.BlockedDOMSink, "require-trusted-types-for")), report.Unknown, "csp-blocks-a-script", "TrustedScriptURL"},
		{"the second policy", report.CSP, blockedBy("default-src https:, script-src *.example.com", "https://shop.example/botscent.js"), report.Fail, "csp-blocks-botscent", "script-src of policy 2"},
		{"stripped", report.Transport, healthy(absent, document(served(noStoreLine)), fresh(served(noStoreLine))), report.Fail, "transport-stripped", "Server-Timing"},
		{"plain http is not stripped", report.Transport, healthy(absent, document(served(noStoreLine)), plainHTTP), report.Unknown, "transport-unsupported", "Sec-Fetch-Dest"},
		{"another page is not stripped", report.Transport, healthy(absent, document(redirectedTo("https://shop.example/en", served(noStoreLine)))), report.Unknown, "transport-absent", "/en"},
		{"an undeclared browser is not stripped", report.Transport, healthy(absent, document(served(noStoreLine)), onPage(func(p *browser.Page) { p.Declared = false })), report.Unknown, "transport-absent", "HeadlessChrome"},
		{"a service worker is not stripping", report.Transport, healthy(absent, document(served(noStoreLine)), onPage(func(p *browser.Page) { p.FromBrowserCache = true })), report.Unknown, "transport-cached", "service worker"},
		{"cached", report.Transport, healthy(absent, document(served())), report.Unknown, "transport-cached", "Nothing is broken"},
		{"nothing sent", report.Transport, healthy(absent, own(served()), document(served(noStoreLine))), report.Unknown, "transport-no-entry", "neither"},
		{"unsupported", report.Transport, healthy(transportIs(browser.TransportUnsupported)), report.Unknown, "transport-unsupported", "https"},

		{"unsupported", report.Probes, healthy(probeIs(browser.ProbeUnsupported)), report.Pass, "", "keyboard"},
		{"failed", report.Probes, healthy(probeIs(browser.ProbePending), probeIs(browser.ProbeFailed)), report.Fail, "probe-failed", "keyboard"},
		{"pending", report.Probes, healthy(probeIs(browser.ProbePending)), report.Unknown, "probe-pending", "keyboard"},
		{"a new state", report.Probes, healthy(probeIs(browser.ProbeUnreadable)), report.Unknown, "probe-pending", "unknown state"},

		{"other blocks", report.CSP, healthy(violation(browser.BlockedImage, "img-src")), report.Pass, "", "2 images (img-src)"},
		{"another script", report.CSP, healthy(violation(browser.BlockedScript, "script-src-elem")), report.Pass, "", "2 scripts"},
		{"perhaps the bundle", report.CSP, healthy(noPageHalf, violation(browser.BlockedInlineScript, "script-src-elem")), report.Unknown, "csp-blocks-a-script", "inline"},
		{"without 'self'", report.CSP, blockedBy("default-src https://a.example", ownScript), report.Fail, "csp-blocks-botscent", "Add 'self' to default-src"},
		{"with 'self' already", report.CSP, blockedBy("script-src 'self'", cdnScript), report.Fail, "csp-blocks-botscent", "own origin, which"},
		{"strict-dynamic", report.CSP, blockedBy("script-src 'self' 'strict-dynamic'", ownScript), report.Fail, "csp-blocks-botscent", "nonce"},

		{"own origin", report.Script, healthy(), report.Pass, "", "own origin"},
		{"in the HTML", report.Script, healthy(unvisited), report.Pass, "", "HTML"},
		{"another origin", report.Script, healthy(scriptIs(cdnScript, browser.ScriptLoaded, 200)), report.Unknown, "script-other-origin", "https://cdn.example"},
		{"not loaded", report.Script, healthy(scriptIs(ownScript, browser.ScriptErrorStatus, 403)), report.Unknown, "script-not-loaded", "access rule"},
		{"bundled", report.Script, healthy(onPage(func(p *browser.Page) { p.Scripts = nil })), report.Skipped, "", "does not load"},
	}
}

func fresh(visit probe.Visit) change {
	return func(o *scene) {
		o.Last = Visits{opened(AtUnused, &browser.Page{Document: visit.Response})}
	}
}
