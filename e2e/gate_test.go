package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

func TestDemoShowsEachFault(t *testing.T) {
	wanted := map[samplesite.Fault]scenario{
		samplesite.NoFault: {exit: 0, lines: []string{"page-script=pass", "stack=pass", "adapters=pass"}},
		"leaking-cache":    {exit: 1, lines: []string{"person=fail", "cache=cache-leak"}},
		"warm-leak":        {exit: 1, lines: []string{"person=fail", "cache=cache-leak"}},
		"blocking-policy":  {exit: 1, lines: []string{"page-script=fail", "csp=csp-blocks-botscent"}},
		"replaced-proxy":   {exit: 1, lines: []string{"adapters=fail"}},
		"missing-script":   {exit: 1, lines: []string{"page-script=page-half-not-served"}},
		"lost-no-store":    {exit: 1, lines: []string{"no-store=fail"}},
		"bot-wall":         {exit: 2, lines: []string{"reachable=bot-wall"}},
	}
	for _, sample := range samplesite.Samples() {
		if sample.Fault == "bad-section" {
			continue // it is a crawl, and is tested with those
		}
		t.Run(string(sample.Fault), func(t *testing.T) {
			t.Parallel()
			want, listed := wanted[sample.Fault]
			if !listed {
				t.Fatal("this fault has no expectation")
			}
			if got := newShell(t).run("demo", string(sample.Fault), "--json").want(want.exit, want.lines...).result(); len(got.Head) != 40 {
				t.Errorf("head is %q", got.Head)
			}
		})
	}
}

func TestWaitAsksAsAPersonUntilTheDeployIsLive(t *testing.T) {
	t.Parallel()
	var count atomic.Int32
	old := samplesite.WithHeader("X-Build", "old", samplesite.Healthy())
	site := &recorder{site: when(func(*http.Request) bool { return count.Add(1) == 1 }, reply(502, ""),
		when(func(*http.Request) bool { return count.Load() == 2 }, old, samplesite.WithHeader("X-Build", "c0ffee", samplesite.Healthy())))}
	url := testkit.Serve(t, site)
	checkHTTP(t, url, "--wait", "1m", "--expect", "c0ffee").want(0).shows("waiting for the page: 502", "without the expected text")
	if got := site.matching(isNavigation); len(got) != 3+6 || !strings.HasPrefix(got[2].UserAgent(), "Mozilla/") || !strings.HasPrefix(got[3].UserAgent(), "botscent-check/") {
		t.Errorf("want three requests as a person, then the six of a check; got %d", len(got))
	}
	checkHTTP(t, url, "--wait", "300ms", "--expect", "decaf").want(1, "reachable=expected-text-missing").shows("a longer --wait")
}

func TestOnlyStartsNoBrowserThatItDoesNotNeed(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	started := filepath.Join(sh.dir, "started")
	chrome := sh.write("chrome", "#!/bin/sh\ntouch "+started+"\n")
	url := testkit.Serve(t, samplesite.Healthy())
	got := sh.check(url, "--only", "cache,entry", "--chrome", chrome).want(0).result()
	if _, err := os.Stat(started); err == nil || len(got.Checks) != 2 || got.Checks[0].ID != "entry" || got.Verdict != "" {
		t.Errorf("browser started: %t; result %+v", err == nil, got)
	}
	sh.check(url, "--only", "csp", "--chrome", chrome).want(2, "csp=skipped")
	sh.check(url, "--only", "csp", "--require", "csp", "--chrome", chrome).want(1, "csp=required-not-tested")
	if _, err := os.Stat(started); err != nil {
		t.Error("a check that needs the browser did not start it")
	}
}

func TestActionsPointAtTheReplacedProxy(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	project := filepath.Dir(sh.write("apps/shop/README", ""))
	for _, sample := range samplesite.Samples() {
		if sample.Fault == "replaced-proxy" {
			testkit.Must(t, sample.WriteProject(project))
		}
	}
	summary := sh.write("summary.md", "earlier step\n")
	sh.env = []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + sh.dir, "GITHUB_STEP_SUMMARY=" + summary}
	sh.check(testkit.Serve(t, samplesite.Healthy()), "--no-browser", "--project", project, "--junit", "reports/botscent.xml").
		want(1, "adapters=fail").shows("::error file=proxy.ts,line=1,") // the project is a repository of its own
	for path, want := range map[string]string{summary: "earlier step\n\n### botscent check", filepath.Join(sh.dir, "reports/botscent.xml"): `failures="1"`} {
		if text, _ := os.ReadFile(path); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q:\n%s", path, want, text)
		}
	}
}

func doctorStatuses(r run) map[string]string {
	r.t.Helper()
	r.result()
	var findings struct{ Checks []struct{ ID, Status string } }
	testkit.Must(r.t, json.Unmarshal([]byte(r.stdout), &findings))
	statuses := map[string]string{}
	for _, row := range findings.Checks {
		statuses[row.ID] = row.Status
	}
	return statuses
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "SHOP="+secret, "GITHUB_TOKEN="+secret, "HTTPS_PROXY=http://ci:"+secret+"@127.0.0.1:1")
	sh.write("sites.yaml", "sites:\n  - url: http://127.0.0.1:1/\n    header_env: {a: SHOP, b: BLOG}\n")
	got := doctorStatuses(sh.run("doctor", "--json", "--check").exits(0).shows("ran the sample site").hides(secret))
	for id, want := range map[string]string{"browser": "ok", "git": "ok", "proxy": "ok", "sites": "ok", "env:SHOP": "ok", "env:BLOG": "warn", "env:GITHUB_TOKEN": "ok"} {
		if got[id] != want {
			t.Errorf("%s is %q, want %s", id, got[id], want)
		}
	}
	broken := sh.write("chrome", "#!/bin/sh\nexit 1\n")
	if got := doctorStatuses(sh.run("doctor", "--json", "--check", "--chrome", broken).exits(1)); got["browser"] != "error" {
		t.Errorf("a browser that does not start is %q", got["browser"])
	}
	sh.run("doctor", "--chrome", broken).exits(0).shows("not ready")
}
