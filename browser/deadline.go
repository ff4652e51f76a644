package browser

import "time"

// readReserve is the end of the timeout, kept for reading a page that never settled.
const readReserve = time.Second

// deadline ends a visit at its timeout, not counting the time that a development server compiles.
type deadline struct {
	timeout     time.Duration
	end, latest time.Time
	timer       *time.Timer
}

func newDeadline(timeout, whileCompiling time.Duration, expire func()) *deadline {
	now := time.Now()
	return &deadline{
		timeout: timeout, end: now.Add(timeout), latest: now.Add(max(timeout, whileCompiling)),
		timer: time.AfterFunc(timeout, expire),
	}
}

// postpone starts the timeout again, as far as the development server's allows.
func (d *deadline) postpone() {
	left := min(d.timeout, time.Until(d.latest))
	d.end = time.Now().Add(left)
	d.timer.Reset(left)
}

// readBy is when the page is read, settled or not.
func (d *deadline) readBy() time.Time { return d.end.Add(-min(readReserve, d.timeout/4)) }
