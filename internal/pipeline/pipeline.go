// Package pipeline runs the observers against one page, overlapped, and has their findings judged.
package pipeline

import (
	"context"
	"net/http"
	"net/url"
	"runtime"
	"sync"
	"time"

	"botscent/browser"
	"botscent/internal/checks"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/report"
)

// Settings are what all the runs of one command share.
type Settings struct {
	Version string
	HTTP    probe.Options
	// Browser is nil when NoBrowser says why there is none.
	Browser   *browser.Browser
	NoBrowser checks.NoBrowser
	RealTime  bool
}

// Job is one page to check.
type Job struct {
	URL, Origin *url.URL
	// Header goes to the origins of URL and Origin only.
	Header    http.Header
	Project   *projectscan.Project
	Deep      bool
	Expect    string
	Wait      time.Duration
	Selection checks.Selection
	// OnStage is told what the run is doing, and OnRetry each answer that --wait does not accept. Both may be nil.
	OnStage, OnRetry func(string)
}

// Run checks one page. The result is cleaned and ready to print; it means nothing if ctx ended.
func Run(ctx context.Context, settings Settings, job Job) report.Result {
	began := time.Now()
	seen := observe(ctx, settings, job)
	result := Blank(settings, job.URL)
	result.Checks, result.Evidence = checks.Judge(seen, job.Selection)
	result.Evidence.Platform = runtime.GOOS + "/" + runtime.GOARCH
	if len(job.Selection.Only) > 0 {
		result.Exit = report.JudgeChosen(result.Checks)
	} else {
		result.Verdict, result.Exit = report.Judge(result.Checks)
	}
	if seen.Project != nil {
		result.Head = seen.Project.Head
	}
	result.RanAt, result.Duration = began, time.Since(began)
	return result.Redacted(secretsOf(settings, job, seen))
}

// Blank returns the result for a page of which nothing has been checked.
func Blank(settings Settings, page *url.URL) report.Result {
	return report.Result{Version: settings.Version, URL: probe.Display(page), RanAt: time.Now()}
}

// observe starts Chrome and scans the project while the requests run. Chrome navigates after them,
// so that it cannot fill a cache first.
func observe(ctx context.Context, settings Settings, job Job) checks.Observations {
	credentials := probe.CredentialsFor(job.URL, job.Header)
	var tab *browser.Pending
	if settings.Browser != nil && job.Selection.NeedsBrowser() {
		tab = settings.Browser.Prepare(ctx, browser.Visit{URL: job.URL, Credentials: credentials, Timeout: settings.HTTP.Timeout, RealTime: settings.RealTime})
		defer tab.Close()
	}
	var scanning sync.WaitGroup
	var scanned *projectscan.Result
	if job.Project != nil {
		scanning.Go(func() { scanned = new(job.Project.Scan(ctx)) })
	}

	seen := request(ctx, settings, job, credentials)
	seen.NoBrowser = settings.NoBrowser
	if tab != nil && seen.Reached() && seen.Own.Response.Content() == probe.HTML {
		job.stage("opening the page in Chrome")
		seen.Page = new(tab.Read(ctx))
	}
	if job.Project != nil {
		job.stage("scanning the project")
	}
	scanning.Wait()
	seen.Project = scanned
	return seen
}

func (j Job) stage(doing string) {
	if j.OnStage != nil {
		j.OnStage(doing)
	}
}
