package crawl

import (
	"context"
	"net/url"
	"sync"

	"botscent/internal/run"
	"botscent/probe"
	"botscent/report"
)

// maxRefreshes ends start pages that refresh to each other.
const maxRefreshes = 5

// refreshOf returns the other page to which a browser goes at once, or nil. It is how a static site redirects.
func refreshOf(answer *probe.Response) *url.URL {
	if !answer.IsPage() || answer.Content() != probe.HTML {
		return nil
	}
	if next := answer.Refresh(); next != nil && probe.Display(next) != probe.Display(answer.URL) {
		return next
	}
	return nil
}

// followRefreshes moves the start page to where its refreshes end.
func (c *crawl) followRefreshes(ctx context.Context, first *page) {
	named := first.job.Credentials()
	for hops := 0; hops < maxRefreshes && first.seen.Reached(); hops++ {
		next := refreshOf(first.seen.PageVisit().Response)
		if next == nil {
			return
		}
		first.job = jobAt(next, first.job, named)
		first.seen, first.shown = c.checkStart(ctx, first.job), probe.Display(next)
	}
}

// jobAt returns the start page's job for a page that it led to. Credentials are for the origin that the user named, and no other.
func jobAt(page *url.URL, job run.Job, named probe.Credentials) run.Job {
	job.URL, job.Supplied = page, named.For(page)
	job.Wait, job.Expect, job.EndsAt, job.OnStage, job.OnRetry = 0, "", "", nil, nil
	return job
}

// redirect says why a URL that leads elsewhere is left out.
func (c *crawl) redirect(from string, to *url.URL) report.LeftOut {
	left := report.LeftOut{URL: from, Reason: report.Redirects, To: probe.Display(to)}
	if probe.OriginOf(to) != c.origin {
		left.Reason = report.LeadsToOtherSite
	}
	return left
}

// targets has, for each path, the first query with which a redirect led there. One is enough: a
// sign-in page gets another from every page that it guards.
type targets struct{ byPath sync.Map }

func (t *targets) isFirst(target *url.URL) bool {
	_, known := t.byPath.LoadOrStore(probe.SentPath(target), target.RawQuery)
	return !known
}

// has tells a query that may hold a token from one that the site published.
func (t *targets) has(page *url.URL) bool {
	query, known := t.byPath.Load(probe.SentPath(page))
	return known && query == page.RawQuery
}

// offerTarget keeps the query of a redirect's target, since the page may not exist without it.
func (c *crawl) offerTarget(target *url.URL) {
	switch {
	case target.RawQuery == "" || !c.mayAsk(target):
		c.offer(bare(target))
	case !c.frontier.knows(pathOf(target)) && c.targets.isFirst(target):
		c.offer(target)
	}
}

// shown is a page's URL in the result.
func (c *crawl) shown(page *url.URL) string {
	if c.targets.has(page) {
		return probe.Display(page)
	}
	return c.home + pathOf(page)
}
