package run

import (
	"context"
	"time"

	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/probe"
	"botscent/report"
)

// Check checks one page. The result is cleaned and ready to print; it means nothing if ctx ended.
func (r *Runner) Check(ctx context.Context, job Job) report.Result {
	began := time.Now()
	return r.Conclude(job, r.Observe(ctx, job), began)
}

// Observe takes every step of a check, after starting any server of the job's. Chrome starts and the project is scanned meanwhile.
func (r *Runner) Observe(ctx context.Context, job Job) checks.Observations {
	// A port that was checked can turn out not to be the started site.
	for changes := 0; ; changes++ {
		seen := r.observe(ctx, r.Serve(ctx, job))
		if job.Server == nil || changes == maxSiteChanges || ctx.Err() != nil || !job.Server.hasMoved(ctx, seen.Server) {
			return seen
		}
	}
}

func (r *Runner) observe(ctx context.Context, job Job) checks.Observations {
	var steps []Step
	if job.URL != nil {
		steps = BeforeChrome(job)
	}
	if r.UsesBrowser(job) && job.served.Failure == nil {
		steps = append(steps, WithChrome()...)
		if !job.PeopleOnly { // it is then likely to get the page itself
			job.tab = r.Tab(ctx, job, job.URL)
			defer job.tab.Close()
		}
	}
	scanned, seen := r.Scan(ctx, job), r.Begin(job)
	r.Take(ctx, job, &seen, append(steps, CleanUp)...)
	if job.Opened != nil {
		job.stage("scanning the project")
	}
	seen.Project = scanned()
	return seen
}

// Begin returns the observations of a job of which nothing has been seen yet.
func (r *Runner) Begin(job Job) checks.Observations {
	seen := checks.Observations{Server: job.served, Asked: checks.Asked{
		Expect: job.Expect, EndsAt: job.EndsAt, Guarded: job.Guarded, Wait: job.Wait, Timeout: r.config.Timeout,
		NoDeep: job.Depth == options.DeepNever && !job.PeopleOnly, PeopleOnly: job.PeopleOnly, Known: job.Known,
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
