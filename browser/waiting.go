package browser

import (
	"net/http"
	"time"
)

const (
	// settleTime covers the probes that the page half runs again 1.5 s after its start.
	settleTime = 2 * time.Second
	// refreshSeconds is the longest refresh that falls within settleTime. It goes by the real clock.
	refreshSeconds = int(settleTime / time.Second)
	// loadPatience ends the wait for a load event, which one stalled image withholds for ever.
	loadPatience = 10 * time.Second
	// pollInterval is how soon a page half that turns good without any event is noticed.
	pollInterval = 15 * time.Millisecond
	// restlessAfter is when a page that still keeps the real pace stops counting as work, and gets idleInterval.
	restlessAfter = 200 * time.Millisecond
	idleInterval  = 50 * time.Millisecond
	// scriptPatience ends the wait for a slow script of the site, and strangerPatience for a third party's,
	// and for fetched data, which may be a long poll.
	scriptPatience   = 30 * time.Second
	strangerPatience = 10 * time.Second
	// bodyPause is how long an answer may stop growing and still be waited for.
	bodyPause = time.Second
)

// waiting decides how long the newest document is given.
type waiting struct {
	limit    *deadline
	realTime bool

	documents int
	clock     clock
	waited    waited
	// stretchedAt is the last moment at which its time was up and a request still held the page half back.
	stretchedAt time.Time
}

func (w *waiting) follow(now progress) {
	if now.documents != w.documents || w.waited == nil {
		*w = waiting{limit: w.limit, realTime: w.realTime, documents: now.documents, waited: waited{}}
	}
	if now.compiling {
		w.limit.postpone()
	}
	if !w.stretchedAt.IsZero() && now.awaitsLoad() {
		w.stretchedAt = time.Now()
	}
}

// due is when the document has had its time, unless the timeout comes first.
func (p progress) due() time.Time {
	switch {
	case p.loadedAt.IsZero():
		return p.committedAt.Add(loadPatience)
	case p.status >= http.StatusBadRequest: // an error page has nothing to wait for
		return p.loadedAt
	default:
		return p.loadedAt.Add(settleTime)
	}
}

func (w *waiting) due(now progress) time.Time {
	if w.stretchedAt.IsZero() {
		return now.due().Add(-w.clock.skipped)
	}
	return w.stretchedAt.Add(settleTime)
}

func (w *waiting) timeIsUp(now progress) bool {
	return !now.navigating && (time.Now().After(w.due(now)) || time.Now().After(w.limit.readBy()))
}

// stretches reports whether the page half may still come with a slow script or slow data, and if so gives it more time.
func (w *waiting) stretches(now progress, instance *Instance) bool {
	if instance.Started() || !now.awaitsLoad() || time.Now().After(w.limit.readBy()) {
		return false
	}
	w.stretchedAt = time.Now()
	return true
}

func (p progress) awaitsLoad() bool {
	waited := time.Since(p.committedAt)
	return p.compiling || (p.ownScriptOpen && waited < scriptPatience) || ((p.scriptOpen || p.dataOpen) && waited < strangerPatience)
}

// obstacle is what keeps the clock from taking a step.
func (w *waiting) obstacle(now progress) wait {
	switch obstacle := w.clock.obstacle(now); {
	case w.realTime:
		return askedFor
	case obstacle != noWait:
		return obstacle
	case !w.stretchedAt.IsZero():
		return forRequest
	case now.due().After(w.limit.readBy()): // in real time it would not get all of its time either
		return shortTimeout
	default:
		return noWait
	}
}

// conclude ends the wait. finished means that the clock skipped all the time that was left.
func (w *waiting) conclude(seen Page, now progress, instance *Instance, finished bool) Page {
	virtual := finished || w.clock.skipped > settleTime/2
	seen.Instance, seen.Clock = instance, Clock{virtual, w.waited.words(virtual)}
	cutShort := !instance.Started() && w.due(now).After(w.limit.readBy())
	seen.Unsettled = seen.Unsettled || cutShort
	return seen
}

func (w *waiting) isIdle(now progress) bool {
	keepsPace := w.realTime || w.clock.last.lasting || now.frames > 0
	return !now.navigating && !now.loadedAt.IsZero() && (keepsPace || time.Since(now.loadedAt) > restlessAfter)
}

func (w *waiting) interval(now progress) time.Duration {
	longest := pollInterval
	if untilCompiled := time.Until(now.lateScriptAt.Add(compileTime)); untilCompiled > 0 {
		longest = untilCompiled
	} else if w.isIdle(now) {
		longest = idleInterval
	}
	if now.navigating {
		return longest
	}
	return max(min(longest, time.Until(w.due(now))), time.Millisecond)
}
