package run

import (
	"context"
	"net/url"

	"botscent/browser"
	"botscent/internal/checks"
	"botscent/probe"
	"botscent/report"
)

// WithChrome returns the browser's steps. They come last, since a visit before the others would warm the cache and hide a leak.
func WithChrome() []Step { return []Step{openPage, openUnused, followChrome} }

// openPage has Chrome read the page. Chrome is an agent too, so it keeps to an unused URL wherever the check had to.
var openPage = Step{"browser", "opening the page in Chrome", report.FromBrowser, func(p Progress) *Request {
	if len(p.Made) > 0 || !p.Reached() || p.PageVisit().Response.Content() != probe.HTML {
		return nil
	}
	takesQueries := p.Visits.Has(checks.ToUnused, p.GotSamePage)
	if p.Job.Known.Leaks || takesQueries && (p.Leaks() || p.Job.PeopleOnly && p.GetsEntry() || p.Job.SiteWritesEntries) {
		return ask(checks.AsChrome, checks.AtUnused, checks.NewUnusedURL(p.PageVisit().Response.URL))
	}
	return ask(checks.AsChrome, checks.AtPage, p.Job.URL)
}}

// openUnused tells a hop that removes the entry for browsers from a cache that answered Chrome.
var openUnused = Step{"browser", "opening an unused URL in Chrome", report.FromBrowser, func(p Progress) *Request {
	if p.Asked.NoDeep || p.Visits.Has(checks.ByChrome, checks.ToUnused) || !p.DocumentSeemsStripped() {
		return nil
	}
	return ask(checks.AsChrome, checks.AtUnused, checks.NewUnusedURL(p.PageVisit().Response.URL))
}}

// followChrome asks as a person wherever Chrome may have left its entry: in another copy than the check got, on a
// later use, or at the pages that a script led it through.
var followChrome = Step{"after-browser", "requesting the page after Chrome", report.FromBrowser, func(p Progress) *Request {
	for _, load := range p.Visits {
		if p.Asked.NoDeep || !checks.ByChrome(load) || !mayReachPeople(p, load) {
			continue
		}
		if page := checks.RealURL(load.Response.URL); !p.Made.Has(askedFor(page)) {
			return ask(servedPerson(p), checks.AtPage, page)
		}
	}
	return nil
}}

// mayReachPeople reports whether an agent got an entry that a cache of the site could have stored under a real URL.
func mayReachPeople(p Progress, agent checks.Visit) bool {
	own := p.PageVisit()
	return agent.Decorated() && probe.OriginOf(agent.Response.URL) == probe.OriginOf(own.Response.URL) &&
		(checks.ToPage(agent) || p.Job.Known.IgnoresQueries) && (!own.Decorated() || agent.Response.MayPassCache())
}

// browse returns each load that Chrome made. The last has what it read, and supersedes the others.
func (r *Runner) browse(ctx context.Context, job Job, request checks.Request) (visits checks.Visits) {
	tab := job.tab
	if tab == nil || request.URL != job.URL {
		tab = r.Tab(ctx, job, request.URL)
		defer tab.Close()
	}
	page := tab.Read(ctx)
	for _, load := range page.Loads[:max(len(page.Loads)-1, 0)] {
		earlier := checks.Visit{Request: request, Visit: probe.Visit{Response: load.Response}, Superseded: true}
		earlier.URL = load.URL
		visits = append(visits, earlier)
	}
	if len(visits) > 0 {
		request.URL = page.Loads[len(visits)].URL
	}
	return append(visits, checks.Visit{Request: request, Visit: probe.Visit{Response: page.Document}, Page: &page})
}

// UsesBrowser reports whether the job's page is to be opened in Chrome.
func (r *Runner) UsesBrowser(job Job) bool {
	return r.browser != nil && !job.NoBrowser && job.URL != nil && checks.Selection{Only: job.Only}.Needs(checks.ByBrowser)
}

// Tab starts Chrome if need be, and opens a blank tab for this URL of the job's site in the
// background. The site sees nothing until the tab is read. Call it only if UsesBrowser, and close the result.
func (r *Runner) Tab(ctx context.Context, job Job, page *url.URL) *browser.Pending {
	visit := browser.Visit{URL: page, Credentials: job.Credentials(), Timeout: r.config.Timeout, RealTime: r.config.RealTime, OnIdle: job.OnIdle}
	switch {
	case job.Known.IgnoresQueries:
		visit.Detour = func(next *url.URL) *url.URL {
			r.warm(ctx, job, checks.RealURL(next))
			return next
		}
	case checks.IsUnused(page): // so are the pages that it frames or moves on to
		visit.Detour = checks.KeepUnused(page)
	}
	return r.browser.Prepare(ctx, visit)
}

// warm gives a cache that ignores queries a person's copy of a page that Chrome is about to ask for.
// No URL is unused there, so only that copy keeps Chrome's entry from being stored.
func (r *Runner) warm(ctx context.Context, job Job, page *url.URL) {
	for range usesBeforeStoring {
		r.send(ctx, job, *ask(checks.AsDesktop, checks.AtPage, page))
	}
}
