package browser

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// wait is something that keeps a page's clock at the real pace. The scripts in clock/ use the same keys.
type wait string

const (
	noWait         wait = ""
	askedFor       wait = "asked" // by Visit.RealTime, which needs no words
	shortTimeout   wait = "timeout"
	forLoad        wait = "load"
	forPageHalf    wait = "page-half"
	forRequest     wait = "request"
	forFrame       wait = "frame"
	forNavigation  wait = "navigation"
	forChanges     wait = "changes"
	pageNotWatched wait = "unwatched"
)

// waitWords complete "waited for". A page can answer with any key, so only these words are shown.
var waitWords = map[wait]string{
	shortTimeout:       "a page that loaded near the timeout",
	forLoad:            "the load event",
	forPageHalf:        "the page half",
	forRequest:         "a request",
	forFrame:           "an iframe",
	forNavigation:      "a navigation",
	forChanges:         "a page that keeps changing",
	pageNotWatched:     "a page that replaces built-ins",
	"animation":        "an animation",
	"animation-frames": "animation frames",
	"browser":          "an answer from the browser",
	"connection":       "a live connection",
	"service-worker":   "a service worker",
	"idle":             "an idle callback",
	"media":            "audio or video",
	"observer":         "an observer with a delay",
	"socket":           "a WebSocket",
	"storage":          "a database",
	"window":           "another window",
	"worker":           "a worker",
}

// notableWait leaves out the moments that every page takes between two skips.
const notableWait = settleTime / 4

// waited is the real time that each wait has taken.
type waited map[wait]time.Duration

// words names the notable waits, longest first. Where the time was real, the longest always is one.
func (w waited) words(virtual bool) []string {
	var words []string
	for i, kind := range slices.SortedFunc(maps.Keys(w), func(a, b wait) int { return cmp.Or(cmp.Compare(w[b], w[a]), cmp.Compare(a, b)) }) {
		if kind != askedFor && (w[kind] >= notableWait || (i == 0 && !virtual)) {
			words = append(words, waitWords[kind])
		}
	}
	return words
}
