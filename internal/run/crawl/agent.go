package crawl

import (
	"context"

	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/probe"
)

func isHit(visit checks.Visit) bool { return visit.Response != nil && visit.Response.Hit() }

func takesQueries(seen checks.Observations) bool {
	return seen.Visits.Has(checks.ToUnused, seen.GotSamePage)
}

// testAsAgent adds the agent's side to a page that a person has got, always under a URL that no one uses.
func (c *crawl) testAsAgent(ctx context.Context, p *page) {
	answer := p.seen.PageVisit().Response
	shape := shapeOf(answer)
	group, isFirst := c.cacheGroupOf(shape, answer.Caching())
	if isFirst {
		control := run.Control.If(func(now run.Progress) bool { return c.start.wasHeld || now.Visits.Has(checks.ToPage, isHit) })
		c.rehearse(ctx, p, c.job.Known, run.Warm, run.Rehearse, control)
		c.allowForQueryRule(p)
		group.settle(p.seen)
	} else {
		<-group.tested // what its first page shows decides how much this one needs
		switch {
		case group.cache.Leaks || c.job.Reach.EveryPage:
			c.rehearse(ctx, p, group.cache, run.Warm.If(func(run.Progress) bool { return group.mayHideEntries }), run.Rehearse)
		case group.mayHideEntries: // without an entry the rehearsal needs no person, which leaves a request to warm the page
			c.rehearse(ctx, p, group.cache, once(p.seen.PageVisit().Request), run.RehearseOnce)
		default:
			c.rehearse(ctx, p, group.cache, run.RehearseOnce)
		}
		if p.seen.GetsEntry() && !p.seen.Leaks() && group.isFirstWithEntry() {
			c.rehearse(ctx, p, group.cache, run.Warm, run.Rehearse)
		}
	}
	own := p.seen.Visits.First(checks.ByCheck, checks.ToUnused)
	c.sortIntoKind(ctx, p, shape)
	c.countStall(ctx, own)
}

// allowForQueryRule is for a cache that stores no agent's answer under a query. Only the start page can have tested it.
func (c *crawl) allowForQueryRule(p *page) {
	switch cache := p.seen.CacheThatNeedsReload(); {
	case cache == "" || !p.seen.GetsEntry() || p.seen.Leaks() || c.job.Known.SkipsQueries:
	case !c.start.testedCache:
		p.seen.Asked.Known.SkipsQueries = true
	default:
		c.gaps.startOnlyNote.Do(func() {
			c.note("%s stores no agent's answer to an unused URL, so only the start page tested it. Where a section has cache rules of its own, give one of its pages to botscent check.", cache)
		})
	}
}

// rehearse takes these steps after the person's visit, in place of any taken before, and cleans up after them.
func (c *crawl) rehearse(ctx context.Context, p *page, known checks.CacheTraits, steps ...run.Step) {
	asPerson := append(checks.Visits{p.seen.PageVisit()}, c.start.guards...)
	for try, refused := 0, 0; try < maxTries && refused < maxRehearsals; try++ {
		if c.agentsDoHarm.Load() {
			known.Leaks, known.IgnoresQueries, steps = true, true, nil
		}
		p.job.Known, p.seen.Asked.Known, p.seen.Visits = known, known, asPerson
		c.take(ctx, p.job, &p.seen, append(steps, run.LookAfterLeak)...)
		c.learnFrom(p)
		c.take(ctx, p.job, &p.seen, run.CleanUp, run.AskOrigin)
		held := p.seen.Visits.Last(checks.ToUnused, c.wasHeldBack)
		if p.seen.Leaks() || !held.Made() {
			return
		}
		if c.pace.timesAlone(held.Response.URL) > 0 {
			refused++
		}
	}
}

// learnFrom tells the pages to come what this one has shown.
func (c *crawl) learnFrom(p *page) {
	if p.seen.GetsEntry() {
		c.writesEntries.Store(true)
	}
	if cache := p.seen.CacheTraits(); cache.Leaks && cache.IgnoresQueries {
		c.agentsDoHarm.Store(true)
	}
}

// sortIntoKind records a page, or hands it to Chrome if it is the first of its kind.
func (c *crawl) sortIntoKind(ctx context.Context, p *page, shape probe.Shape) {
	if p.seen.PageVisit().Response.Content() == probe.HTML {
		p.kind, p.awaitsKind = &kind{shape, p.seen.GetsEntry()}, c.runner.UsesBrowser(p.job)
	}
	if p.awaitsKind && ctx.Err() == nil && (c.isFirstOf(*p.kind) || c.job.Reach.EveryPage) {
		c.toOpen <- p
	} else {
		c.record(ctx, p)
	}
}

// openInChrome leaves a page unopened where Chrome, an agent too, has no URL that people do not get.
func (c *crawl) openInChrome(ctx context.Context, p *page) {
	before, cache := p.seen.Visits, p.seen.CacheTraits()
	if c.agentsDoHarm.Load() || cache.Leaks && !takesQueries(p.seen) {
		c.gaps.unopened.add(pathOf(p.job.URL))
	} else {
		p.job.Known, p.job.SiteWritesEntries = cache, c.writesEntries.Load()
		c.pace.awaitTurn(ctx)
		c.take(ctx, p.job, &p.seen, append(run.WithChrome(), run.CleanUp)...)
		c.learnFrom(p)
		if p.opened, p.awaitsKind = ctx.Err() == nil, ctx.Err() != nil; !p.opened {
			p.seen.Visits = before
		}
	}
	c.record(context.WithoutCancel(ctx), p)
}
