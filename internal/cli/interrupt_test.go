package cli

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/options"
	"botscent/internal/cli/samplesite"
	"botscent/internal/run"
	"botscent/probe"
)

// leakingUntilGuard serves a leaking cache. The context ends when /guard is requested.
func leakingUntilGuard(t *testing.T) (ctx context.Context, address string) {
	ctx, interrupt := context.WithCancel(t.Context())
	cache := samplesite.LeakingCache(samplesite.Healthy())
	return ctx, testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI = r.URL.Path; r.URL.Path == "/guard" { // so the cache ignores queries
			interrupt()
		}
		cache.ServeHTTP(w, r)
	}))
}

func TestInterruptedCheckStillSaysToPurge(t *testing.T) {
	ctx, address := leakingUntilGuard(t)
	var stdout, stderr strings.Builder
	environment := map[string]string{"BOTSCENT_STATE_DIR": t.TempDir()}
	system := System{Stdout: &stdout, Stderr: &stderr, Getenv: func(name string) string { return environment[name] }}
	Run(ctx, system, []string{"check", address, "--no-browser", "--guarded", "/guard"})
	if !strings.Contains(stderr.String(), "purge the page") || stdout.Len() > 0 {
		t.Errorf("printed %q, and said %q", &stdout, &stderr)
	}
}

func TestLeavingTheViewDuringACheckStillSaysToPurge(t *testing.T) {
	ctx, address := leakingUntilGuard(t)
	page, err := probe.ParseURL(address)
	testkit.Must(t, err)
	runner := run.NewRunner(run.Config{Version: Version, Timeout: defaultTimeout})
	defer runner.Close()
	var stderr strings.Builder
	job := run.Job{Site: options.Site{URL: page, NoBrowser: true, Guarded: []string{"/guard"}}}
	view := viewed{session: session{pageFlags: &pageFlags{}, system: System{Stderr: &stderr}, runner: runner, job: job}}
	view.Check(ctx, false, func(string) {})
	if !strings.Contains(stderr.String(), "purge the page") || view.last != nil {
		t.Errorf("said %q, and kept %v", &stderr, view.last)
	}
}

func TestInterruptedFixEndsAndWritesNothing(t *testing.T) {
	const source = "from fastapi import FastAPI\n\napp = FastAPI()\n"
	project := t.TempDir()
	testkit.Write(t, project, testkit.Files{"requirements.txt": "fastapi\nbotscent\n", "app.py": source})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	runner := run.NewRunner(run.Config{Version: Version, Timeout: defaultTimeout})
	defer runner.Close()
	page, err := probe.ParseURL(testkit.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { interrupt() })))
	testkit.Must(t, err)
	environment := map[string]string{"BOTSCENT_STATE_DIR": t.TempDir()}
	system := System{Stdout: io.Discard, Stderr: io.Discard, Getenv: func(name string) string { return environment[name] }}
	job, err := newJob(ctx, system, options.Site{URL: page, NoBrowser: true, Project: project})
	testkit.Must(t, err)
	runner.Scan(ctx, job)() // the remedy is known by the time of the interrupt

	fixing, ended := &session{pageFlags: &pageFlags{fix: fixFlags{on: true}}, system: system, runner: runner}, make(chan struct{})
	job.OnStage = func(string) {}
	go func() {
		fixing.check(ctx, job)
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Fatal("--fix went on after the interrupt")
	}
	if now := testkit.Read(t, project, "app.py"); now != source {
		t.Errorf("app.py is %q", now)
	}
}
