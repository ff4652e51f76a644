package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"botscent/internal/checks"
	"botscent/internal/cli/interactive"
	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/internal/run/crawl"
	"botscent/probe"
	"botscent/report"
)

func (f *pageFlags) validateView(system System) error {
	switch {
	case !f.interactive:
		return nil
	case f.output.json || f.fix.on:
		return errors.New("--interactive has no JSON, and repairs with its key f: leave out --json and --fix")
	case !system.isTerminal() || system.Getenv("TERM") == "dumb":
		return errors.New("--interactive needs a terminal for its input and its output: leave it out in a pipe or in CI")
	default:
		return nil
	}
}

// viewed is a page, or with crawler a site, behind the interactive view. It implements interactive.Site.
type viewed struct {
	system  System
	output  *output
	runner  *run.Runner
	job     run.Job
	crawler *crawl.Crawler

	// seen is what the last check observed; in a crawl, that of the page whose remedy was drafted.
	seen    checks.Observations
	seenJob run.Job
	crawled report.Crawl
	// leave writes the last result that was whole, and is nil until there is one.
	leave func(System) (report.ExitCode, error)
}

// view runs the interactive view, and leaves the last result on the screen.
func (f *pageFlags) view(ctx context.Context, system System, runner *run.Runner, job run.Job, crawler *crawl.Crawler) (report.ExitCode, error) {
	var warnings bytes.Buffer // they would tear the view
	site := &viewed{system: system, output: &f.output, runner: runner, job: job, crawler: crawler}
	site.system.Stderr = &warnings
	title := "botscent check"
	if crawler != nil {
		title = "botscent crawl"
	}
	if job.URL != nil {
		title += " " + runner.Secrets(job, checks.Observations{}).Clean(probe.Display(job.URL), maxMessage)
	}
	terminal := interactive.Terminal{Keys: system.Stdin, Screen: underlying(system.Stdout), Environ: system.Environ(), Colour: system.style().Colour}
	if err := interactive.Run(ctx, terminal, title, site); err != nil {
		return 0, fmt.Errorf("the terminal cannot show the view (%w): leave out --interactive", err)
	}
	fmt.Fprint(system.Stderr, warnings.String())
	if site.leave == nil {
		system.say("left before the first result")
		return report.ExitUnverified, nil
	}
	return site.leave(system)
}

func (v *viewed) Check(ctx context.Context, deep bool, progress func(string)) report.Result {
	v.runner.ForgetScans()
	job, began := v.job, time.Now()
	if job.OnStage, job.OnRetry = progress, progress; deep {
		job.Depth = options.DeepAlways
	}
	if v.crawler == nil {
		v.seen, v.seenJob = v.runner.Observe(ctx, job), job
		return v.concluded(ctx, v.runner.Conclude(job, v.seen, began))
	}
	v.crawler.OnProgress = func(now crawl.Progress) { progress(progressWords(now)) }
	crawled := v.crawler.Run(ctx, job)
	if ctx.Err() == nil {
		v.crawled = v.output.pastOfCrawl(v.system, job, crawled, true)
		v.leave = func(system System) (report.ExitCode, error) {
			tellLastLines(system, v.runner, job, v.crawled.Result)
			return v.crawled.Exit, v.output.crawl(system, job, v.crawled)
		}
	}
	return v.crawled.Result
}

func (v *viewed) concluded(ctx context.Context, result report.Result) report.Result {
	if ctx.Err() == nil {
		result = v.output.pastOfCheck(v.system, v.job, result)
		v.leave = func(system System) (report.ExitCode, error) {
			tellLastLines(system, v.runner, v.job, result)
			return result.Exit, v.output.result(system, v.job, result)
		}
	}
	return result
}

func (v *viewed) Remedy(ctx context.Context, id report.ID) (report.Repair, bool) {
	if v.job.Opened == nil || v.crawler != nil && !v.observeProblem(ctx, id) {
		return report.Repair{}, false
	}
	run := newRepair(v.system, v.job)
	switchedOff := run.Dry
	run.Dry, run.Only, run.Approve = true, id, func(report.Repair) bool { return true }
	run.Mend(ctx, v.seen, v.job.Selection(time.Now()))
	drafts := run.Concluded(v.runner, v.seenJob, v.seen, time.Now()).Remedies
	if len(drafts) == 0 {
		return report.Repair{}, false
	}
	if switchedOff {
		drafts[0].State, drafts[0].Reason = report.Refused, writesOff
	}
	return drafts[0], true
}

// observeProblem checks one page that has the problem, as sparingly as the crawl did, which keeps no answers.
func (v *viewed) observeProblem(ctx context.Context, id report.ID) bool {
	at := slices.IndexFunc(v.crawled.Problems, func(p report.Problem) bool { return p.ID == id && p.Remedy != nil })
	if at < 0 {
		return false
	}
	page, err := probe.ParseURL(v.crawled.Problems[at].Pages[0])
	if err != nil {
		return false
	}
	job := v.job
	job.URL, job.Supplied, job.PeopleOnly, job.Expect, job.EndsAt, job.Origin = page, job.Credentials().For(page), true, "", "", nil
	v.seen, v.seenJob = v.runner.Observe(ctx, job), job
	return true
}

func (v *viewed) Apply(ctx context.Context, shown report.Repair, progress func(string)) (report.Result, report.Repair) {
	run, began := newRepair(v.system, v.job), time.Now()
	run.Only, run.Approve = shown.ID, func(drafted report.Repair) bool { return drafted.Diff == shown.Diff }
	v.seenJob.OnStage = progress
	v.seen = run.Fix(ctx, v.runner, v.seenJob, v.seen)
	result := run.Concluded(v.runner, v.seenJob, v.seen, began)
	result.Remedies = slices.DeleteFunc(result.Remedies, func(repair report.Repair) bool { return repair.State == report.NeedsYes })
	shown.State, shown.Reason = report.Refused, "the project has changed since the diff was shown, so press f again"
	if len(result.Remedies) > 0 {
		shown = result.Remedies[0]
	}
	if v.crawler != nil {
		return v.Check(ctx, false, progress), shown
	}
	return v.concluded(ctx, result), shown
}
