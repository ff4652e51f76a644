package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botscent/browser"
	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

func TestSuppliedHeadersReachTheSiteFromWorkers(t *testing.T) {
	const (
		register = "navigator.serviceWorker.register('/worker.js')"
		// This worker needs the site for an import, for its installation, and for the page's own requests.
		controls = "importScripts('/empty.js'); oninstall = (e) => e.waitUntil(caches.open('a').then((cache) => cache.add('/')));" +
			"onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request))"
		reports = "fetch('/').then((answer) => answer.ok && port.postMessage(1))"
	)
	for name, c := range map[string]struct{ page, worker string }{
		"service worker":            {register + ".then(start)", ""},
		"service worker in control": {"navigator.serviceWorker.oncontrollerchange = start;" + register, controls},
		"service worker that asks others": {"navigator.serviceWorker.ready.then(start);" + register,
			"oninstall = (e) => e.waitUntil(Promise.all([other, '/moved'].map((url) => fetch(url, {mode: 'no-cors'}))))"},
		"worker":        {"new Worker('/worker.js').onmessage = start", "const port = self;" + reports},
		"shared worker": {"new SharedWorker('/worker.js').port.onmessage = start", "onconnect = ({ports: [port]}) => " + reports},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			third := &recorder{site: samplesite.Healthy()}
			other := testkit.Serve(t, third)
			script := func(code string) http.Handler { return reply(http.StatusOK, code, "Content-Type: text/javascript") }
			site := installed(inline("const start = () => {" + loadScript("/botscent.js") + "};" + afterLoad(0, c.page)))
			site = route("/worker.js", script("const other = '"+other+"';"+c.worker), route("/empty.js", script(""), route("/moved", redirect(other), site)))
			url := testkit.Serve(t, guarded("X-Bypass", secret, site))
			check(t, url, "--header", "X-Bypass: "+secret).want(0, "page-script=pass")
			if leaked := third.matching(func(r *http.Request) bool { return r.Header.Get("X-Bypass") != "" }); len(leaked) > 0 {
				t.Errorf("the header reached %s", leaked[0].URL)
			}
		})
	}
}

func TestWorkersOfSitesOnOneOriginKeepTheirOwnHeaders(t *testing.T) {
	t.Parallel()
	page := installed(inline("navigator.serviceWorker.register('/worker.js?' + location.pathname).then(() => {" + loadScript("/botscent.js") + "})"))
	site := &recorder{site: route("/worker.js", reply(http.StatusOK, "", "Content-Type: text/javascript"), page)}
	url := testkit.Serve(t, site)
	list := filepath.Join(t.TempDir(), "sites.yaml")
	entries := fmt.Sprintf("sites:\n- {url: '%[1]sa', header_env: {X-Bypass: A}}\n- {url: '%[1]sb', header_env: {X-Bypass: B}}\n- {url: '%[1]sc'}\n", url)
	testkit.Must(t, os.WriteFile(list, []byte(entries), 0o600))
	newShell(t, "A=for-a", "B=for-b").run("sweep", list).exits(0)
	for path, want := range map[string]string{"/a": "for-a", "/b": "for-b", "/c": ""} {
		asked := site.matching(func(r *http.Request) bool { return r.URL.RawQuery == path })
		if len(asked) == 0 || slices.ContainsFunc(asked, func(r *http.Request) bool { return r.Header.Get("X-Bypass") != want }) {
			t.Errorf("the worker of %s: %v", path, asked)
		}
	}
}

// Two interceptors see the same request here, and the proxy's challenge must still be answered.
func TestSuppliedHeadersPassAProxyThatWantsAPassword(t *testing.T) {
	t.Parallel()
	login := reply(http.StatusProxyAuthRequired, "", `Proxy-Authenticate: Basic realm="office"`)
	lacksLogin := func(r *http.Request) bool { return r.Header.Get("Proxy-Authorization") == "" }
	address := strings.Replace(testkit.Serve(t, when(lacksLogin, login, guarded("X-Bypass", secret, samplesite.Healthy()))), "//", "//ci:hunter2pass@", 1)
	newShell(t, "HTTP_PROXY="+address).check("http://shop.test/", "--header", "X-Bypass: "+secret).want(0, "page-script=pass")
}

// Chrome quotes a paused request's body, which need not be text.
func TestABinaryBodyHoldsUpNoRequest(t *testing.T) {
	t.Parallel()
	const post = "fetch('/', {method: 'POST', body: new Uint8Array([0xff, 0xed, 0xa0, 0x80])})"
	address := testkit.Serve(t, installed(inline(afterLoad(0, post+".then(() => {"+loadScript("/botscent.js")+"})"))))
	check(t, address, "--header", "X-Bypass: "+secret).want(0, "page-script=pass")
	if seen := read(t, newBrowser(t, headlessShell), address, browser.Visit{Detour: func(page *url.URL) *url.URL { return page }}); !seen.Instance.Started() {
		t.Errorf("on a detour: %+v", seen)
	}
}
