package crawl

import (
	"context"
	"net/url"

	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/probe"
)

// maxRefreshes ends start pages that refresh to each other.
const maxRefreshes = 5

// startPage is what the start page has shown, for the sake of the others.
type startPage struct {
	// guards are the visits of --guarded, which count for every page.
	guards checks.Visits
	// wasHeld says that a cache held it, whether or not that cache shows its hits.
	wasHeld bool
	// testedCache says that the check got an entry at the page itself, and takesQueries that an unused URL gave the page.
	testedCache, takesQueries bool
	// What the start page does from the first is no sign of a lost session.
	asksPassword bool
	rebuff       rebuff
}

// checkStart checks the start page, whatever it is, and finds the first pages. It reports whether there is a site behind it.
func (c *crawl) checkStart(ctx context.Context) bool {
	first := c.reachStart(ctx)
	if first == nil {
		c.noteMissed("The start page redirects to what seems to act, so nothing was checked. Renew any session, or start at another page.")
		return false
	}
	if !first.seen.Reached() {
		c.gaps.missedPages.Store(true)
		c.record(ctx, first)
		return false
	}
	seen, final := first.seen, first.seen.PageVisit().Response
	c.origin, c.home = probe.OriginOf(final.URL), final.URL.Scheme+"://"+final.URL.Host
	c.job = c.jobAt(final.URL)
	c.job.Pace, c.job.PeopleOnly, c.job.Known = c.pace, true, seen.CacheTraits()
	c.start = startPage{
		guards:  seen.Visits.Where(func(v checks.Visit) bool { return v.At == checks.AtGuard }),
		wasHeld: seen.Visits.Has(checks.IsReload), testedCache: seen.Visits.Has(checks.ByCheck, checks.ToPage, checks.GotEntry),
		takesQueries: takesQueries(seen), asksPassword: asksPassword(final),
	}
	c.start.rebuff = c.rebuffOf(final.URL, final)
	if c.start.wasHeld && !c.start.testedCache && !final.Hit() && c.job.Known == (checks.CacheTraits{}) {
		c.job.Known.IgnoresQueries = c.holdsEveryQuery(ctx)
	}
	first.job, first.shown = c.job, c.home+pathOf(asLinked(final.URL))
	c.frontier.start(pathOf(asLinked(final.URL)), pathOf(final.URL))
	c.isIncluded(final.URL)
	c.watchSession(c.given.URL, final)
	c.learnFrom(first)
	c.sortIntoKind(ctx, first, shapeOf(final))

	links := c.linksOf(ctx, final) // first, so that no sitemap leads to what one of them shows to act
	c.discover(ctx, final.Sitemaps())
	c.offerLinks(links)
	if next := refreshOf(final); next != nil {
		c.offerTarget(next)
	}
	return true
}

// holdsEveryQuery tells whether a cache that shows no hits ignores queries: the start page got an entry at its
// first unused URL, and gets none at a second. Every other page would otherwise seem to lack the server half.
func (c *crawl) holdsEveryQuery(ctx context.Context) bool {
	again := c.askOnce(ctx, c.jobFor(c.job.URL), checks.Request{As: checks.AsCheck, At: checks.AtUnused, URL: checks.NewUnusedURL(c.job.URL)})
	return again.GotPage() && !again.Decorated()
}

// reachStart takes the steps of a single check before anything has warmed the page, and again where a refresh
// leads, unless the first leaked. It keeps no pace, since a deploy that --wait is waiting for may answer 503.
// It returns nil if the page leads to what acts.
func (c *crawl) reachStart(ctx context.Context) *page {
	follows := func(next *url.URL) bool {
		acts := c.actions.URLActs(next) && !c.actions.URLActs(c.given.URL)
		if acts {
			c.gaps.actions.add(pathOf(next))
		}
		return !acts
	}
	for job, refreshes := c.given, 0; ; refreshes++ {
		job.Depth, job.Follows = options.DeepAlways, follows
		first := &page{job: job, seen: c.runner.Begin(job), shown: probe.Display(job.URL), isStart: true}
		c.take(ctx, job, &first.seen, append(run.BeforeChrome(job), run.CleanUp)...)
		for _, visit := range first.seen.Visits {
			c.pace.count(visit.Visit)
		}
		answer := first.seen.PageVisit().Response
		if answer == nil {
			return first
		}
		next := refreshOf(answer)
		if answer.Unfollowed != nil || next != nil && !follows(next) {
			return nil
		}
		if next == nil || !first.seen.Reached() || first.seen.Leaks() || refreshes == maxRefreshes {
			return first
		}
		job = c.jobAt(next)
	}
}

// jobAt returns the job for a page that the start page led to. Credentials are for the origin that the user named, and no other.
func (c *crawl) jobAt(page *url.URL) run.Job {
	job := c.given
	job.URL, job.Supplied = page, c.given.Credentials().For(page)
	job.Wait, job.Expect, job.EndsAt, job.OnStage, job.OnRetry = 0, "", "", nil, nil
	return job
}
