package probe

import (
	"net/http"
	"strconv"
	"time"
)

// RetryAfter reads the header of that name, as seconds or as a date. A date that has passed gives a negative wait.
func RetryAfter(header http.Header, receivedAt time.Time) (wait time.Duration, named bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	return until.Sub(ServerTime(header, receivedAt)), true
}

// ServerTime returns the Date header, or receivedAt without one. A time that a server names is
// on its own clock, and this machine's may be off.
func ServerTime(header http.Header, receivedAt time.Time) time.Time {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		return date
	}
	return receivedAt
}
