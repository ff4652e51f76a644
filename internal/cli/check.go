package cli

import (
	"context"

	"github.com/spf13/cobra"

	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/report"
)

type checkCommand struct{ pageFlags }

func (c *checkCommand) define(cmd *cobra.Command) {
	cmd.Use, cmd.Short = "check [url]", "test one page, and the project in this folder"
	cmd.Long = `Requests the page as an agent and as a person, opens it in Chrome and scans the project, then
gives fourteen checks an outcome each. With --dev or --start it runs the site itself.
Exit code: 0 installed, 1 broken, 2 unverified, 64 usage error.`
	cmd.Example = `  botscent check --dev --fix --install
  botscent check http://localhost:3000/
  botscent check /pricing --start 'npm run build && npm start'
  botscent check https://shop.example/ --origin https://origin.shop.example/
  botscent check https://api.example/ --no-browser --require server-half
  botscent check "$PREVIEW" --header-env x-vercel-protection-bypass=BYPASS --wait 2m`
	cmd.Args = atMost(1, "check takes one URL: quote a value that has spaces, or list several sites for botscent sweep")
	c.defineFor(cmd, options.Check)
}

func (c *checkCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	site, err := c.readSite(operands)
	if err != nil {
		return 0, err
	}
	if site.URL == nil && c.fix.on && site.Only == nil {
		site.Only = []report.ID{report.Stack, report.Adapters}
		if err := site.Validate(); err != nil {
			return 0, err
		}
	}
	// Otherwise a gate whose variable for the URL is unset would pass.
	if chosen := (checks.Selection{Only: site.Only}); site.URL == nil && (chosen.Needs(checks.ByHTTP) || chosen.Needs(checks.ByBrowser)) {
		return 0, needsURL("check", site)
	}
	if c.fix.on && site.Project == "" && catalog.Scanner().HoldsProjects(".") {
		site.Project = "."
	}
	return c.test(ctx, system, site)
}
