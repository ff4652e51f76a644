package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/internal/run/crawl"
	"botscent/report"
)

// pageFlags are those of check, crawl and demo, which start from one page.
type pageFlags struct {
	site        siteFlags
	server      serverFlags
	fix         fixFlags
	running     runnerFlags
	output      output
	interactive bool
	// jobs is how many requests a crawl makes at once; 0 is its default.
	jobs int
}

func (f *pageFlags) defineFor(cmd *cobra.Command, command options.Commands) {
	if command != options.Demo {
		f.server.define(cmd)
	}
	f.site.define(cmd, command)
	if command != options.Crawl {
		f.fix.define(cmd)
	}
	f.running.define(cmd)
	f.output.define(cmd, command)
	cmd.Flags().BoolVarP(&f.interactive, "interactive", "i", false, "move through the result in the terminal, repair and run again")
}

// readSite returns the site that the flags and the operand, if there is one, describe.
func (f *pageFlags) readSite(operands []string) (site options.Site, err error) {
	if site.URL, err = f.server.readPage(operands); err != nil {
		return site, err
	}
	err = f.site.fill(&site)
	return site, err
}

// session is a check or a crawl whose flags have no mistake. The interactive view runs it more than once.
type session struct {
	*pageFlags
	system System
	runner *run.Runner
	job    run.Job
	// seen is what the last check of a single page observed, and seenJob is that page's job.
	seen    checks.Observations
	seenJob run.Job
}

// test checks or crawls the site, and shows the result. It finds every usage error before the first request.
func (f *pageFlags) test(ctx context.Context, system System, site options.Site) (report.ExitCode, error) {
	job, err := newJob(ctx, system, site)
	if err != nil {
		return 0, err
	}
	if err := cmp.Or(f.fix.validate(job), f.validateView(system)); err != nil {
		return 0, err
	}
	if err := f.output.prepare(ctx, system, job); err != nil {
		return 0, err
	}
	f.running.SideBySide = job.Crawl
	runner, closeRunner, err := f.running.start(system, !job.NoBrowser)
	if err != nil {
		return 0, err
	}
	defer func() { // after the output, since cleaning up takes a moment
		closeRunner()
		if job.Server != nil {
			job.Server.Stop()
		}
	}()
	if err := f.server.prepare(ctx, system, runner, &job); err != nil {
		return 0, err
	}
	s := &session{pageFlags: f, system: system, runner: runner, job: job}
	if f.interactive {
		return s.view(ctx)
	}
	return s.runOnce(ctx)
}

// runOnce prints a crawl also after an interrupt, since the pages so far have their results.
func (s *session) runOnce(ctx context.Context) (report.ExitCode, error) {
	job, progress := s.job, s.system.progressLine()
	job.OnStage = progress.show
	job.OnRetry = func(state string) {
		progress.show("")
		s.system.say("%s", state)
	}
	if job.URL != nil && s.output.command == options.Check {
		s.output.past.readEarly(s.system, job)
	}
	result := s.check(ctx, job)
	progress.show("")
	if ctx.Err() != nil && !job.Crawl {
		s.system.sayLeak(result)
		return 0, ctx.Err()
	}
	return s.publish(s.output.withPast(ctx, s.system, job, result))
}

// check takes the session's job, with an OnStage that shows how far it is.
func (s *session) check(ctx context.Context, job run.Job) report.Result {
	switch {
	case job.Crawl:
		crawler := crawl.Crawler{Runner: s.runner, Jobs: s.jobs, OnProgress: func(now crawl.Progress) {
			job.OnStage(fmt.Sprintf("checked %d of %s known, %s so far", now.Done, report.Plural(now.Known, "page"), report.Plural(now.Problems, "problem")))
		}}
		return crawler.Run(ctx, job)
	case s.fix.on:
		return s.checkAndFix(ctx, job)
	default:
		began := time.Now()
		s.observe(ctx, job)
		return s.runner.Conclude(job, s.seen, began)
	}
}

func (s *session) observe(ctx context.Context, job run.Job) {
	s.seen, s.seenJob = s.runner.Observe(ctx, job), job
}

// sayLines shows a program's output. Its lines go nowhere else, since they can hold anything.
func (s *session) sayLines(lines []string) {
	secrets := s.runner.Secrets(s.job, s.seen)
	for _, line := range lines {
		s.system.say("| %s", secrets.Clean(line, maxMessage))
	}
}

// publish also shows why a started server gave no page.
func (s *session) publish(result report.Result) (report.ExitCode, error) {
	if server := s.job.Server; server != nil && result.Check(report.Reachable).Outcome == report.Fail && len(server.LastLines()) > 0 {
		s.system.say("the server's last lines:")
		s.sayLines(server.LastLines())
	}
	return result.Exit, s.output.result(s.system, s.job, result)
}

// sayLeak is for a result that an interrupt keeps from being shown: its run may have left an entry that needs a purge.
func (s System) sayLeak(result report.Result) {
	if leak := result.Check(report.Cache); leak.Code == report.CacheLeak {
		s.say("before the interrupt, %s was seen to leak: %s", result.URL, leak.Observed)
		s.say("%s", leak.Fix.Text)
	}
}
