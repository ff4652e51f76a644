package e2e

import (
	"net/http"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

const (
	nginxCaches  = "proxy_cache html; proxy_cache_valid 200 5m;"
	nginxLeaks   = nginxCaches + "proxy_ignore_headers Cache-Control;"
	nginxTells   = "add_header X-Cache-Status $upstream_cache_status;"
	varnishLeaks = "sub vcl_backend_response { set beresp.ttl = 5m; return (deliver); }"
)

// visitAsPerson returns the Server-Timing that a person gets.
func visitAsPerson(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	testkit.Must(t, err)
	defer response.Body.Close()
	return response.Header.Get("Server-Timing")
}

func TestCorrectCachesAreNeverBroken(t *testing.T) {
	for name, front := range map[string]func(*testing.T, string) string{
		"silent nginx":  func(t *testing.T, site string) string { return nginx(t, site, nginxCaches) },
		"telling nginx": func(t *testing.T, site string) string { return nginx(t, site, nginxCaches+nginxTells) },
		"stock Varnish": func(t *testing.T, site string) string { return varnish(t, site, "") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := testkit.Serve(t, samplesite.Healthy())
			public := front(t, site)
			check(t, public, "--origin", site).want(0, "server-half=pass", "cache=pass", "transport=transport-cached")
			// The cache is warm now.
			check(t, public, "--origin", site, "--no-deep").want(0, "server-half=no-entry-cached", "cache=cache-warm", "page-script=pass")
			checkHTTP(t, public, "--origin", site).want(0, "server-half=pass", "entry=pass", "no-store=pass", "cache=pass")
		})
	}
}

func TestLeaksAreFoundAndTheSettingIsNamed(t *testing.T) {
	surrogate := samplesite.WithHeader("Surrogate-Control", "max-age=60", samplesite.Healthy())
	for setting, start := range map[string]func(*testing.T) string{
		"proxy_ignore_headers":        func(t *testing.T) string { return nginx(t, testkit.Serve(t, samplesite.Healthy()), nginxLeaks) },
		"return (deliver)":            func(t *testing.T) string { return varnish(t, testkit.Serve(t, samplesite.Healthy()), varnishLeaks) },
		"Leave Surrogate-Control off": func(t *testing.T) string { return varnish(t, testkit.Serve(t, surrogate), "") },
	} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			public := start(t)
			checkHTTP(t, public).want(1, "person=person-got-stored-entry", "cache=cache-leak").shows(setting)

			visitAsPerson(t, public+"warm")
			checkHTTP(t, public+"warm", "--no-deep").want(2)
			checkHTTP(t, public+"warm", "--deep").want(1, "server-half=pass", "person=fail", "cache=cache-leak")
			if timing := visitAsPerson(t, public+"warm"); timing != "" {
				t.Errorf("--deep left %s in the real page", timing)
			}
		})
	}
}

func TestDeepFindsACacheThatStoresOnThirdUse(t *testing.T) {
	t.Parallel()
	public := nginx(t, testkit.Serve(t, samplesite.Healthy()), nginxLeaks+"proxy_cache_min_uses 3;")
	check(t, public, "--deep").want(1, "person=fail", "cache=cache-leak", "page-script=pass")
	if timing := visitAsPerson(t, public); timing != "" {
		t.Errorf("Chrome left %s in the real page", timing)
	}
}

func TestEntryThatChromeLeavesInACacheIsFound(t *testing.T) {
	t.Run("on the third use", func(t *testing.T) {
		t.Parallel()
		public := nginx(t, testkit.Serve(t, samplesite.Healthy()), nginxLeaks+"proxy_cache_min_uses 3;")
		check(t, public).want(1, "person=person-got-stored-entry", "cache=cache-leak").shows("that Chrome got")
	})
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
	t.Run("but not behind a plain proxy", func(t *testing.T) {
		t.Parallel()
		check(t, nginx(t, testkit.Serve(t, samplesite.Healthy()), "")).want(0, "person=pass", "cache=pass", "transport=pass")
	})
}

func TestDeepSaysWhenTheCacheIgnoresQueries(t *testing.T) {
	t.Parallel()
	public := nginx(t, testkit.Serve(t, samplesite.Healthy()), nginxCaches+nginxTells+"proxy_cache_key $uri;")
	visitAsPerson(t, public)
	checkHTTP(t, public, "--deep").want(2, "cache=cache-ignores-queries").hides("with --deep,")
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
