package crawl

import (
	"net/url"

	"botscent/probe"
	"botscent/report"
)

// refreshOf returns the other page to which a browser goes at once, or nil. It is how a static site redirects.
func refreshOf(answer *probe.Response) *url.URL {
	if !answer.IsPage() || answer.Content() != probe.HTML {
		return nil
	}
	if next := answer.Refresh(); next != nil && !isSamePage(next, answer.URL) {
		return next
	}
	return nil
}

// redirect says why a URL that leads elsewhere is left out.
func (c *crawl) redirect(from string, to *url.URL) report.LeftOut {
	left := report.LeftOut{URL: from, Reason: report.Redirects, To: probe.Display(to)}
	if probe.OriginOf(to) != c.origin {
		left.Reason = report.LeadsToOtherSite
	}
	return left
}

// offerTarget keeps the query of a redirect's target, since the page may not exist without it. Of the queries that
// name no content, c.targets takes the first for each page: a sign-in page gets another from every page that it guards.
func (c *crawl) offerTarget(target *url.URL) {
	target = probe.WithoutSession(target)
	if !probe.HasOnlyContentQuery(target) {
		if !c.mayAsk(target) || c.frontier.knows(pathOf(target)) {
			return
		}
		if _, hasOne := c.targets.LoadOrStore(pageName(target), target.RawQuery); hasOne {
			return
		}
	}
	c.offer(target)
}

// shown is a page's URL in the result. A redirect's query may hold a token, unlike one that the site published.
func (c *crawl) shown(page *url.URL) string {
	if query, isTarget := c.targets.Load(pageName(page)); isTarget && query == page.RawQuery {
		return pageName(page)
	}
	return c.home + pathOf(page)
}
