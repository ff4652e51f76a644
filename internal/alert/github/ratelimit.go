package github

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"botscent/probe"
)

const (
	// writeGap is what GitHub asks for between writes. It also keeps under 80 creations a minute.
	writeGap = time.Second
	// maxLimitWait is the total that a run waits for rate limits.
	maxLimitWait = 10 * time.Minute
	// unstatedLimitWait is for a limit that names no time. It doubles while the limit lasts, as GitHub asks.
	unstatedLimitWait = time.Minute
	// maxLimitedAnswers is how often one request may be told to wait.
	maxLimitedAnswers = 5
)

// rateLimiter decides when the next request may go.
type rateLimiter struct {
	// now and sleep are the clock, which tests replace.
	now   func() time.Time
	sleep func(context.Context, time.Duration) error

	nextWrite    time.Time
	limitedUntil time.Time
	waited       time.Duration
	// refusals counts the rate-limited answers in a row.
	refusals int
}

// wait calls announce before it waits for a rate limit, which can take minutes.
func (l *rateLimiter) wait(ctx context.Context, isWrite bool, announce func(time.Duration)) error {
	if left := l.limitedUntil.Sub(l.now()); left > 0 {
		if left > maxLimitWait-l.waited {
			return &apiError{
				kind:     final,
				cause:    fmt.Sprintf("GitHub's rate limit lasts another %s, and a run waits %.0f minutes at most", left.Round(time.Second), maxLimitWait.Minutes()),
				nextStep: "run again after that",
			}
		}
		l.waited += left
		announce(left.Round(time.Second))
		if err := l.sleep(ctx, left); err != nil {
			return err
		}
	}
	if left := l.nextWrite.Sub(l.now()); isWrite && left > 0 {
		return l.sleep(ctx, left)
	}
	return ctx.Err()
}

// record notes an answer, and reports whether a rate limit refused the request.
func (l *rateLimiter) record(isWrite bool, response *github.Response, err error) (isLimited bool) {
	now := l.now()
	if isWrite {
		l.nextWrite = now.Add(writeGap)
	}
	if response == nil {
		return false
	}
	wait, stated := statedWait(response.Header, now)
	message, _ := refusalIn(err)
	namesLimit := stated || isExhausted(response.Header) || strings.Contains(strings.ToLower(message), "rate limit")
	isLimited = response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusForbidden && namesLimit
	switch {
	case !isLimited:
		l.refusals = 0
	case stated:
		wait, l.refusals = max(wait, time.Second<<l.refusals), l.refusals+1
	default:
		wait, l.refusals = unstatedLimitWait<<l.refusals, l.refusals+1
	}
	// An answer that used up the allowance delays the next request too.
	l.limitedUntil = now.Add(wait)
	return isLimited
}

func isExhausted(header http.Header) bool { return header.Get("X-Ratelimit-Remaining") == "0" }

func statedWait(header http.Header, now time.Time) (wait time.Duration, stated bool) {
	if wait, stated = probe.RetryAfter(header, now); stated {
		return wait, true
	}
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && isExhausted(header) {
		return time.Unix(reset+1, 0).Sub(probe.ServerTime(header, now)), true // the time was rounded down
	}
	return 0, false
}
