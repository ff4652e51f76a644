package run

import (
	"context"
	"time"

	"botscent/browser"
	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/probe"
	"botscent/report"
)

// Check checks one page. The result is cleaned and ready to print; it means nothing if ctx ended.
func (r *Runner) Check(ctx context.Context, job Job) report.Result {
	began := time.Now()
	return r.Conclude(job, r.Observe(ctx, job, CheckPlan(job)), began)
}

// Observe starts Chrome and scans the project while the plan's requests run. Chrome navigates after
// them, so that it cannot fill a cache first.
func (r *Runner) Observe(ctx context.Context, job Job, plan Plan) checks.Observations {
	var tab *browser.Pending
	if r.UsesBrowser(job) && !job.Sparing {
		tab = r.Tab(ctx, job, job.URL)
		defer tab.Close()
	}
	scanned := r.Scan(ctx, job)
	seen := r.Begin(job)
	r.Ask(ctx, job, plan, &seen)
	if r.UsesBrowser(job) && seen.Reached() && seen.Own.Response.Content() == probe.HTML {
		r.Open(ctx, job, tab, &seen)
		r.Ask(ctx, job, afterChromePlan(job, seen), &seen)
	}
	if job.Opened != nil {
		job.stage("scanning the project")
	}
	seen.Project = scanned()
	return seen
}

// Open has Chrome read the page that the requests reached. tab may be nil, or prepared for the job's URL.
func (r *Runner) Open(ctx context.Context, job Job, tab *browser.Pending, seen *checks.Observations) {
	job.stage("opening the page in Chrome")
	// Chrome is an agent too.
	spared := job.Sparing && !seen.CacheIsSafe() || seen.Leaks() && !seen.Person.Decorated()
	if tab == nil || spared {
		page := seen.Own.Response.URL
		if spared {
			page = UnusedURL(page)
		}
		tab = r.Tab(ctx, job, page)
		defer tab.Close()
	}
	seen.Page = new(tab.Read(ctx))
	switch {
	case !seen.DocumentSeemsStripped():
	case checks.IsUnused(seen.Page.Document.URL):
		seen.FreshPage = seen.Page
	case job.Depth != options.DeepNever:
		again := r.Tab(ctx, job, UnusedURL(seen.Own.Response.URL))
		defer again.Close()
		seen.FreshPage = new(again.Read(ctx))
	}
}

// Begin returns the observations of a job of which nothing has been seen yet.
func (r *Runner) Begin(job Job) checks.Observations {
	seen := checks.Observations{Asked: checks.Asked{
		Expect: job.Expect, EndsAt: job.EndsAt, Guarded: job.Guarded, Wait: job.Wait, Timeout: r.config.Timeout,
		Deep: job.Depth == options.DeepAlways, NoDeep: job.Depth == options.DeepNever, Sparing: job.Sparing, OriginLeaks: job.OriginLeaks,
	}}
	if job.URL != nil && len(job.Credentials().Header) > 0 {
		seen.Asked.CredentialsFor = probe.OriginOf(job.URL)
	}
	switch {
	case job.NoBrowser:
		seen.NoBrowser = checks.BrowserDeclined
	case r.browser == nil:
		seen.NoBrowser = checks.BrowserNotFound
	}
	return seen
}
