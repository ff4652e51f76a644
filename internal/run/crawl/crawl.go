// Package crawl checks the pages of a site with the runner and the rules of a single check.
//
// crawl.go runs it, and requests.go makes its requests. In the order of a crawl:
//
//   - start.go checks the start page, and robots.go, sitemaps.go and links.go find the others.
//   - scope.go decides which may be requested, and frontier.go in what order.
//   - page.go asks for each as a person, and redirects.go follows up on where it leads.
//   - agent.go tests the agent's side, once in full for each of the groups in kinds.go.
//   - pace.go and refusals.go give way to a site that pushes back.
//   - tally.go gathers the result and cookies.go its secrets. gaps.go and session.go say what it may have missed.
package crawl

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"botscent/internal/cli/options"
	"botscent/internal/run"
	"botscent/internal/run/crawl/action"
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
	// maxStandIns bounds the workers that are added for those which wait to try a closed page again.
	maxStandIns = 32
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
	// given is the job as the user gave it. job is for the site's pages: its URL is where the start page's redirects ended.
	given, job run.Job
	home       string
	origin     probe.Origin
	start      startPage
	robots     robots.Rules
	actions    action.Judge
	project    func() *projectscan.Result
	onProgress func(Progress)

	pace     *pace
	frontier *frontier
	tally    *tally
	gaps     gaps
	session  session
	cookies  stringSet
	// idleWorkers has a token for each page that may be begun.
	idleWorkers chan struct{}
	toOpen      chan *page
	// halt ends the requests; what is known by then is the result.
	halt context.CancelCauseFunc
	// usedGlobs has each glob of --include that a path has matched.
	usedGlobs stringSet
	// kinds and cacheGroups are those met so far, and targets is as offerTarget says.
	kinds, cacheGroups, targets sync.Map

	// These count what came in a row: walls, 403s, and pages that kept the check waiting.
	refusals, forbidden, stalls atomic.Int64
	// writesEntries says that some page got one, and agentsDoHarm that any request of an agent may reach people.
	writesEntries, agentsDoHarm atomic.Bool
}

// Run crawls the job's site. When ctx ends, it returns what is known so far. The result is cleaned.
func (cr Crawler) Run(ctx context.Context, job run.Job) report.Result {
	began, jobs := time.Now(), cmp.Or(cr.Jobs, DefaultJobs)
	job = cr.Runner.Serve(ctx, job)
	c := &crawl{
		runner: cr.Runner, given: job, project: cr.Runner.Scan(ctx, job), onProgress: cr.OnProgress, tally: newTally(job.Selection(began)),
		actions: action.Judge{SignedIn: isSignedIn(job)}, frontier: newFrontier(cmp.Or(job.Reach.MaxPages, options.DefaultPages), jobs),
		idleWorkers: make(chan struct{}, jobs+maxStandIns), toOpen: make(chan *page, maxAwaitingTab),
	}
	asking, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	defer context.AfterFunc(asking, c.frontier.close)()
	c.halt = halt
	c.pace = newPace(jobs, pushback{siteAnswers: func() bool { return c.siteAnswers(asking) }, pageIsClosed: c.addWorker, stop: c.stop})

	var tabs sync.WaitGroup
	for range min(jobs, maxTabs) {
		tabs.Go(func() {
			for next := range c.toOpen {
				c.openInChrome(asking, next)
			}
		})
	}
	if c.checkStart(asking) {
		c.visitAll(asking, jobs)
		c.noteLostSession(asking)
	}
	close(c.toOpen)
	tabs.Wait()
	c.noteGaps(ctx.Err() != nil, context.Cause(asking))
	return c.result(began)
}

func (c *crawl) visitAll(ctx context.Context, jobs int) {
	var pages sync.WaitGroup
	defer pages.Wait()
	for range jobs {
		c.addWorker()
	}
	for range c.idleWorkers {
		path, more := c.frontier.take()
		if !more {
			return
		}
		pages.Go(func() {
			defer c.addWorker()
			c.visit(ctx, path)
		})
	}
}

func (c *crawl) addWorker() {
	select {
	case c.idleWorkers <- struct{}{}:
	default:
	}
}

func (c *crawl) result(began time.Time) report.Result {
	reach, missed := c.given.Reach, c.gaps.missedPages.Load()
	head := report.Result{Version: c.runner.Config().Version, URL: probe.Display(c.given.URL), RanAt: began}
	head.Coverage = report.Coverage{
		Requests: c.pace.requests, Duration: report.InSeconds(time.Since(began)), Complete: !missed && !c.gaps.sampled, Sampled: !missed && c.gaps.sampled,
	}
	head.Narrowed = len(reach.Include)+len(reach.Exclude) > 0 || reach.Sitemap != nil
	if project := c.project(); project != nil {
		head.Head = project.Head
	}
	return c.tally.conclude(head, c.given.Accept, c.secrets())
}
