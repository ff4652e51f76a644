package run

import (
	"net/url"

	"botscent/internal/checks"
	"botscent/report"
)

// CleanUp has the cache fetch a page anew that may hold an entry, and looks whether that has helped.
var CleanUp = Step{"clean-up", "removing the entry from the page", report.FromUnusedURL, func(p Progress) *Request {
	if last := p.Made.Last(); last.CacheControl == checks.ForceReload {
		return ask(last.As, checks.AtPage, last.URL)
	}
	leak := p.Visits.First(checks.ToPage, p.IsLeak, func(leak checks.Visit) bool { return !p.Made.Has(askedFor(leak.URL)) })
	switch {
	case leak.Made():
		return forceReload(leak.As, leak.URL)
	case p.Interrupted && len(p.Made) == 0 && mayHoldEntry(p):
		return forceReload(servedPerson(p), p.Job.URL)
	default:
		return nil
	}
}}

func forceReload(as checks.Identity, page *url.URL) *Request {
	forced := ask(as, checks.AtPage, page)
	forced.CacheControl = checks.ForceReload
	return forced
}

// mayHoldEntry reports whether an agent's answer may be in the page, with no person after it to show that.
// An unused URL counts, since a cache may ignore queries, unless people had the page first.
// So does a first request that was cut short: the cache may still store its answer, which we never saw.
func mayHoldEntry(p Progress) bool {
	last := p.Visits.Last(func(v checks.Visit) bool {
		if checks.ByPerson(v) {
			return checks.ToPage(v) && answered(v)
		}
		return checks.ToPage(v) || checks.ToUnused(v) && !p.Job.PeopleOnly
	})
	if own := p.PageVisit(); checks.ByChrome(last) && own.Decorated() && !own.Response.MayPassCache() {
		return false // the pair has shown that no cache keeps one
	}
	return last.Made() && !checks.ByPerson(last) && (p.GetsEntry() || last.Connected && !p.Visits.Has(checks.ByCheck, answered))
}

func answered(v checks.Visit) bool { return v.Response != nil }
