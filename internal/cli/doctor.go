package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/pflag"

	"botscent/browser"
	"botscent/internal/doctor"
	"botscent/projectscan"
	"botscent/report"
)

type doctorCommand struct {
	browser    chromeFlags
	project    string
	json, gate bool
}

func (c *doctorCommand) define(flags *pflag.FlagSet) (about, examples string) {
	c.browser.define(flags)
	parsed(flags, "project", "look at the project in this `folder` (default: the current one)", text(&c.project))
	flags.BoolVar(&c.json, "json", false, "print the rows as one JSON object")
	flags.BoolVar(&c.gate, "check", false, "exit 1 when a row is an error")
	return `Usage: botscent doctor [site list] [flags]

Says whether this machine can run a check, and changes nothing. It also reads a sweep's
site list (default: sites.yaml, if there is one) and looks for the variables that it names.`,
		`  botscent doctor
  botscent doctor --check --json
  botscent doctor clients.yaml`
}

func (c *doctorCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	if len(operands) > 1 {
		return 0, errors.New("doctor takes one site list at most: see botscent doctor --help")
	}
	machine := doctor.Machine{Getenv: system.Getenv, NoSandbox: c.browser.noSandbox, Timeout: defaultTimeout}
	var err error
	if machine.Browser, err = browser.Find(c.browser.chrome, system.Getenv); err != nil {
		return 0, err
	}
	if machine.Project, err = projectscan.Open(ctx, c.project, ""); err != nil {
		return 0, err
	}
	if _, err := os.Stat(defaultSiteList); err == nil || len(operands) > 0 {
		list := &doctor.SiteList{Path: append(operands, defaultSiteList)[0]}
		list.Sites, list.Err = loadSites(ctx, system, list.Path)
		machine.SiteList = list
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
