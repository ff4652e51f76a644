package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"botscent/internal/cli/interactive"
	"botscent/internal/cli/options"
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

// viewed is a session behind the interactive view. It implements interactive.Site.
type viewed struct {
	session
	// last is the last result that was whole, or nil.
	last *report.Result
}

// view runs the interactive view, and leaves the last result on the screen.
func (s *session) view(ctx context.Context) (report.ExitCode, error) {
	var warnings bytes.Buffer // they would tear the view
	system, site := s.system, &viewed{session: *s}
	site.system.Stderr = &warnings
	title := "botscent check"
	if s.job.Crawl {
		title = "botscent crawl"
	}
	if s.job.URL != nil {
		title += " " + s.runner.Secrets(s.job, s.seen).Clean(probe.Display(s.job.URL), maxMessage)
	}
	terminal := interactive.Terminal{Keys: system.Stdin, Screen: underlying(system.Stdout), Environ: system.Environ(), Colour: system.style().Colour}
	if err := interactive.Run(ctx, terminal, title, site); err != nil {
		return 0, fmt.Errorf("the terminal cannot show the view (%w): leave out --interactive", err)
	}
	fmt.Fprint(system.Stderr, warnings.String())
	if site.last == nil {
		system.say("left before the first result")
		return report.ExitUnverified, nil
	}
	return s.publish(*site.last)
}

func (v *viewed) Check(ctx context.Context, deep bool, progress func(string)) report.Result {
	v.runner.ForgetScans()
	job := v.job
	job.OnStage, job.OnRetry = progress, progress
	if deep {
		job.Depth = options.DeepAlways
	}
	return v.keep(ctx, v.check(ctx, job))
}

// keep saves a result, unless the user left while it was being made.
func (v *viewed) keep(ctx context.Context, result report.Result) report.Result {
	if ctx.Err() != nil {
		v.system.sayLeak(result)
		return result
	}
	v.last = new(v.output.withPast(ctx, v.system, v.job, result))
	return *v.last
}

func (v *viewed) Remedy(ctx context.Context, id report.ID) (report.Repair, bool) {
	if v.job.Opened == nil || v.job.Crawl && !v.observeProblem(ctx, id) {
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
	if v.last == nil {
		return false
	}
	at := slices.IndexFunc(v.last.Problems, func(p report.Problem) bool { return p.ID == id && p.Remedy != nil })
	if at < 0 {
		return false
	}
	page, err := probe.ParseURL(v.last.Problems[at].Pages[0])
	if err != nil {
		return false
	}
	job := v.job
	job.URL, job.Supplied, job.PeopleOnly, job.Expect, job.EndsAt, job.Origin = page, job.Credentials().For(page), true, "", "", nil
	v.observe(ctx, job)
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
	if v.job.Crawl {
		return v.Check(ctx, false, progress), shown
	}
	return v.keep(ctx, result), shown
}
