package crawl

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"botscent/internal/checks"
	"botscent/probe"
)

const (
	// maxRefusals in a row show a site that has shut the crawl out.
	maxRefusals = 15
	// maxStalls is lower, since each costs a whole timeout or several pauses.
	maxStalls = 5
)

// isWalled reports whether the site's protection answered in place of the site. It takes nil for no answer.
func isWalled(answer *probe.Response) bool {
	return answer != nil && (answer.Wall() != nil || answer.Status == http.StatusTooManyRequests)
}

// countRefusal stops a crawl that is shut out. A plain 403 is also what a page for members answers,
// so a row of those counts only if the start page is now refused too.
func (c *crawl) countRefusal(ctx context.Context, asked *url.URL, visit probe.Visit) {
	var shutOut bool
	switch answer := visit.Response; {
	case isWalled(answer):
		c.gaps.walled.add(pathOf(asked))
		fallthrough
	case len(visit.Answers()) == 0:
		shutOut = c.refusals.Add(1) >= maxRefusals
	case answer != nil && answer.Status == http.StatusForbidden:
		if c.forbidden.Add(1)%maxRefusals != 0 {
			return
		}
		if shutOut = !c.askAsPerson(ctx, c.jobFor(c.job.URL)).Reached(); !shutOut {
			c.gaps.manyForbidden.Store(true)
		}
	default:
		c.refusals.Store(0)
		c.forbidden.Store(0)
	}
	if shutOut && ctx.Err() == nil {
		c.stop(fmt.Sprintf("The crawl stopped after %d walls or refusals in a row. Let this machine through, pass a bypass header with --header-env, or lower --jobs.", maxRefusals))
	}
}

// countStall stops a crawl whose pages come at once to a person, while the check is kept waiting at each.
func (c *crawl) countStall(ctx context.Context, own checks.Visit) {
	timedOut := own.Failure != nil && own.Failure.Kind == probe.Timeout
	switch limited := isThrottled(own.Visit) && own.Response.Status == http.StatusTooManyRequests; {
	case !timedOut && !limited:
		c.stalls.Store(0)
	case c.stalls.Add(1) >= maxStalls && ctx.Err() == nil:
		c.stop(fmt.Sprintf("The crawl stopped after %d pages in a row that people get, and at which the check got a 429 or no answer. Let the user agent botscent-check and its query parameter through.", maxStalls))
	}
}

// siteAnswers asks for the start page once, out of turn, and past any cache if the site allows that.
func (c *crawl) siteAnswers(ctx context.Context) bool {
	job, request := c.jobFor(c.job.URL), checks.Request{As: checks.AsDesktop, At: checks.AtPage, URL: c.job.URL}
	if job.Pace = nil; c.start.takesQueries {
		request.At, request.URL = checks.AtUnused, checks.NewUnusedURL(job.URL)
	}
	visit := c.askOnce(ctx, job, request)
	c.pace.count(visit)
	return visit.GotPage()
}
