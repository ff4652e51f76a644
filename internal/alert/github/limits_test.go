package github

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"botscent/internal/alert/github/githubtest"
	"botscent/internal/base/testkit"
	"botscent/report"
)

func TestReportIssueRollsOverBeforeItIsFull(t *testing.T) {
	for comments, farewells := range map[int]int{maxComments: 1, commentLimit: 0} {
		f := newFixture(t)
		f.sweep(healthy("shop"))
		f.Edit(1, func(i *githubtest.Issue) { i.Comments = slices.Repeat(i.Comments, comments) })
		f.sweep(healthy("shop"))
		f.sweep(healthy("shop"))
		wantIn(t, f.lastReport(), "1 of 1 healthy", "| shop | installed |  | server |")
		f.wantComments(1, comments+farewells)
		f.wantComments(2, 2)
	}
}

func TestSpamAnswerEndsTheWriting(t *testing.T) {
	f := newFixture(t)
	f.onWrite(func(_ int, w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusUnprocessableEntity)
		_, _ = io.WriteString(w, `{"message": "Validation Failed", "errors": [{"resource": "Issue", "code": "abuse"}]}`)
	})
	wantError(t, f.try(broken("a"), broken("b")), "spam")
	if writes := len(f.Writes()); writes != 1 {
		t.Errorf("%d writes, want 1", writes)
	}
}

func TestWaitsGrowWhileALimitLasts(t *testing.T) {
	f := newFixture(t)
	f.onWrite(func(n int, w http.ResponseWriter, r *http.Request, github http.Handler) {
		if n <= 3 {
			githubtest.Refuse(w, http.StatusForbidden, "You have exceeded a secondary rate limit")
			return
		}
		github.ServeHTTP(w, r)
	})
	f.sweep(healthy("shop"))
	writes := f.Writes()
	for i, want := range []time.Duration{time.Minute, 2 * time.Minute, 4 * time.Minute} {
		if got := writes[i+1].At.Sub(writes[i].At); got != want {
			t.Errorf("wait %d was %s, want %s", i+1, got, want)
		}
	}
}

func TestAcceptedFailureNeitherOpensNorClosesAnIssue(t *testing.T) {
	known := report.NewCheck(report.NoStore, report.Finding{Outcome: report.Fail, Code: "replaced", Accepted: true})
	f := newFixture(t)
	f.sweep(broken("old"))
	f.sweep(site("old", known), site("new", known))
	f.wantOpenDrifts(1)
	f.wantComments(1, 0)
	wantIn(t, f.lastReport(), "stays open: accepted")
}

func TestIssuesOfTheFirstReleaseAreStillOurs(t *testing.T) {
	data, err := os.ReadFile("../../../testdata/released/issues.json")
	testkit.Must(t, err)
	var filed []githubtest.Issue
	testkit.Must(t, json.Unmarshal(data, &filed))
	f := newFixture(t)
	for _, issue := range filed {
		f.Add(issue)
	}
	f.sweep(site("shop", failing(report.NoStore, "dropped")))
	f.wantOpenDrifts(1)
	f.wantComments(1, 1) // the change that the first release announced is not announced again
	f.sweep(healthy("shop"))
	f.wantOpenDrifts()
	f.wantComments(2, 4)
}
