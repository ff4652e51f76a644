package checks

import (
	"strings"
	"testing"
	"time"

	"botscent/probe"
	"botscent/report"
)

// peopleOnly is a page that no agent asked for, with its rehearsal.
func peopleOnly(known CacheTraits, page probe.Visit, changes ...change) Observations {
	return healthy(append(changes, unvisited, func(o *scene) {
		o.Asked.PeopleOnly, o.Asked.Known, o.Own, o.Person = true, known, probe.Visit{}, probe.Visit{}
		o.Rehearsal = append(Visits{made(AsDesktop, AtPage, page)}, o.Rehearsal...)
	})...)
}

func withCacheControl(asked CacheRequest, visit Visit) Visit {
	visit.CacheControl, visit.Source = asked, report.FromUnusedURL
	return visit
}

func reloaded(visit probe.Visit) Visit { return withCacheControl(Reload, made(AsCheck, AtPage, visit)) }

func cleanedUp(last probe.Visit) change {
	return func(o *scene) {
		o.Last = Visits{withCacheControl(ForceReload, made(AsAnonymous, AtPage, served())), made(AsAnonymous, AtPage, last)}
	}
}

func peopleCases() []ruleCase {
	decorated, warm, refused := served(ownEntry(), noStoreLine), own(served("Age: 30")), asPerson(answer(403))
	leak := func(lines ...string) Observations { return healthy(asPerson(served(append(lines, ownEntry())...))) }
	everyone := healthy(asPerson(served(entryLine("", time.Second))))
	gateway := healthy(own(served(entryLine("node", 0), noStoreLine)), asPerson(served(entryLine("node", time.Millisecond), "Age: 3")))
	override := own(served(ownEntry(), noStoreLine, "CDN-Cache-Control: max-age=60"))
	desktop := func(visit probe.Visit) change { return later(made(AsDesktop, AtPage, visit)) }
	clean, secondEntry := rehearsed(decorated, served()), entryLine(probe.AgentName, time.Second)
	// held is a page that a cache holds, and whose reload it ignores.
	held := func(control probe.Visit, lines ...string) Observations {
		return healthy(unvisited, clean, own(served(lines...)), later(reloaded(served(lines...)), made(AsCheck, AtUnused, control)))
	}
	merged := healthy(clean, own(served("Via: 1.1 edge (squid/5.7)")), later(reloaded(served(secondEntry, noStoreLine, "X-Cache: HIT from edge")), made(AsDesktop, AtPage, served(secondEntry))))
	cases := []ruleCase{
		{"no entry", report.Person, healthy(), report.Pass, "", "no entry"},
		{"a stored entry", report.Person, leak(), report.Fail, "person-got-stored-entry", "botscent-check"},
		{"a fresh entry", report.Person, everyone, report.Fail, "person-decorated", "unnamed"},
		{"a hop that is an agent", report.Person, gateway, report.Fail, "person-decorated", "User-Agent of its own"},
		{"refused", report.Person, healthy(noDeep, refused), report.Unknown, "person-refused", "--no-deep"},
		{"walled at 200", report.Person, healthy(asPerson(served("Cf-Mitigated: challenge"))), report.Unknown, "person-refused", "Cloudflare"},
		{"sent to a block page", report.Person, healthy(asPerson(redirectedTo("https://shop.example/blocked", served()))), report.Unknown, "person-refused", "/blocked"},
		{"a health check's answer", report.Person, healthy(asPerson(served("Content-Type: text/plain"))), report.Unknown, "person-refused", "another kind"},
		{"no answer", report.Person, healthy(asPerson(failed(probe.Timeout))), report.Unknown, "person-refused", "no answer"},
		{"settled by a desktop browser", report.Person, healthy(refused, desktop(served())), report.Pass, "", "desktop"},
		{"refused as that too", report.Person, healthy(refused, desktop(answer(403))), report.Unknown, "person-refused", "bypass"},
		{"a leak at an unused URL", report.Person, healthy(warm, rehearsed(decorated, served(ownEntry()))), report.Fail, "person-got-stored-entry", "unused URL"},
		{"people only", report.Person, peopleOnly(CacheTraits{}, served(), clean), report.Pass, "", "a desktop browser's request got no entry"},
		{"people only, and the agent refused", report.ServerHalf, peopleOnly(CacheTraits{}, served(), rehearsed(answer(403))), report.Unknown, "no-entry", "refuses the check"},
		{"people only, and no agent at all", report.ServerHalf, peopleOnly(CacheTraits{IgnoresQueries: true}, served()), report.Unknown, "no-entry-cached", "not asked for"},

		{"honoured", report.Cache, healthy(), report.Pass, "", "did not reach"},
		{"an edge adapter", report.Cache, healthy(own(served(ownEntry(), noStoreLine, "Age: 40")), asPerson(served("Age: 40"))), report.Pass, "", "did not reach"},
		{"a fresh entry is no leak", report.Cache, everyone, report.Pass, "", "did not reach"},
		{"nor is one that is new with each request", report.Cache, gateway, report.Pass, "", "did not reach"},
		{"nothing to store", report.Cache, healthy(own(served())), report.Pass, "", "none to store"},
		{"a platform's cache hides no middleware", report.Cache, healthy(own(served("X-Vercel-Cache: HIT", "Age: 9"))), report.Pass, "", "none to store"},
		{"but it hides a function", report.Cache, healthy(own(served()), rehearsed(served("X-Vercel-Cache: HIT")), importing("botscent/express")), report.Unknown, "cache-ignores-queries", ""},
		{"the same entry", report.Cache, leak(), report.Fail, "cache-leak", "very entry"},
		{"another agent's entry", report.Cache, healthy(asPerson(served(entryLine("gptbot", 0)))), report.Fail, "cache-leak", "gptbot"},
		{"an entry in a hit", report.Cache, healthy(asPerson(served(entryLine("", time.Second), "Age: 2"))), report.Fail, "cache-leak", "Age: 2"},
		{"an old entry without a name", report.Cache, healthy(asPerson(served(entryLine("", -time.Minute)))), report.Fail, "cache-leak", "stored copy"},
		{"Chrome's entry", report.Cache, healthy(func(o *scene) { o.Last = Visits{made(AsDesktop, AtPage, served(entryLine("", 0)))} }), report.Fail, "cache-leak", "that Chrome got"},
		{"a leak for want of no-store", report.Cache, healthy(own(served(ownEntry())), asPerson(served(ownEntry()))), report.Fail, "cache-leak", "lost its no-store"},
		{"a leak by an override", report.Cache, healthy(override, asPerson(served(ownEntry()))), report.Fail, "cache-leak", "Leave CDN-Cache-Control off"},
		{"a leak by a 304", report.Cache, merged, report.Fail, "cache-leak", "request_header_access If-Modified-Since"},
		{"a leak on a page that is not the expected one", report.Cache, healthy(asPerson(served(ownEntry())), asked(func(a *Asked) { a.Expect = "new" })), report.Fail, "cache-leak", ""},
		{"refused", report.Cache, healthy(refused), report.Unknown, "cache-person-refused", "bypass"},
		{"warm", report.Cache, healthy(noDeep, warm), report.Unknown, "cache-warm", "--no-deep"},
		{"warm and silent", report.Cache, healthy(own(served()), origin(decorated)), report.Unknown, "cache-warm", "nothing was tested"},
		{"warm, and the unused URL refused", report.Cache, healthy(warm, rehearsed(answer(403))), report.Unknown, "cache-warm", "unknown query"},
		{"warm, with the transport off", report.Cache, healthy(warm, rehearsed(served())), report.Pass, "", "even a new URL"},
		{"warm, and tested by a reload", report.Cache, healthy(unvisited, clean, warm, later(reloaded(served(secondEntry, noStoreLine)), made(AsDesktop, AtPage, served()))), report.Pass, "", "the check's entry"},
		{"held, and the control stored", report.Cache, held(served()), report.Pass, "", "under an unused URL"},
		{"held, and the control fresh", report.Cache, held(served(secondEntry)), report.Unknown, "cache-skips-queries", "steps aside"},
		{"held, and the control refused", report.Cache, held(answer(429)), report.Unknown, "cache-warm", "429"},
		{"held by a cache that only a reload tests", report.Cache, held(served(), "Server: Apache", "Age: 4"), report.Unknown, "cache-skips-queries", ""},
		{"held by another in front of that", report.Cache, held(served(), "Server: Apache", "Age: 4", "X-Varnish: 5 3"), report.Pass, "", ""},
		{"static assets, which no purge gets past", report.Cache, healthy(warm, rehearsed(served("Age: 30")), servedFromAssets()), report.Unknown, "cache-ignores-queries", "run_worker_first"},
		{"queries ignored", report.Cache, healthy(warm, rehearsed(served("Age: 30"))), report.Unknown, "cache-ignores-queries", "ignores queries"},
		{"the query redirected away", report.Cache, healthy(warm, rehearsed(redirectedTo("https://shop.example/other", served()))), report.Unknown, "cache-deep-redirected", "dropped"},
		{"an override", report.Cache, healthy(override, clean), report.Unknown, "cache-override-header", "CDN-Cache-Control"},
		{"people only", report.Cache, peopleOnly(CacheTraits{}, served(), clean), report.Pass, "", "did not reach"},
		{"people only, and leaking", report.Cache, peopleOnly(CacheTraits{}, served(), rehearsed(decorated, served(ownEntry()))), report.Fail, "cache-leak", "very entry"},
		{"people only, and the agent refused", report.Cache, peopleOnly(CacheTraits{}, served(), rehearsed(answer(403))), report.Unknown, "cache-warm", "did not get the page"},
		{"people only, behind a cache that skips queries", report.Cache, peopleOnly(CacheTraits{SkipsQueries: true}, served(), clean), report.Unknown, "cache-skips-queries", "no agent asked"},
		{"people only, and no entry on an origin that leaks", report.Cache, peopleOnly(CacheTraits{Leaks: true}, served(), rehearsed(served())), report.Unknown, "cache-ignores-queries", "Another page"},
		{"Apache's one sign", report.Cache, leak("Server: Apache/2.4", "Age: 0"), report.Fail, "cache-leak", "CacheStoreNoStore off. Then"},
		{"Apache behind a silent cache", report.Cache, leak("Server: Apache/2.4"), report.Fail, "cache-leak", "no-store on HTML. Then"},
		{"nginx behind a cache that writes Age", report.Cache, leak("Server: nginx", "Age: 5"), report.Fail, "cache-leak", "Make the cache in front"},
		{"Fastly missed", report.Cache, leak("X-Served-By: cache-fra1", "X-Cache: MISS"), report.Fail, "cache-leak", "Make the cache in front"},
		{"CloudFront hit, Varnish missed", report.Cache, leak("X-Cache: Hit from cloudfront", "X-Varnish: 5"), report.Fail, "cache-leak", "In CloudFront"},
		{"a silent cache behind a CDN that missed", report.Cache, leak("Cf-Cache-Status: DYNAMIC"), report.Fail, "cache-leak", "Make the cache in front"},
	}
	for sign, setting := range map[string]string{
		"Cf-Cache-Status: HIT": "Edge TTL", "X-Vercel-Cache: HIT": "Vercel-CDN-Cache-Control", "X-Varnish: 5 3": "vcl_backend_response",
		"X-Cache: Hit from cloudfront": "minimum TTL", `Cache-Status: "Netlify Edge"; hit`: "Netlify-CDN-Cache-Control", "Server: nginx": "proxy_ignore_headers",
		"X-Served-By: cache-fra1": "vcl_fetch", "Cdn-Cache: HIT": "Bunny", "Akamai-Cache-Status: Hit": "Akamai", "X-Litespeed-Cache: hit": "LiteSpeed", "X-Azure-Ref: 1": "Make the cache in front", "Via: 1.1 google": "FORCE_CACHE_ALL",
		"Via: 1.1 edge (squid/5.7)": "ignore-no-store", "Server: ATS/9.2": "ttl-in-cache", "Age: 0": "cache-store",
	} {
		cases = append(cases, ruleCase{"the fix for " + sign, report.Cache, leak(sign), report.Fail, "cache-leak", setting})
	}
	return append(cases, ruleCase{"the cache that hit, not the CDN that missed", report.Cache, leak("Cf-Cache-Status: DYNAMIC", "X-Cache-Status: HIT"), report.Fail, "cache-leak", "In nginx"})
}

func TestLeakCountsAsTestedOnlyWhenItCouldHaveShown(t *testing.T) {
	warm := own(served("Age: 30"))
	for name, c := range map[string]struct {
		seen Observations
		want bool
	}{
		"an entry came back":        {healthy(), true},
		"warm":                      {healthy(warm), false},
		"an unused URL got through": {healthy(warm, rehearsed(served())), true},
		"that met a stored one":     {healthy(warm, rehearsed(served("Age: 30"))), false},
	} {
		if _, evidence := Judge(c.seen, Selection{}); evidence.LeakTested != c.want {
			t.Errorf("%s: LeakTested is %t", name, evidence.LeakTested)
		}
	}
}

func TestRequiredUnknownFailsAndKeepsItsCause(t *testing.T) {
	seen, only := healthy(own(served("Age: 30"))), []report.ID{report.Cache, report.Person}
	before := decide(seen, report.Cache)
	after, _ := Judge(seen, Selection{Only: only, Require: only})
	if after[0].Outcome != report.Pass || after[1].Outcome != report.Fail || after[1].Code != before.Code || after[1].Cause != before.Cause {
		t.Errorf("got %+v", after)
	}
}

func TestTheFixSaysToPurgeOnlyWhileThePageHasAnEntry(t *testing.T) {
	stored := served(ownEntry())
	for name, c := range map[string]struct {
		seen Observations
		want bool
	}{
		"only the unused URL leaked": {healthy(own(probe.Visit{}), rehearsed(served(ownEntry(), noStoreLine), stored)), false},
		"not cleaned up":             {healthy(asPerson(stored)), true},
		"cleaned up":                 {healthy(asPerson(stored), cleanedUp(served())), false},
		"cleaned up in vain":         {healthy(asPerson(stored), cleanedUp(served(ownEntry()))), true},
		"not seen after that":        {healthy(asPerson(stored), cleanedUp(answer(429))), true},
	} {
		if got := decide(c.seen, report.Cache); got.Code != report.CacheLeak || strings.Contains(got.Fix.Text, "purge") != c.want {
			t.Errorf("%s: got %s: %s", name, got.Code, got.Fix.Text)
		}
	}
}
