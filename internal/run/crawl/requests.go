package crawl

import (
	"context"
	"io"
	"net/url"

	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/probe"
)

const (
	// maxRehearsals is how often the agent's side is tried while the site turns it away and serves the start page.
	maxRehearsals = 3
	// maxTries, of two requests each, let a page outlast any outage that the crawl itself waits for.
	maxTries = maxPausesInARow/2 + 1
)

// take is Runner.Take, and keeps the cookies that it meets.
func (c *crawl) take(ctx context.Context, job run.Job, seen *checks.Observations, steps ...run.Step) {
	before := len(seen.Visits)
	c.runner.Take(ctx, job, seen, steps...)
	c.keepCookies(seen.Visits[before:])
}

// jobFor returns the job for one page, whose redirects are followed only to what the crawl may ask for.
func (c *crawl) jobFor(page *url.URL) run.Job {
	job := c.job
	job.URL = page
	job.Follows = func(next *url.URL) bool {
		if checks.IsUnused(next) { // a robots.txt that disallows queries does not mean ours
			return c.mayFollow(next) && (isSamePage(next, page) || c.mayAsk(withoutQuery(next)))
		}
		return pathOf(next) == pathOf(page) && c.mayFollow(next) || c.mayAsk(next)
	}
	if job.Origin != nil {
		job.Origin = new(*job.Origin)
		job.Origin.Path, job.Origin.RawPath, job.Origin.RawQuery = page.Path, page.RawPath, page.RawQuery
	}
	return job
}

// askAsPerson asks again while the whole site pushes back. A try that an interrupt cuts off does not replace the one before.
func (c *crawl) askAsPerson(ctx context.Context, job run.Job) (seen checks.Observations) {
	for try := range maxTries {
		again := c.runner.Begin(job)
		if c.take(ctx, job, &again, run.AskAsPerson); try == 0 || ctx.Err() == nil {
			seen = again
		}
		if !c.wasHeldBack(seen.PageVisit()) {
			break
		}
	}
	return seen
}

// wasHeldBack reports whether a visit met a limit of the whole site, which says nothing of its page.
func (c *crawl) wasHeldBack(visit checks.Visit) bool {
	return isThrottled(visit.Visit) && !c.pace.isClosed(visit.Response.URL)
}

// once is a step of one request, which is not repeated whatever the answer.
func once(request checks.Request) run.Step {
	return run.Step{Name: "person", Next: func(p run.Progress) *run.Request {
		if len(p.Made) > 0 {
			return nil
		}
		return &run.Request{Request: request, NoRetry: true}
	}}
}

// askOnce makes a request that is about the site, and counts for no page.
func (c *crawl) askOnce(ctx context.Context, job run.Job, request checks.Request) probe.Visit {
	seen := c.runner.Begin(job)
	c.take(ctx, job, &seen, once(request))
	return seen.Visits.Last().Visit
}

// fetch gets a file that is no page. follows decides about each redirect.
func (c *crawl) fetch(ctx context.Context, file *url.URL, follows func(*url.URL) bool, read func(io.Reader)) probe.Visit {
	job := c.job
	job.Follows = follows
	visit := c.runner.Fetch(ctx, job, file, read)
	c.keepCookies(checks.Visits{{Visit: visit}})
	return visit
}
