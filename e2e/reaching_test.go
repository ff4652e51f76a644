package e2e

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

const secret = "s3cret-bypass-value"

func guarded(header, value string, site http.Handler) http.Handler {
	return when(func(r *http.Request) bool { return !strings.Contains(r.Header.Get(header), value) }, reply(401, "no"), site)
}

func TestSuppliedHeadersStayOnTheSite(t *testing.T) {
	for header, value := range map[string]string{"X-Bypass": secret, "Authorization": "Bearer " + secret, "Cookie": "pass=" + secret} {
		t.Run(header, func(t *testing.T) {
			t.Parallel()
			third := &recorder{site: samplesite.Healthy()}
			other := testkit.Serve(t, third)
			home := samplesite.WithHeader("Set-Cookie", "region=eu", installed(tag+`<img src="`+other+`a"><img src="/moved"><iframe src="`+other+`"></iframe>`))
			echo := installed(inline("throw new Error('got " + secret + "')"))
			url := testkit.Serve(t, guarded(header, value, route("/moved", redirect(other), route("/echo", echo, home))))

			sh := newShell(t, "BYPASS="+value+"\n")
			sh.check(url).want(1, "reachable=status-unauthorized")
			sh.check(url, "--header-env", header+"=BYPASS").want(0, "page-script=pass", "transport=pass")
			sh.check(url+"moved", "--header", header+": "+value).want(0, "page-script=pass")
			sh.check(url+"echo", "--header-env", header+"=BYPASS", "--report").want(1, "page-script=fail").shows("got (redacted)").hides(secret)
			if len(third.matching(fromChrome)) == 0 {
				t.Error("Chrome never reached the other origin")
			}
			if leaked := third.matching(func(r *http.Request) bool { return strings.Contains(r.Header.Get(header), secret) }); len(leaked) > 0 {
				t.Errorf("%s reached %s", header, leaked[0].URL)
			}
		})
	}
}

func TestPasswordInTheURL(t *testing.T) {
	t.Parallel()
	url := testkit.Serve(t, guarded("Authorization", "Basic Y2k6aHVudGVyMnBhc3M=", samplesite.Healthy()))
	check(t, strings.Replace(url, "//", "//ci:hunter2pass@", 1)+"?key=query-value", "--origin", url, "--report").
		want(0, "page-script=pass").shows("| check at the origin (origin) | 200 |").hides("hunter2pass", "query-value")
}

func TestCookiesThatThePageEchoesAreScrubbed(t *testing.T) {
	t.Parallel()
	site := samplesite.WithHeader("Set-Cookie", "sid=from-the-server", installed(inline("document.cookie = 'own=from-the-script'; throw new Error(document.cookie)")))
	check(t, testkit.Serve(t, site)).want(1, "page-script=fail").shows("sid=(redacted)").hides("from-the-server", "from-the-script")
}

func TestSessionInThePathIsScrubbed(t *testing.T) {
	t.Parallel()
	var count atomic.Int32
	newSession := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		session := fmt.Sprint("SESSION-", count.Add(1), "-END")
		reply(302, "", "Set-Cookie: sid="+session, "Location: /shop;sid="+session).ServeHTTP(w, r)
	})
	check(t, testkit.Serve(t, route("/", newSession, samplesite.Healthy())), "--report").want(0, "page-script=pass").hides("SESSION-")
	checkHTTP(t, testkit.Serve(t, newSession), "--report").want(1, "reachable=redirect-loop").hides("SESSION-")
}

func TestOrdinaryCookiesAndQueriesBlankNothing(t *testing.T) {
	t.Parallel()
	url := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		samplesite.WithHeader("Set-Cookie", "callback=http%3A%2F%2F"+r.Host, samplesite.Healthy()).ServeHTTP(w, r)
	}))
	if got := checkHTTP(t, url+"dashboard?from=/dashboard&utm_source=botscent", "--header", "Referer: "+url).want(0).hides("redacted").result(); got.URL != url+"dashboard" {
		t.Errorf("url is %s", got.URL)
	}
}

func TestSuppliedCookieJoinsTheSitesOwn(t *testing.T) {
	t.Parallel()
	lacksRegion := func(r *http.Request) bool { _, err := r.Cookie("region"); return err != nil }
	site := guarded("Cookie", secret, when(lacksRegion, reply(302, "", "Set-Cookie: region=eu", "Location: /"), samplesite.Healthy()))
	check(t, testkit.Serve(t, site), "--header", "Cookie: pass="+secret).want(0, "page-script=pass")
}

func TestSelfSignedCertificate(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(samplesite.Healthy())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	check(t, server.URL).want(1, "reachable=tls-certificate")
	home := t.TempDir()
	newShell(t, "HOME="+home).check(server.URL, "--insecure").want(0, "server-half=pass", "transport=pass")
	if stores, _ := filepath.Glob(home + "/.local/share/*"); len(stores) > 0 {
		t.Errorf("Chrome left %v", stores)
	}
}

func TestChromeRetriesATransientAnswer(t *testing.T) {
	t.Parallel()
	var refused atomic.Bool
	first := func(r *http.Request) bool { return fromChrome(r) && !refused.Swap(true) }
	check(t, testkit.Serve(t, when(first, reply(503, "later", "Retry-After: 0"), samplesite.Healthy()))).want(0, "page-script=pass")
}

// The site's name is never looked up: the proxy answers for it, and for anything else that Chrome asks.
func TestProxyVariablesApplyToChromeWhichAsksForNothingElse(t *testing.T) {
	t.Parallel()
	login := reply(http.StatusProxyAuthRequired, "", `Proxy-Authenticate: Basic realm="office"`)
	lacksLogin := func(r *http.Request) bool { return r.Header.Get("Proxy-Authorization") != "Basic Y2k6aHVudGVyMnBhc3M=" }
	proxy := &recorder{site: when(lacksLogin, login, samplesite.Healthy())}
	address := strings.Replace(testkit.Serve(t, proxy), "//", "//ci:hunter2pass@", 1)
	newShell(t, "HTTP_PROXY="+address, "HTTPS_PROXY="+address).check("http://shop.test/", "--real-time").
		want(0, "server-half=pass", "page-script=pass", "transport=transport-unsupported").hides("hunter2pass")
	for _, request := range proxy.matching(func(r *http.Request) bool { return r.Host != "shop.test" }) {
		t.Errorf("background traffic: %s %s", request.Method, request.Host)
	}
}
