package e2e

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

const (
	nginxCaches  = "proxy_cache html; proxy_cache_valid 200 5m;"
	nginxLeaks   = nginxCaches + "proxy_ignore_headers Cache-Control;"
	nginxTells   = "add_header X-Cache-Status $upstream_cache_status;"
	varnishLeaks = "sub vcl_backend_response { set beresp.ttl = 5m; return (deliver); }"
)

// visitAsPerson returns the Server-Timing that a person's browser gets.
func visitAsPerson(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testkit.Must(t, err)
	request.Header.Set("User-Agent", "Mozilla/5.0")
	response, err := http.DefaultClient.Do(request)
	testkit.Must(t, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body) // a cache drops a copy that was not read to its end
	testkit.Must(t, err)
	return response.Header.Get("Server-Timing")
}

// leavesClean requires that a person gets no entry after the run, or else that the run said to purge.
func (r run) leavesClean(url string) {
	r.t.Helper()
	if timing, told := visitAsPerson(r.t, url), strings.Contains(r.result().line("cache").Fix, "purge the page"); (timing != "") != told {
		r.t.Errorf("a person gets %q, and the fix says to purge: %t", timing, told)
	}
}

// storable is a healthy site whose pages a cache may keep for people.
func storable() http.Handler {
	page := samplesite.WithHeader("Last-Modified", "Mon, 01 Jun 2026 00:00:00 GMT", samplesite.Page(samplesite.ScriptTag))
	return samplesite.ServerHalf(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Get("Cache-Control") == "" {
			w.Header().Set("Cache-Control", "public, max-age=600")
		}
		page.ServeHTTP(w, r)
	}))
}

type front func(t *testing.T, upstream, settings string) string

func TestRealCachesRightAndLeakingColdAndWarm(t *testing.T) {
	for name, c := range map[string]struct {
		front                   front
		right, leaking, setting string
	}{
		"silent nginx":       {nginx, nginxCaches, nginxLeaks, "proxy_ignore_headers"},
		"telling nginx":      {nginx, nginxCaches + nginxTells, nginxLeaks + nginxTells, "proxy_ignore_headers"},
		"nginx on third use": {nginx, nginxCaches + "proxy_cache_min_uses 3;", nginxLeaks + "proxy_cache_min_uses 3;", "proxy_ignore_headers"},
		"Varnish":            {varnish, "", varnishLeaks, "return (deliver)"},
		"Apache":             {apache, "", "CacheStoreNoStore On", "CacheStoreNoStore"},
		"Squid":              {squid, "", "ignore-no-store", "ignore-no-store"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			right, leaking := c.front(t, testkit.Serve(t, storable()), c.right), c.front(t, testkit.Serve(t, storable()), c.leaking)
			for _, path := range []string{"cold", "warm"} {
				if path == "warm" {
					visitAsPerson(t, right+path)
					visitAsPerson(t, leaking+path)
				}
				check(t, right+path).want(0, "server-half=pass", "person=pass", "cache=pass", "page-script=pass").leavesClean(right + path)
				check(t, leaking+path).want(1, "server-half=pass", "person=person-got-stored-entry", "cache=cache-leak", "page-script=pass").shows(c.setting).hides("purge the page")
				if timing := visitAsPerson(t, leaking+path); timing != "" {
					t.Errorf("%s: the check left %s in the page", path, timing)
				}
			}
		})
	}
}

func TestNoDeepKeepsToThePair(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, samplesite.Healthy())
	public := nginx(t, site, nginxLeaks)
	visitAsPerson(t, public+"warm")
	checkHTTP(t, public+"warm", "--origin", site, "--no-deep").want(2, "server-half=no-entry-cached", "cache=cache-warm")
	checkHTTP(t, public+"cold", "--no-deep").want(1, "person=fail", "cache=cache-leak").leavesClean(public + "cold")
}

func TestHeaderThatOverridesNoStoreIsNamed(t *testing.T) {
	t.Parallel()
	public := varnish(t, testkit.Serve(t, samplesite.WithHeader("Surrogate-Control", "max-age=60", samplesite.Healthy())), "")
	checkHTTP(t, public).want(1, "person=fail", "cache=cache-leak").shows("Leave Surrogate-Control off").leavesClean(public)
}

func TestCacheThatTreatsQueriesApart(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, samplesite.Healthy())
	for settings, whenWarm := range map[string]string{
		"proxy_no_cache $args; proxy_cache_bypass $args;": "cache=cache-skips-queries", "proxy_cache_key $uri;": "cache=cache-ignores-queries",
	} {
		public := nginx(t, site, nginxLeaks+nginxTells+settings)
		checkHTTP(t, public+"cold").want(1, "person=fail", "cache=cache-leak").shows("purge the page").leavesClean(public + "cold")
		visitAsPerson(t, public+"warm")
		check(t, public+"warm").want(0, whenWarm).leavesClean(public + "warm")
	}
}

func TestSquidThatMergesTheEntryOfA304IsMendedByItsFix(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, samplesite.ServerHalf(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Get("Cache-Control") == "" {
			w.Header().Set("Cache-Control", "public, max-age=600")
		}
		http.ServeContent(w, r, "page.html", time.Unix(1e9, 0), strings.NewReader("<!doctype html><p>Shop"))
	})))
	const fix = "request_header_access If-Modified-Since deny all"
	stock, mended := squid(t, site, ""), squid(t, site, "\n"+fix+"\nrequest_header_access If-None-Match deny all")
	visitAsPerson(t, stock)
	visitAsPerson(t, mended)
	checkHTTP(t, stock).want(1, "person=fail", "cache=cache-leak").shows(fix).hides("purge the page").leavesClean(stock)
	checkHTTP(t, mended).want(0, "cache=pass").leavesClean(mended)
}

func TestHopThatChangesTheRequest(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, samplesite.Healthy())
	hiding := nginx(t, site, nginxCaches+nginxTells+"proxy_set_header User-Agent Gateway;")
	checkHTTP(t, hiding, "--origin", site).want(1, "server-half=agent-headers-dropped").shows("proxy_set_header")
	checkHTTP(t, nginx(t, site, `proxy_set_header Signature "";`), "--origin", site).want(1, "server-half=signature-headers-dropped")
	checkHTTP(t, nginx(t, site, ""), "--origin", site).want(0, "server-half=pass")
}

func TestEntryThatChromeLeavesInACacheIsFound(t *testing.T) {
	t.Run("in a copy of its own", func(t *testing.T) {
		t.Parallel()
		public := nginx(t, testkit.Serve(t, samplesite.Healthy()), nginxLeaks+"proxy_cache_key $request_uri$http_sec_ch_ua_mobile;")
		visitAsPerson(t, public)
		check(t, public).want(1, "server-half=pass", "person=fail", "cache=cache-leak")
	})
	t.Run("at the page that it goes on to", func(t *testing.T) {
		t.Parallel()
		site := http.NewServeMux()
		site.Handle("/", samplesite.Healthy())
		site.Handle("/start", samplesite.Page(`<meta http-equiv="refresh" content="0;url=/">`))
		check(t, nginx(t, testkit.Serve(t, site), nginxLeaks)+"start").want(1, "person=fail", "cache=cache-leak").shows("at /, after Chrome")
	})
	t.Run("at a page that it only passes through", func(t *testing.T) {
		t.Parallel()
		site := http.NewServeMux()
		site.Handle("/", samplesite.Healthy())
		site.Handle("/start", samplesite.Page(`<script>location = "/between"</script>`))
		site.Handle("/between", samplesite.ServerHalf(samplesite.Page(`<script>location = "/"</script>`)))
		check(t, nginx(t, testkit.Serve(t, site), nginxLeaks)+"start").want(1, "person=fail", "cache=cache-leak").shows("people still get one at /between, /")
	})
	t.Run("but not behind a plain proxy", func(t *testing.T) {
		t.Parallel()
		check(t, nginx(t, testkit.Serve(t, samplesite.Healthy()), "")).want(0, "person=pass", "cache=pass", "transport=pass")
	})
}

func TestHopThatStripsOrReplacesHeaders(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, samplesite.Healthy())
	checkHTTP(t, nginx(t, site, "proxy_hide_header Server-Timing;"), "--origin", site).want(1, "server-half=entry-stripped").shows("proxy_hide_header")
	checkHTTP(t, nginx(t, site, "expires 1h;"), "--origin", site).want(1, "no-store=no-store-missing").shows("a hop replaces it", "expires")
}

func TestCopyThatPeopleGetIsTheOneThatIsTested(t *testing.T) {
	t.Parallel()
	public := nginx(t, testkit.Serve(t, samplesite.WithHeader("Vary", "Accept-Encoding", samplesite.Healthy())), nginxLeaks)
	visitAsPerson(t, public) // Go's own encoding gets a copy apart
	check(t, public).want(1, "person=person-got-stored-entry", "cache=cache-leak")
}
