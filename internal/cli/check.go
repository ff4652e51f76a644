package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"botscent/internal/pipeline"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/report"
)

type checkCommand struct {
	job           pipeline.Job
	project, base string
	headers       headerFlags
	running       runFlags
	format        formatFlags
	junit         junitFile
}

func (c *checkCommand) define(flags *pflag.FlagSet) (about, examples string) {
	parsed(flags, "origin", "also request this `url` directly, to find a hop that removes Server-Timing", func(typed string) (err error) {
		c.job.Origin, err = probe.ParseURL(typed)
		return err
	})
	flags.BoolVar(&c.job.Deep, "deep", false, "test the cache even when it is warm, with a URL that it has not seen")
	parsed(flags, "project", "scan the project in this `folder` (default: the current one, if it is a project)", text(&c.project))
	parsed(flags, "base", "compare the proxy with this git `revision` (default HEAD)", text(&c.base))
	flags.StringArrayVar(&c.headers.literal, "header", nil, "send this `'Name: value'` to the site, and nowhere else; repeatable")
	flags.StringArrayVar(&c.headers.fromVariables, "header-env", nil, "like --header, with the value from a variable: `Name=VARIABLE`")
	c.running.define(flags)
	parsed(flags, "wait", "repeat the first request for up to this `time`, until the page is reached", duration(&c.job.Wait, 0))
	parsed(flags, "expect", "count the page as reached only if a header or the HTML contains this `text`", text(&c.job.Expect))
	parsed(flags, "require", "fail these checks when they are unknown or skipped: `id,...`", checkIDs(&c.job.Selection.Require))
	parsed(flags, "only", "run only these checks, and give no verdict: `id,...`", checkIDs(&c.job.Selection.Only))
	c.format.define(flags)
	c.junit.define(flags)
	return `Usage: botscent check <url> [flags]

Requests the page twice, opens it in Chrome and scans the project, then gives fourteen
checks an outcome each. Exit code: 0 installed, 1 broken, 2 unverified, 64 usage error.`,
		`  botscent check http://localhost:3000/
  botscent check https://shop.example/ --origin https://origin.shop.example/ --deep
  botscent check https://api.example/ --no-browser --require server-half
  botscent check "$PREVIEW" --header-env x-vercel-protection-bypass=BYPASS --wait 2m`
}

func (c *checkCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	if err := c.prepare(ctx, system, operands); err != nil {
		return 0, err
	}
	settings, finish, err := c.running.settings(system, false)
	if err != nil {
		return 0, err
	}
	defer finish() // the result comes first; cleaning up takes a moment

	result, err := runWithProgress(ctx, system, settings, c.job)
	if err != nil {
		return 0, err
	}
	if err := c.junit.write([]report.Site{{Name: result.URL, Result: result}}); err != nil {
		return 0, err
	}
	if err := c.format.print(system, result); err != nil {
		return 0, err
	}
	tellActions(system, result, c.job.Project)
	return result.Exit, nil
}

// prepare finds every usage error before the first request.
func (c *checkCommand) prepare(ctx context.Context, system System, operands []string) (err error) {
	switch {
	case len(operands) == 0:
		return errors.New("check needs a URL, as in botscent check http://localhost:3000/")
	case len(operands) > 1:
		return errors.New("check takes one URL: quote a value that has spaces, or list several sites for botscent sweep")
	}
	if c.job.URL, err = probe.ParseURL(operands[0]); err != nil {
		return err
	}
	for _, id := range c.job.Selection.Require {
		if only := c.job.Selection.Only; len(only) > 0 && !slices.Contains(only, id) {
			return fmt.Errorf("--require names %s, which --only leaves out: add it there, or do not require it", id)
		}
	}
	if c.job.Header, err = c.headers.resolve(system); err != nil {
		return err
	}
	if c.job.Project, err = projectscan.Open(ctx, c.project, c.base); err != nil {
		return err
	}
	return c.junit.try()
}

func runWithProgress(ctx context.Context, system System, settings pipeline.Settings, job pipeline.Job) (report.Result, error) {
	progress := system.progressLine()
	defer progress.show("")
	job.OnStage = progress.show
	job.OnRetry = func(state string) {
		progress.show("")
		system.say("%s", state)
	}
	result := pipeline.Run(ctx, settings, job)
	return result, ctx.Err()
}
