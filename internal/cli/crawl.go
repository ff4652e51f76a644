package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"botscent/internal/cli/options"
	"botscent/internal/run/crawl"
	"botscent/report"
)

type crawlCommand struct{ pageFlags }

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
	cmd.Args = atMost(1, "crawl takes the URL of one start page, as in botscent crawl http://localhost:3000/")
	parsed(cmd, "jobs", fmt.Sprintf("make at most this `number` of requests at once (default %d)", crawl.DefaultJobs), intoCount(&c.jobs, maxJobs))
	c.defineFor(cmd, options.Crawl)
}

func (c *crawlCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	site, err := c.readSite(operands)
	if err != nil {
		return 0, err
	}
	if site.URL == nil {
		return 0, needsURL("crawl", site)
	}
	site.Crawl = true
	return c.test(ctx, system, site)
}
