package checks

import (
	"strings"

	"botscent/probe"
	"botscent/report"
)

var (
	cacheLeak = fault(report.Cache, report.CacheLeak, peopleMarked,
		"A shared cache stored an agent's response in spite of no-store, and serves it to people.",
		"Make the cache honour no-store, then purge any page that holds an entry.")
	cachePersonRefused = doubt(report.Cache, "cache-person-refused", leakUntested,
		"Only a person's response can show a leak, and the site's protection refused the check's requests as one.",
		letPeopleThrough)
	cacheWarm = doubt(report.Cache, "cache-warm", leakUntested,
		"The cache already held a copy without an entry, which hides what it would do with an agent's response.",
		"Let the user agent botscent-check and an unknown query parameter through, then run the check again.")
	cacheIgnoresQueries = doubt(report.Cache, "cache-ignores-queries", leakUntested,
		"The cache leaves the query out of its key, so no request can get past its stored copy.",
		purgeAndRetry)
	cacheSkipsQueries = doubt(report.Cache, "cache-skips-queries", leakUntested,
		"The cache holds a person's copy of the page, ignores a reload, and does not store an agent's answer to a URL with a query. So nothing showed what it does with an entry.",
		purgeAndRetry)
	cacheQueryRedirected = doubt(report.Cache, "cache-deep-redirected", leakUntested,
		"The site redirects an unknown query away, so no request can get past a stored copy.",
		purgeAndRetry)
	cacheOverride = doubt(report.Cache, "cache-override-header", leakPossible,
		"A header on the response with the entry takes precedence over no-store at a CDN, which may then store the entry. No leak was seen yet.",
		"Leave the header off responses that have an entry.")
)

// cache: the harm to guard against is a stored entry in a person's copy.
func cache(f facts) report.Finding {
	switch leak := f.leak.Response; {
	case leak != nil:
		return f.leakCause().fixedBy("%s", f.cacheFix(leak)).seen("a person got %s%s%s", f.storedSign(leak), f.via(leak), f.leakAftermath())
	case !f.reached:
		return notReached()
	case !f.Visits.Has(ByPerson, f.GotSamePage):
		return f.unserved(cachePersonRefused)
	case f.decorated == nil:
		return cacheWithoutEntry(f)
	case f.decorated.NoStoreOverride() != "":
		return cacheOverride.seen("the response with the entry also has %s", f.decorated.NoStoreOverride())
	case f.personFollowed(f.Visits.First(ToPage, GotEntry, func(v Visit) bool { return !ByPerson(v) })):
		return pass("the check's entry did not reach the next visitor")
	default:
		return cacheAtUnusedURL(f)
	}
}

// personFollowed reports whether a person got the page after this visit, at the same kind of URL.
func (f facts) personFollowed(agent Visit) bool {
	return f.Visits.After(agent.Response).Has(ByPerson, f.GotSamePage, func(v Visit) bool { return v.At == agent.At })
}

// cacheAtUnusedURL is for a page at which no agent got an entry. The unused URL stands for it only if the cache treats both alike.
func cacheAtUnusedURL(f facts) report.Finding {
	switch {
	case !f.personFollowed(f.Visits.First(ByCheck, ToUnused, GotEntry)):
		return f.unserved(cachePersonRefused)
	case f.skipsQueries():
		return cacheSkipsQueries.seen("a cache holds the page, and steps aside for an agent at an unused URL, so nothing was tested")
	case f.Asked.Known.SkipsQueries || f.Asked.Known.IgnoresQueries:
		return cacheSkipsQueries.because("An unused URL does not show what this site's cache does with an entry, and no agent asked for the page itself.").
			fixedBy("Correct any leak that was found. Otherwise purge this page, and check it alone with botscent check.").seen("an unused URL does not test this cache")
	case !f.Asked.PeopleOnly && !f.GotSamePage(f.control()):
		return cacheWarm.seen("a cache holds the page, and was not seen to store an unused URL: %s", refusal(f.control()))
	default:
		return pass("an entry was offered to the cache, and did not reach the next visitor%s", f.via(f.decorated))
	}
}

// cacheWithoutEntry is for a run in which the check got no entry. That is fine unless a cache may be why.
func cacheWithoutEntry(f facts) report.Finding {
	own := f.Own.Response
	bypass, bypassed := f.bypass(true)
	switch {
	case bypassed && f.ignoresQueries():
		// No purge gets past what only looks like a cache.
		return cacheIgnoresQueries.because("%s", bypass.Cause).fixedBy("%s", bypass.Fix).seen("the page is served without the server half, so nothing was tested")
	case f.ignoresQueries():
		return cacheIgnoresQueries.seen("even a new query got a stored copy%s: the cache ignores queries, so that tested nothing", hitWords(f.fresh))
	case f.Asked.Known.IgnoresQueries:
		return cacheIgnoresQueries.seen("the cache of this site ignores queries, so nothing was tested")
	case f.Asked.Known.Leaks:
		return cacheIgnoresQueries.because("Another page of this site leaks. Either its cache leaves the query out of its key and answered with a person's copy, or the server half skips this page.").
			fixedBy("Correct the cache that leaks, then check this page again.").seen("even a new URL got no entry, so that tested nothing")
	case f.fresh != nil:
		return pass("no entry reached a person; even a new URL had none to store")
	case ByCheck(f.Own) && !f.storedWithoutEntry(own):
		return pass("no entry reached a person; the check's own response had none to store")
	case f.queryRedirected():
		return cacheQueryRedirected.seen("a redirect dropped the new query, so that tested nothing")
	case !ByCheck(f.Own):
		return f.leftOutByNoDeep(cacheWarm.because("The check's own request did not get the page, so no entry was offered to a cache.").seen("nothing was tested"))
	default:
		return f.leftOutByNoDeep(cacheWarm.seen("a cache answered the check with no entry%s, so nothing was tested", hitWords(own)))
	}
}

// queryRedirected reports whether the unused URL led back to itself, or to another page.
func (f facts) queryRedirected() bool {
	first := f.Visits.First(ByCheck, ToUnused)
	return f.fresh == nil && first.Response != nil && (first.GotPage() || first.Response.Unfollowed != nil)
}

func (f facts) leakCause() Problem {
	switch {
	case f.decorated != nil && !f.decorated.NoStore():
		return cacheLeak.because("The agent's response has lost its no-store, so a shared cache stored it and serves it to people.")
	case f.mergedOnRevalidation():
		return cacheLeak.because("When an agent's request makes the cache ask whether its copy is current, the origin answers 304 with the agent's entry. The cache merges that into its copy, and serves it to people.")
	case f.overrideHeader() != "":
		return cacheLeak.because("The %s header overrides no-store, so a shared cache stored an agent's response and serves it to people.", f.overrideHeader())
	default:
		return cacheLeak
	}
}

// leakAftermath says how the run left the page that people get.
func (f facts) leakAftermath() string {
	var paths []string
	for _, page := range f.StillLeaking() {
		paths = append(paths, probe.SentPath(&page))
	}
	switch {
	case len(paths) == 1 && f.Own.Response != nil && paths[0] == probe.SentPath(f.Own.Response.URL):
		return "; the page itself still has one"
	case len(paths) > 0:
		return "; people still get one at " + strings.Join(paths, ", ")
	case f.Visits.Has(ToPage, f.IsLeak):
		return "; a forced reload removed it from the page"
	default:
		return ""
	}
}

func (f facts) overrideHeader() string {
	// Most caches consume the header, so that only the origin shows it.
	for _, response := range []*probe.Response{f.decorated, f.Origin.Response} {
		if response != nil && response.Decorated() && response.NoStoreOverride() != "" {
			return response.NoStoreOverride()
		}
	}
	return ""
}
