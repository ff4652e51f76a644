package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

const (
	breakProbe = "Object.defineProperty(navigator, 'credentials', {configurable: true, get() { throw 1 }});"
	tag        = samplesite.ScriptTag
)

func loadScript(path string) string {
	return "document.body.append(Object.assign(document.createElement('script'), {src: '" + path + "'}));"
}

func policy(text string, site http.Handler) http.Handler {
	return samplesite.WithHeader("Content-Security-Policy", text, site)
}

func slowScript(code string) http.Handler {
	return delayed(300*time.Millisecond, reply(http.StatusOK, code, "Content-Type: text/javascript"))
}

func delayed(by time.Duration, site http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(by)
		site.ServeHTTP(w, r)
	})
}

var slowBody = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	for _, piece := range []byte("{        }") {
		_, _ = w.Write([]byte{piece})
		_ = http.NewResponseController(w).Flush()
		time.Sleep(300 * time.Millisecond)
	}
})

type scenario struct {
	name  string
	site  http.Handler
	exit  int
	lines []string
	flags []string
}

func page(name string, site http.Handler, exit int, lines ...string) scenario {
	return scenario{name: name, site: site, exit: exit, lines: lines}
}

func (s scenario) timeout(length string) scenario {
	s.flags = []string{"--timeout", length}
	return s
}

func installScenarios(other string) []scenario {
	return []scenario{
		page("healthy", installed(tag), 0, "page-script=pass", "page-verdict=pass", "transport=pass", "probes=pass", "csp=pass", "script=pass"),
		page("bundled", installed(`<script src="/app.js"></script>`), 0, "page-script=pass", "script=skipped"),
		page("page half alone", samplesite.Page(tag), 0, "server-half=no-entry", "transport=transport-no-entry"),
		page("server half alone", installed(""), 1, "page-script=page-half-absent", "page-verdict=skipped"),
		page("stopped", scripted(afterLoad(0, "botscent.start()()")), 1, "page-script=page-half-not-started"),
		page("two server halves", samplesite.ServerHalf(installed(tag)), 1, "entry=entry-duplicated", "transport=transport-rejected"),
		page("stripped for browsers", when(fromChrome, samplesite.WithHeader("Cache-Control", "no-store", samplesite.Page(tag)), installed(tag)), 1, "transport=transport-stripped"),
		page("webdriver hidden", scripted("Object.defineProperty(navigator, 'webdriver', {value: false})"), 1, "page-verdict=verdict-misses-automation"),
		page("probe never answers", scripted("navigator.keyboard.getLayoutMap = () => new Promise(() => {})"), 0, "probes=probe-pending"),
		page("script is a 404", route("/botscent.js", http.NotFoundHandler(), installed(tag)), 1, "page-script=page-half-not-served", "script=script-not-loaded"),
		page("script is the fallback page", installed(`<script src="/js/botscent.js"></script>`), 1, "page-script=page-half-not-served"),
		page("script fails integrity", installed(`<script src="/botscent.js" integrity="sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU="></script>`), 1, "page-script=page-half-absent"),
		page("script from elsewhere", installed(`<script src="`+other+`botscent.js"></script>`), 0, "script=script-other-origin"),
		page("script redirects elsewhere", route("/botscent.js", redirect(other+"app.js"), installed(tag)), 0, "script=script-other-origin"),
		page("bundle is a 404", route("/app.js", http.NotFoundHandler(), installed(`<script src="/app.js"></script>`)), 1, "page-script=page-half-bundle-failed"),
		page("bundle on an asset host is a 404", installed(`<script src="`+other+`gone.js"></script>`), 1, "page-script=page-half-bundle-failed"),
		page("script of the wrong type", route("/botscent.js", reply(200, "", "Content-Type: text/plain", "X-Content-Type-Options: nosniff"), installed(tag)), 1, "page-script=page-half-not-served", "script=unknown"),
		page("error before the start", installed(inline("window[Symbol.for('botscent')] = {diagnostics: () => ({started: false})}; null.start()")), 1, "page-script=page-half-page-error"),
		page("page error", installed(inline("null.start()")), 1, "page-script=page-half-page-error"),
	}
}

func policyScenarios(other string) []scenario {
	frame := policy("script-src 'none'", samplesite.Page(tag))
	return []scenario{
		page("policy blocks it", policy("default-src 'none'", installed(tag)), 1, "page-script=page-half-blocked", "csp=csp-blocks-botscent"),
		page("policy blocks its origin", policy("script-src 'self'", installed(`<script src="`+other+`botscent.js?v=1"></script>`)), 1, "page-script=page-half-blocked", "csp=fail"),
		page("policy blocks its redirect", policy("script-src 'self'", route("/botscent.js", redirect(other+"botscent.js"), installed(tag))), 1, "page-script=page-half-blocked", "csp=fail", "script=script-other-origin"),
		page("policy in a meta tag", installed(`<meta http-equiv="Content-Security-Policy" content="script-src 'nonce-a' 'strict-dynamic'">`+tag), 1, "page-script=fail", "csp=fail"),
		page("policy only reports", samplesite.WithHeader("Content-Security-Policy-Report-Only", "script-src 'none'", installed(tag)), 0, "csp=pass"),
		page("policy blocks the bundle", policy("script-src 'none'", installed(`<script src="/app.js"></script>`)), 1, "page-script=page-half-bundle-blocked", "csp=csp-blocks-a-script"),
		page("policy blocks other things", policy("script-src 'self'; img-src 'none'", installed(inline("1")+tag+`<img src="/a.png">`)), 0, "csp=pass"),
		page("policy blocks only a preload", policy("script-src 'nonce-a'", installed(`<link rel="preload" as="script" href="/botscent.js"><script nonce="a" src="/botscent.js"></script>`)), 0, "csp=pass", "script=pass"),
		page("policy sandboxes the page", policy("sandbox", installed(tag)), 1, "page-script=page-half-blocked", "csp=csp-blocks-a-script"),
		page("policy of an iframe", route("/frame", frame, installed(tag+`<iframe src="/frame"></iframe>`)), 0, "csp=pass"),
		page("policy blocks it after a flood", policy("script-src 'unsafe-inline'; img-src 'none'",
			installed(inline("for (let i = 0; i < 1500; i++) new Image().src = '/i' + i;"+afterLoad(0, loadScript("/botscent.js"))))), 1, "page-script=fail", "csp=fail"),
	}
}

func timingScenarios() []scenario {
	return []scenario{
		page("arrives late", installed(inline(afterLoad(1000, loadScript("/botscent.js")))), 0, "page-script=pass"),
		page("arrives after a frame and storage", installed(inline(afterLoad(0, "requestAnimationFrame(() => indexedDB.open('a').onsuccess = () => {"+loadScript("/botscent.js")+"})"))), 0, "page-script=pass"),
		page("probe breaks before the second pass", scripted(afterLoad(600, breakProbe)), 1, "probes=probe-failed"),
		page("probe recovers in the second pass", scripted(breakProbe+afterLoad(600, "delete navigator.credentials")), 0, "probes=pass"),
		page("slow script breaks a probe", route("/late.js", slowScript(breakProbe), scripted(afterLoad(200, loadScript("/late.js")))), 1, "probes=probe-failed"),
		page("request stays open", route("/poll", stall, scripted("fetch('/poll')")), 0, "probes=pass"),
		page("request opens later", route("/poll", stall, scripted(afterLoad(400, "new EventSource('/poll')"))), 0, "probes=pass"),
		page("request opens later, then a probe breaks", route("/poll", stall, scripted(afterLoad(400, "fetch('/poll')")+afterLoad(800, breakProbe))), 1, "probes=probe-failed"),
		page("watchdog that a real-time event calls off", scripted(afterLoad(0, "const dog = setTimeout(() => {"+breakProbe+"}, 1200);"+
			"new Worker(URL.createObjectURL(new Blob(['for (const end = Date.now() + 150; Date.now() < end;); postMessage(1)']))).onmessage = () => clearTimeout(dog)")), 0, "probes=pass"),
		page("stops itself later", scripted(afterLoad(900, "botscent.start()()")), 1, "page-script=page-half-not-started"),
		page("refreshes to a page without it", route("/bare", installed(""), installed(tag+`<meta http-equiv="Refresh" content="1;url=/bare">`)), 1, "page-script=page-half-absent"),
		page("is refreshed by a header", route("/bare", installed(""), samplesite.WithHeader("Refresh", "1; url=/bare", installed(tag))), 1, "page-script=page-half-absent"),
		page("a timer's text breaks a probe", scripted(`setTimeout("`+breakProbe+`", 600)`), 1, "probes=probe-failed"),
		page("timers keep their order and arguments", scripted("let s = ''; const add = (a, b) => (s += a + b); setTimeout(add, 500, 'c', 'd'); setTimeout(add, 500, 'e', 'f');"+
			"setTimeout(add, 200, 'a', 'b'); clearInterval(setTimeout(add, 300)); setTimeout(() => s == 'abcdef' || botscent.start()(), 900)"), 0, "page-script=pass"),
		page("breaks after its two seconds", scripted(afterLoad(2600, "botscent.start()()")), 0, "page-script=pass"),
		page("leaves for a page without it", route("/bare", installed(""), scripted(afterLoad(700, "location = '/bare'"))), 1, "page-script=page-half-absent"),
	}
}

// realTimeScenarios break or leave on an event that the virtual clock does not move.
func realTimeScenarios(other string) []scenario {
	const worker = "new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(1), 300)']))).onmessage = leave"
	afterConfig := installed(inline(afterLoad(0, "fetch('/config').then((answer) => answer.json()).then(() => {"+loadScript("/botscent.js")+"})")))
	shadow := func(mode string) string {
		return "const root = document.body.attachShadow({mode: '" + mode + "'});" +
			"root.innerHTML = '<style>@keyframes a {to {opacity: 0}} b {animation: a .6s}</style><b>x</b>'; root.lastChild.onanimationend = leave"
	}
	leaves := func(name string, after int, event string) scenario {
		site := scripted("const leave = () => location.replace('/bare');" + afterLoad(after, event))
		site = route("/sw.js", slowScript("setTimeout(() => new BroadcastChannel('a').postMessage(1), 100)"), site)
		return page("leaves on "+name, route("/bare", installed(""), site), 1, "page-script=page-half-absent")
	}
	return []scenario{
		leaves("a socket", 0, "new WebSocket('ws://' + location.host + '/sw.js').onclose = leave"),
		leaves("a worker", 0, worker),
		leaves("a worker that a timer starts", 300, worker),
		leaves("a service worker", 0, "new BroadcastChannel('a').onmessage = leave; navigator.serviceWorker.register('/sw.js')"),
		leaves("another site's frame", 0, "onmessage = leave; document.body.append(Object.assign(document.createElement('iframe'), {src: '"+other+"calls'}))"),
		leaves("animation frames", 0, "let n = 0; (function next() { ++n > 10 ? leave() : requestAnimationFrame(next) })()"),
		leaves("an animation", 0, "document.body.animate({opacity: [0, 1]}, 300).onfinish = leave"),
		leaves("a CSS animation", 0, "document.body.onanimationend = leave; document.body.insertAdjacentHTML('beforeend', '<style>@keyframes a {to {opacity: 0}} body {animation: a .3s}</style>')"),
		leaves("an animation in a shadow root", 0, shadow("open")),
		leaves("an animation in a closed shadow root", 200, shadow("closed")),
		leaves("an SVG animation", 0, "document.body.insertAdjacentHTML('beforeend', '<svg><rect width=5 height=5><animate id=a attributeName=x to=9 dur=0.6s /></rect></svg>'); a.addEventListener('endEvent', leave)"),
		leaves("the largest paint", 0, "document.body.append('words'); new PerformanceObserver(() => setTimeout(leave, 500)).observe({type: 'largest-contentful-paint', buffered: true})"),
		leaves("a storage estimate", 300, "navigator.storage.estimate().then(() => setTimeout(leave, 300))"),
		leaves("a list of devices", 300, "(async () => { await navigator.mediaDevices.enumerateDevices(); setTimeout(leave, 300) })()"),
		leaves("a refused promise", 300, "navigator.requestMediaKeySystemAccess('none', [{}]).catch(() => setTimeout(leave, 300))"),
		leaves("a cache", 300, "caches.open('a').then((cache) => cache.keys()).then(() => setTimeout(leave, 300))"),
		leaves("an observer", 200, "new IntersectionObserver(leave).observe(document.body)"),
		leaves("a database", 0, "indexedDB.open('a').onsuccess = () => setTimeout(leave, 200)"),
		page("loads slowly after load", route("/app.js", delayed(3*time.Second, installed("")), installed(inline(afterLoad(0, loadScript("/app.js"))))), 0, "page-script=pass", "probes=pass"),
		page("loader waits for slow data", route("/config", delayed(2500*time.Millisecond, reply(200, "{}")), afterConfig), 0, "page-script=pass", "probes=pass"),
		page("loader waits for data past the timeout", route("/config", stall, afterConfig), 0, "page-script=page-still-loading").timeout("6s"),
		page("loader waits for a slow body", route("/config", slowBody, afterConfig), 0, "page-script=pass"),
		page("unread answer and no page half", route("/ping", reply(200, "{}", "Cache-Control: no-store"), installed(inline("fetch('/ping')"))), 1, "page-script=page-half-absent").timeout("8s"),
		page("long poll and no page half", route("/poll", stall, installed(inline("fetch('/poll')"))), 1, "page-script=page-half-absent"),
		page("only in another site's frame", installed(`<iframe src="`+other+`bundled"></iframe>`), 1, "page-script=page-half-in-frame"),
		page("only in another origin's frame", installed(`<iframe src="`+strings.Replace(other, "localhost", "127.0.0.1", 1)+`bundled"></iframe>`), 1, "page-script=page-half-in-frame"),
		page("not in another site's frame either", installed(`<iframe src="`+other+`calls"></iframe>`), 1, "page-script=page-half-absent"),
		page("script is sent to sign in", route("/botscent.js", redirect("/sign-in"), installed(tag)), 1, "page-script=page-half-redirected"),
		page("only in a frame", route("/frame", samplesite.Page(`<script src="/app.js"></script>`), installed(`<iframe src="/frame"></iframe>`)), 1, "page-script=page-half-in-frame"),
	}
}

func awkwardScenarios(other string) []scenario {
	start := func(head string) http.Handler { return route("/", installed(head), installed(tag)) }
	forChrome := func(answer http.Handler) http.Handler { return when(fromChrome, answer, installed(tag)) }
	return []scenario{
		page("dialogs", scripted("alert(1); confirm(2); prompt(3); onbeforeunload = () => 4"), 0, "page-script=pass"),
		page("script redirect", start(inline("location.replace('/shop')")), 0, "page-script=pass"),
		page("meta redirect", start(`<meta http-equiv="refresh" content="1; url=/shop">`), 0, "page-script=pass"),
		page("redirect to another site", start(inline("location = '"+other+"'")), 0, "page-script=pass", "script=pass"),
		page("redirect to nothing", start(inline("location = 'http://127.0.0.1:1/'")), 0, "page-script=visit-failed"),
		page("reloads for ever", scripted(afterLoad(50, "location.reload()")), 0, "page-script=page-kept-navigating"),
		page("history and hash", scripted(afterLoad(100, "history.pushState(0, '', '/a'); location.hash = 'b'")), 0, "page-script=pass", "transport=pass"),
		page("starts a download", route("/file", reply(200, "x", "Content-Disposition: attachment"), scripted(afterLoad(100, "location = '/file'"))), 0, "page-script=pass"),
		page("is a download", samplesite.WithHeader("Content-Disposition", "attachment", installed(tag)), 0, "page-script=skipped"),
		page("is a download for Chrome", forChrome(reply(200, "x", "Content-Disposition: attachment")), 0, "page-script=skipped"),
		page("is JSON", samplesite.ServerHalf(reply(200, "{}", "Content-Type: application/json")), 0, "page-script=skipped", "csp=skipped"),
		page("never loads", route("/a.png", stall, installed(tag+`<img src="/a.png">`)), 0, "page-script=pass").timeout("6s"),
		page("never parses", route("/a.js", stall, installed(`<script src="/a.js"></script>`+tag)), 0, "page-script=page-still-loading").timeout("6s"),
		page("never answers Chrome", forChrome(stall), 0, "page-script=visit-timeout").timeout("3s"),
		page("busy loop", scripted("while (true);"), 0, "page-script=visit-timeout", "csp=skipped").timeout("3s"),
		page("crashes its tab", scripted("for (const all = [];;) all.push(new Array(3e7).fill(0.5))"), 0, "page-script=chrome-crashed").timeout("60s"),
		page("breaks built-ins", scripted(afterLoad(0, "JSON.stringify = Object.keys = Symbol.for = Array.prototype.map = String.prototype.slice = null; Object.prototype.extra = 'failed'; globalThis = 0")), 0, "page-script=pass", "probes=pass"),
		page("adds to every object", scripted("Object.prototype.get = () => {}; delete Promise.prototype.finally"), 0, "probes=pass"),
		page("answers nonsense", installed(inline("window[Symbol.for('botscent')] = {diagnostics: () => ({started: 'yes', probes: 7})}")), 0, "page-script=page-half-unreadable"),
		page("throws an enormous error", installed(inline("console.error('x'.repeat(5e6)); throw new Error('y'.repeat(5e6))")), 1, "page-script=fail"),
		page("wall for Chrome", forChrome(reply(200, `<script id="anubis_challenge" type="application/json">{}</script>`, "Content-Type: text/html")), 0, "page-script=visit-wall", "csp=skipped", "script=pass"),
		page("login for Chrome", forChrome(redirect(other+"sso-api")), 0, "page-script=visit-wall"),
		page("login on the same origin", route("/sso-api", samplesite.Page(""), forChrome(redirect("/sso-api"))), 0, "page-script=visit-wall"),
		page("login by its cookie", forChrome(reply(401, "<p>Log in", "Set-Cookie: _vercel_sso_nonce=1")), 0, "page-script=visit-wall"),
		page("wall for the script", route("/botscent.js", reply(403, "", "Cf-Mitigated: challenge"), installed(tag)), 0, "page-script=visit-wall"),
		page("asset host never answers", installed(`<script async src="`+other+`stuck.js"></script>`), 0, "page-script=page-still-loading").timeout("6s"),
		page("empty error for Chrome", forChrome(reply(403, "")), 0, "page-script=visit-error-page"),
	}
}

// TestPages runs each page on the virtual clock and in real time, and requires the same outcomes.
func TestPages(t *testing.T) {
	rest := route("/bundled", samplesite.Page(`<script src="/app.js"></script>`), samplesite.Healthy())
	other := asOtherSite(testkit.Serve(t, route("/gone.js", http.NotFoundHandler(), route("/stuck.js", stall, route("/calls", samplesite.Page(inline("setTimeout(() => parent.postMessage(1, '*'), 300)")), rest)))))
	states := func(r run) (all []string) {
		for _, line := range r.result().Checks {
			all = append(all, line.ID+"="+line.Outcome+" "+line.Code)
		}
		return all
	}
	for _, s := range slices.Concat(installScenarios(other), policyScenarios(other), timingScenarios(), realTimeScenarios(other), awkwardScenarios(other)) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			url := testkit.Serve(t, s.site)
			fast := states(check(t, url, s.flags...).want(s.exit, s.lines...))
			if slow := states(check(t, url, append(s.flags, "--real-time")...)); !slices.Equal(fast, slow) {
				t.Errorf("with the virtual clock:\n%s\nin real time:\n%s", strings.Join(fast, "\n"), strings.Join(slow, "\n"))
			}
		})
	}
}

func TestHealthyRunAsksThreeTimesForThePageAndUsesTheVirtualClock(t *testing.T) {
	t.Parallel()
	site := &recorder{site: samplesite.Healthy()}
	check(t, testkit.Serve(t, site), "--report").want(0).shows("virtual clock")
	got := site.matching(func(r *http.Request) bool { return isNavigation(r) && r.URL.RawQuery == "" })
	if len(got) != 3 || !strings.HasPrefix(got[0].UserAgent(), "botscent-check/") || !slices.Equal(got[1].Header["User-Agent"], []string{""}) || !fromChrome(got[2]) {
		t.Errorf("navigations: %v", got)
	}
	check(t, testkit.Serve(t, site), "--report", "--real-time").want(0).hides("virtual clock")
}
