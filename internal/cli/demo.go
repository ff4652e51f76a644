package cli

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/base/scratch"
	"botscent/internal/cli/options"
	"botscent/internal/cli/samplesite"
	"botscent/report"
)

type demoCommand struct {
	pageFlags
	// port is where to serve the sample, in place of checking it.
	port int
}

func (c *demoCommand) define(cmd *cobra.Command) {
	var faults strings.Builder
	var offers []cobra.Completion
	for _, sample := range samplesite.Samples() {
		fmt.Fprintf(&faults, "\n  %-17s%s", sample.Fault, sample.Story)
		offers = append(offers, cobra.CompletionWithDesc(string(sample.Fault), sample.Story))
	}
	cmd.Use, cmd.Short = "demo [fault]", "check a built-in sample site"
	cmd.Long = `Serves a sample site on loopback, with a sample project, and runs the real check on it.
The sample's two halves are a stand-in for the Botscent library.

Faults:` + faults.String()
	cmd.Example = `  botscent demo
  botscent demo replaced-proxy --fix
  botscent demo bad-section
  botscent demo leaking-cache --report
  botscent demo --serve 8000`
	cmd.ValidArgsFunction = cobra.FixedCompletions(offers, cobra.ShellCompDirectiveNoFileComp)
	cmd.Args = atMost(1, "demo takes one fault at most: see botscent demo --help")
	c.defineFor(cmd, options.Demo)
	parsed(cmd, "serve", "only serve the sample, on this `port` of 127.0.0.1, until interrupted", intoCount(&c.port, math.MaxUint16))
}

func (c *demoCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	sample, err := samplesite.Named(operand(operands, string(samplesite.NoFault)))
	if err != nil {
		return 0, err
	}
	var site options.Site
	var stop func()
	if site.URL, stop, err = samplesite.ServeAt(c.port, sample.Site); err != nil {
		return 0, err
	}
	defer stop()
	if c.port != 0 {
		system.say("serving the sample at %s", site.URL)
		<-ctx.Done()
		return report.ExitOK, nil
	}
	if err := c.site.fill(&site); err != nil {
		return 0, err
	}
	folder, err := scratch.Make(os.TempDir())
	if err == nil {
		defer func() { _ = folder.Remove() }() // the next run sweeps what is left
		site.Project = filepath.Join(folder.Path, "shop")
		err = sample.WriteProject(site.Project)
	}
	if err != nil {
		return 0, fmt.Errorf("the sample project cannot be written: point TMPDIR at a folder that you can write to: %w", err)
	}
	system.say("in this sample, %s", sample.Story)
	c.fix.yes = c.fix.yes || c.fix.on // the sample project is nobody's work
	site.Crawl = sample.Fault == samplesite.BadSection && !c.fix.on
	return c.test(ctx, system.withVariable("BOTSCENT_STATE_DIR", filepath.Join(folder.Path, "state")), site)
}
