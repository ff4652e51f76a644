package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"botscent/browser"
	"botscent/internal/base/testkit"
)

var (
	clockSeed  = flag.Uint64("clock.seed", 1, "the seed of the first random page")
	clockPages = flag.Uint64("clock.pages", 12, "how many random pages to run both ways")
)

// clockSite has all that the pages of this file ask for. Their code runs just after load, as hydration does.
func clockSite(markup, code string) http.Handler {
	const helpers = `const add = (tag, more = {}) => document.body.appendChild(Object.assign(document.createElement(tag), {textContent: 'x'}, more));
		const styled = (style, more) => { const box = add('p', more); box.style.cssText = style; return box };
		const once = (next) => { let done; return () => done || (done = true, next()) };
		const leave = () => location.replace('/bare');`
	const style = `<style>@keyframes fade { to { opacity: 0 } } @keyframes spin { to { rotate: 1turn } }
		@keyframes pass { from, to { left: -3000px } 50% { left: 0 } }
		@keyframes glide { from, to { translate: -3000px } 50% { translate: 0 } }</style>`
	site := installed(inline(helpers+afterLoad(20, code)) + tag + style + markup)
	site = route("/socket", websocket.Handler(func(socket *websocket.Conn) {
		time.Sleep(200 * time.Millisecond)
		_ = websocket.Message.Send(socket, "x") // the page may have left
	}), site)
	site = route("/stream", delayed(100*time.Millisecond, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = http.NewResponseController(w).Flush()
		time.Sleep(200 * time.Millisecond)
	})), site)
	site = route("/events", reply(http.StatusOK, "retry: 250\ndata: x\n\n", "Content-Type: text/event-stream"), site)
	site = route("/private", reply(http.StatusOK, "{}", "Cache-Control: no-store"), site)
	return route("/late.js", slowScript(""), route("/bare", installed(""), site))
}

// delay is a piece of a page that calls next() after about so many milliseconds.
type delay struct {
	milliseconds int
	code         string
}

// glidesPast shows a box to an observer by an animation that Chrome would draw without the page.
const glidesPast = "const box = styled('position: fixed; top: 0; width: 900px; translate: -3000px; animation: glide .6s linear');" +
	"new IntersectionObserver(([seen]) => seen.isIntersecting && next()).observe(box)"

var delays = []delay{
	{0, "setTimeout(next)"},
	{300, "setTimeout(next, 300)"},
	{200, "let n = 0; const beat = setInterval(() => ++n == 5 && (clearInterval(beat), next()), 40)"},
	{250, "const end = Date.now() + 250; (function poll() { new Date() < end ? setTimeout(poll, 30) : next() })()"},
	{250, "const end = performance.now() + 250; (function draw(time) { time >= end ? next() : requestAnimationFrame(draw) })()"},
	{200, "AbortSignal.timeout(200).onabort = next"},
	{150, "scheduler.postTask(next, {delay: 150})"},
	{20, "let n = 0; const {port1, port2} = new MessageChannel(); port1.onmessage = () => ++n > 50 ? next() : port2.postMessage(0); port2.postMessage(0)"},
	{100, "let n = 0; (function draw() { ++n > 6 ? next() : requestAnimationFrame(draw) })()"},
	{50, "requestIdleCallback(next)"},
	{220, "const box = styled('position: fixed; top: 0', {hidden: true}); new IntersectionObserver(([seen]) => seen.isIntersecting && next()).observe(box); setTimeout(() => (box.hidden = false), 200)"},
	{220, "const box = add('p', {className: 'a' + id}), sheet = add('style').sheet; new ResizeObserver(() => box.offsetWidth == 9 && next()).observe(box); setTimeout(() => sheet.insertRule(`.a${id} { width: 9px }`), 200)"},
	{250, "new PerformanceObserver((list) => list.getEntries().some((seen) => seen.identifier == id) && next()).observe({type: 'element'}); setTimeout(() => styled('position: fixed; top: 0', {elementTiming: id}), 200)"},
	{150, "const box = styled('height: 9px; overflow: auto', {innerHTML: 'a<br>b<br>c', onscroll: next}); setTimeout(() => (box.scrollTop = 5), 130)"},
	{300, "styled('animation: fade .3s', {onanimationend: next})"},
	{300, "let n = 0; styled('animation: spin .1s infinite', {onanimationiteration: () => ++n == 3 && next()})"},
	{250, "styled('animation: fade 9s .25s', {onanimationstart: next})"},
	{200, "const box = styled('transition: opacity .2s', {ontransitionend: next}); box.offsetTop; box.style.opacity = 0"},
	{200, "add('p').animate({opacity: [0, 1]}, 200).finished.then(next)"},
	{300, "const box = styled('position: fixed; top: 0; left: -3000px; width: 900px; animation: pass .6s linear'); new IntersectionObserver(([seen]) => seen.isIntersecting && next()).observe(box)"},
	{300, glidesPast},
	{200, "const root = add('div').attachShadow({mode: 'closed'}); root.innerHTML = '<style>@keyframes a {to {opacity: 0}} b {animation: a .2s}</style><b>x</b>'; root.lastChild.onanimationend = next"},
	{200, "new WebSocket(`ws://${location.host}/socket`).onmessage = next"},
	{200, "new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(1), 150)']))).onmessage = next"},
	{200, "addEventListener('message', ({data}) => data == id && next()); add('iframe', {srcdoc: `<script>setTimeout(() => parent.postMessage(${id}, '*'), 150)</` + 'script>'})"},
	{300, "fetch('/stream?' + id).then((answer) => answer.text()).then(next)"},
	{300, "fetch('/stream?' + id).then((answer) => answer.body.pipeTo(new WritableStream())).then(next)"},
	{300, "const request = new XMLHttpRequest(); request.open('GET', '/stream?' + id); request.onload = next; request.send()"},
	{300, "import('/late.js?' + id).then(next)"},
	{300, "let n = 0; const source = new EventSource('/events'); source.onmessage = () => ++n == 2 && (source.close(), next())"},
	{150, "const box = add('div', {hidden: true}); box.append(Object.assign(new Image(), {loading: 'lazy', onerror: next, src: '/private?' + id})); setTimeout(() => (box.hidden = false), 100)"},
	{300, "const box = styled('animation: fade .3s forwards'); (function poll() { getComputedStyle(box).opacity == 0 ? next() : setTimeout(poll, 50) })()"},
	{50, "crypto.subtle.digest('SHA-256', new Uint8Array(4e6)).then(next)"},
	{50, "indexedDB.open(id).onsuccess = next"},
}

// chain runs delays one after another, and then the ending.
func chain(random *rand.Rand, pieces []delay, ending string) string {
	for _, piece := range slices.Backward(pieces) {
		ending = fmt.Sprintf("((next, id) => { %s })(once(() => { %s }), %d);", piece.code, ending, random.Uint32())
	}
	return ending
}

// randomPage keeps each ending far from the second pass at 1.5 s and from the reading at 2 s, so that
// a busy machine does not decide it.
func randomPage(random *rand.Rand) string {
	var chains []string
	for range 1 + random.IntN(3) {
		var pieces []delay
		for total := 0; total < 400 && len(pieces) < 3; total += pieces[len(pieces)-1].milliseconds {
			pieces = append(pieces, delays[random.IntN(len(delays))])
		}
		fault := []string{"leave()", breakProbe, "botscent.start()()"}[random.IntN(3)]
		switch random.IntN(5) {
		case 0, 1:
			chains = append(chains, chain(random, pieces, fault))
		case 2: // a watchdog that the chain calls off
			chains = append(chains, "{ const dog = setTimeout(() => { "+fault+" }, 1400);"+chain(random, pieces, "clearTimeout(dog)")+"}")
		case 3: // too late to be seen
			chains = append(chains, chain(random, pieces, "setTimeout(() => { "+fault+" }, 2400)"))
		default:
			chains = append(chains, chain(random, pieces, ""))
		}
	}
	return strings.Join(chains, "\n")
}

func outcome(seen browser.Page) string {
	switch {
	case seen.Trouble != nil:
		return fmt.Sprintf("trouble %+v", *seen.Trouble)
	case seen.Instance == nil:
		return "absent at " + seen.Document.URL.Path
	case !seen.Instance.Started():
		return "stopped"
	default:
		return fmt.Sprint("running; unwell: ", seen.Instance.Diagnostics.ProbesIn(browser.ProbeFailed, browser.ProbePending))
	}
}

func TestRandomPagesEndTheSameOnEitherClock(t *testing.T) {
	chrome := newBrowser(t, headlessShell)
	for seed := *clockSeed; seed < *clockSeed+*clockPages; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			code := randomPage(rand.New(rand.NewPCG(seed, 0)))
			address := testkit.Serve(t, clockSite("", code))
			fast, slow := read(t, chrome, address, browser.Visit{}), read(t, chrome, address, browser.Visit{RealTime: true})
			if outcome(fast) != outcome(slow) || !slices.Equal(loads(fast), loads(slow)) {
				t.Errorf("%s after %q with the clock, %s after %q in real time, for:\n%s", outcome(fast), loads(fast), outcome(slow), loads(slow), code)
			}
		})
	}
}

// Each delay must be seen to its end, and must come before a timer that is due long after it.
func TestClockLeavesNoDelayBehind(t *testing.T) {
	chrome := newBrowser(t, headlessShell)
	for i, piece := range delays {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			code := "const dog = setTimeout(leave, 1400);" + chain(rand.New(rand.NewPCG(0, 0)), []delay{piece}, "clearTimeout(dog);"+breakProbe)
			if got := outcome(read(t, chrome, testkit.Serve(t, clockSite("", code)), browser.Visit{})); got != "running; unwell: [credentials]" {
				t.Errorf("%s after: %s", got, piece.code)
			}
		})
	}
}

func TestObserverSeesATransformOnEitherClock(t *testing.T) {
	t.Parallel()
	chrome := newBrowser(t, headlessShell)
	// The pause lets the frames of the load die down, any of which would show the box by chance.
	address := testkit.Serve(t, clockSite("", chain(rand.New(rand.NewPCG(0, 0)), []delay{{300, "setTimeout(next, 300)"}, {300, glidesPast}}, "leave()")))
	for _, realTime := range []bool{false, true} {
		if got := outcome(read(t, chrome, address, browser.Visit{RealTime: realTime})); got != "absent at /bare" {
			t.Errorf("real time %v: %s", realTime, got)
		}
	}
}

func TestClockSaysWhetherItAppliedAndWhatItWaitedFor(t *testing.T) {
	const hydrates = `new IntersectionObserver(() => fetch('/private')).observe(add('a'));
		new PerformanceObserver(() => {}).observe({type: 'largest-contentful-paint', buffered: true});
		document.querySelector('img').decode(); requestIdleCallback(() => requestAnimationFrame(() => {}));`
	const picture = `<img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>">`
	chrome := newBrowser(t, headlessShell)
	for name, c := range map[string]struct{ markup, code, waitedFor string }{
		"hydrates":                  {picture, hydrates, ""},
		"has a spinner, as React":   {picture, hydrates + "styled('animation: spin 1s infinite'); addEventListener('animationiteration', () => {})", ""},
		"has had its answers":       {"", "navigator.storage.estimate(); navigator.sendBeacon('/private'); add('div').attachShadow({mode: 'closed'})", ""},
		"borrows from a frame":      {"", "add('iframe').remove()", ""},
		"routes by its fragment":    {"", "location.replace('#/home')", ""},
		"ticks":                     {"", "setInterval(() => add('b'), 250)", ""},
		"refreshes much later":      {`<meta http-equiv="refresh" content="300">`, "", ""},
		"starts a worker":           {"", "new Worker(URL.createObjectURL(new Blob([''])))", "a worker"},
		"opens a socket":            {"", "new WebSocket(`ws://${location.host}/socket`)", "a WebSocket"},
		"has a frame":               {`<iframe src="/bare"></iframe>`, "", "an iframe"},
		"draws for ever":            {"", "(function draw() { requestAnimationFrame(draw) })()", "animation frames"},
		"observes what it animates": {"", "new IntersectionObserver(() => {}).observe(styled('animation: spin 1s infinite'))", "an animation"},
		"is broken":                 {"", "botscent.start()()", "the page half"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seen := read(t, chrome, testkit.Serve(t, clockSite(c.markup, c.code)), browser.Visit{})
			if len(seen.Loads) != 1 || seen.Clock.Virtual != (c.waitedFor == "") || (c.waitedFor != "" && !slices.Contains(seen.Clock.WaitedFor, c.waitedFor)) {
				t.Errorf("%+v after %q, want one load and a wait for %q", seen.Clock, loads(seen), c.waitedFor)
			}
		})
	}
}
