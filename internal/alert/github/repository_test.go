package github

import (
	"fmt"
	"strings"
	"testing"

	"botscent/internal/alert/github/githubtest"
	"botscent/report"
	"botscent/report/markdown"
)

func TestNewRefusesBadOptions(t *testing.T) {
	const local = "http://127.0.0.1:1"
	for _, c := range []struct {
		options Options
		names   string
	}{
		{Options{Repo: "acme", Token: "t", APIURL: local}, "OWNER/REPO"},
		{Options{Repo: "acme/sites/issues", Token: "t", APIURL: local}, "OWNER/REPO"},
		{Options{Repo: "acme/..", Token: "t", APIURL: local}, "OWNER/REPO"},
		{Options{Repo: "acme/a?b", Token: "t", APIURL: local}, "OWNER/REPO"},
		{Options{Repo: "acme/sites", Token: " \n", APIURL: local}, "GITHUB_TOKEN"},
		{Options{Repo: "acme/sites", Token: "Bearer hush", APIURL: local}, "GITHUB_TOKEN"},
		{Options{Repo: "acme/sites", Token: "t", APIURL: "hush"}, "GITHUB_API_URL"},
		{Options{Repo: "acme/sites", Token: "t", APIURL: "http://me:hush@127.0.0.1:1"}, "GITHUB_API_URL"},
	} {
		if _, err := New(c.options); err == nil || !strings.Contains(err.Error(), c.names) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%+v: got %v, want an error that names %s", c.options, err, c.names)
		}
	}
}

func TestLifeOfADrift(t *testing.T) {
	f := newFixture(t)
	f.options.APIURL += "/api/v3/"
	f.sweep(broken("shop"), healthy("blog"), paused("old"))
	filed := f.Issues()[0]
	if filed.Title != "botscent drift: shop · no-store" {
		t.Errorf("title is %q", filed.Title)
	}
	wantIn(t, filed.Body, "what was seen", "why it happens", "what to do", markdown.Block(broken("shop").Result))
	wantIn(t, f.lastReport(), "**1 of 2 healthy**", "| shop | broken | `no-store` fails #1 (new) |", "| blog | installed |", "| old | paused |")

	f.sweep(broken("shop"))
	f.wantComments(1, 0)

	for range 2 {
		f.sweep(site("shop", failing(report.NoStore, "dropped")))
		f.wantComments(1, 1)
	}
	f.sweep(broken("shop"))
	f.wantComments(1, 2)
	f.wantOpenDrifts(1)

	f.sweep(healthy("shop"))
	f.wantComments(1, 3)
	f.wantOpenDrifts()
	wantIn(t, f.lastReport(), "#1 (closed)")

	f.sweep(broken("shop"))
	f.wantOpenDrifts(1)
	f.wantComments(1, 4)
	wantIn(t, f.lastReport(), "`no-store` fails #1 (reopened)")
	f.wantComments(2, 7)
	if got := fmt.Sprint(f.rechecked); got != "[[shop] [shop] [shop] [shop]]" {
		t.Errorf("want a second run only before the four writes, got %s", got)
	}
	if lines, writes := strings.Count(f.log.String(), "\n"), len(f.Writes()); lines != writes {
		t.Errorf("%d lines in the log for %d writes", lines, writes)
	}
}

func TestSecondRunDecides(t *testing.T) {
	f := newFixture(t)
	f.secondRun = []report.Site{site("shop", failing(report.Cache, "looks-different"), failing(report.CSP, "only-now")), healthy("blog")}
	f.sweep(site("shop", failing(report.NoStore, "once"), failing(report.Cache, "leak")), broken("blog"))
	f.wantOpenDrifts(1)
	wantIn(t, f.Issues()[0].Title, "shop · cache")
	wantIn(t, f.lastReport(), "`no-store` fails (not confirmed by a second run)")

	f.secondRun = []report.Site{site("shop", failing(report.Cache, "leak"))}
	f.sweep(site("shop", failing(report.Cache, "a-blip")))
	f.wantComments(1, 0)
}

func TestWhatCloses(t *testing.T) {
	outcome := func(id report.ID, outcome report.Outcome, leakTested bool) report.Site {
		later := site("shop", report.NewCheck(id, report.Finding{Outcome: outcome}))
		later.Evidence.LeakTested = leakTested
		return later
	}
	for name, c := range map[string]struct {
		check  report.ID
		later  report.Site
		closes bool
	}{
		"pass":                    {report.CSP, outcome(report.CSP, report.Pass, false), true},
		"pause":                   {report.Cache, paused("shop"), true},
		"unknown":                 {report.CSP, outcome(report.CSP, report.Unknown, true), false},
		"skipped":                 {report.CSP, outcome(report.CSP, report.Skipped, true), false},
		"check not run":           {report.CSP, site("shop"), false},
		"site not in the sweep":   {report.NoStore, healthy("blog"), false},
		"person, behind a cache":  {report.Person, outcome(report.Person, report.Pass, false), false},
		"cache, behind a cache":   {report.Cache, outcome(report.Cache, report.Pass, false), false},
		"cache, with a leak test": {report.Cache, outcome(report.Cache, report.Pass, true), true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sweep(site("shop", failing(c.check, "a-code")))
			f.sweep(c.later)
			if filed := f.Issues()[0]; filed.Closed != c.closes || (len(filed.Comments) == 1) != c.closes {
				t.Errorf("closed is %t with %d comments, want %t", filed.Closed, len(filed.Comments), c.closes)
			}
		})
	}
}

func TestReopenedIssueIsClosedWithAnotherComment(t *testing.T) {
	f := newFixture(t)
	f.sweep(broken("shop"))
	f.sweep(healthy("shop"))
	f.Edit(1, func(i *githubtest.Issue) { i.Closed, i.StateReason = false, "reopened" })
	f.sweep(healthy("shop"))
	f.wantOpenDrifts()
	f.wantComments(1, 2)
}

func TestClosedReportIssueIsReplaced(t *testing.T) {
	f := newFixture(t)
	f.sweep(healthy("shop"))
	f.Edit(1, func(i *githubtest.Issue) { i.Closed = true })
	f.unswept = []string{"blog"}
	f.sweep(healthy("shop"))
	f.wantComments(1, 1)
	wantIn(t, f.lastReport(), "part of the list: 1 of its 2 sites")
}

func TestDryRunPrintsEveryWrite(t *testing.T) {
	f := newFixture(t)
	f.sweep(broken("fixed"), broken("changed"))
	f.Edit(3, func(i *githubtest.Issue) { i.Closed = true })
	before := len(f.Writes())
	f.dry = true
	f.sweep(healthy("fixed"), site("changed", failing(report.NoStore, "dropped")), broken("new"))
	if len(f.Writes()) != before {
		t.Errorf("a dry run wrote: %v", f.Writes()[before:])
	}
	wantIn(t, f.log.String(), "would comment on #1\n", "would close #1\n", "would comment on #2\n", "would file botscent drift: new · no-store\n",
		"  | **Fix:** what to do\n", "would file botscent sweep report\n", "would comment on the new issue\n", "1 of 3 healthy")
}

func TestReportMarksACrawlThatWasCutShort(t *testing.T) {
	f, partial := newFixture(t), healthy("shop")
	partial.Crawled = report.Crawled{CutShort: true, Pages: []report.CrawledPage{}}
	f.sweep(partial)
	wantIn(t, f.lastReport(), "| shop | installed | the crawl was cut short |")
}

func TestCrawlThatWasCutShortClosesNoIssue(t *testing.T) {
	f, partial := newFixture(t), healthy("shop")
	partial.Crawled = report.Crawled{CutShort: true, Pages: []report.CrawledPage{}}
	f.sweep(broken("shop"))
	f.sweep(partial)
	f.wantOpenDrifts(1)
	wantIn(t, f.lastReport(), "until a run tests what failed")
}
