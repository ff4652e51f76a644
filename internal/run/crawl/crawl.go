// Package crawl checks the pages of a site with the runner and the rules of a single check.
package crawl

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/internal/run/crawl/robots"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/report"
)

const (
	// DefaultJobs is as many connections as a browser opens to one host.
	DefaultJobs = 6
	// maxTabs keeps two cores busy. maxAwaitingTab bounds the bodies that are kept for Chrome's turn.
	maxTabs        = 4
	maxAwaitingTab = 16
)

// Progress is how far a crawl is.
type Progress struct{ Done, Known, Problems int }

// Crawler checks whole sites.
type Crawler struct {
	Runner *run.Runner
	// Jobs is the most requests at once; 0 means DefaultJobs.
	Jobs int
	// OnProgress may be nil. It is called from several goroutines.
	OnProgress func(Progress)
}

// crawl is one run.
type crawl struct {
	runner *run.Runner
	// job is for the site's pages: its URL is where the start page's redirects ended.
	job        run.Job
	home       string
	origin     probe.Origin
	robots     robots.Rules
	project    func() *projectscan.Result
	guards     checks.Visits
	onProgress func(Progress)
	// startWasHeld says that a cache held the start page, whether or not it shows its hits.
	startWasHeld bool
	// spoiled says that an unused URL has put an entry into a page, so that no agent may ask again.
	spoiled atomic.Bool

	pace     *pace
	frontier *frontier
	targets  targets
	kinds    *kinds
	tally    *tally
	toOpen   chan *page
	// halt ends the requests; what is known by then is the result.
	halt     func()
	haltOnce sync.Once
	// usedGlobs has each glob of --include that a path has matched.
	usedGlobs sync.Map

	refusals, forbidden, disallowed atomic.Int64
	incomplete, notedMembers        atomic.Bool
	// sampled says that the limit which the user gave was reached.
	sampled bool
}

// Run crawls the job's site. When ctx ends, it returns what is known so far. The result is cleaned.
func (cr Crawler) Run(ctx context.Context, job run.Job) report.Crawl {
	began, jobs := time.Now(), cmp.Or(cr.Jobs, DefaultJobs)
	c := &crawl{
		runner: cr.Runner, project: cr.Runner.Scan(ctx, job), onProgress: cr.OnProgress, kinds: newKinds(),
		frontier: newFrontier(cmp.Or(job.Reach.MaxPages, options.DefaultPages), jobs), tally: newTally(job, began), toOpen: make(chan *page, maxAwaitingTab),
	}
	asking, halt := context.WithCancel(ctx)
	defer halt()
	defer context.AfterFunc(asking, c.frontier.close)()
	c.halt, c.pace = halt, newPace(c.giveUp)

	var tabs sync.WaitGroup
	for range min(jobs, maxTabs) {
		tabs.Go(func() {
			for next := range c.toOpen {
				c.open(asking, next)
			}
		})
	}
	if c.start(ctx, asking, job) {
		var workers sync.WaitGroup
		for range jobs {
			workers.Go(func() {
				for path, ok := c.frontier.take(); ok; path, ok = c.frontier.take() {
					c.visit(asking, path)
				}
			})
		}
		workers.Wait()
	}
	close(c.toOpen)
	tabs.Wait()
	c.noteEnd(ctx, asking)
	c.noteUnusedGlobs()
	return c.result(job, began)
}

// start checks the start page, whatever it is, and reports whether there is a site behind it.
func (c *crawl) start(ctx, asking context.Context, job run.Job) bool {
	// The pace starts after this: a deploy that --wait is waiting for may answer 503.
	job.Depth = options.DeepAlways
	first := &page{job: job, seen: c.checkStart(ctx, job), shown: probe.Display(job.URL), isStart: true}
	c.followRefreshes(ctx, first)
	if !first.seen.Reached() {
		c.incomplete.Store(true)
		c.record(ctx, first)
		return false
	}
	final := first.seen.PageVisit().Response
	c.guards, c.origin, c.home = first.seen.Visits.Where(isGuard), probe.OriginOf(final.URL), final.URL.Scheme+"://"+final.URL.Host
	c.job = jobAt(final.URL, job, job.Credentials())
	c.job.Pace, c.job.PeopleOnly, c.job.Known = c.pace, true, first.seen.CacheTraits()
	c.startWasHeld = first.seen.Visits.Has(checks.IsReload)
	first.job, first.shown = c.job, probe.Display(final.URL)
	c.frontier.isNew(pathOf(bare(final.URL)))
	c.frontier.isNew(pathOf(final.URL))
	c.frontier.taken = 1
	c.isIncluded(final.URL)
	c.test(asking, first)
	c.discover(asking)
	c.offerLinks(final)
	return true
}

func (c *crawl) note(format string, args ...any) { c.tally.note(fmt.Sprintf(format, args...)) }

func (c *crawl) cutShort(format string, args ...any) {
	c.incomplete.Store(true)
	c.note(format, args...)
}

// stop ends the crawl for the first reason that it is given.
func (c *crawl) stop(format string, args ...any) {
	c.haltOnce.Do(func() {
		c.cutShort(format, args...)
		c.halt()
	})
}

func (c *crawl) noteEnd(ctx, asking context.Context) {
	switch known, someLeft := c.frontier.count(); {
	case ctx.Err() != nil:
		c.cutShort("The crawl was interrupted, so this is what was known by then.")
	case someLeft && asking.Err() == nil && c.job.Reach.MaxPages > 0:
		c.sampled = true
		c.note("The crawl stopped at --max-pages %d, with %d or more known, so this is a sample.", c.frontier.limit, known)
	case someLeft && asking.Err() == nil:
		c.cutShort("The crawl stopped at its limit of %d pages, with %d or more known. Raise --max-pages, or choose with --include.", c.frontier.limit, known)
	}
	if disallowed := int(c.disallowed.Load()); disallowed > 0 && c.robots.AllowMost() {
		c.note("robots.txt disallows %s, which --ignore-robots would check too.", report.Plural(disallowed, "page"))
	} else if disallowed > 0 && !c.incomplete.Load() {
		c.cutShort("robots.txt disallows all but a few pages, and %d were not checked. To crawl a preview, add --ignore-robots.", disallowed)
	}
}

func (c *crawl) result(job run.Job, began time.Time) report.Crawl {
	secrets := c.runner.Secrets(job, checks.Observations{})
	head := report.Crawl{Result: report.Result{Version: c.runner.Config().Version, URL: probe.Display(job.URL), RanAt: began}, Summary: report.CrawlSummary{
		Requests: c.pace.requests, Duration: report.InSeconds(time.Since(began)), Complete: !c.incomplete.Load() && !c.sampled,
		Sampled: c.sampled && !c.incomplete.Load(),
	}}
	head.Narrowed = len(job.Reach.Include)+len(job.Reach.Exclude) > 0 || job.Reach.Sitemap != nil
	if project := c.project(); project != nil {
		head.Head = project.Head
	}
	return c.tally.conclude(head, secrets)
}

// checkStart takes the steps of a single check, before anything has warmed the page.
func (c *crawl) checkStart(ctx context.Context, job run.Job) checks.Observations {
	seen := c.runner.Begin(job)
	c.runner.Take(ctx, job, &seen, append(run.BeforeChrome(job), run.CleanUp)...)
	for range seen.Visits {
		c.pace.Heard(probe.Visit{})
	}
	return seen
}

func isGuard(visit checks.Visit) bool { return visit.At == checks.AtGuard }
