// Package browser finds and drives Chrome. It returns what a page showed (page.go), never outcomes.
//
// A Browser (browser.go) owns one process, found by find.go and started with flags.go. Each visit
// gets a tab (tab.go). Its tracker turns Chrome's events into the state of the newest document:
// its answer, scripts, sockets and violations. watch.go waits for as long as waiting.go decides, and
// then reads the page half (instance.go, read.js).
//
// The two seconds after load are shortened by clock.go, with the scripts in clock/, which skip to
// the page's next timer whenever nothing is under way in real time. waits.go names what can be.
//
// Requests are paused in two places, and intercept.go lets them go on. A tab gives its own the
// supplied headers; gate.go does so for workers, and sends requests for pages on their detour.
package browser
