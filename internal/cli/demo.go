package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/base/scratch"
	"botscent/internal/base/suggest"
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
	c.defineFor(cmd, options.Demo)
	parsed(cmd, "serve", "only serve the sample, on this `port` of 127.0.0.1, until interrupted", func(typed string) (err error) {
		c.port, err = options.ParseCount(typed, math.MaxUint16)
		return err
	})
}

func (c *demoCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	sample, err := chooseSample(operands)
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
	job, err := newJob(ctx, system, site)
	if err != nil {
		return 0, err
	}
	system.say("in this sample, %s", sample.Story)
	c.fix.yes = c.fix.yes || c.fix.on // the sample project is nobody's work
	system = system.withVariable("BOTSCENT_STATE_DIR", filepath.Join(folder.Path, "state"))
	if sample.Fault == samplesite.BadSection && !c.fix.on {
		return c.crawlSite(ctx, system, job, 0)
	}
	return c.checkPage(ctx, system, job)
}

func chooseSample(operands []string) (samplesite.Sample, error) {
	if len(operands) > 1 {
		return samplesite.Sample{}, errors.New("demo takes one fault at most: see botscent demo --help")
	}
	typed := operand(operands, string(samplesite.NoFault))
	var faults []samplesite.Fault
	for _, sample := range samplesite.Samples() {
		if string(sample.Fault) == typed {
			return sample, nil
		}
		faults = append(faults, sample.Fault)
	}
	return samplesite.Sample{}, errors.New(suggest.Unknown("fault", typed, faults))
}
