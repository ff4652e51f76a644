package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

// visitInChromesWay returns the Server-Timing that a person gets, under each Accept-Encoding that a cache may keep apart.
func visitInChromesWay(t *testing.T, url string) (timing string) {
	t.Helper()
	for _, encoding := range []string{"gzip, deflate, br, zstd", "gzip"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		testkit.Must(t, err)
		request.Header.Set("Accept-Encoding", encoding)
		response, err := http.DefaultClient.Do(request)
		testkit.Must(t, err)
		timing += response.Header.Get("Server-Timing")
		testkit.Must(t, response.Body.Close())
	}
	return timing
}

func (r result) pagesWith(code string) int {
	for _, problem := range r.Problems {
		if problem.Code == code {
			return len(problem.Pages)
		}
	}
	return 0
}

func TestCrawlLeavesNoEntryInAPageThatPeopleGet(t *testing.T) {
	const ownHost = "proxy_set_header Host $http_host;"
	throughNginx := func(directives string) func(*testing.T, string) string {
		return func(t *testing.T, site string) string { return nginx(t, site, directives+ownHost) }
	}
	for name, c := range map[string]struct {
		front func(*testing.T, string) string
		leaks bool
	}{
		"correct nginx":              {throughNginx(nginxCaches), false},
		"leaking nginx":              {throughNginx(nginxLeaks), true},
		"that stores on third use":   {throughNginx(nginxLeaks + "proxy_cache_min_uses 3;"), true},
		"that ignores queries too":   {throughNginx(nginxLeaks + "proxy_cache_key $uri; proxy_cache_min_uses 2;"), false},
		"stock Varnish":              {func(t *testing.T, site string) string { return varnish(t, site, "") }, false},
		"Varnish with a forced time": {func(t *testing.T, site string) string { return varnish(t, site, varnishLeaks) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			public := c.front(t, testkit.Serve(t, samplesite.WithHeader("Vary", "Accept-Encoding", samplesite.Shop(4, "blog", "docs"))))
			for _, warmth := range []string{"cold", "warm"} {
				run := newShell(t).run("crawl", public, "--json")
				if warns := strings.Contains(run.stdout, "frames, prefetches"); warns != c.leaks {
					t.Errorf("%s: a note on what Chrome loads: %t", warmth, warns)
				}
				crawled := run.result()
				leaking := crawled.pagesWith("cache-leak")
				if len(crawled.Pages) != 9 || (leaking == 9) != c.leaks || (crawled.Exit == 1) != c.leaks {
					t.Errorf("%s: exit %d, with a leak on %d of %d pages: %+v", warmth, crawled.Exit, leaking, len(crawled.Pages), crawled.Problems)
				}
				for _, page := range crawled.Pages {
					if timing := visitInChromesWay(t, page.URL); timing != "" {
						t.Errorf("%s: people get %s at %s", warmth, timing, page.URL)
					}
				}
			}
		})
	}
}

func TestCrawlFitsWhereCheckDoes(t *testing.T) {
	t.Parallel()
	shop := samplesite.Shop(3, "blog", "docs")
	site := testkit.Serve(t, route("/docs/1", samplesite.WithHeader("Content-Security-Policy", "script-src 'none'", shop), shop))
	sh := newShell(t, "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=summary.md")
	first := sh.run("crawl", site, "--json", "--report", "--junit", "out.xml").want(1, "page-script=page-half-blocked", "csp=csp-blocks-botscent").shows("botscent crawl: broken")
	if got := first.result(); got.Summary.Opened != 4 || !slices.Equal(got.Problems[0].Pages, []string{site + "docs/1"}) || strings.Count(first.stderr, "::error") != 2 {
		t.Errorf("got %+v and the annotations %s", got.Problems, first.stderr)
	}
	if junit, summary := testkit.Read(t, sh.dir, "out.xml"), testkit.Read(t, sh.dir, "summary.md"); strings.Count(junit, "<testcase") != 14 || !strings.Contains(summary, "Broken on 1 of 7") {
		t.Errorf("got %s and %s", junit, summary)
	}
	sh.run("status").exits(1).shows("(crawl)")
	sh.run("crawl", testkit.Serve(t, shop), "--compare", sh.write("first.json", first.stdout)).exits(0).shows("csp went from fail (csp-blocks-botscent) to pass")
	sh.write("sites.yaml", "sites: [{url: '"+site+"', crawl: true}]")
	sh.run("sweep").exits(1).shows("/docs/1: no page half")
}

func TestCrawlThatIsCutShortDoesNotPassForAWholeOne(t *testing.T) {
	t.Parallel()
	var robotsFails atomic.Bool
	shop := samplesite.Shop(2, "blog")
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/blog/1" || r.URL.Path == "/robots.txt" && robotsFails.Load() {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		shop.ServeHTTP(w, r)
	}))
	sh := newShell(t)
	sh.run("crawl", site, "--no-browser").exits(1)
	robotsFails.Store(true)
	sh.run("crawl", site, "--no-browser", "--html", "cut.html").exits(2).shows("broken on 1 page that this one did not get to")
	sh.run("status").shows("cut short: ", "1 cut short")
	sh.run("status", "--json").shows(`"cut_short": true`)
	if page := testkit.Read(t, sh.dir, "cut.html"); strings.Count(page, "cut short") != 2 || strings.Contains(page, "nothing needs doing") {
		t.Errorf("got %s", page)
	}
}
