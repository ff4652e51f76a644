package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/report"
)

// pageFlags are those of a command that checks one page.
type pageFlags struct {
	site        siteFlags
	server      serverFlags
	fix         fixFlags
	running     runnerFlags
	output      output
	interactive bool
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

type checkCommand struct{ pageFlags }

func (c *checkCommand) define(cmd *cobra.Command) {
	cmd.Use, cmd.Short = "check [url]", "test one page, and the project in this folder"
	cmd.Long = `Requests the page as an agent and as a person, opens it in Chrome and scans the project, then
gives fourteen checks an outcome each. With --dev or --start it runs the site itself.
Exit code: 0 installed, 1 broken, 2 unverified, 64 usage error.`
	cmd.Example = `  botscent check --dev --fix --install
  botscent check http://localhost:3000/
  botscent check /pricing --start 'npm run build && npm start'
  botscent check https://shop.example/ --origin https://origin.shop.example/
  botscent check https://api.example/ --no-browser --require server-half
  botscent check "$PREVIEW" --header-env x-vercel-protection-bypass=BYPASS --wait 2m`
	c.defineFor(cmd, options.Check)
}

func (c *checkCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	job, err := c.prepare(ctx, system, operands)
	if err != nil {
		return 0, err
	}
	return c.checkPage(ctx, system, job)
}

// prepare finds every usage error in the site's options before the first request.
func (c *checkCommand) prepare(ctx context.Context, system System, operands []string) (job run.Job, err error) {
	if len(operands) > 1 {
		return job, errors.New("check takes one URL: quote a value that has spaces, or list several sites for botscent sweep")
	}
	site, err := c.readSite(operands)
	if err != nil {
		return job, err
	}
	if site.URL == nil && c.fix.on && site.Only == nil {
		site.Only = []report.ID{report.Stack, report.Adapters}
		if err := site.Validate(); err != nil {
			return job, err
		}
	}
	// Otherwise a gate whose variable for the URL is unset would pass.
	if chosen := (checks.Selection{Only: site.Only}); site.URL == nil && (chosen.Needs(checks.ByHTTP) || chosen.Needs(checks.ByBrowser)) {
		return job, needsURL("check", site)
	}
	if c.fix.on && site.Project == "" && catalog.Scanner().HoldsProjects(".") {
		site.Project = "."
	}
	return newJob(ctx, system, site)
}

// begin finds the last usage errors, makes the runner, and gives the job any server to start. Call finish after the output, since cleaning up takes a moment.
func (f *pageFlags) begin(ctx context.Context, system System, job *run.Job) (runner *run.Runner, finish func(), err error) {
	if err := cmp.Or(f.fix.validate(*job), f.validateView(system)); err != nil {
		return nil, nil, err
	}
	if err := f.output.prepare(ctx, system, *job); err != nil {
		return nil, nil, err
	}
	runner, closeRunner, err := f.running.start(system, !job.NoBrowser)
	if err != nil {
		return nil, nil, err
	}
	if err := f.server.prepare(ctx, system, runner, job); err != nil {
		closeRunner()
		return nil, nil, err
	}
	return runner, func() {
		if closeRunner(); job.Server != nil {
			job.Server.Stop()
		}
	}, nil
}

// checkPage is all that check and demo do once they have their job.
func (f *pageFlags) checkPage(ctx context.Context, system System, job run.Job) (report.ExitCode, error) {
	runner, finish, err := f.begin(ctx, system, &job)
	if err != nil {
		return 0, err
	}
	defer finish()
	if f.interactive {
		return f.view(ctx, system, runner, job, nil)
	}
	if job.URL != nil && f.output.command == options.Check {
		f.output.past.readEarly(system, job)
	}
	result := f.checkWithProgress(ctx, system, runner, job)
	if ctx.Err() != nil {
		system.sayLeak(result)
		return 0, ctx.Err()
	}
	tellLastLines(system, runner, job, result)
	return result.Exit, f.output.result(system, job, f.output.pastOfCheck(system, job, result))
}

func (f *pageFlags) checkWithProgress(ctx context.Context, system System, runner *run.Runner, job run.Job) report.Result {
	progress := system.progressLine()
	defer progress.show("")
	job = system.narrating(job, progress)
	if !f.fix.on {
		return runner.Check(ctx, job)
	}
	began := time.Now()
	var seen checks.Observations
	run := f.fix.start(ctx, system, job, f.output.json, func(remedy report.Repair) report.Repair {
		progress.show("")
		return report.Clean(remedy, runner.Secrets(job, seen))
	})
	if job.Server != nil {
		run.InstallFirst(ctx, job.Selection(began))
		runner.ForgetScans()
	}
	seen = runner.Observe(ctx, job)
	return run.Concluded(runner, job, run.Fix(ctx, runner, job, seen), began)
}

// sayLeak is for a result that an interrupt keeps from being shown: its run may have left an entry that needs a purge.
func (s System) sayLeak(result report.Result) {
	if leak := result.Check(report.Cache); leak.Code == report.CacheLeak {
		s.say("before the interrupt, %s was seen to leak: %s", result.URL, leak.Observed)
		s.say("%s", leak.Fix.Text)
	}
}
