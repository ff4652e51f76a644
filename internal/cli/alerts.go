package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"botscent/internal/alert"
	"botscent/internal/alert/github"
	"botscent/internal/alert/metrics"
	"botscent/internal/alert/webhook"
	"botscent/internal/base/redact"
	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
	"botscent/internal/history"
	"botscent/report"
)

// alerts is where a sweep's news goes: the flags that choose the destinations, and the delivery.
type alerts struct {
	repo, webhookVariable string
	metrics               outputFile
	dry                   bool

	destinations []alert.Destination
}

func (a *alerts) define(cmd *cobra.Command) {
	parsed(cmd, "github", "keep an issue open for each problem in this `owner/repo`; needs GITHUB_TOKEN", into(&a.repo))
	parsed(cmd, "notify-env", "post what broke or recovered to the webhook whose URL is in this `variable`", into(&a.webhookVariable))
	a.metrics.define(cmd, "metrics", "also write the sites' state to this `file` as Prometheus gauges", metrics.Mark)
	cmd.Flags().BoolVar(&a.dry, "dry", false, "print what --github, --notify-env and --metrics would write, and write nothing")
}

// open checks each destination's flags and variables, without a request. The quickest comes first.
func (a *alerts) open(system System, out *output) error {
	log := system.Stderr
	if a.dry && !out.json { // the writes are then the result that was asked for
		log = system.Stdout
	}
	if !a.dry {
		out.alsoWrites(&a.metrics)
	}
	if a.metrics.path != "" {
		a.destinations = append(a.destinations, metrics.File{Path: a.metrics.path, Write: a.metrics.write, Log: log}.Deliver)
	}
	if variable := a.webhookVariable; variable != "" {
		if !options.IsVariableName(variable) || redact.LooksLikeToken(variable) {
			return errors.New("--notify-env takes the bare name of a variable, since a webhook's URL is a secret: put the URL in one such as SLACK_HOOK, and give that name without $")
		}
		hook, err := webhook.New(variable, system.Getenv(variable), log)
		if err != nil {
			return err
		}
		a.destinations = append(a.destinations, hook.Deliver)
	}
	if a.repo != "" {
		issues, err := github.New(github.Options{Repo: a.repo, Token: system.Getenv("GITHUB_TOKEN"), APIURL: system.Getenv("GITHUB_API_URL"), Log: log})
		if err != nil {
			return err
		}
		a.destinations = append(a.destinations, issues.Deliver)
	}
	if a.dry && len(a.destinations) == 0 {
		return errors.New("--dry shows what a destination would be sent: add --github OWNER/REPO, --notify-env VARIABLE or --metrics FILE")
	}
	return nil
}

// deliver tries every destination, and returns the exit code of the sweep.
func (a *alerts) deliver(ctx context.Context, system System, news alert.Run) report.ExitCode {
	exit := news.Sweep.Exit
	if a.repo != "" { // a broken site has its issue, so a red scheduled run means that nobody was told
		exit = report.ExitOK
	}
	news.Dry = a.dry
	for _, deliver := range a.destinations {
		if err := deliver(ctx, news); err != nil && ctx.Err() == nil {
			system.say("%v", err)
			exit = report.ExitFailed
		}
	}
	return exit
}

func alertRules(list sitelist.List) map[string]alert.Rules {
	listed := map[string]alert.Rules{}
	for _, site := range list.Sites {
		listed[site.Name] = alert.Rules{AlertAfter: site.AlertAfter, ResolveAfter: site.ResolveAfter, Paused: site.Paused}
	}
	return listed
}

// alertStore is in the store of the folder that the command runs in, whatever projects the list names.
func alertStore(system System, listPath string) alert.Store {
	file, err := os.Stat(listPath)
	store := alert.Store{Warn: system.say, IsPiped: err != nil || !file.Mode().IsRegular()}
	store.List, _ = filepath.Abs(listPath) // it fails when the current folder is gone, and then any name serves
	if system.Getenv("BOTSCENT_SAVE") != "0" {
		store.Dir = history.Open(system.Getenv, ".").Dir()
	}
	return store
}
