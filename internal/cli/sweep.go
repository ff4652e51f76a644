package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"botscent/internal/alert"
	"botscent/internal/base/suggest"
	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
	"botscent/internal/run"
	"botscent/internal/run/sweep"
	"botscent/report"
	"botscent/report/text"
)

const (
	defaultSiteList = "sites.yaml"
	// maxJobs keeps Chrome's memory sane.
	maxJobs = 64
)

type sweepCommand struct {
	jobs    int
	names   []string
	site    siteFlags
	running runnerFlags
	output  output
	alerts  alerts
}

func (c *sweepCommand) define(cmd *cobra.Command) {
	cmd.Use, cmd.Short = "sweep [file]", "test every site in a list"
	cmd.Long = `Checks every site in a list: YAML, CSV, or one URL a line. The default is sites.yaml; - is
standard input. Exit code: 1 if a site is broken, else 2 if one is unverified, else 0.
With --github: 0 once the report is posted. It is 1 whenever an alert was not delivered.`
	cmd.Example = `  botscent sweep
  botscent sweep urls.txt --no-browser --json
  botscent sweep sites.yaml --github acme/sites --dry
  botscent sweep --notify-env SLACK_HOOK --metrics botscent.prom`
	cmd.Args = atMost(1, "sweep takes one file: put all the sites in one list")
	cmd.ValidArgsFunction = nil // files
	parsed(cmd, "jobs", "check at most this `number` of sites at a time (default: 4, beside those that only wait)", intoCount(&c.jobs, maxJobs))
	parsed(cmd, "site", "check only the site with this `name`; repeatable", func(name string) error {
		c.names = append(c.names, norm.NFC.String(name)) // as the list's names are
		return nil
	})
	c.site.define(cmd, options.Sweep)
	c.running.define(cmd)
	c.output.define(cmd, options.Sweep)
	c.alerts.define(cmd)
}

func (c *sweepCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	if err := c.alerts.open(system, &c.output); err != nil {
		return 0, err
	}
	path := operand(operands, defaultSiteList)
	list, plan, err := c.plan(ctx, system, path)
	if err != nil {
		return 0, err
	}
	c.running.SideBySide = c.jobs != 1
	runner, finish, err := c.running.start(system, slices.ContainsFunc(plan, func(t sweep.Task) bool { return !t.Job.NoBrowser }))
	if err != nil {
		return 0, err
	}
	defer finish()

	progress := system.progressLine()
	sites := sweep.Runner{Pipeline: runner, Jobs: c.jobs, OnProgress: func(done, total int) {
		progress.show(fmt.Sprintf("checked %d of %s", done, report.Plural(total, "site")))
	}}
	checkSites := func(ctx context.Context, plan sweep.Plan) report.Sweep {
		defer progress.show("")
		return sites.Run(ctx, plan)
	}
	swept := checkSites(ctx, plan)
	if swept.Title = list.Title; ctx.Err() != nil {
		for _, site := range swept.Sites {
			system.sayLeak(site.Result)
		}
		return 0, ctx.Err()
	}
	outputErr := c.output.sweep(system, plan, &swept) // a full disk must not silence the alerts
	swept.Exit = c.alerts.deliver(ctx, system, alert.Run{
		Sweep: swept, Listed: alertRules(list), Store: alertStore(system, path),
		Recheck: func(ctx context.Context, names []string) []report.Site {
			return checkSites(ctx, plan.Only(names)).Sites
		},
	})
	if outputErr != nil {
		return 0, outputErr
	}
	if c.output.json && ctx.Err() == nil { // last, since it holds the exit code
		return swept.Exit, show(system, true, swept, text.Sweep, "")
	}
	return swept.Exit, ctx.Err()
}

// plan finds every mistake in the list and the flags before the first request.
func (c *sweepCommand) plan(ctx context.Context, system System, path string) (list sitelist.List, plan sweep.Plan, err error) {
	if list, err = loadSites(ctx, system, path); err != nil {
		return list, nil, err
	}
	for _, warning := range list.Warnings {
		system.say("warning: %s", warning)
	}
	sites, err := c.chosenSites(list, path)
	if err != nil {
		return list, nil, err
	}
	plan = sweep.NewPlan(ctx, sites, system.Getenv)
	jobs := make([]run.Job, len(plan))
	for i, task := range plan {
		jobs[i] = task.Job
	}
	c.output.follows(path, list)
	return list, plan, c.output.prepare(ctx, system, jobs...)
}

func (c *sweepCommand) chosenSites(list sitelist.List, path string) (chosen []sitelist.Site, err error) {
	var listed []string
	for _, site := range list.Sites {
		if listed = append(listed, site.Name); len(c.names) > 0 && !slices.Contains(c.names, site.Name) {
			continue
		}
		if err := c.site.fill(&site.Site); err != nil {
			return nil, err
		}
		chosen = append(chosen, site)
	}
	for _, name := range c.names {
		if !slices.Contains(listed, name) {
			return nil, fmt.Errorf("--site: %s has no site named %q: %s", path, name, suggest.NextStep(name, listed))
		}
	}
	return chosen, nil
}

func loadSites(ctx context.Context, system System, path string) (sitelist.List, error) {
	return interruptibly(ctx, func() (sitelist.List, error) { return sitelist.Load(path, system.Stdin) })
}
