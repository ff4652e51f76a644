package pipeline

import (
	"context"
	"time"

	"botscent/browser"
	"botscent/internal/checks"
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
	if r.UsesBrowser(job) {
		tab = r.Tab(ctx, job, job.URL)
		defer tab.Close()
	}
	scanned := r.Scan(ctx, job)
	seen := r.Begin(job)
	r.Ask(ctx, job, plan, &seen)
	if tab != nil && seen.Reached() && seen.Own.Response.Content() == probe.HTML {
		job.stage("opening the page in Chrome")
		seen.Page = new(tab.Read(ctx))
	}
	if job.Opened != nil {
		job.stage("scanning the project")
	}
	seen.Project = scanned()
	return seen
}

// Begin returns the observations of a job of which nothing has been seen yet.
func (r *Runner) Begin(job Job) checks.Observations {
	seen := checks.Observations{Asked: checks.Asked{Expect: job.Expect, Wait: job.Wait, Timeout: r.config.Timeout}}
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
