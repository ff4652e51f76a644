package crawl

import (
	"net/url"
	"sync"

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

// targets has, for each page, the first query of another sort than content with which a redirect led there. One is
// enough: a sign-in page gets another from every page that it guards.
type targets struct{ byPage sync.Map }

func (t *targets) isFirst(target *url.URL) bool {
	_, known := t.byPage.LoadOrStore(pageName(target), target.RawQuery)
	return !known
}

// has tells a query that may hold a token from one that the site published.
func (t *targets) has(page *url.URL) bool {
	query, known := t.byPage.Load(pageName(page))
	return known && query == page.RawQuery
}

// offerTarget keeps the query of a redirect's target, since the page may not exist without it.
func (c *crawl) offerTarget(target *url.URL) {
	target = probe.WithoutSession(target)
	if probe.HasOnlyContentQuery(target) || c.mayAsk(target) && !c.frontier.knows(pathOf(target)) && c.targets.isFirst(target) {
		c.offer(target)
	}
}

// shown is a page's URL in the result.
func (c *crawl) shown(page *url.URL) string {
	if c.targets.has(page) {
		return pageName(page)
	}
	return c.home + pathOf(page)
}
