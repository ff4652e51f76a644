package github

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"botscent/internal/alert"
	"botscent/internal/alert/github/githubtest"
	"botscent/report"
)

func (f *fixture) wantOpen(titles ...string) {
	f.t.Helper()
	var open []string
	for _, issue := range f.Open("") {
		if issue.Title != reportTitle {
			open = append(open, issue.Title)
		}
	}
	if !slices.Equal(open, titles) {
		f.t.Errorf("open are %q, want %q", open, titles)
	}
}

func TestWhichClosedIssueIsReopened(t *testing.T) {
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		edit func(*githubtest.Issue)
		want int
	}{
		"closed 29 days ago":   {func(i *githubtest.Issue) { i.ClosedAt = i.ClosedAt.Add(-29 * day) }, 1},
		"closed 31 days ago":   {func(i *githubtest.Issue) { i.ClosedAt = i.ClosedAt.Add(-31 * day) }, 3},
		"a visitor's copy":     {func(i *githubtest.Issue) { i.Author = "visitor" }, 3},
		"no room for comments": {func(i *githubtest.Issue) { i.Comments = slices.Repeat(i.Comments, maxComments) }, 3},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sweep(broken("shop"))
			f.sweep(healthy("shop"))
			f.Edit(1, c.edit)
			for range 2 {
				f.sweep(site("shop", failing(report.NoStore, "dropped")))
				f.wantOpenDrifts(c.want)
			}
			if c.want == 1 {
				f.wantComments(1, 2)
				wantIn(t, f.Issues()[0].Comments[1].Body, "The problem is back.", "`dropped`", "what to do")
			}
		})
	}
}

func TestUnreadableClosedIssuesCostNoAlert(t *testing.T) {
	f := newFixture(t)
	f.Intercept(func(w http.ResponseWriter, r *http.Request, github http.Handler) {
		if r.URL.Query().Get("state") == "closed" {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		github.ServeHTTP(w, r)
	})
	f.sweep(broken("shop"))
	f.wantOpenDrifts(1)
}

// someDown returns six sites, of which the first ones are down.
func someDown(down int) (sites []report.Site) {
	for i := range 6 {
		if sites = append(sites, healthy(fmt.Sprint("site-", i))); i < down {
			sites[i] = site(sites[i].Name, failing(report.Reachable, "refused"))
		}
	}
	return sites
}

func TestAnOutageIsOneIssueWithoutAStore(t *testing.T) {
	f := newFixture(t)
	f.secondRun = someDown(0)
	f.sweep(someDown(5)...)
	f.wantOpen()
	f.secondRun = nil
	for range 2 {
		f.sweep(someDown(5)...)
		f.wantOpen("botscent outage")
	}
	wantIn(t, f.Issues()[1].Body, "<!-- botscent:v1 outage code=refused ", "5 of 6 sites", "site-4")
	wantIn(t, f.lastReport(), "**Outage #2**", "`reachable` fails (part of the outage)")
	f.sweep(someDown(1)...)
	f.wantOpen("botscent drift: site-0 · reachable")
	f.wantComments(2, 1)
}

func TestAnOutageIsEndedOnlyByItsOwnList(t *testing.T) {
	otherList := func(down int) []report.Site {
		sites := someDown(down)
		for i := range sites {
			sites[i].Name = "other-" + sites[i].Name
		}
		return sites
	}
	f := newFixture(t)
	f.sweep(someDown(5)...)
	f.sweep(otherList(1)...)
	f.wantOpen("botscent outage", "botscent drift: other-site-0 · reachable")
	f.sweep(otherList(6)...)
	f.wantOpen("botscent outage", "botscent drift: other-site-0 · reachable", "botscent outage")
	f.sweep(otherList(0)...)
	f.wantOpen("botscent outage")
	f.wantComments(1, 0)
	f.sweep(append(someDown(0)[2:], healthy("added"))...)
	f.wantOpen()
}

func TestAMarkerHasNoHostOfACrawledPage(t *testing.T) {
	crawlOf := func(outcome report.Outcome) report.Site {
		const page = "http://10.1.2.3/shop"
		crawled := map[report.Outcome]report.Site{report.Pass: healthy("shop"), report.Fail: broken("shop")}[outcome]
		crawled.Pages = []report.CrawledPage{{URL: page, Outcomes: map[report.ID]report.Outcome{report.Reachable: report.Pass, report.NoStore: outcome}}}
		if outcome == report.Fail {
			crawled.Problems = []report.Problem{{ID: report.NoStore, Finding: failing(report.NoStore, "replaced").Finding, Pages: []string{page}}}
		}
		return crawled
	}
	f := newFixture(t)
	f.sweep(crawlOf(report.Fail))
	if body := f.Issues()[0].Body; strings.Contains(body, "10.1.2.3") || !strings.Contains(body, "%2Fshop") {
		t.Errorf("filed:\n%s", body)
	}
	f.sweep(crawlOf(report.Pass))
	f.wantOpenDrifts()
}

func TestAnUnconfirmedIssueNeedsAStoreToOpenButNotToClose(t *testing.T) {
	lost := site("shop", report.NewCheck(report.ServerHalf, report.Finding{Outcome: report.Unknown, Code: "no-entry", Cause: "the adapter is gone"}))
	f := newFixture(t)
	f.sweep(healthy("shop"))
	f.sweep(lost)
	f.wantOpen()
	wantIn(t, f.warnings.String(), "unconfirmed sites, alert_after and resolve_after need it")

	f.store.Dir = t.TempDir()
	f.sweep(healthy("shop"))
	f.warnings.Reset()
	f.sweep(lost)
	f.sweep(lost)
	f.wantComments(2, 0)
	wantIn(t, f.Issues()[1].Body, "could not confirm the server half of shop", "the adapter is gone")
	if f.warnings.Len() > 0 {
		t.Errorf("with a store it said %q", f.warnings.String())
	}

	f.store.Dir = ""
	f.sweep(lost)
	f.wantOpen("botscent unconfirmed: shop")
	f.sweep(healthy("shop"))
	f.wantOpen()
}

func TestRunsInARowAreCountedInTheStore(t *testing.T) {
	f := newFixture(t)
	f.store.Dir, f.rules = t.TempDir(), alert.Rules{AlertAfter: 2, ResolveAfter: 2}
	f.sweep(broken("shop"))
	wantIn(t, f.lastReport(), "`no-store` fails (waits for more runs in a row)")
	f.onWrite(func(n int, w http.ResponseWriter, r *http.Request, github http.Handler) {
		if n == 1 {
			githubtest.Refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
			return
		}
		github.ServeHTTP(w, r)
	})
	f.sweep(broken("shop"))
	f.sweep(broken("shop")) // the refused write has not reset the count
	f.sweep(healthy("shop"))
	f.wantOpenDrifts(2)
	f.sweep(healthy("shop"))
	f.wantOpenDrifts()
}

func TestAStoreThatNeverLastsHoldsNoAlertBack(t *testing.T) {
	f := newFixture(t)
	f.rules.AlertAfter = 3
	for range 2 {
		f.store.Dir = t.TempDir()
		f.sweep(broken("shop"))
	}
	f.wantOpenDrifts(2)
}

func TestAnIssueRemembersWhichGuardWasOpen(t *testing.T) {
	guard := func(path string, outcome report.Outcome) report.Site {
		check := report.NewCheck(report.Adapters, report.Finding{Outcome: outcome, Code: report.GuardOpen, Subject: path, HarmsPeople: true})
		check.Subjects = []string{path}
		return site("shop", check)
	}
	f := newFixture(t)
	f.sweep(guard("/admin --> @team", report.Fail))
	f.sweep(guard("/account", report.Pass))
	f.wantOpenDrifts(1)
	f.sweep(guard("/admin --> @team", report.Pass))
	f.wantOpenDrifts()
}

func TestHarmIsFiledWithoutASecondRun(t *testing.T) {
	f := newFixture(t)
	f.sweep(site("shop", report.NewCheck(report.Cache, report.Finding{Outcome: report.Fail, Code: report.CacheLeak, HarmsPeople: true})))
	f.wantOpen("botscent drift: shop · cache")
	if f.rechecked != nil {
		t.Errorf("ran %v again", f.rechecked)
	}
}

func TestProblemsWhosePagesOverfillTheMarkerAreToldOnce(t *testing.T) {
	crawled := broken("shop")
	for _, code := range []report.Code{"replaced", "dropped"} {
		problem := report.Problem{ID: report.NoStore, Finding: failing(report.NoStore, code).Finding}
		for i := range 20 {
			page := fmt.Sprint("https://shop.example/", code, strings.Repeat("/a-long-slug", 10), i)
			problem.Pages = append(problem.Pages, page)
			crawled.Pages = append(crawled.Pages, report.CrawledPage{URL: page, Outcomes: map[report.ID]report.Outcome{report.Reachable: report.Pass, report.NoStore: report.Fail}})
		}
		crawled.Problems = append(crawled.Problems, problem)
	}
	f := newFixture(t)
	for range 3 {
		f.sweep(crawled)
	}
	f.wantOpenDrifts(1)
	f.wantComments(1, 0)
	f.sweep(healthy("shop"))
	f.wantOpenDrifts()
}
