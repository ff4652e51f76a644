package cli

import (
	"time"

	"github.com/spf13/pflag"

	"botscent/browser"
	"botscent/internal/checks"
	"botscent/internal/pipeline"
	"botscent/probe"
)

// defaultTimeout is longer than a person waits for a page, and than the 12 s that a stalled one takes.
const defaultTimeout = 20 * time.Second

// chromeFlags choose and start the browser.
type chromeFlags struct {
	chrome    string
	noSandbox bool
}

func (f *chromeFlags) define(flags *pflag.FlagSet) {
	parsed(flags, "chrome", "drive the Chrome or Chromium at this `path` (default: CHROME_PATH, an installed one, Playwright's)", text(&f.chrome))
	flags.BoolVar(&f.noSandbox, "no-sandbox", false, "start Chrome without its sandbox, where the system allows none")
}

// runFlags are the flags of every command that runs the pipeline.
type runFlags struct {
	chromeFlags
	timeout                       time.Duration
	noBrowser, realTime, insecure bool
}

func (f *runFlags) define(flags *pflag.FlagSet) {
	f.timeout = defaultTimeout
	parsed(flags, "timeout", "longest `time` for each request and for the browser's visit (default 20s)", duration(&f.timeout, time.Millisecond))
	flags.BoolVar(&f.insecure, "insecure", false, "accept a self-signed or otherwise untrusted certificate")
	f.chromeFlags.define(flags)
	flags.BoolVar(&f.noBrowser, "no-browser", false, "skip the checks that need a browser")
	flags.BoolVar(&f.realTime, "real-time", false, "always wait the two seconds after load in real time")
}

// settings prepares what the runs share. Nothing has started when it returns; call finish at the end.
func (f *runFlags) settings(system System, sideBySide bool) (settings pipeline.Settings, finish func(), err error) {
	proxy, err := probe.ProxyFromEnvironment(system.Getenv)
	if err != nil {
		return settings, nil, err
	}
	settings = pipeline.Settings{Version: Version, RealTime: f.realTime, HTTP: probe.Options{Timeout: f.timeout, Insecure: f.insecure, Proxy: proxy}}
	var found browser.Found
	if !f.noBrowser || f.chrome != "" {
		if found, err = browser.Find(f.chrome, system.Getenv); err != nil {
			return settings, nil, err
		}
	}
	if found.Warning != "" {
		system.say("warning: %s", found.Warning)
	}
	switch {
	case f.noBrowser:
		settings.NoBrowser = checks.BrowserDeclined
		return settings, func() {}, nil
	case found.Path == "":
		settings.NoBrowser = checks.BrowserNotFound
		return settings, func() {}, nil
	}
	settings.Browser = browser.New(browser.Options{
		Path: found.Path, NoSandbox: f.noSandbox, Insecure: f.insecure, Proxy: proxy, StartTimeout: f.timeout, Shared: sideBySide,
	})
	return settings, func() {
		if err := settings.Browser.Close(); err != nil {
			system.say("warning: %v", err)
		}
	}, nil
}
