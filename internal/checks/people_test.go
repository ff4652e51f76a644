package checks

import (
	"testing"
	"time"

	"botscent/probe"
	"botscent/report"
)

func sparing(page, agent, person probe.Visit) Observations {
	return healthy(own(page), asPerson(page), deep(agent, person), asked(func(a *Asked) { a.Sparing = true }))
}

func peopleCases() []ruleCase {
	decorated, warm, refused := served(ownEntry(), noStoreLine), own(served("Age: 30")), asPerson(answer(403))
	leak := func(lines ...string) Observations { return healthy(asPerson(served(append(lines, ownEntry())...))) }
	everyone := healthy(asPerson(served(entryLine("", time.Second))))
	override := own(served(ownEntry(), noStoreLine, "CDN-Cache-Control: max-age=60"))
	cases := []ruleCase{
		{"no entry", report.Person, healthy(), report.Pass, "", "no entry"},
		{"a stored entry", report.Person, leak(), report.Fail, "person-got-stored-entry", "botscent-check"},
		{"a fresh entry", report.Person, everyone, report.Fail, "person-decorated", "unnamed"},
		{"refused", report.Person, healthy(refused), report.Unknown, "person-refused", "--deep"},
		{"walled at 200", report.Person, healthy(asPerson(served("Cf-Mitigated: challenge"))), report.Unknown, "person-refused", "Cloudflare"},
		{"sent to a block page", report.Person, healthy(asPerson(redirectedTo("https://shop.example/blocked", served()))), report.Unknown, "person-refused", "/blocked"},
		{"a health check's answer", report.Person, healthy(asPerson(served("Content-Type: text/plain"))), report.Unknown, "person-refused", "another kind"},
		{"a fresh entry for the only visitor", report.Cache, sparing(served(entryLine("", 0)), decorated, served()), report.Pass, "", "did not reach"},
		{"spared", report.Person, sparing(served(), decorated, served()), report.Pass, "", "a desktop browser's request got no entry"},
		{"spared, and leaking", report.Cache, sparing(served(), decorated, served(ownEntry())), report.Fail, "cache-leak", "very entry"},
		{"spared, and the agent refused", report.Cache, sparing(served(), answer(403), served()), report.Unknown, "cache-warm", "did not get the page"},
		{"spared, and the agent refused", report.ServerHalf, sparing(served(), answer(403), served()), report.Unknown, "no-entry", "refuses the check"},
		{"Vercel's cache hides nothing", report.Cache, healthy(own(served("X-Vercel-Cache: HIT", "Age: 9"))), report.Pass, "", "none to store"},
		{"Fastly missed", report.Cache, leak("X-Served-By: cache-fra1", "X-Cache: MISS"), report.Fail, "cache-leak", "Make the cache in front"},
		{"no answer", report.Person, healthy(asPerson(failed(probe.Timeout))), report.Unknown, "person-refused", "no answer"},
		{"settled by --deep", report.Person, healthy(refused, deep(decorated, served())), report.Pass, "", "desktop"},
		{"refused with --deep too", report.Person, healthy(refused, deep(decorated, answer(403))), report.Unknown, "person-refused", "bypass"},
		{"a leak in --deep", report.Person, healthy(warm, deep(decorated, served(ownEntry()))), report.Fail, "person-got-stored-entry", "--deep"},

		{"honoured", report.Cache, healthy(), report.Pass, "", "did not reach"},
		{"an edge adapter", report.Cache, healthy(own(served(ownEntry(), noStoreLine, "Age: 40")), asPerson(served("Age: 40"))), report.Pass, "", "did not reach"},
		{"a fresh entry is no leak", report.Cache, everyone, report.Pass, "", "did not reach"},
		{"nothing to store", report.Cache, healthy(own(served())), report.Pass, "", "none to store"},
		{"the same entry", report.Cache, leak(), report.Fail, "cache-leak", "very entry"},
		{"another agent's entry", report.Cache, healthy(asPerson(served(entryLine("gptbot", 0)))), report.Fail, "cache-leak", "gptbot"},
		{"an entry in a hit", report.Cache, healthy(asPerson(served(entryLine("", 0), "Age: 2"))), report.Fail, "cache-leak", "Age: 2"},
		{"a leak for want of no-store", report.Cache, healthy(own(served(ownEntry())), asPerson(served(ownEntry()))), report.Fail, "cache-leak", "lost its no-store"},
		{"a leak by an override", report.Cache, healthy(override, asPerson(served(ownEntry()))), report.Fail, "cache-leak", "Leave CDN-Cache-Control off"},
		{"a leak in --deep", report.Cache, healthy(warm, deep(decorated, served(ownEntry()))), report.Fail, "cache-leak", "--deep"},
		{"refused", report.Cache, healthy(refused), report.Unknown, "cache-person-refused", "--deep"},
		{"warm", report.Cache, healthy(warm), report.Unknown, "cache-warm", "--deep"},
		{"warm and silent", report.Cache, healthy(own(served()), origin(decorated)), report.Unknown, "cache-warm", "--deep"},
		{"warm, and --deep refused", report.Cache, healthy(warm, deep(answer(403), answer(403))), report.Unknown, "cache-warm", "did not get the page"},
		{"warm, settled by --deep", report.Cache, healthy(warm, deep(decorated, served())), report.Pass, "", "--deep"},
		{"no entry under a new URL of an origin that leaks", report.Cache, healthy(own(served()), deep(served(), served()), asked(func(a *Asked) { a.Sparing, a.OriginLeaks = true, true })), report.Unknown, "cache-ignores-queries", "Another page"},
		{"queries ignored", report.Cache, healthy(warm, deep(served("Age: 30"), served())), report.Unknown, "cache-ignores-queries", "ignores queries"},
		{"queries ignored, after a plain entry", report.Cache, healthy(deep(served("Age: 1"), served())), report.Pass, "", "ignores queries"},
		{"queries ignored, so an override stays untested", report.Cache, healthy(override, deep(served(), served())), report.Unknown, "cache-override-header", "ignores queries"},
		{"the query redirected away", report.Cache, healthy(own(served()), func(o *Observations) { o.Deep = Deep{[]probe.Visit{served()}, served()} }), report.Unknown, "cache-deep-redirected", "dropped"},
		{"CloudFront hit, Varnish missed", report.Cache, leak("X-Cache: Hit from cloudfront", "X-Varnish: 5"), report.Fail, "cache-leak", "In CloudFront"},
		{"a silent cache behind a CDN that missed", report.Cache, leak("Cf-Cache-Status: DYNAMIC"), report.Fail, "cache-leak", "Make the cache in front"},
		{"an override", report.Cache, healthy(override), report.Unknown, "cache-override-header", "CDN-Cache-Control"},
		{"an override that nothing obeys", report.Cache, healthy(override, deep(decorated, served())), report.Pass, "", "--deep"},
	}
	for sign, setting := range map[string]string{
		"Cf-Cache-Status: HIT": "Edge TTL", "X-Vercel-Cache: HIT": "Vercel-CDN-Cache-Control", "X-Varnish: 5 3": "vcl_backend_response",
		"X-Cache: Hit from cloudfront": "minimum TTL", `Cache-Status: "Netlify Edge"; hit`: "Netlify-CDN-Cache-Control", "Server: nginx": "proxy_ignore_headers",
		"X-Served-By: cache-fra1": "vcl_fetch", "Cdn-Cache: HIT": "Bunny", "Akamai-Cache-Status: Hit": "Akamai", "X-Litespeed-Cache: hit": "LiteSpeed", "X-Azure-Ref: 1": "Make the cache in front", "Via: 1.1 google": "FORCE_CACHE_ALL",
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
		"an entry came back":      {healthy(), true},
		"warm":                    {healthy(warm), false},
		"--deep got through":      {healthy(warm, deep(served(), served())), true},
		"--deep met a stored one": {healthy(warm, deep(served("Age: 30"), served())), false},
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
