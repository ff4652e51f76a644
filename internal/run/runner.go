// Package run makes the visits of a check. A Runner (runner.go) owns a command's HTTP client, browser and
// scans. Observe (check.go) takes the steps in order, and Conclude (conclude.go) has the rules judge what they saw.
//
// A step (step.go) is a function from the visits so far to the next request. Those that test the cache
// are in steps.go, and the others in wait.go, origin.go, guards.go, chrome.go and cleanup.go. requests.go sends them.
//
// server.go starts the site where the user asks for that, by the command that devcommand.go picks for --dev.
package run

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"botscent/browser"
	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/probe"
	"botscent/projectscan"
)

// Config is what all the runs of one command share.
type Config struct {
	Version string
	// Timeout bounds each request with its redirects, and each visit of the browser.
	Timeout time.Duration
	// CompileTimeout takes its place, if longer, for a visit that waits for a development server's page or scripts.
	CompileTimeout time.Duration
	Insecure       bool
	Proxy          probe.Proxy
	// Chrome is the browser's path, or "" when none was found.
	Chrome              string
	NoSandbox, RealTime bool
	// SideBySide says that several pages will be open at once.
	SideBySide bool
}

// Runner owns a command's HTTP client, its browser and its scans. It is safe for concurrent use.
type Runner struct {
	config  Config
	client  *probe.Client
	browser *browser.Browser // nil when none was found

	mu    sync.Mutex
	scans map[projectscan.Identity]func() *projectscan.Result
}

// NewRunner starts nothing. Close the result.
func NewRunner(config Config) *Runner {
	runner := &Runner{config: config, client: probe.NewClient(probe.Options{Timeout: config.Timeout, Insecure: config.Insecure, Proxy: config.Proxy})}
	if config.Chrome != "" {
		runner.browser = browser.New(browser.Options{
			Path: config.Chrome, NoSandbox: config.NoSandbox, Insecure: config.Insecure, Proxy: config.Proxy,
			StartTimeout: config.Timeout, Shared: config.SideBySide,
			DevServer: browser.DevServer{Shows: showsDevServer, Timeout: config.CompileTimeout},
		})
	}
	return runner
}

func showsDevServer(asked *url.URL) bool {
	return catalog.ShowsDevServer(func(mark string) bool { return strings.Contains(asked.RequestURI(), mark) })
}

// Config returns what the runner was made with.
func (r *Runner) Config() Config { return r.config }

// Close ends the connections and Chrome, and removes Chrome's files.
func (r *Runner) Close() error {
	r.client.Close()
	if r.browser == nil {
		return nil
	}
	return r.browser.Close()
}

// Job is one page to check: its options, with what they name looked up.
type Job struct {
	options.Site
	// Supplied has the site's headers, those from variables included.
	Supplied http.Header
	// Opened is the site's project, or nil.
	Opened *projectscan.Project
	// Server is nil unless the run starts the site itself.
	Server *Server
	// PeopleOnly keeps the check and Chrome away from the page's own URL, where a leaking cache would
	// give their entry to people. Known is what other pages of the origin have shown of that cache.
	PeopleOnly bool
	Known      checks.CacheTraits
	// SiteWritesEntries says that another page got an entry, so that one which this page frames or moves on to may too.
	SiteWritesEntries bool
	// Follows decides about each redirect, and Pace when a request starts. Both may be nil.
	Follows func(next *url.URL) bool
	Pace    Pace
	// OnIdle is as in browser.Visit.
	OnIdle func()
	// OnStage is told what the run is doing, and OnRetry each answer that --wait does not accept. Both may be nil.
	OnStage, OnRetry func(string)

	// served is what Serve knows of that server.
	served checks.StartedServer
	// tab is open for URL, and not read yet.
	tab *browser.Pending
}

// Pace decides when a navigation may start, from the answers so far.
type Pace interface {
	// Wait blocks until the next navigation's turn, or until ctx ends.
	Wait(ctx context.Context)
	// Heard is told how a navigation that waited ended.
	Heard(probe.Visit)
}

// NewJob reads the site's variables and opens its project. Its error is an *options.VariableError
// or a *projectscan.OpenError.
func NewJob(ctx context.Context, site options.Site, getenv func(string) string) (job Job, err error) {
	job.Site = site
	if job.Supplied, err = site.Headers(getenv); err != nil {
		return job, err
	}
	if site.Project != "" {
		job.Opened, err = catalog.Scanner().Open(ctx, site.Project, site.Base)
	}
	return job, err
}

// Credentials returns the job's headers, for the origin of its URL alone.
func (j Job) Credentials() probe.Credentials { return probe.CredentialsFor(j.URL, j.Supplied) }

func (j Job) stage(doing string) {
	if j.OnStage != nil {
		j.OnStage(doing)
	}
}

// Scan starts to scan the job's project, unless an earlier job did, and returns a function that
// waits for the facts. They are nil without a project, and are shared: do not change them.
func (r *Runner) Scan(ctx context.Context, job Job) func() *projectscan.Result {
	if job.Opened == nil {
		return func() *projectscan.Result { return nil }
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	scan, started := r.scans[job.Opened.Identity()]
	if !started {
		scan = sync.OnceValue(func() *projectscan.Result { return new(job.Opened.Scan(ctx)) })
		if r.scans == nil {
			r.scans = map[projectscan.Identity]func() *projectscan.Result{}
		}
		r.scans[job.Opened.Identity()] = scan
		go scan()
	}
	return scan
}

// ForgetScans makes the next job read its project again, as after an edit.
func (r *Runner) ForgetScans() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scans = nil
}
