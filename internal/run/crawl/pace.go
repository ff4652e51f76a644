package crawl

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"botscent/probe"
)

const (
	// defaultPause is for a site that asks for a pause and names no length.
	defaultPause = time.Second
	// maxPause is the longest that a crawl waits; a site that wants more is left alone.
	maxPause = time.Minute
	// slowest is in requests a second. After each answer the pace grows by regain, so it takes some 70 to double.
	slowest rate.Limit = 1
	regain  rate.Limit = 1.01
)

// pace lets a crawl run freely until the site asks it to slow down. It implements pipeline.Pace.
type pace struct {
	limiter *rate.Limiter
	began   time.Time
	// giveUp is told of a pause that is too long to wait for.
	giveUp func(*probe.Response, time.Duration)

	mu       sync.Mutex
	resumeAt time.Time
	requests int
	slowed   bool
}

func newPace(giveUp func(*probe.Response, time.Duration)) *pace {
	return &pace{limiter: rate.NewLimiter(rate.Inf, 1), began: time.Now(), giveUp: giveUp}
}

func (p *pace) pauseLeft() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.resumeAt)
}

// Wait looks again after its turn has come, since a pause may have begun meanwhile.
func (p *pace) Wait(ctx context.Context) {
	for ctx.Err() == nil {
		if left := p.pauseLeft(); left > 0 {
			select {
			case <-ctx.Done():
			case <-time.After(left):
			}
		} else if p.limiter.Wait(ctx) != nil || p.pauseLeft() <= 0 {
			return
		}
	}
}

func isThrottled(visit probe.Visit) bool {
	answer := visit.Response
	return answer != nil && answer.Wall() == nil && (answer.Status == http.StatusTooManyRequests || answer.Status == http.StatusServiceUnavailable)
}

// Heard halves the pace once for each pause, however many requests were under way.
func (p *pace) Heard(visit probe.Visit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests += max(len(visit.Answers()), 1)
	if !isThrottled(visit) {
		if p.slowed {
			p.limiter.SetLimit(min(p.limiter.Limit()*regain, rate.Inf))
		}
		return
	}
	pause, named := probe.RetryAfter(visit.Response.Header, visit.Response.ReceivedAt)
	if !named {
		pause = defaultPause
	}
	if pause > maxPause {
		p.giveUp(visit.Response, pause)
		return
	}
	now := time.Now()
	if now.After(p.resumeAt) {
		sofar := rate.Limit(float64(p.requests) / max(now.Sub(p.began), time.Millisecond).Seconds())
		p.limiter.SetLimit(max(min(p.limiter.Limit(), sofar)/2, slowest))
		p.slowed = true
	}
	if until := now.Add(pause); until.After(p.resumeAt) {
		p.resumeAt, p.began = until, p.began.Add(until.Sub(later(now, p.resumeAt))) // a pause is no part of the pace so far
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
