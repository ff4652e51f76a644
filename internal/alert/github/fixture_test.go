package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"botscent/internal/alert"
	"botscent/internal/alert/github/githubtest"
	"botscent/report"
)

// fakeClock passes any wait at once.
type fakeClock struct {
	mu sync.Mutex
	at time.Time
}

func (c *fakeClock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.at
}

func (c *fakeClock) sleep(ctx context.Context, d time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.at = c.at.Add(d)
	return ctx.Err()
}

// fixture runs sweeps against one stand-in, each with a new Repository as a new process would.
type fixture struct {
	*githubtest.Server
	t       *testing.T
	clock   *fakeClock
	options Options
	log     strings.Builder
	// rules are those of every site, and unswept the sites of the list that --site leaves out.
	rules    alert.Rules
	unswept  []string
	store    alert.Store
	dry      bool
	warnings strings.Builder
	// secondRun replaces the default recheck, which sees what the first run saw.
	secondRun []report.Site
	rechecked [][]string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Server: githubtest.New(t), t: t, clock: &fakeClock{at: time.Date(2030, 1, 7, 6, 0, 0, 0, time.UTC)}}
	f.SetClock(f.clock.now)
	f.options = Options{Repo: githubtest.Repo, Token: githubtest.Token, APIURL: f.URL, Log: &f.log}
	f.store.Warn = func(format string, args ...any) { fmt.Fprintf(&f.warnings, format+"\n", args...) }
	return f
}

func (f *fixture) try(sites ...report.Site) error {
	f.t.Helper()
	repository, err := New(f.options)
	if err != nil {
		f.t.Fatal(err)
	}
	repository.limiter.now, repository.limiter.sleep = f.clock.now, f.clock.sleep
	if err := f.clock.sleep(f.t.Context(), time.Hour); err != nil { // runs are far apart
		f.t.Fatal(err)
	}
	return repository.Deliver(f.t.Context(), f.run(sites))
}

func (f *fixture) run(sites []report.Site) alert.Run {
	run := alert.Run{Sweep: report.Sweep{Sites: sites, RanAt: f.clock.now()}, Listed: map[string]alert.Rules{}, Store: f.store, Dry: f.dry}
	for _, site := range sites {
		run.Listed[site.Name] = f.rules
	}
	for _, name := range f.unswept {
		run.Listed[name] = f.rules
	}
	run.Recheck = func(_ context.Context, names []string) []report.Site {
		f.rechecked = append(f.rechecked, names)
		if f.secondRun != nil {
			return f.secondRun
		}
		return sites
	}
	return run
}

func (f *fixture) sweep(sites ...report.Site) {
	f.t.Helper()
	if err := f.try(sites...); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) wantOpenDrifts(numbers ...int) {
	f.t.Helper()
	var open []int
	for _, issue := range f.Open(driftTitleHead) {
		open = append(open, issue.Number)
	}
	if !slices.Equal(open, numbers) {
		f.t.Errorf("open drift issues are %v, want %v", open, numbers)
	}
}

func (f *fixture) wantComments(number, count int) {
	f.t.Helper()
	if comments := f.Issues()[number-1].Comments; len(comments) != count {
		f.t.Errorf("#%d has %d comments, want %d: %q", number, len(comments), count, comments)
	}
}

func (f *fixture) lastReport() string {
	f.t.Helper()
	reports := f.Open(reportTitle)
	if len(reports) != 1 || len(reports[0].Comments) == 0 {
		f.t.Fatalf("want one report issue with a comment, got %v", reports)
	}
	return reports[0].Comments[len(reports[0].Comments)-1].Body
}

// onWrite puts a fault in front of the writes, which it numbers from 1.
func (f *fixture) onWrite(fault func(n int, w http.ResponseWriter, r *http.Request, github http.Handler)) {
	before := len(f.Writes())
	f.Intercept(func(w http.ResponseWriter, r *http.Request, github http.Handler) {
		if r.Method == http.MethodGet {
			github.ServeHTTP(w, r)
			return
		}
		fault(len(f.Writes())-before, w, r, github)
	})
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	wantIn(t, err.Error(), parts...)
}

func site(name string, checks ...report.Check) report.Site {
	for _, id := range []report.ID{report.Reachable, report.ServerHalf} {
		if !slices.ContainsFunc(checks, func(c report.Check) bool { return c.ID == id }) {
			checks = append(checks, report.NewCheck(id, report.Finding{Outcome: report.Pass}))
		}
	}
	return report.Site{Name: name, Result: report.Result{URL: "https://shop.example/"}.Concluded(report.WholeInstall, checks)}
}

func failing(id report.ID, code report.Code) report.Check {
	return report.NewCheck(id, report.Finding{Outcome: report.Fail, Code: code, Observed: "what was seen", Cause: "why it happens", Fix: report.Advice{Text: "what to do"}})
}

func broken(name string) report.Site { return site(name, failing(report.NoStore, "replaced")) }

func healthy(name string) report.Site {
	return site(name, report.NewCheck(report.NoStore, report.Finding{Outcome: report.Pass}))
}

func paused(name string) report.Site {
	return report.Site{Name: name, Result: report.Result{Verdict: report.NotGraded}}
}
