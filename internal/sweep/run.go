package sweep

import (
	"context"
	"slices"
	"time"

	"botscent/internal/pipeline"
	"botscent/probe"
	"botscent/report"
)

// Runner checks sites side by side, but never two on one origin: they would fill each other's
// cache, and add up against one rate limit.
type Runner struct {
	Pipeline *pipeline.Runner
	Jobs     int
	// OnProgress may be nil.
	OnProgress func(done, total int)
}

// Run checks every site of the plan. The result means nothing if ctx ended.
func (r Runner) Run(ctx context.Context, plan Plan) report.Sweep {
	sweep, sites := report.Sweep{Version: r.Pipeline.Config().Version, RanAt: time.Now()}, make([]report.Site, len(plan))
	turns := newTurns(plan)
	finished := make(chan int)
	for running, done := 0, 0; ; running, done = running-1, done+1 {
		for ; running < r.Jobs && ctx.Err() == nil; running++ {
			i, ok := turns.take()
			if !ok {
				break
			}
			go func() {
				sites[i] = report.Site{Name: plan[i].Name, Result: plan[i].run(ctx, r.Pipeline)}
				finished <- i
			}()
		}
		if running == 0 {
			break
		}
		if r.OnProgress != nil {
			r.OnProgress(done, len(plan))
		}
		turns.release(<-finished)
	}
	sweep.Summary.Duration = report.InSeconds(time.Since(sweep.RanAt))
	return sweep.Concluded(sites)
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
