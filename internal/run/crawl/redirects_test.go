package crawl

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
	"botscent/internal/run"
	"botscent/report"
)

func alias(to string) http.Handler {
	return linking(`<meta http-equiv="refresh" content="0; url=` + to + `">`)
}

func leftOut(crawl report.Result) (left []string) {
	for _, url := range crawl.LeftOut {
		left = append(left, report.PathOf(url.URL)+" "+string(url.Reason))
	}
	return left
}

func TestRefreshIsARedirect(t *testing.T) {
	other := shop(1, nil)
	crawl := crawled(t, shop(0, routes{
		"/{$}": alias("/en/"), "/en/": linking(`<a href="/old">a</a><a href="/out">a</a><a href="/by-header">a</a><a href="/live">a</a>`),
		"/old": alias("/new"), "/new": linking(""), "/out": alias(testkit.Serve(t, other)), "/live": alias("/live"),
		"/by-header": samplesite.WithHeader("Refresh", "0;url=/new", linking("")),
	}), nil)
	if want := []string{"/by-header redirect", "/old redirect", "/out other-site"}; !slices.Equal(leftOut(crawl), want) || paths(crawl) != "/en/ /live /new" || other.total() > 0 {
		t.Errorf("left out %q, checked %s, and asked another site %d times", leftOut(crawl), paths(crawl), other.total())
	}
}

func TestStartPageThatRefreshesToNothingIsBroken(t *testing.T) {
	moved := shop(0, nil)
	crawl := crawled(t, alias(testkit.Serve(t, moved)+"gone"), func(job *run.Job) { job.Supplied = http.Header{"X-Key": {"open-sesame"}} })
	if sent := moved.count(func(r *http.Request) bool { return r.Header.Get("X-Key") != "" }); sent > 0 || crawl.Verdict != report.Broken || paths(crawl) != "/gone" {
		t.Errorf("%s on %s; %d requests had the header", crawl.Verdict, paths(crawl), sent)
	}
}

func TestPageThatLeavesByScriptStandsForNoOther(t *testing.T) {
	crawl := crawled(t, shop(0, routes{"/{$}": linking(`<a href="/old">a</a>`), "/old": linking(`<script>location.replace("/")</script>`)}), nil)
	if crawl.Coverage.Kinds != 2 {
		t.Errorf("got %+v", crawl.Pages)
	}
}

func TestTargetIsCheckedWithItsQueryWhichIsNotShown(t *testing.T) {
	view := func(bare http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("key") {
				status(http.StatusInternalServerError).ServeHTTP(w, r)
				return
			}
			bare.ServeHTTP(w, r)
		})
	}
	for name, own := range map[string]routes{
		"a redirect":           {"/old": http.RedirectHandler("/view?key=own-token", http.StatusFound), "/view": view(http.NotFoundHandler())},
		"a refresh":            {"/old": alias("/view?key=own-token"), "/view": view(http.NotFoundHandler())},
		"a healthy page there": {"/old": alias("/view?key=own-token"), "/view": view(linking(""))},
	} {
		own["/{$}"] = linking(`<a href="/view">a</a><a href="/old">a</a>`)
		crawl := crawled(t, shop(0, own), nil)
		if crawl.Verdict != report.Broken || paths(crawl) != "/ /view" || len(crawl.LeftOut) != 1 || strings.Contains(fmt.Sprint(crawl), "own-token") {
			t.Errorf("%s: %s on %s, without %+v", name, crawl.Verdict, paths(crawl), crawl.LeftOut)
		}
	}
}
