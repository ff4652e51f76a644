package checks

import (
	"botscent/probe"
	"botscent/report"
)

var (
	cacheLeak = fault(report.Cache, report.CacheLeak, peopleMarked,
		"A shared cache stored an agent's response in spite of no-store, and serves it to people.",
		"Make the cache honour no-store, then purge the page.")
	cachePersonRefused = doubt(report.Cache, "cache-person-refused", leakUntested,
		"Only a person's response can show a leak, and many firewalls refuse a request without a user agent.",
		"Run again with --deep, which also asks as an ordinary desktop browser.")
	cacheWarm = doubt(report.Cache, "cache-warm", leakUntested,
		"The cache already held a copy without an entry, which hides what it would do with an agent's response.",
		"Run again with --deep, which asks for a URL that no cache has seen.")
	cacheIgnoresQueries = doubt(report.Cache, "cache-ignores-queries", leakUntested,
		"The cache leaves the query out of its key, so no request can get past its stored copy.",
		purgeAndRetry)
	cacheDeepRedirected = doubt(report.Cache, "cache-deep-redirected", leakUntested,
		"The site redirects an unknown query away, so no request can get past a stored copy.",
		purgeAndRetry)
	cacheOverride = doubt(report.Cache, "cache-override-header", leakPossible,
		"That header takes precedence over no-store at a CDN, which may then store the entry. No leak was seen yet.",
		"Leave the header off responses that have an entry. --deep tests whether a cache obeys it.")
)

// cache: the harm to guard against is a stored entry in a person's copy.
func cache(f facts) report.Finding {
	if !f.reached {
		return notReached()
	}
	if leak := f.leak(); leak != nil {
		return f.leakCause().fixedBy("%s", f.cacheFix(leak)).seen("a person got %s%s", f.storedSign(leak), f.via(leak))
	}
	switch {
	case len(f.Deep.Own) == 0:
		return plainCache(f)
	case !f.deepGotThrough():
		return despiteDeep(f, plainCache(f))
	case f.decorated == nil && f.Asked.OriginLeaks:
		return cacheIgnoresQueries.because("Another page of this site leaks. Either its cache leaves the query out of its key and answered with a person's copy, or the server half skips this page.").
			fixedBy("Correct the cache that leaks, then check this page again.").seen("even a new URL got no entry, so that tested nothing")
	case f.decorated == nil:
		return pass("no entry reached a person; even a new URL had none to store%s", f.deepMark())
	default:
		return pass("an entry was offered to the cache, and did not reach the next visitor%s", f.deepMark())
	}
}

// plainCache judges by the two plain requests, in which no leak showed.
func plainCache(f facts) report.Finding {
	own := f.Own.Response
	switch {
	case !f.gotSamePage(f.Person):
		return f.unserved(cachePersonRefused)
	case !own.Decorated() && f.storedWithoutEntry(own):
		return f.forWantOfDeep(cacheWarm.fixedBy("%s", f.deepAdvice()).seen("a cache answered the check with no entry%s, so nothing was tested", hitWords(own)))
	case f.Asked.Sparing:
		return cacheWarm.because("The check's own request did not get the page, so no entry was offered to a cache.").seen("nothing was tested")
	case !own.Decorated():
		return pass("no entry reached a person; the check's own response had none to store")
	case own.NoStoreOverride() != "":
		return cacheOverride.seen("the response with the entry also has %s", own.NoStoreOverride())
	default:
		return pass("the check's entry did not reach the next visitor")
	}
}

// storedWithoutEntry also knows a silent cache, by the entry that the same site gave elsewhere.
func (f facts) storedWithoutEntry(bare *probe.Response) bool {
	return bare.HitInFront() || f.decorated != nil || (f.originDecorated() && (!bare.NoStore() || f.fresh == nil))
}

// deepGotThrough reports whether --deep reached the server half, and then asked as a person.
func (f facts) deepGotThrough() bool {
	return f.fresh != nil && (f.fresh.Decorated() || !f.storedWithoutEntry(f.fresh)) && f.gotSamePage(f.Deep.Person)
}

// despiteDeep says why --deep added nothing. Only a plain request that saw an entry still counts.
func despiteDeep(f facts, plain report.Finding) report.Finding {
	var untested report.Finding
	switch {
	case f.fresh != nil && !f.fresh.Decorated() && f.storedWithoutEntry(f.fresh):
		untested = cacheIgnoresQueries.seen("even a new query got a stored copy%s: the cache ignores queries, so that tested nothing", hitWords(f.fresh))
	case f.queryDropped():
		untested = cacheDeepRedirected.seen("a redirect dropped the new query, so that tested nothing")
	default:
		plain.Observed += "; the requests for an unused URL did not get the page"
		if plain.IsProblem() && plain.Code != cachePersonRefused.Code {
			plain.Fix.Text = "Let an unknown query parameter and a desktop browser through, then run the check again."
		}
		return plain
	}
	if !f.Own.Decorated() || f.Asked.Sparing || plain.Code == cachePersonRefused.Code {
		return untested
	}
	plain.Observed += "; " + untested.Observed
	if plain.IsProblem() {
		plain.Fix.Text = "Leave the header off responses that have an entry."
	}
	return plain
}

func (f facts) queryDropped() bool {
	first := f.Deep.Own[0]
	return f.fresh == nil && first.Response != nil && (first.GotPage() || first.Response.Unfollowed != nil)
}

func (f facts) leakCause() Problem {
	switch {
	case f.decorated == nil:
		return cacheLeak
	case !f.decorated.NoStore():
		return cacheLeak.because("The agent's response has lost its no-store, so a shared cache stored it and serves it to people.")
	case f.overrideHeader() != "":
		return cacheLeak.because("The %s header overrides no-store, so a shared cache stored an agent's response and serves it to people.", f.overrideHeader())
	default:
		return cacheLeak
	}
}

func (f facts) overrideHeader() string {
	if f.decorated != nil && f.decorated.NoStoreOverride() != "" {
		return f.decorated.NoStoreOverride()
	}
	if f.originDecorated() { // most caches consume the header, so only the origin shows it
		return f.Origin.Response.NoStoreOverride()
	}
	return ""
}
