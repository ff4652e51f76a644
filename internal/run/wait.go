package run

import (
	"fmt"
	"time"

	"botscent/internal/checks"
)

// The pause between tries starts short for a local server and levels off for a long deploy.
const (
	firstPause   = 250 * time.Millisecond
	longestPause = 5 * time.Second
)

// Wait asks for the page as a person until it is reached, for as long as --wait says. Whatever else
// is wrong with the page is left for the checks to find.
var Wait = Step{"wait", "waiting for the page", "", func(p Progress) *Request {
	next := ask(checks.AsDesktop, checks.AtPage, p.Job.URL)
	next.WholeBody, next.NoRetry = true, true
	left := p.Job.Wait - time.Since(p.Began)
	switch last := p.Made.Last(); {
	case p.Job.Wait == 0 || last.Made() && (p.Reached() || left <= 0):
		return nil
	case last.Made():
		if p.Job.OnRetry != nil {
			p.Job.OnRetry(fmt.Sprintf("waiting for the page: %s; %s left", p.Obstacle(), left.Round(time.Second)))
		}
		requested, _ := last.RetryAfter()
		// A pause as long as the wait so far doubles it with each try.
		next.Repeats, next.Pause = true, min(max(min(time.Since(p.Began), longestPause), firstPause, requested), left)
	}
	return next
}}
