package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/internal/run/crawl"
	"botscent/report"
)

type crawlCommand struct {
	pageFlags
	jobs int
}

func (c *crawlCommand) define(cmd *cobra.Command) {
	cmd.Use, cmd.Short = "crawl [url]", "test every page of a site"
	cmd.Long = `Finds the site's pages by its sitemaps and links, gives each the HTTP checks, and opens one page
of each kind in Chrome. It keeps to robots.txt, requests nothing that acts, and with a Cookie
follows links only under --include.
Exit code: 1 if a page is broken, else 2 if one is unverified or pages were missed, else 0.`
	cmd.Example = `  botscent crawl https://shop.example/
  botscent crawl "$PREVIEW" --ignore-robots --max-pages 200 --html report.html
  botscent crawl https://shop.example/ --include '/docs/**' --every-page
  botscent crawl --dev`
	parsed(cmd, "jobs", fmt.Sprintf("make at most this `number` of requests at once (default %d)", crawl.DefaultJobs), func(typed string) (err error) {
		c.jobs, err = options.ParseCount(typed, maxJobs)
		return err
	})
	c.defineFor(cmd, options.Crawl)
}

func (c *crawlCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	if len(operands) > 1 {
		return 0, errors.New("crawl takes the URL of one start page, as in botscent crawl http://localhost:3000/")
	}
	site, err := c.readSite(operands)
	if err != nil {
		return 0, err
	}
	if site.URL == nil {
		return 0, needsURL("crawl", site)
	}
	job, err := newJob(ctx, system, site)
	if err != nil {
		return 0, err
	}
	return c.crawlSite(ctx, system, job, c.jobs)
}

// crawlSite is all that crawl and demo do once they have their job. It prints also after an interrupt.
func (f *pageFlags) crawlSite(ctx context.Context, system System, job run.Job, jobs int) (report.ExitCode, error) {
	f.running.SideBySide = true
	runner, finish, err := f.begin(ctx, system, &job)
	if err != nil {
		return 0, err
	}
	defer finish()
	crawler := crawl.Crawler{Runner: runner, Jobs: jobs}
	if f.interactive {
		return f.view(ctx, system, runner, job, &crawler)
	}
	progress := system.progressLine()
	crawler.OnProgress = func(now crawl.Progress) { progress.show(progressWords(now)) }
	crawled := crawler.Run(ctx, system.narrating(job, progress))
	progress.show("")
	tellLastLines(system, runner, job, crawled.Result)
	return crawled.Exit, f.output.crawl(system, job, f.output.pastOfCrawl(system, job, crawled, ctx.Err() == nil))
}

func progressWords(now crawl.Progress) string {
	return fmt.Sprintf("checked %d of %s known, %s so far", now.Done, report.Plural(now.Known, "page"), report.Plural(now.Problems, "problem"))
}
