package crawl

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"botscent/internal/base/pause"
	"botscent/probe"
)

const (
	// defaultPause is for a site that asks for a pause and names no length. minPause joins the refusals that were under way into one.
	defaultPause, minPause = time.Second, 100 * time.Millisecond
	// A site that wants a longer pause than maxPause, more than maxPauses in all, or maxPausesInARow without an answer between, is left alone.
	maxPause, maxPauses = time.Minute, 2 * time.Minute
	maxPausesInARow     = 10
	// shortPause is granted to a 503 without a look at whether the rest of the site needs it.
	shortPause = 5 * time.Second
	// slowest is in requests a second. After each answer the pace grows by regain, so it takes some 70 to double.
	slowest rate.Limit = 1
	regain  rate.Limit = 1.01
)

// pushback is what a pace needs from its crawl when the site answers 429 or 503.
type pushback struct {
	// siteAnswers tries another page, and pageIsClosed is told when that worked.
	siteAnswers  func() bool
	pageIsClosed func()
	stop         func(reason string)
}

// pace lets a crawl run freely until the site asks it to slow down. It implements run.Pace.
type pace struct {
	pushback
	limiter *rate.Limiter
	// underWay has a token for each request.
	underWay chan struct{}

	mu              sync.Mutex
	began, resumeAt time.Time
	requests        int
	paused          time.Duration
	pausesInARow    int
	refused         map[string]refusal // by URL
	// hasClosedPages says that some URL kept answering 503 while the site did not.
	hasClosedPages bool
}

// refusal is the last 429 or 503 of a URL.
type refusal struct {
	// alone counts those in a row after which the site answered. The first can also be the end of an outage.
	alone int
	// paceBefore is what to go back to when the URL turns out to be alone.
	paceBefore rate.Limit
}

func newPace(jobs int, site pushback) *pace {
	return &pace{pushback: site, limiter: rate.NewLimiter(rate.Inf, 1), underWay: make(chan struct{}, jobs), began: time.Now(), refused: map[string]refusal{}}
}

func isThrottled(visit probe.Visit) bool {
	answer := visit.Response
	return answer != nil && answer.Wall() == nil && (answer.Status == http.StatusTooManyRequests || answer.Status == http.StatusServiceUnavailable)
}

// Wait ends with ctx too, since every request that is under way then does.
func (p *pace) Wait(ctx context.Context) {
	p.underWay <- struct{}{}
	p.awaitTurn(ctx)
}

// awaitTurn looks again after its turn has come, since a pause may have begun meanwhile.
func (p *pace) awaitTurn(ctx context.Context) {
	for ctx.Err() == nil {
		if left := p.pauseLeft(); left > 0 {
			_ = pause.For(ctx, left) // the loop asks ctx
		} else if p.limiter.Wait(ctx) != nil || p.pauseLeft() <= 0 {
			return
		}
	}
}

// Heard pauses the whole crawl for a 429 or 503, unless it is one page's alone.
func (p *pace) Heard(visit probe.Visit) {
	defer func() { <-p.underWay }()
	if p.count(visit); !isThrottled(visit) {
		p.speedUp(visit.Response)
		return
	}
	answer := visit.Response
	length, named := probe.RetryAfter(answer.Header, answer.ReceivedAt)
	if p.mayBeAlone(answer, named && length <= shortPause) && p.siteAnswers() {
		p.markAlone(answer)
		return
	}
	if !named {
		length = defaultPause
	}
	if reason := p.pause(answer, max(length, minPause)); reason != "" {
		p.stop(fmt.Sprintf("%s answered %d and %s, so the crawl stopped. Try again later with a lower --jobs, or with --exclude if only some pages are limited.",
			probe.SentPath(answer.URL), answer.Status, reason))
	}
}

func (p *pace) count(visit probe.Visit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests += max(len(visit.Answers()), 1)
}

func (p *pace) pauseLeft() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.resumeAt)
}

// isClosed reports whether this URL keeps being refused while the rest of the site answers.
func (p *pace) isClosed(page *url.URL) bool { return p.timesAlone(page) > 1 }

// timesAlone counts a URL's last refusals after which the rest of the site answered.
func (p *pace) timesAlone(page *url.URL) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.refused[page.String()].alone
}

// mayBeAlone believes a URL's first 429, and its first 503 that names a short pause while no page is known to be closed.
func (p *pace) mayBeAlone(answer *probe.Response, asksShortPause bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, isRepeat := p.refused[answer.URL.String()]
	return isRepeat || answer.Status == http.StatusServiceUnavailable && (p.hasClosedPages || !asksShortPause)
}

// markAlone takes back what the URL's earlier refusal did to the pace.
func (p *pace) markAlone(answer *probe.Response) {
	p.mu.Lock()
	defer p.mu.Unlock()
	earlier := p.refused[answer.URL.String()]
	p.refused[answer.URL.String()], p.pausesInARow = refusal{alone: earlier.alone + 1}, 0
	p.limiter.SetLimit(max(p.limiter.Limit(), earlier.paceBefore))
	if earlier.alone == 0 {
		p.pageIsClosed()
	}
	p.hasClosedPages = p.hasClosedPages || earlier.alone > 0 && answer.Status == http.StatusServiceUnavailable
}

// speedUp takes nil for no answer. A URL that seemed closed and now answers shows a site under load instead.
func (p *pace) speedUp(answer *probe.Response) {
	if answer == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pausesInARow = 0; p.refused[answer.URL.String()].alone > 0 {
		p.halve()
	} else if limit := p.limiter.Limit(); limit < rate.Inf {
		p.limiter.SetLimit(min(limit*regain, rate.Inf))
	}
	delete(p.refused, answer.URL.String())
}

// pause halves the pace once for each pause, however many requests were under way. It returns any reason to stop instead.
func (p *pace) pause(answer *probe.Response, length time.Duration) (reason string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refused[answer.URL.String()] = refusal{paceBefore: max(p.limiter.Limit(), p.refused[answer.URL.String()].paceBefore)}
	if now := time.Now(); now.After(p.resumeAt) {
		p.halve()
		p.resumeAt, p.pausesInARow = now, p.pausesInARow+1
	}
	added := max(length-time.Until(p.resumeAt), 0)
	p.resumeAt, p.paused = p.resumeAt.Add(added), p.paused+added
	switch {
	case length > maxPause:
		return fmt.Sprintf("asked for a pause of %s", length.Round(time.Second))
	case p.paused > maxPauses:
		return fmt.Sprintf("took the pauses past %.0f minutes in all", maxPauses.Minutes())
	case p.pausesInARow > maxPausesInARow:
		return fmt.Sprintf("nothing else had been served after %d pauses in a row", maxPausesInARow)
	default:
		return ""
	}
}

func (p *pace) halve() {
	soFar := rate.Limit(float64(p.requests) / max(time.Since(p.began)-p.paused, time.Millisecond).Seconds())
	p.limiter.SetLimit(max(min(p.limiter.Limit(), soFar)/2, slowest))
}
