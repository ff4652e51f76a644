package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"botscent/browser"
	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

const headlessShell, fullChromium = "chromium-headless-shell", "chromium"

func newBrowser(t *testing.T, name string) *browser.Browser {
	t.Helper()
	path, err := exec.LookPath(name)
	testkit.Must(t, err)
	chrome := browser.New(browser.Options{Path: path, StartTimeout: time.Minute, Shared: true})
	t.Cleanup(func() { testkit.Must(t, chrome.Close()) })
	return chrome
}

// read visits an address with the package browser alone.
func read(t *testing.T, chrome *browser.Browser, address string, visit browser.Visit) browser.Page {
	t.Helper()
	var err error
	visit.URL, err = url.Parse(address)
	testkit.Must(t, err)
	if visit.Timeout == 0 {
		visit.Timeout = time.Minute
	}
	tab := chrome.Prepare(t.Context(), visit)
	defer tab.Close()
	return tab.Read(t.Context())
}

func loads(seen browser.Page) (all []string) {
	for _, load := range seen.Loads {
		all = append(all, fmt.Sprint(load.URL.RequestURI(), " ", load.Response.URL.RequestURI(), " ", load.Response.Status))
	}
	return all
}

func TestNoRequestOfADetouredVisitIsForARealPage(t *testing.T) {
	const (
		markup = `<link rel="prefetch" href="/link"><iframe src="/frame"></iframe><object data="/object"></object>` +
			`<script type="speculationrules">{"prefetch": [{"urls": ["/next", "/rule"]}], "prerender": [{"urls": ["/prerender"]}]}</script>`
		preloads = "onactivate = (e) => e.waitUntil(registration.navigationPreload.enable()); onfetch = (e) => e.respondWith(fetch(e.request))"
	)
	for _, name := range []string{headlessShell, fullChromium} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := &recorder{}
			address := testkit.Serve(t, site)
			third := &recorder{site: samplesite.Page(`<iframe src="` + address + `nested"></iframe>`)}
			other := asOtherSite(testkit.Serve(t, third))
			code := "open('/popup'); fetch('/data'); fetch('/visit', {headers: {Accept: 'text/html'}}); navigator.serviceWorker.register('/worker.js');" +
				afterLoad(1000, "location = '/next' + location.search")
			site.site = route("/", redirect("/en"), route("/en", installed(tag+markup+`<iframe src="`+other+`"></iframe>`+inline(code)),
				route("/worker.js", reply(http.StatusOK, preloads, "Content-Type: text/javascript"), installed(tag))))
			seen := read(t, newBrowser(t, name), address, browser.Visit{Detour: func(page *url.URL) *url.URL {
				return page.ResolveReference(&url.URL{RawQuery: page.RawQuery + "unused"})
			}})

			if want := []string{"/?unused /en?unused 200", "/next?unused /next?unused 200"}; !seen.Instance.Started() || !slices.Equal(loads(seen), want) {
				t.Errorf("loads %q, want %q; trouble: %v", loads(seen), want, seen.Trouble)
			}
			for _, path := range []string{"/link", "/frame", "/object", "/nested", "/visit"} {
				if len(site.matching(func(r *http.Request) bool { return r.URL.Path == path })) == 0 {
					t.Errorf("no request for %s", path)
				}
			}
			for _, r := range site.matching(func(*http.Request) bool { return true }) {
				if isPage := !strings.Contains(r.URL.Path, ".") && r.URL.Path != "/data"; isPage != (r.URL.RawQuery == "unused") {
					t.Errorf("the site was asked for %s", r.URL)
				}
			}
			if changed := third.matching(func(r *http.Request) bool { return r.URL.RawQuery != "" }); len(changed) > 0 {
				t.Errorf("another site was asked for %s", changed[0].URL)
			}
		})
	}
}

func TestChromeNamesTheLanguagesOfTheOtherRequests(t *testing.T) {
	for _, name := range []string{headlessShell, fullChromium} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := &recorder{site: installed(inline("new Intl.Collator(navigator.languages); document.write('<script src=/botscent.js></' + 'script>')"))}
			path, err := exec.LookPath(name)
			testkit.Must(t, err)
			check(t, testkit.Serve(t, site), "--chrome", path).want(0, "page-script=pass")
			if others := site.matching(func(r *http.Request) bool { return r.Header.Get("Accept-Language") != "en-US,en;q=0.9" }); len(others) > 0 {
				t.Errorf("%s asked for %q", others[0].UserAgent(), others[0].Header.Get("Accept-Language"))
			}
		})
	}
}

func TestDevelopmentServerIsGivenASecondLoadAndTimeToCompile(t *testing.T) {
	const bundle = "/node_modules/.vite/deps/app.js"
	vite := func(script http.Handler) http.Handler {
		return route(bundle, script, installed(`<script src="`+bundle+`"></script>`))
	}
	pageHalf := http.StripPrefix("/node_modules/.vite/deps", installed(""))
	outdated := func(times int32, script http.Handler) http.Handler {
		var asked atomic.Int32
		return when(func(*http.Request) bool { return asked.Add(1) <= times }, reply(http.StatusGatewayTimeout, ""), script)
	}
	for _, c := range []struct {
		scenario
		loads int
	}{
		{page("bundles again", vite(outdated(1, pageHalf)), 0, "page-script=pass"), 2},
		{page("never stops bundling", vite(outdated(9, pageHalf)), 1, "page-script=page-half-bundle-failed"), 2},
		{page("is no such server", route("/botscent.js", outdated(1, installed("")), installed(tag)), 1, "page-script=page-half-not-served", "script=unknown"), 1},
		{page("compiles for longer than the default timeout", vite(delayed(21*time.Second, pageHalf)), 0, "page-script=pass"), 1},
		{page("compiles for longer than --timeout", vite(stall), 0, "page-script=page-still-loading").timeout("5s"), 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			site := &recorder{site: c.site}
			check(t, testkit.Serve(t, site), c.flags...).want(c.exit, c.lines...)
			if got := site.matching(func(r *http.Request) bool { return isNavigation(r) && fromChrome(r) }); len(got) != c.loads {
				t.Errorf("Chrome loaded the page %d times, want %d", len(got), c.loads)
			}
		})
	}
}

func TestOnlyTheSitesOwnRefusedSocketExcusesAPage(t *testing.T) {
	other := strings.Replace(asOtherSite(testkit.Serve(t, http.NotFoundHandler())), "http", "ws", 1)
	waitsFor := func(address string) http.Handler {
		return guarded("X-Bypass", secret, installed(inline("new WebSocket("+address+").onopen = () => {"+loadScript("/botscent.js")+"}")))
	}
	for _, s := range []scenario{
		page("its own", waitsFor("`ws://${location.host}/socket`"), 0, "page-script=socket-lacks-headers"),
		page("another site's", waitsFor("'"+other+"'"), 1, "page-script=page-half-absent"),
	} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			check(t, testkit.Serve(t, s.site), "--header", "X-Bypass: "+secret).want(s.exit, s.lines...).hides(secret)
		})
	}
}
