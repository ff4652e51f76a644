package crawl

import (
	"context"
	"net/http"
	"net/url"

	"botscent/internal/base/redact"
	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/probe"
	"botscent/report"
)

// page is one page while it is being checked.
type page struct {
	job   run.Job
	seen  checks.Observations
	shown string
	// kind is nil for a page that was not reached, or is no HTML.
	kind            *kind
	isStart, opened bool
	// awaitsKind says that another page's visit stands for this one.
	awaitsKind bool
}

// visit checks one path, or leaves it out.
func (c *crawl) visit(ctx context.Context, path string) {
	if c.gaps.actions.has(path) { // a link has shown that since it was queued
		c.frontier.read(false)
		return
	}
	p := &page{job: c.jobFor(c.urlOf(path))}
	p.shown, p.seen = c.shown(p.job.URL), c.askAsPerson(ctx, p.job)
	visit := p.seen.PageVisit().Visit
	if ctx.Err() != nil && !isThrottled(visit) { // a request for a pause may be what ended the crawl
		c.frontier.read(true)
		return
	}
	left, isLeftOut := c.omission(p.job.URL, visit)
	if !isLeftOut && p.seen.Reached() {
		c.offerLinks(c.linksOf(ctx, visit.Response))
	}
	c.frontier.read(!isLeftOut)
	c.watchSession(p.job.URL, visit.Response)
	switch {
	case isLeftOut:
		c.tally.leaveOut(left)
	case p.seen.Reached():
		p.seen.Visits = append(p.seen.Visits, c.start.guards...)
		c.testAsAgent(ctx, p)
	default:
		p.seen.Asked.Guarded = nil
		c.record(context.WithoutCancel(ctx), p)
	}
	c.countRefusal(ctx, p.job.URL, visit)
}

// omission says why a URL is no page of the site. A wall or a server's error is a page that has a problem.
func (c *crawl) omission(asked *url.URL, visit probe.Visit) (report.LeftOut, bool) {
	left, answer := report.LeftOut{URL: c.shown(asked)}, visit.Response
	switch {
	case answer == nil:
		left.Reason = report.LeadsToOtherSite
		return left, visit.Failure.Kind == probe.BadRedirect
	case answer.Wall() != nil || isThrottled(visit):
		return left, false
	case answer.Unfollowed != nil:
		left = c.redirect(left.URL, answer.Unfollowed)
	case !isSamePage(answer.URL, asked):
		left = c.redirect(left.URL, answer.URL)
		c.offerTarget(answer.URL)
	case answer.Status == http.StatusNotFound || answer.Status == http.StatusGone:
		left.Reason = report.NotFound
	case answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden:
		left.Reason = report.SignInNeeded
	case answer.Status >= http.StatusInternalServerError:
	case answer.Status >= http.StatusMultipleChoices:
		left.Reason = report.Rejected
	case answer.Content() != probe.HTML:
		left.Reason = report.NotHTML
	default:
		if next := refreshOf(answer); next != nil {
			left = c.redirect(left.URL, next)
			c.offerTarget(next)
		}
	}
	return left, left.Reason != ""
}

// record judges a page and lets go of its answers. One whose requests were cut off is not judged.
func (c *crawl) record(ctx context.Context, p *page) {
	for _, leaking := range p.seen.StillLeaking() {
		c.gaps.stillLeaking.add(pathOf(&leaking))
	}
	if ctx.Err() != nil {
		return
	}
	if p.seen.Project = c.project(); p.seen.Project != nil && p.seen.Project.Interrupted {
		p.seen.Project = nil
	}
	// Only the URL that the user gave is known to hold no secret.
	progress := c.tally.add(p, func() *redact.Secrets { return c.runner.Secrets(c.given, p.seen) })
	if progress.Known = c.frontier.knownPages(); c.onProgress != nil {
		c.onProgress(progress)
	}
}
