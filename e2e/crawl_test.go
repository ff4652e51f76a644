package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
	"botscent/report"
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

// pagesWhere counts the pages on which a check has this outcome.
func pagesWhere(t *testing.T, crawl run, id report.ID, outcome report.Outcome) int {
	t.Helper()
	read, err := report.ReadResult([]byte(crawl.stdout))
	testkit.Must(t, err)
	return read.PagesWith(id, outcome)
}

// storableShop has five pages that a cache may keep for people. Each section's first frames a page, and moves on to another.
func storableShop() http.Handler {
	shop := samplesite.WithHeader("Vary", "Accept-Encoding", samplesite.WithHeader("Last-Modified", "Mon, 01 Jun 2026 00:00:00 GMT",
		route("/blog/0", installed(`<iframe src="/framed"></iframe>`+inline("location = '/' + 'next'")),
			route("/framed", samplesite.Healthy(), route("/next", samplesite.Healthy(), samplesite.Shop(2, "blog", "docs"))))))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "public, max-age=600")
		shop.ServeHTTP(w, r)
	})
}

func TestCrawlLeavesNoEntryInAPageThatPeopleGet(t *testing.T) {
	const skipsQueries = "proxy_no_cache $args; proxy_cache_bypass $args;"
	for name, c := range map[string]struct {
		front    front
		settings string
		// The pages whose cache fails and passes. spoilsStart marks a cache that only the start page itself can test, and nothing cleans.
		fail, pass  int
		spoilsStart bool
	}{
		"right nginx":             {nginx, nginxCaches, 0, 5, false},
		"leaking nginx":           {nginx, nginxLeaks, 5, 0, false},
		"on the third use":        {nginx, nginxLeaks + "proxy_cache_min_uses 3;", 5, 0, false},
		"that ignores queries":    {nginx, nginxLeaks + "proxy_cache_key $uri; proxy_cache_min_uses 2;", 1, 0, true},
		"that skips queries":      {nginx, nginxLeaks + skipsQueries, 1, 0, true},
		"stock Varnish":           {varnish, "", 0, 5, false},
		"Varnish with a set time": {varnish, varnishLeaks, 5, 0, false},
		"right Apache":            {apache, "", 0, 5, false},
		"leaking Apache":          {apache, "CacheStoreNoStore On", 1, 0, false},
		"right Squid":             {squid, "", 0, 5, false},
		"leaking Squid":           {squid, "ignore-no-store", 1, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			public := c.front(t, testkit.Serve(t, storableShop()), c.settings)
			for _, warmth := range []string{"cold", "warm"} {
				crawl := newShell(t).run("crawl", public, "--json").exits(min(c.fail, 1))
				if fail, pass := pagesWhere(t, crawl, report.Cache, report.Fail), pagesWhere(t, crawl, report.Cache, report.Pass); fail != c.fail || pass != c.pass {
					t.Errorf("%s: the cache fails on %d pages and passes on %d: %+v", warmth, fail, pass, crawl.result().Problems)
				}
				if told := strings.Contains(crawl.stdout, "People still get an agent's entry at /."); told != c.spoilsStart {
					t.Errorf("%s: told to purge the start page: %t", warmth, told)
				}
				for _, path := range []string{"", "blog/0", "blog/1", "docs/0", "docs/1", "framed", "next"} {
					if timing := visitInChromesWay(t, public+path); (timing != "") != (path == "" && c.spoilsStart) {
						t.Errorf("%s: people get %q at /%s", warmth, timing, path)
					}
				}
			}
		})
	}
}

func TestChromeSpoilsNoColdPageBehindAWarmCacheThatIgnoresQueries(t *testing.T) {
	t.Parallel()
	public := nginx(t, testkit.Serve(t, storableShop()), nginxLeaks+"proxy_cache_key $uri; add_header X-Cache-Status $upstream_cache_status;")
	visitInChromesWay(t, public)
	if crawl := newShell(t).run("crawl", public, "--json").exits(0); pagesWhere(t, crawl, report.Cache, report.Unknown) != 5 {
		t.Errorf("an untested cache gave %+v", crawl.result().Problems)
	}
	for _, path := range []string{"", "blog/0", "docs/0", "framed", "next"} {
		if timing := visitInChromesWay(t, public+path); timing != "" {
			t.Errorf("people get %q at /%s", timing, path)
		}
	}
}

func TestChromeAsksForNoRealPageOfASiteThatWritesEntries(t *testing.T) {
	t.Parallel()
	var unused, exposed atomic.Int64
	withoutEntry := samplesite.Page(samplesite.ScriptTag + `<iframe src="/docs/0"></iframe>`)
	shop := route("/blog/0", withoutEntry, samplesite.Shop(1, "blog", "docs"))
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !strings.Contains(r.UserAgent(), "HeadlessChrome") || r.Header.Get("Sec-Fetch-Mode") != "navigate":
		case r.URL.Query().Has("botscent-check"):
			unused.Add(1)
		default:
			exposed.Add(1)
		}
		shop.ServeHTTP(w, r)
	}))
	if newShell(t).run("crawl", site).exits(0); exposed.Load() > 0 || unused.Load() < 4 {
		t.Errorf("Chrome asked for %d real URLs and %d unused ones", exposed.Load(), unused.Load())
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
