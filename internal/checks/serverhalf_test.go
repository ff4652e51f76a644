package checks

import (
	"strings"
	"time"

	"botscent/probe"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

// signed adds the two signed requests, and says which of their entries name the signer.
func signed(atOrigin, inPublic bool) change {
	visit := func(at Target, names bool, after time.Duration) Visit {
		line := entryLine(probe.AgentName, after)
		if names {
			line = strings.Replace(line, ";ua.", ";signer.web-bot-auth.declared,ua.", 1)
		}
		answered := made(AsCheck, at, served(line, noStoreLine))
		answered.Signed = true
		return answered
	}
	return later(visit(AtOrigin, atOrigin, time.Millisecond), visit(AtUnused, inPublic, 2*time.Millisecond))
}

func serverCases() []ruleCase {
	const id = report.ServerHalf
	decorated, bare, warm := served(ownEntry(), noStoreLine), own(served()), own(served("Age: 30"))
	malformed := healthy(own(served(`Server-Timing: botscent;desc="hello"`, noStoreLine)))
	written := func(after time.Duration, lines ...string) change {
		return own(served(append(lines, entryLine(probe.AgentName, after), noStoreLine)...))
	}
	withProxy := func(response change, matcher string) Observations {
		found := proxy.Finding{State: proxy.Wrapped, File: "proxy.ts"}
		found.Matcher = proxy.NewMatcher(proxy.Routing{}, proxy.Source{Pattern: matcher})
		return healthy(response, project(projectscan.Result{Proxies: []proxy.Finding{found}}))
	}
	signIn := served()
	signIn.Response.URL, signIn.Response.Redirects = address("https://shop.example/login"), []*probe.Response{{URL: address("https://shop.example/admin")}}
	return []ruleCase{
		{"named", id, healthy(), report.Pass, "", "names botscent-check"},
		{"named at an unused URL", id, healthy(warm, rehearsed(decorated, served())), report.Pass, "", "under an unused URL"},
		{"another agent", id, healthy(own(served(entryLine("gptbot", 0)))), report.Fail, "entry-names-another", "gptbot"},
		{"another agent, from Varnish", id, healthy(own(served(entryLine("gptbot", 0), noStoreLine, "X-Varnish: 5 3"))), report.Fail, "entry-names-another", "In Varnish"},
		{"unreadable", id, malformed, report.Fail, "entry-unreadable", "version;name;time;reasons"},
		{"stripped", id, healthy(own(served(noStoreLine, "Server: nginx")), origin(decorated), rehearsed(served(noStoreLine))), report.Fail, "entry-stripped", "proxy_hide_header"},
		{"the page's own no-store proves nothing", id, healthy(own(served(noStoreLine)), origin(decorated)), report.Unknown, "no-entry-cached", "no-store of its own"},
		{"Vercel's cache is behind the proxy", id, healthy(own(served("X-Vercel-Cache: HIT", "Age: 9")), importing("botscent/auto")), report.Unknown, "no-entry-not-installed", ""},
		{"behind a metric", report.Entry, healthy(own(served("Server-Timing: /api/cart;dur=5", ownEntry()))), report.Fail, "entry-hidden", "/api/cart"},
		{"stripped behind a warm cache", id, healthy(warm, origin(decorated), rehearsed(served(noStoreLine))), report.Fail, "entry-stripped", "under an unused URL"},
		{"a hit is not stripped", id, healthy(noDeep, own(served(noStoreLine, "Age: 9")), origin(decorated)), report.Unknown, "no-entry-cached", "--no-deep"},
		{"a silent cache is not stripping", id, healthy(bare, origin(decorated)), report.Unknown, "no-entry-cached", "no sign of a hit"},
		{"cached even at an unused URL", id, healthy(warm, rehearsed(served("Age: 30"))), report.Unknown, "no-entry-cached", "Purge"},
		{"a miss without no-store", id, healthy(bare, origin(decorated), rehearsed(served("X-Cache: Miss from cloudfront"))), report.Fail, "agent-headers-dropped", "origin request policy"},
		{"no miss, so a cache may have answered", id, healthy(bare, origin(decorated), rehearsed(served())), report.Unknown, "no-entry-cached", "no sign of a hit"},
		{"a vendor that hides agents", id, healthy(own(served("X-Amz-Cf-Id: 1"))), report.Unknown, "no-entry", "By default CloudFront"},
		{"that vendor, and a transport that is off", id, healthy(own(served("X-Amz-Cf-Id: 1")), importing("botscent/express")), report.Unknown, "no-entry-transport-off", ""},
		{"a hop that is an agent", id, healthy(own(served(entryLine("node", 0))), asPerson(served(entryLine("node", time.Millisecond)))), report.Fail, "entry-names-another", "of its own"},
		{"a signature that is dropped", id, healthy(signed(true, false)), report.Fail, "signature-headers-dropped", "Signature-Input"},
		{"a signature that arrives", id, healthy(signed(true, true)), report.Pass, "", ""},
		{"a signature that the origin does not report", id, healthy(signed(false, false)), report.Pass, "", ""},
		{"dead origin", id, healthy(bare, origin(failed(probe.Refused))), report.Unknown, "no-entry-origin-unreachable", "refused"},
		{"none at the origin either", id, healthy(bare, origin(served())), report.Unknown, "no-entry", "origin writes no entry"},
		{"transport off", id, healthy(bare, importing("botscent.django")), report.Unknown, "no-entry-transport-off", "BOTSCENT_TRANSPORT"},
		{"on by default at Vercel", id, healthy(own(served("X-Vercel-Id: a")), importing("botscent/next")), report.Unknown, "no-entry", "not deployed"},
		{"not installed", id, healthy(own(served("X-Powered-By: Hono")), importing("botscent/auto")), report.Unknown, "no-entry-not-installed", "botscent/hono"},
		{"a matcher", id, withProxy(bare, "/admin/:path*"), report.Unknown, "no-entry-matcher", "proxy.ts"},
		{"a matcher that skips the sign-in", id, withProxy(own(signIn), "/admin/:path*"), report.Unknown, "no-entry-matcher", "session's cookie"},
		{"a proxy that is not loaded", id, healthy(bare, project(proxied(proxy.NotLoaded))), report.Unknown, "no-entry-adapter-not-run", "is never run"},
		{"after the static files", id, healthy(bare, using(projectscan.Import{Entry: "botscent/express", After: []projectscan.Route{{Line: 4, Beneath: true}}})), report.Unknown, "no-entry-adapter-not-run", "before line 4"},
		{"after another page's route", id, healthy(bare, using(projectscan.Import{Entry: "botscent/express", After: []projectscan.Route{{Path: "/up"}}})), report.Unknown, "no-entry-transport-off", "'always'"},
		{"turned on", id, healthy(bare, using(projectscan.Import{Entry: "botscent/hono", Transport: projectscan.TransportAlways})), report.Unknown, "no-entry", "Deploy this version"},
		{"true is not on", id, healthy(bare, using(projectscan.Import{Entry: "botscent/hono", Transport: projectscan.TransportTrue})), report.Unknown, "no-entry-transport-off", "leaves it off"},
		{"prerendered", id, healthy(bare, using(projectscan.Import{Entry: "botscent/astro"}, projectscan.Package{Dir: ".", Layout: projectscan.Layout{Bypass: &projectscan.Bypass{Code: "no-entry-prerendered", Cause: "It is built ahead.", Fix: "Set prerender = false."}}})), report.Unknown, "no-entry-prerendered", "prerender = false"},
		{"static assets", id, healthy(bare, servedFromAssets()), report.Unknown, "no-entry-static-assets", "run_worker_first"},
		{"no evidence", id, healthy(bare), report.Unknown, "no-entry", "--origin shows"},

		{"fresh", report.Entry, healthy(), report.Pass, "", "one entry"},
		{"at the early edge", report.Entry, healthy(written(-10 * time.Second)), report.Pass, "", "10s before"},
		{"at the late edge", report.Entry, healthy(written(120 * time.Second)), report.Pass, "", "2m0s after"},
		{"too early", report.Entry, healthy(written(-10001*time.Millisecond, dateLine(0))), report.Fail, "entry-stale", "before"},
		{"too late", report.Entry, healthy(written(120001*time.Millisecond, dateLine(0))), report.Fail, "entry-future", "after"},
		{"a slow clock", report.Entry, healthy(written(-time.Hour, dateLine(-time.Hour))), report.Fail, "entry-clock", "NTP"},
		{"a stored copy keeps its Date", report.Entry, healthy(written(-time.Hour, dateLine(-time.Hour), "Age: 3600")), report.Fail, "entry-stale", "A cache stored"},
		{"an edge adapter's slow clock", report.Entry, healthy(written(-time.Hour, dateLine(-time.Hour), "Age: 5"), asPerson(served("Age: 5"))), report.Fail, "entry-clock", "NTP"},
		{"two", report.Entry, healthy(written(0, ownEntry())), report.Fail, "entry-duplicated", "2 entries"},
		{"malformed", report.Entry, malformed, report.Fail, "entry-malformed", "the entry is not"},
		{"none", report.Entry, healthy(bare), report.Skipped, "", "no entry"},

		{"there", report.NoStore, healthy(own(served(ownEntry(), "Cache-Control: private, No-Store"))), report.Pass, "", "No-Store"},
		{"only quoted", report.NoStore, healthy(own(served(ownEntry(), `Cache-Control: private="a, no-store"`))), report.Fail, "no-store-missing", "private"},
		{"replaced by a hop", report.NoStore, healthy(own(served(ownEntry(), "Cf-Ray: 1")), origin(decorated)), report.Fail, "no-store-missing", "Browser Cache TTL"},
		{"missing at the origin", report.NoStore, healthy(own(served(ownEntry(), "Server: nginx")), origin(served(ownEntry()))), report.Fail, "no-store-missing", "The origin itself"},
		{"no entry", report.NoStore, healthy(bare), report.Skipped, "", "nothing to protect"},

		{"from headers and the project", report.Stack, healthy(project(projectscan.Result{Frameworks: []string{"React"}})), report.Pass, "", "React, Express"},
		{"none", report.Stack, healthy(bare), report.Unknown, "stack-not-seen", "--project"},
	}
}
