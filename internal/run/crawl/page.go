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
	p := &page{job: c.job}
	p.job.URL = c.urlOf(path)
	p.shown = c.shown(p.job.URL)
	p.job.Follows = func(next *url.URL) bool {
		return probe.Display(next) == probe.Display(p.job.URL) || c.mayAsk(bare(next))
	}
	if p.job.Origin != nil {
		origin := *p.job.Origin
		origin.Path, origin.RawPath, origin.RawQuery = p.job.URL.Path, p.job.URL.RawPath, p.job.URL.RawQuery
		p.job.Origin = &origin
	}
	p.seen = c.askAsPerson(ctx, p.job)
	left, isLeftOut := c.omission(p)
	if !isLeftOut && p.seen.Reached() {
		c.offerLinks(p.seen.PageVisit().Response)
	}
	c.frontier.read(!isLeftOut)
	switch {
	case ctx.Err() != nil && isThrottled(p.seen.PageVisit().Visit): // its answer may be what ended the crawl
		p.seen.Asked.Guarded = nil
		c.record(context.WithoutCancel(ctx), p)
		return
	case ctx.Err() != nil:
		return
	case isLeftOut:
		c.tally.leaveOut(left)
	case p.seen.Reached():
		p.seen.Visits = append(p.seen.Visits, c.guards...)
		c.test(ctx, p)
	default:
		p.seen.Asked.Guarded = nil
		c.record(ctx, p)
	}
	c.countRefusal(ctx, p.seen.PageVisit().Visit)
}

// omission says why a URL is no page of the site. A wall or a server's error is a page that has a problem.
func (c *crawl) omission(p *page) (report.LeftOut, bool) {
	left, answer := report.LeftOut{URL: p.shown}, p.seen.PageVisit().Response
	switch {
	case answer == nil:
		left.Reason = report.LeadsToOtherSite
		return left, p.seen.PageVisit().Failure.Kind == probe.BadRedirect
	case answer.Wall() != nil || isThrottled(p.seen.PageVisit().Visit):
		return left, false
	case answer.Unfollowed != nil:
		left = c.redirect(p.shown, answer.Unfollowed)
	case probe.Display(answer.URL) != probe.Display(p.job.URL):
		left = c.redirect(p.shown, answer.URL)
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
			left = c.redirect(p.shown, next)
			c.offerTarget(next)
		}
	}
	return left, left.Reason != ""
}

// test adds the agent's side to a page that a person has got, always under a URL that no one uses.
func (c *crawl) test(ctx context.Context, p *page) {
	own := p.seen.PageVisit().Response
	shape := own.Shape()
	family, isFirst := c.kinds.familyOf(familyKey{shape, own.Caching()})
	if isFirst {
		family.cache = c.job.Known
	} else {
		<-family.tested
	}
	if !p.isStart {
		c.askAsAgent(ctx, p, family, isFirst)
	}
	if isFirst {
		family.cache, family.mayBeStored = p.seen.CacheTraits(), !p.seen.GetsEntry() && len(own.Hops()) > 0
		close(family.tested)
	}
	if own.Content() != probe.HTML {
		c.record(ctx, p)
		return
	}
	p.kind = &kind{shape, p.seen.GetsEntry()}
	standsForKind := c.kinds.isFirst(*p.kind)
	switch usesBrowser := c.runner.UsesBrowser(p.job); {
	case ctx.Err() != nil:
	case usesBrowser && (standsForKind || c.job.Reach.EveryPage):
		c.toOpen <- p
	default:
		p.awaitsKind = usesBrowser
		c.record(ctx, p)
	}
}

func (c *crawl) askAsPerson(ctx context.Context, job run.Job) checks.Observations {
	seen := c.runner.Begin(job)
	c.runner.Take(ctx, job, &seen, run.AskAsPerson)
	return seen
}

func (c *crawl) askAsAgent(ctx context.Context, p *page, of *family, isFirst bool) {
	rehearse, asPerson := run.RehearseOnce, p.seen.Visits
	if isFirst || of.cache.Leaks || c.job.Reach.EveryPage {
		rehearse = run.Rehearse
	}
	control := run.Control.If(func(run.Progress) bool { return isFirst && (c.startWasHeld || p.seen.PageVisit().Response.Hit()) })
	known := of.cache
	known.IgnoresQueries = known.IgnoresQueries || c.spoiled.Load()
	warm := run.Warm.If(func(run.Progress) bool { return (isFirst || of.mayBeStored) && !known.IgnoresQueries })
	p.job.Known, p.seen.Asked.Known = known, known
	for range 2 { // once more if a rate limit got in the way
		p.seen.Visits = asPerson
		c.runner.Take(ctx, p.job, &p.seen, warm, rehearse, run.LookAfterLeak, run.CleanUp, control, run.AskOrigin)
		if p.seen.Leaks() || !p.seen.Visits.Has(checks.ToUnused, func(v checks.Visit) bool { return isThrottled(v.Visit) }) {
			break
		}
	}
	if p.seen.Leaks() && p.seen.CacheTraits().IgnoresQueries {
		c.spoiled.Store(true)
	}
}

func (c *crawl) open(ctx context.Context, p *page) {
	before := p.seen.Visits
	c.pace.Wait(ctx)
	c.runner.Take(ctx, p.job, &p.seen, run.WithChrome()...)
	if p.opened = ctx.Err() == nil; !p.opened {
		p.seen.Visits, p.awaitsKind = before, true
	}
	c.record(context.WithoutCancel(ctx), p)
}

// record judges a page and lets go of its answers. One whose requests were cut off is not judged.
func (c *crawl) record(ctx context.Context, p *page) {
	if ctx.Err() != nil {
		return
	}
	if p.seen.Project = c.project(); p.seen.Project != nil && p.seen.Project.Interrupted {
		p.seen.Project = nil
	}
	progress := c.tally.add(p, func() *redact.Secrets { return c.runner.Secrets(p.job, p.seen) })
	if progress.Known, _ = c.frontier.count(); c.onProgress != nil {
		c.onProgress(progress)
	}
}
