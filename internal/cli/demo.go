package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"botscent/internal/pipeline"
	"botscent/internal/samplesite"
	"botscent/internal/suggest"
	"botscent/projectscan"
	"botscent/report"
)

type demoCommand struct {
	running runFlags
	format  formatFlags
}

func (c *demoCommand) define(flags *pflag.FlagSet) (about, examples string) {
	c.running.define(flags)
	c.format.define(flags)
	var faults strings.Builder
	for _, sample := range samplesite.Samples() {
		fmt.Fprintf(&faults, "\n  %-17s%s", sample.Fault, sample.Story)
	}
	return `Usage: botscent demo [fault] [flags]

Serves a sample site on loopback, with a sample project, and runs the real check on it.
The sample's two halves are a stand-in for the Botscent library.

Faults:` + faults.String(),
		`  botscent demo
  botscent demo replaced-proxy
  botscent demo leaking-cache --report`
}

func (c *demoCommand) run(ctx context.Context, system System, operands []string) (report.ExitCode, error) {
	sample, err := chooseSample(operands)
	if err != nil {
		return 0, err
	}
	settings, finish, err := c.running.settings(system, false)
	if err != nil {
		return 0, err
	}
	defer finish()
	var job pipeline.Job
	var stop func()
	if job.URL, stop, err = samplesite.Serve(sample.Site); err != nil {
		return 0, err
	}
	defer stop()
	folder, err := os.MkdirTemp("", "botscent-demo-")
	if err == nil {
		defer os.RemoveAll(folder)
		err = sample.WriteProject(folder)
	}
	if err != nil {
		return 0, fmt.Errorf("the sample project cannot be written: point TMPDIR at a folder that you can write to: %w", err)
	}
	if job.Project, err = projectscan.Open(ctx, folder, ""); err != nil {
		return 0, err
	}

	system.say("in this sample, %s", sample.Story)
	result, err := runWithProgress(ctx, system, settings, job)
	if err != nil {
		return 0, err
	}
	return result.Exit, c.format.print(system, result)
}

func chooseSample(operands []string) (samplesite.Sample, error) {
	if len(operands) > 1 {
		return samplesite.Sample{}, errors.New("demo takes one fault at most: see botscent demo --help")
	}
	typed := string(samplesite.NoFault)
	if len(operands) == 1 {
		typed = operands[0]
	}
	var faults []samplesite.Fault
	for _, sample := range samplesite.Samples() {
		if string(sample.Fault) == typed {
			return sample, nil
		}
		faults = append(faults, sample.Fault)
	}
	return samplesite.Sample{}, fmt.Errorf("unknown fault %q: %s", typed, suggest.NextStep(typed, faults))
}
