package sweep

import (
	"cmp"
	"context"
	"slices"
	"time"

	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/probe"
	"botscent/report"
)

const (
	// defaultJobs keeps two cores busy while sites wait for the network.
	defaultJobs = 4
	// maxOpen bounds the pages that work or wait, and with them Chrome's memory.
	maxOpen = 32
)

// Runner checks sites side by side, but never two on one origin: they would fill each other's
// cache, and add up against one rate limit.
type Runner struct {
	Pipeline *run.Runner
	// Jobs is a hard cap. When it is 0, pages that only wait out their two seconds do not count.
	Jobs int
	// OnProgress may be nil.
	OnProgress func(done, total int)

	// leaking has the origins on which a leak was seen, also in an earlier Run.
	leaking map[probe.Origin]checks.CacheTraits
}

// event is a site that has become idle, or is done.
type event struct {
	site  int
	done  bool
	cache checks.CacheTraits
}

// Run checks every site of the plan. The result means nothing if ctx ended.
func (r *Runner) Run(ctx context.Context, plan Plan) report.Sweep {
	sweep, sites := report.Sweep{Version: r.Pipeline.Config().Version, RanAt: time.Now()}, make([]report.Site, len(plan))
	turns, events := newTurns(plan), make(chan event)
	working, open := map[int]bool{}, 0
	for done := 0; ; {
		for len(working) < cmp.Or(r.Jobs, defaultJobs) && open < max(r.Jobs, maxOpen) && ctx.Err() == nil {
			i, ok := turns.take()
			if !ok {
				break
			}
			task := r.prepared(plan[i], func() { events <- event{site: i} })
			working[i], open = true, open+1
			go func() {
				result, cache := task.run(ctx, r.Pipeline)
				sites[i] = report.Site{Name: task.Name, Result: result}
				events <- event{i, true, cache}
			}()
		}
		if open == 0 {
			break
		}
		if r.OnProgress != nil {
			r.OnProgress(done, len(plan))
		}
		next := <-events
		if delete(working, next.site); next.done {
			r.noteLeak(plan[next.site], sites[next.site].Result, next.cache)
			turns.release(next.site)
			open, done = open-1, done+1
		}
	}
	sweep.Summary.Duration = report.InSeconds(time.Since(sweep.RanAt))
	return sweep.Concluded(sites)
}

func (r *Runner) prepared(task Task, onIdle func()) Task {
	task.Job.Known, task.Job.PeopleOnly = r.leaking[probe.OriginOf(task.Job.URL)]
	if r.Jobs == 0 && !task.Job.Crawl {
		task.Job.OnIdle = onIdle
	}
	return task
}

func (r *Runner) noteLeak(task Task, result report.Result, cache checks.CacheTraits) {
	if !cache.Leaks {
		return
	}
	if r.leaking == nil {
		r.leaking = map[probe.Origin]checks.CacheTraits{}
	}
	r.leaking[probe.OriginOf(task.Job.URL)] = cache
	if final, err := probe.ParseURL(result.FinalURL); err == nil {
		r.leaking[probe.OriginOf(final)] = cache
	}
}

// turns hands out the first waiting site whose origins are free, so a busy origin holds up no other.
type turns struct {
	origins [][]probe.Origin
	waiting []int
	busy    map[probe.Origin]bool
}

func newTurns(plan Plan) *turns {
	t := &turns{busy: map[probe.Origin]bool{}}
	for i, task := range plan {
		t.origins, t.waiting = append(t.origins, task.origins()), append(t.waiting, i)
	}
	return t
}

func (t *turns) take() (site int, ok bool) {
	place := slices.IndexFunc(t.waiting, func(i int) bool {
		return !slices.ContainsFunc(t.origins[i], func(origin probe.Origin) bool { return t.busy[origin] })
	})
	if place < 0 {
		return 0, false
	}
	site = t.waiting[place]
	t.waiting = slices.Delete(t.waiting, place, place+1)
	for _, origin := range t.origins[site] {
		t.busy[origin] = true
	}
	return site, true
}

func (t *turns) release(site int) {
	for _, origin := range t.origins[site] {
		delete(t.busy, origin)
	}
}
