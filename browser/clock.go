package browser

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"
)

const (
	// stepPatience is how long one step waits for the page to come to rest.
	stepPatience = 200 * time.Millisecond
	// compileTime is left to a script between its last byte and its run, which no event tells.
	compileTime = 40 * time.Millisecond
)

//go:embed clock/*.js
var clockFiles embed.FS

// clockParts are in the order in which they use each other.
var clockParts = []string{"wrap", "activity", "timers", "sources", "rendering", "step"}

// clockScript runs before the page's own scripts. Its parts share one scope, and a lexical name keeps
// it off the window. A frame needs none, since a page that has one keeps the real pace.
var clockScript = sync.OnceValue(func() string {
	var parts []byte
	for _, name := range clockParts {
		part, _ := fs.ReadFile(clockFiles, "clock/"+name+".js") // they are embedded
		parts = append(parts, part...)
	}
	return fmt.Sprintf("const botscentCheckStep = window === top && (() => { 'use strict'; const REFRESH_SECONDS = %d;\n%s\nreturn step })();", refreshSeconds, parts)
})

// clock shortens one document's time after load. Whenever the page is good and at rest, with nothing
// under way in real time, it skips to the next timer. At all other times the page runs at the real
// pace, so nothing has to be undone or done again.
type clock struct {
	skipped time.Duration
	// last is the newest step's answer, and traffic the document's count when that step began.
	last    step
	traffic int
	stepped bool
}

// step is the answer of clock/step.js.
type step struct {
	skipped time.Duration
	wait    wait
	// lasting means that the wait will not end. streams means that the page may be reading any answer's body.
	lasting, streams bool
	// finished means that nothing is to come in the time that the document has left.
	finished bool
}

// parseStep takes an answer that it cannot read for a page that cannot be watched.
func parseStep(told gjson.Result) step {
	kind := wait(told.Get("wait").Str)
	if _, known := waitWords[kind]; told.Get("wait").Type != gjson.String || (kind != noWait && !known) {
		return step{wait: pageNotWatched, lasting: true}
	}
	skipped := time.Duration(min(max(told.Get("skipped").Int(), 0), settleTime.Milliseconds())) * time.Millisecond
	return step{skipped, kind, told.Get("lasting").Bool(), told.Get("streams").Bool(), told.Get("finished").Bool()}
}

// obstacle is what keeps the real pace, as far as Chrome's events and the last step tell.
func (c *clock) obstacle(now progress) wait {
	switch {
	case c.last.lasting:
		return c.last.wait
	case now.navigating || now.leaving:
		return forNavigation
	case now.loadedAt.IsZero():
		return forLoad
	case now.frames > 0:
		return forFrame
	case now.requestOpen, now.bodyOpen && c.last.streams, time.Since(now.lateScriptAt) < compileTime:
		return forRequest
	default:
		return noWait
	}
}

// atRest reports whether the last step left the page at rest, and nothing has happened since.
func (c *clock) atRest(now progress) bool {
	return c.stepped && c.last.wait == noWait && c.traffic == now.traffic && c.obstacle(now) == noWait
}

// step lets the page come to rest, after a skip if that is allowed.
func (c *clock) step(ctx context.Context, t *tab, now progress, left time.Duration, skip bool) {
	order := fmt.Sprintf("botscentCheckStep({left: %d, patience: %d, skip: %t, traffic: %t})",
		left.Milliseconds(), stepPatience.Milliseconds(), skip, !c.stepped || c.traffic != now.traffic)
	// No answer reads as a page that cannot be watched.
	answer, _ := evaluate(ctx, t.target, runtime.EvaluateParams{Expression: order, AwaitPromise: new(true)})
	c.last, c.traffic, c.stepped = parseStep(answer), now.traffic, true
	c.skipped = max(c.skipped, c.last.skipped)
}
