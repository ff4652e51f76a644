package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"botscent/browser"
	"botscent/internal/cli/doctor"
	"botscent/internal/cli/options"
	"botscent/report"
)

type doctorCommand struct {
	running    runnerFlags
	site       options.Site
	json, gate bool
}

func (c *doctorCommand) define(cmd *cobra.Command) {
	cmd.Use, cmd.Short = "doctor [site list]", "say whether this machine can run a check"
	cmd.Long = `Says whether this machine can run a check, and changes nothing. It also reads a sweep's
site list (default: sites.yaml, if there is one) and looks for the variables that it names.`
	cmd.Example = `  botscent doctor
  botscent doctor --check --json
  botscent doctor clients.yaml`
	cmd.Args = atMost(1, "doctor takes one site list at most: see botscent doctor --help")
	cmd.ValidArgsFunction = nil // files
	c.running.defineChrome(cmd)
	parsed(cmd, "project", "look at the project in this `folder` (default: the current one)", into(&c.site.Project))
	defineJSON(cmd, &c.json)
	cmd.Flags().BoolVar(&c.gate, "check", false, "exit 1 when a row is an error")
}

func (c *doctorCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	machine := doctor.Machine{Getenv: system.Getenv, NoSandbox: c.running.NoSandbox, Timeout: c.running.Timeout}
	job, err := newJob(ctx, system, c.site)
	if err != nil {
		return 0, err
	}
	machine.Project = job.Opened
	if machine.Browser, err = browser.Find(c.running.Chrome, system.Getenv); err != nil {
		return 0, err
	}
	if _, err := os.Stat(defaultSiteList); err == nil || len(operands) > 0 {
		path := operand(operands, defaultSiteList)
		list, err := loadSites(ctx, system, path)
		machine.SiteList = &doctor.SiteList{Path: path, Sites: list.Sites, Err: err}
	}

	progress := system.progressLine()
	progress.show("examining this machine")
	findings := doctor.Examine(ctx, machine)
	progress.show("")
	exit := report.ExitOK
	if c.gate && findings.Count(doctor.Error) > 0 {
		exit = report.ExitFailed
	}
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case c.json:
		return exit, outputError(findings.WriteJSON(system.Stdout))
	default:
		return exit, system.print(findings.Text(system.style()))
	}
}
