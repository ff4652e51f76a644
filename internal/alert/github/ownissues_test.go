package github

import (
	"net/http"
	"strings"
	"testing"

	"botscent/internal/alert/github/githubtest"
	"botscent/report"
)

// These lines are in users' repositories, so they never change.
const (
	storedDrift   = "<!-- botscent:v1 drift site=8d9001d32c6a703d95921a77115050f3 check=no-store code=first -->"
	storedReport  = "<!-- botscent:v1 report -->"
	storedChanged = "<!-- botscent:v1 changed code=replaced run=R -->"
	storedClosing = "<!-- botscent:v1 closing run=R -->"
)

func TestVersion1Markers(t *testing.T) {
	f := newFixture(t)
	f.sweep(site("shop", failing(report.NoStore, "first")))
	for i, want := range []string{storedDrift, storedReport} {
		if got, _, _ := strings.Cut(f.Issues()[i].Body, "\n"); got != want {
			t.Errorf("wrote %s, want %s", got, want)
		}
	}
	f.Edit(1, func(i *githubtest.Issue) {
		i.Comments = []githubtest.Comment{{Author: i.Author, Body: storedChanged}, {Author: i.Author, Body: storedClosing}}
	})
	f.sweep(broken("shop"))
	f.sweep(healthy("shop"))
	f.wantComments(1, 2)
	f.wantOpenDrifts()
}

func TestOurIssueSurvivesEdits(t *testing.T) {
	for name, edit := range map[string]func(*githubtest.Issue){
		"web edit":   func(i *githubtest.Issue) { i.Body = strings.ReplaceAll(i.Body+"\nOn it.", "\n", "\r\n") },
		"note above": func(i *githubtest.Issue) { i.Body = "On it.\n\n" + i.Body },
		"new title":  func(i *githubtest.Issue) { i.Title = "Shop's cache rule" },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sweep(broken("shop"))
			f.Edit(1, edit)
			f.sweep(broken("shop"))
			f.sweep(healthy("shop"))
			if issues := f.Issues(); len(issues) != 2 || !issues[0].Closed {
				t.Errorf("want the one drift issue closed, got %v", issues)
			}
		})
	}
}

func noUserRoute(w http.ResponseWriter, r *http.Request, github http.Handler) {
	if r.URL.Path == "/user" {
		githubtest.Refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	github.ServeHTTP(w, r)
}

func TestLoneCopyIsLeftAloneBehindAGateway(t *testing.T) {
	for _, account := range []string{githubtest.ActionsBot, "operator"} {
		f := newFixture(t)
		f.ActAs(account)
		f.Intercept(noUserRoute)
		copied := f.Add(githubtest.Issue{Title: "botscent drift: shop · no-store", Body: storedDrift, Author: "visitor"})
		f.sweep(healthy("shop"))
		f.sweep(broken("shop"))
		f.sweep(broken("shop"))
		f.wantOpenDrifts(copied, 3)
		f.sweep(healthy("shop"))
		f.wantOpenDrifts(copied)
		f.wantComments(copied, 0)
		f.wantComments(2, 4)
	}
}

func TestCopiesAreLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		account string
		gateway githubtest.Interceptor
	}{
		"workflow's token":             {githubtest.ActionsBot, nil},
		"person's token":               {"operator", nil},
		"workflow's token and gateway": {githubtest.ActionsBot, noUserRoute},
		"person's token and gateway":   {"operator", noUserRoute},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.ActAs(c.account)
			f.Intercept(c.gateway)
			f.sweep(broken("shop"))
			ours, reports := f.Issues()[0], f.Issues()[1]
			for _, other := range []githubtest.Issue{
				{Title: ours.Title, Body: ours.Body, Author: "visitor"},
				{Title: reports.Title, Body: reports.Body, Author: "visitor"},
				{Title: ours.Title, Body: ours.Body, Author: c.account, PullRequest: true},
				{Title: ours.Title, Body: "Filed by hand.", Author: c.account},
				{Title: ours.Title, Body: "> " + strings.ReplaceAll(ours.Body, "\n", "\n> "), Author: c.account},
				{Title: "What is this?", Body: "I got:\n\n" + ours.Body, Author: c.account},
			} {
				f.Add(other)
			}
			f.Edit(1, func(i *githubtest.Issue) { i.Comments = []githubtest.Comment{{Author: "visitor", Body: storedClosing}} })
			f.sweep(healthy("shop"))
			f.sweep(healthy("shop"))
			f.sweep(broken("shop"))
			f.wantComments(1, 3)
			f.wantComments(2, 4)
			f.wantOpenDrifts(1, 3, 5, 6, 7)
			for _, other := range f.Issues()[2:8] {
				if other.Closed || len(other.Comments) > 0 {
					t.Errorf("#%d was touched", other.Number)
				}
			}
		})
	}
}

func TestTwinsShareOneCommentAndCloseTogether(t *testing.T) {
	f := newFixture(t)
	f.sweep(broken("shop"))
	twin := f.Add(f.Issues()[0])
	f.sweep(site("shop", failing(report.NoStore, "dropped")))
	f.wantComments(1, 1)
	f.wantComments(twin, 0)
	f.sweep(healthy("shop"))
	f.wantOpenDrifts()
}

func TestIssuesAndCommentsAreReadToTheLastPage(t *testing.T) {
	f := newFixture(t)
	f.sweep(broken("shop"))
	for i := range 250 {
		f.Add(githubtest.Issue{Title: "Unrelated", Author: "visitor", PullRequest: i%2 == 0})
		f.Edit(1, func(i *githubtest.Issue) {
			i.Comments = append(i.Comments, githubtest.Comment{Author: "visitor", Body: "+1"})
		})
	}
	for range 2 {
		f.sweep(site("shop", failing(report.NoStore, "dropped")))
	}
	f.wantOpenDrifts(1)
	f.wantComments(1, 251)
}

func TestNextLink(t *testing.T) {
	for links, want := range map[string]string{
		``:                                       "",
		`</a?page=1>; rel="prev"`:                "",
		`</a?p=1>; rel="prev", </b>; rel="next"`: "/b",
		`</a?after=x,y>; rel=next, </z>; rel=last`: "/a?after=x,y",
	} {
		if got := nextLink(http.Header{"Link": {links}}); got != want {
			t.Errorf("%s: got %q, want %q", links, got, want)
		}
	}
}
