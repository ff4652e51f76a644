package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"botscent/internal/base/redact"
	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
	"botscent/internal/history"
	"botscent/report"
	"botscent/report/text"
)

type statusCommand struct {
	site   options.Site
	maxAge time.Duration
	json   bool
}

func (c *statusCommand) define(cmd *cobra.Command) {
	cmd.Short = "show this project's saved results and repairs"
	cmd.Long = `Shows the last result of each URL that was checked from this project, and the repairs that
--fix made, without the network. Exit code: 1 if a fresh result is broken, 0 if all are fresh
and installed, else 2.`
	cmd.Example = `  botscent status
  botscent status --max-age 1h --json`
	c.maxAge = history.DefaultMaxAge
	parsed(cmd, "max-age", "count a result as stale after this `time` (default 24h)", func(typed string) (err error) {
		c.maxAge, err = options.ParseDuration(typed, time.Millisecond)
		return err
	})
	parsed(cmd, "project", "show the project in this `folder` (default: the current one)", into(&c.site.Project))
	defineJSON(cmd, &c.json)
}

func (c *statusCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	if len(operands) > 0 {
		return 0, errors.New("status takes no URL: it shows every result of the project, which --project names")
	}
	job, err := newJob(ctx, system, c.site)
	if err != nil {
		return 0, err
	}
	store := storeOf(system, job.Project)
	present := history.Present{Time: time.Now(), MaxAge: c.maxAge}
	present.Listed = func(list string) map[string]history.ListedSite { return activeSites(system, store, list) }
	if job.Opened != nil {
		present.Head = job.Opened.Head(ctx)
	}
	status := store.Status(present)
	rows, unreadable := ledgerOf(system, job).Rows()
	status.Version, status.Ledger, status.Unreadable = Version, rows, append(status.Unreadable, unreadable...)
	status = report.Clean(status.Concluded(), &redact.Secrets{})
	return status.Exit, show(system, c.json, status, text.Status, "")
}

// activeSites is history.Present's Listed. A site that names a project has left every other store.
func activeSites(system System, store *history.Store, path string) map[string]history.ListedSite {
	if !isRegular(path) {
		return nil
	}
	list, err := sitelist.Load(path, nil)
	if err != nil {
		return nil
	}
	sites := map[string]history.ListedSite{}
	for _, site := range list.Sites {
		if !site.Paused && (!isFolder(site.Project) || storeOf(system, site.Project).Dir() == store.Dir()) {
			entry := history.EntryOf(site.URL, keyNameOf(site.Name, site.SharesURL, site.Crawl))
			sites[entry] = history.ListedSite{Name: site.Name, HasProject: site.Project != ""}
		}
	}
	return sites
}
