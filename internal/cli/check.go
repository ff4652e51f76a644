package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"botscent/internal/checks"
	"botscent/internal/options"
	"botscent/internal/pipeline"
	"botscent/probe"
	"botscent/report"
)

type checkCommand struct {
	site    siteFlags
	running runnerFlags
	output  output
}

func (c *checkCommand) define(cmd *cobra.Command) {
	cmd.Use, cmd.Short = "check <url>", "test one page, and the project in this folder"
	cmd.Long = `Requests the page twice, opens it in Chrome and scans the project, then gives fourteen
checks an outcome each. Exit code: 0 installed, 1 broken, 2 unverified, 64 usage error.`
	cmd.Example = `  botscent check http://localhost:3000/
  botscent check https://shop.example/ --origin https://origin.shop.example/ --deep
  botscent check https://api.example/ --no-browser --require server-half
  botscent check "$PREVIEW" --header-env x-vercel-protection-bypass=BYPASS --wait 2m`
	c.site.define(cmd, options.Check)
	c.running.define(cmd)
	c.output.define(cmd, options.Check)
}

func (c *checkCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	job, err := c.prepare(ctx, system, operands)
	if err != nil {
		return 0, err
	}
	return checkPage(ctx, system, job, &c.running, &c.output)
}

// prepare finds every usage error in the site's options before the first request.
func (c *checkCommand) prepare(ctx context.Context, system System, operands []string) (job pipeline.Job, err error) {
	var site options.Site
	switch len(operands) {
	case 0:
	case 1:
		if site.URL, err = probe.ParseURL(operands[0]); err != nil {
			return job, err
		}
	default:
		return job, errors.New("check takes one URL: quote a value that has spaces, or list several sites for botscent sweep")
	}
	if err := c.site.fill(&site); err != nil {
		return job, err
	}
	// Otherwise a gate whose variable for the URL is unset would pass.
	if chosen := (checks.Selection{Only: site.Only}); site.URL == nil && (chosen.Needs(checks.ByHTTP) || chosen.Needs(checks.ByBrowser)) {
		return job, errors.New("check needs a URL, as in botscent check http://localhost:3000/")
	}
	return newJob(ctx, system, site)
}

// checkPage is all that check and demo do once they have their job.
func checkPage(ctx context.Context, system System, job pipeline.Job, running *runnerFlags, out *output) (report.ExitCode, error) {
	if err := out.prepare(ctx, system, job); err != nil {
		return 0, err
	}
	runner, finish, err := running.start(system, !job.NoBrowser)
	if err != nil {
		return 0, err
	}
	defer finish() // the result comes first; cleaning up takes a moment
	result, err := checkWithProgress(ctx, system, runner, job)
	if err != nil {
		return 0, err
	}
	return result.Exit, out.result(system, job, result)
}

func checkWithProgress(ctx context.Context, system System, runner *pipeline.Runner, job pipeline.Job) (report.Result, error) {
	progress := system.progressLine()
	defer progress.show("")
	job.OnStage = progress.show
	job.OnRetry = func(state string) {
		progress.show("")
		system.say("%s", state)
	}
	result := runner.Check(ctx, job)
	return result, ctx.Err()
}
