package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"botscent/browser"
	"botscent/internal/catalog"
	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/probe"
	"botscent/projectscan"
)

// defaultTimeout is longer than a person waits for a page, and than the 12 s that a stalled one takes.
const defaultTimeout = 20 * time.Second

// defaultCompileTimeout is as long as a started server gets for its first answer.
const defaultCompileTimeout = 2 * time.Minute

// runnerFlags are the flags that hold for every site of a command. Their Chrome is still as typed.
type runnerFlags struct{ run.Config }

func (f *runnerFlags) define(cmd *cobra.Command) {
	parsed(cmd, "timeout", "longest `time` for each request and for the browser's visit (default 20s)", func(typed string) (err error) {
		f.Timeout, err = options.ParseDuration(typed, time.Millisecond)
		f.CompileTimeout = f.Timeout
		return err
	})
	completes(cmd, "timeout", cobra.NoFileCompletions)
	cmd.Flags().BoolVar(&f.Insecure, "insecure", false, "accept a self-signed or otherwise untrusted certificate")
	f.defineChrome(cmd)
	cmd.Flags().BoolVar(&f.RealTime, "real-time", false, "always wait the two seconds after load in real time")
}

func (f *runnerFlags) defineChrome(cmd *cobra.Command) {
	f.Timeout, f.CompileTimeout = defaultTimeout, defaultCompileTimeout
	parsed(cmd, "chrome", "drive the Chrome or Chromium at this `path` (default: CHROME_PATH, an installed one, Playwright's)", into(&f.Chrome))
	cmd.Flags().BoolVar(&f.NoSandbox, "no-sandbox", false, "start Chrome without its sandbox, where the system allows none")
}

// start looks for a browser only if one is wanted or named. Nothing runs yet when it returns; call
// finish at the end.
func (f *runnerFlags) start(system System, wantsBrowser bool) (runner *run.Runner, finish func(), err error) {
	config := f.Config
	config.Version = Version
	if config.Proxy, err = probe.ProxyFromEnvironment(system.Getenv); err != nil {
		return nil, nil, err
	}
	if wantsBrowser || f.Chrome != "" {
		found, err := browser.Find(f.Chrome, system.Getenv)
		if err != nil {
			return nil, nil, err
		}
		if config.Chrome = found.Path; found.Warning != "" {
			system.say("warning: %s", found.Warning)
		}
	}
	runner = run.NewRunner(config)
	return runner, func() {
		if err := runner.Close(); err != nil {
			system.say("warning: %v", err)
		}
	}, nil
}

// newJob looks up what a site's flags name. The current folder is its project, if that is one.
func newJob(ctx context.Context, system System, site options.Site) (run.Job, error) {
	if site.Project == "" && catalog.Scanner().IsProject(".") {
		site.Project = "."
	}
	if site.Project == "" && site.Base != "" {
		return run.Job{}, errors.New("--base has no project to compare: run the check in the project's folder, or name it with --project")
	}
	job, err := run.NewJob(ctx, site, system.Getenv)
	if unusable, is := errors.AsType[*options.VariableError](err); is {
		return job, unusable.ForFlag(system.Environ())
	}
	if closed, is := errors.AsType[*projectscan.OpenError](err); is {
		return job, fmt.Errorf("%w; %s", err, stepsToOpen[closed.Fault])
	}
	return job, err
}

var stepsToOpen = map[projectscan.OpenFault]string{
	projectscan.BadFolder:              "name the folder that holds package.json or pyproject.toml",
	projectscan.BaseWithoutRepository:  "check it out with git, or leave out --base",
	projectscan.UnknownBase:            "give --base a branch, tag or commit that `git log` shows, or `git fetch` it first",
	projectscan.BaseBeyondShallowClone: "fetch more for --base with `git fetch --unshallow` (in GitHub Actions, give actions/checkout `fetch-depth: 0`)",
}
