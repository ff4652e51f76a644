package browser

import "time"

const (
	// pollInterval is how soon a page half that turns good without any event is noticed.
	pollInterval = 15 * time.Millisecond
	// restlessAfter is when a page that has not become still and good is polled less, and stops counting as work.
	restlessAfter = 200 * time.Millisecond
	// scriptPatience ends the wait for a slow script of the site, and strangerPatience for a third party's,
	// and for fetched data, which may be a long poll.
	scriptPatience   = 30 * time.Second
	strangerPatience = 10 * time.Second
	// bodyPause is how long an answer may stop growing and still be waited for.
	bodyPause = time.Second
)

// waiting decides how long the newest document is given.
type waiting struct {
	readBy   time.Time
	realTime bool

	documents int
	// live means that the document has something that can speak at any time.
	live bool
	// stretchedAt is the last moment at which its time was up and a request still held the page half back.
	stretchedAt time.Time
}

func (w *waiting) follow(now progress) {
	if now.documents != w.documents {
		*w = waiting{readBy: w.readBy, realTime: w.realTime, documents: now.documents}
	}
	if !w.stretchedAt.IsZero() && now.awaitsLoad() {
		w.stretchedAt = time.Now()
	}
}

func (w *waiting) due(now progress) time.Time {
	if w.stretchedAt.IsZero() {
		return now.due()
	}
	return w.stretchedAt.Add(settleTime)
}

// stretches reports whether the page half may still come with a slow script or slow data, and if so gives it more time.
func (w *waiting) stretches(now progress, instance *Instance) bool {
	if instance.Started() || !now.awaitsLoad() || time.Now().After(w.readBy) {
		return false
	}
	w.stretchedAt = time.Now()
	return true
}

func (p progress) awaitsLoad() bool {
	waited := time.Since(p.committedAt)
	return p.compiling || (p.ownScriptOpen && waited < scriptPatience) || ((p.scriptOpen || p.dataOpen) && waited < strangerPatience)
}

func (w *waiting) inRealTime(now progress) bool {
	return w.realTime || w.live || now.framed || !w.stretchedAt.IsZero()
}

func (w *waiting) mayHurry(now progress) bool {
	return !w.inRealTime(now) && !now.navigating && !now.loadedAt.IsZero() && now.quiet && now.due().Before(w.readBy)
}

func (w *waiting) isIdle(now progress) bool {
	return !now.navigating && !now.loadedAt.IsZero() && (w.inRealTime(now) || time.Since(now.loadedAt) > restlessAfter)
}

func (w *waiting) interval(now progress) time.Duration {
	if !w.isIdle(now) {
		return pollInterval
	}
	return max(min(restlessAfter, time.Until(w.due(now))), time.Millisecond)
}
