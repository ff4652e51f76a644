package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/pflag"
	"golang.org/x/text/unicode/norm"

	"botscent/internal/board"
	"botscent/internal/sitelist"
	"botscent/internal/suggest"
	"botscent/internal/sweep"
	"botscent/report"
)

const (
	defaultSiteList = "sites.yaml"
	// defaultJobs keeps two cores busy while sites wait for the network; maxJobs keeps Chrome's memory sane.
	defaultJobs = 4
	maxJobs     = 64
)

type sweepCommand struct {
	jobs            int
	site, repo      string
	deep, json, dry bool
	running         runFlags
	junit           junitFile
}

func (c *sweepCommand) define(flags *pflag.FlagSet) (about, examples string) {
	c.jobs = defaultJobs
	parsed(flags, "jobs", "check this `number` of sites at a time (default 4)", func(typed string) (err error) {
		if c.jobs, err = strconv.Atoi(typed); err != nil || c.jobs < 1 || c.jobs > maxJobs {
			return fmt.Errorf("give a number from 1 to %d", maxJobs)
		}
		return nil
	})
	parsed(flags, "site", "check only the site with this `name`", text(&c.site))
	flags.BoolVar(&c.deep, "deep", false, "test every site's cache even when it is warm")
	c.running.define(flags)
	flags.BoolVar(&c.json, "json", false, "print the results as one JSON object")
	c.junit.define(flags)
	parsed(flags, "github", "keep an issue for each failing check in this `owner/repo`; needs GITHUB_TOKEN", text(&c.repo))
	flags.BoolVar(&c.dry, "dry", false, "with --github, print the writes and make none")
	return `Usage: botscent sweep [file] [flags]

Checks every site in a list: YAML, or one URL a line. The default is sites.yaml; - is
standard input. Exit code: 1 if a site is broken, else 2 if one is unverified, else 0.
With --github: 0 once the report is posted, else 1.`,
		`  botscent sweep
  botscent sweep urls.txt --no-browser --json
  botscent sweep sites.yaml --github acme/sites --dry`
}

func (c *sweepCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	issues, err := c.openBoard(system)
	if err != nil {
		return 0, err
	}
	plan, listed, err := c.plan(ctx, system, operands)
	if err != nil {
		return 0, err
	}
	settings, finish, err := c.running.settings(system, c.jobs > 1)
	if err != nil {
		return 0, err
	}
	defer finish()

	progress := system.progressLine()
	runner := sweep.Runner{Settings: settings, Jobs: c.jobs, OnProgress: func(done, total int) {
		progress.show(fmt.Sprintf("checked %d of %s", done, report.Plural(total, "site")))
	}}
	swept := runner.Run(ctx, plan)
	progress.show("")
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if err := c.junit.write(swept.Sites); err != nil {
		return 0, err
	}
	if !c.json {
		if err := system.print(swept.Text(system.style())); err != nil {
			return 0, err
		}
	}
	if issues != nil {
		swept.Exit = report.ExitOK
		err := issues.Publish(ctx, swept, len(listed), func(ctx context.Context, names []string) []report.Site {
			defer progress.show("")
			return runner.Run(ctx, plan.Only(names)).Sites
		})
		if err != nil && ctx.Err() == nil {
			system.say("%v", err)
			swept.Exit = report.ExitFailed
		}
	}
	if c.json && ctx.Err() == nil { // last, since it holds the exit code
		return swept.Exit, outputError(swept.WriteJSON(system.Stdout))
	}
	return swept.Exit, ctx.Err()
}

func (c *sweepCommand) openBoard(system System) (*board.Board, error) {
	if c.repo == "" {
		if c.dry {
			return nil, errors.New("--dry shows what --github would write: add --github OWNER/REPO")
		}
		return nil, nil
	}
	log := system.Stderr
	if c.dry && !c.json { // the writes are then the result that was asked for
		log = system.Stdout
	}
	return board.New(board.Options{Repo: c.repo, Token: system.Getenv("GITHUB_TOKEN"), APIURL: system.Getenv("GITHUB_API_URL"), Dry: c.dry, Log: log})
}

// plan finds every mistake in the list before the first request. listed has the names of all its sites.
func (c *sweepCommand) plan(ctx context.Context, system System, operands []string) (plan sweep.Plan, listed []string, err error) {
	if len(operands) > 1 {
		return nil, nil, errors.New("sweep takes one file: put all the sites in one list")
	}
	path := append(operands, defaultSiteList)[0]
	sites, err := loadSites(ctx, system, path)
	if err != nil {
		return nil, nil, err
	}
	for i := range sites {
		listed = append(listed, sites[i].Name)
		sites[i].Deep = sites[i].Deep || c.deep
	}
	if c.site != "" {
		at := slices.Index(listed, norm.NFC.String(c.site)) // as the list's names are
		if at < 0 {
			return nil, nil, fmt.Errorf("--site: %s has no site named %q: %s", path, c.site, suggest.NextStep(c.site, listed))
		}
		sites = sites[at : at+1]
	}
	if plan, err = sweep.NewPlan(ctx, path, sites, system.Getenv); err != nil {
		return nil, nil, err
	}
	return plan, listed, c.junit.try()
}

// loadSites gives way to a signal, which a read from a terminal or a pipe would not.
func loadSites(ctx context.Context, system System, path string) ([]sitelist.Site, error) {
	var sites []sitelist.Site
	loaded := make(chan error, 1)
	go func() {
		var err error
		sites, err = sitelist.Load(path, system.Stdin)
		loaded <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-loaded:
		return sites, err
	}
}
