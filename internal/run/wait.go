package run

import (
	"context"
	"fmt"
	"time"

	"botscent/internal/checks"
	"botscent/probe"
)

// The pause between tries starts short for a local server and levels off for a long deploy.
const (
	firstPause   = 250 * time.Millisecond
	longestPause = 5 * time.Second
)

// await repeats the check's own request until it gets the page, and returns that very answer.
// Whatever else is wrong with the page is left for the checks to find.
func (r *Runner) await(ctx context.Context, job Job, own probe.Navigation, asked checks.Asked) probe.Visit {
	if asked.Wait == 0 {
		return r.Navigate(ctx, job, own)
	}
	deadline := time.Now().Add(asked.Wait)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		seen := checks.Observations{Asked: asked, Own: pacedOnce(ctx, job, func() probe.Visit { return r.client.VisitOnce(ctx, own) })}
		left := time.Until(deadline)
		if seen.Reached() || left <= 0 || ctx.Err() != nil {
			return seen.Own
		}
		if job.OnRetry != nil {
			job.OnRetry(fmt.Sprintf("waiting for the page: %s; %s left", seen.Obstacle(), left.Round(time.Second)))
		}
		requested, _ := seen.Own.RetryAfter()
		select {
		case <-ctx.Done():
			return seen.Own
		case <-time.After(min(max(pause, requested), left)):
		}
	}
}
