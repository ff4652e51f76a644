package crawl

import (
	"context"
	"net/http"
	"net/url"
	"slices"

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
		c.offerLinks(p.seen.Own.Response)
	}
	c.frontier.read(!isLeftOut)
	switch {
	case ctx.Err() != nil && isThrottled(p.seen.Own): // its answer may be what ended the crawl
		p.seen.Asked.Guarded = nil
		c.record(context.WithoutCancel(ctx), p)
		return
	case ctx.Err() != nil:
		return
	case isLeftOut:
		c.tally.leaveOut(left)
	case p.seen.Reached():
		p.seen.Guards = c.guards
		c.test(ctx, p)
	default:
		p.seen.Asked.Guarded = nil
		c.record(ctx, p)
	}
	c.countRefusal(ctx, p.seen.Own)
}

// omission says why a URL is no page of the site. A wall or a server's error is a page that has a problem.
func (c *crawl) omission(p *page) (report.LeftOut, bool) {
	left, answer := report.LeftOut{URL: p.shown}, p.seen.Own.Response
	switch {
	case answer == nil:
		left.Reason = report.LeadsToOtherSite
		return left, p.seen.Own.Failure.Kind == probe.BadRedirect
	case answer.Wall() != nil || isThrottled(p.seen.Own):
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
	own := p.seen.Own.Response
	shape := own.Shape()
	family, isFirst := c.kinds.familyOf(familyKey{shape, own.Caching()})
	if !isFirst {
		<-family.tested
	}
	inFull := isFirst || family.leaks || c.job.Reach.EveryPage
	c.askAsAgent(ctx, p, family, inFull)
	if isFirst {
		family.leaks, family.ignoresQueries = p.seen.Leaks(), p.seen.IgnoresQueries()
		family.mayBeStored = !p.seen.GetsEntry() && len(own.Hops()) > 0
		close(family.tested)
	}
	if own.Content() != probe.HTML {
		c.record(ctx, p)
		return
	}
	p.kind = &kind{shape, p.seen.GetsEntry()}
	standsForKind := c.kinds.isFirst(*p.kind)
	if standsForKind && !inFull {
		c.askAsAgent(ctx, p, family, true)
	}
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
	c.runner.Ask(ctx, job, run.PersonsPlan(job), &seen)
	return seen
}

func (c *crawl) askAsAgent(ctx context.Context, p *page, of *family, inFull bool) {
	var plan run.Plan
	switch {
	case inFull:
		plan = append(run.WarmingPlan(), run.FullPlan(p.job)...)
	case of.ignoresQueries:
	case of.mayBeStored:
		plan = append(run.WarmingPlan(), run.QuickPlan(p.job)...)
	default:
		plan = run.QuickPlan(p.job)
	}
	if plan != nil && ctx.Err() == nil {
		c.exposure.update(func() { c.exposure.asked[probe.SentPath(p.job.URL)] = true })
	}
	for range 2 { // once more if a rate limit got in the way
		p.seen.Deep = checks.Deep{}
		if c.runner.Ask(ctx, p.job, plan, &p.seen); !isThrottled(p.seen.Deep.Person) && !slices.ContainsFunc(p.seen.Deep.Own, isThrottled) {
			break
		}
	}
	if p.seen.Leaks() && !p.seen.Own.Decorated() {
		c.confirmUnspoiled(ctx, p)
	}
}

func (c *crawl) open(ctx context.Context, p *page) {
	if c.pace.Wait(ctx); ctx.Err() == nil {
		if p.seen.Leaks() {
			c.exposure.update(func() { c.exposure.openedLeaking = true })
		}
		c.runner.Open(ctx, p.job, nil, &p.seen)
	}
	if p.opened = ctx.Err() == nil; !p.opened {
		p.seen.Page, p.seen.FreshPage, p.awaitsKind = nil, nil, true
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
