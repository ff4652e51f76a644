package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/catalog"
	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/internal/run/devserver"
	"botscent/probe"
)

// standInOrigin is in a job's URL until its server has told its address.
const standInOrigin = "http://localhost"

// serverFlags are those that start the site.
type serverFlags struct {
	dev     bool
	command string
	// findsAddress says that no URL was given.
	findsAddress bool
}

func (f *serverFlags) define(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.dev, "dev", false, "start the project's development server, check it and stop it; the URL can then be a path, or left out")
	parsed(cmd, "start", "like --dev, with this shell `command`, which runs in the project's folder", into(&f.command))
	completes(cmd, "start", cobra.NoFileCompletions)
}

func (f *serverFlags) starts() bool { return f.dev || f.command != "" }

func (f *serverFlags) flag() string {
	if f.dev {
		return "--dev"
	}
	return "--start"
}

// readPage reads a command's operand. Without one, and without a server to start, there is no page.
func (f *serverFlags) readPage(operands []string) (*url.URL, error) {
	typed := strings.TrimSpace(operand(operands, "/"))
	isPath := strings.HasPrefix(typed, "/") && !strings.HasPrefix(typed, "//")
	switch {
	case f.dev && f.command != "":
		return nil, errors.New("--dev picks the command that --start gives: leave one out")
	case f.starts() && isPath:
		f.findsAddress = true
		return probe.ParseURL(standInOrigin + typed)
	case f.starts() && typed != "" && !strings.ContainsAny(typed, ".:/") && typed != "localhost":
		return nil, fmt.Errorf("%s takes a URL, a path that starts with /, or neither; a command goes in quotes, as in --start 'npm start'", f.flag())
	case len(operands) == 0:
		return nil, nil
	case isPath:
		return nil, errors.New("a path alone names no site: give the whole URL, or add --dev to start this project's server")
	default:
		return probe.ParseURL(typed)
	}
}

// prepare gives the job its server, and starts nothing.
func (f *serverFlags) prepare(ctx context.Context, system System, runner *run.Runner, job *run.Job) error {
	if !f.starts() {
		return nil
	}
	command := devserver.Command{Line: f.command, Dir: cmp.Or(job.Project, "."), Environ: system.Environ()}
	job.Server = &run.Server{Command: command, FindsAddress: f.findsAddress, Wait: cmp.Or(job.Wait, run.DefaultStartWait)}
	if runner.IsTaken(ctx, *job) {
		return fmt.Errorf("something already answers at %s, and would be checked in place of the server of %[2]s: stop it, or leave out %[2]s to check it", probe.OriginOf(job.URL), f.flag())
	}
	if !f.dev {
		return nil
	}
	if job.Opened == nil {
		return errors.New("--dev has no project to start: run it in the project's folder, name that with --project, or give the command to --start")
	}
	dev, err := run.FindDevCommand(runner.Scan(ctx, *job)(), job.Opened.Dir(), job.URL.Port())
	if err != nil {
		return fmt.Errorf("--dev %w, or give the command to --start", err)
	}
	job.Server.Command.Line, job.Server.Command.Dir = dev.Line, filepath.Join(job.Opened.Dir(), dev.Dir)
	system.say("starting the site with: %s", dev)
	return nil
}

// needsURL offers --dev where there is a project to start.
func needsURL(command string, site options.Site) error {
	if site.Project != "" || catalog.Scanner().IsProject(".") {
		return fmt.Errorf("%s needs a URL, as in botscent %[1]s http://localhost:3000/, or --dev to start this project's server", command)
	}
	return fmt.Errorf("%s needs a URL, as in botscent %[1]s http://localhost:3000/", command)
}
