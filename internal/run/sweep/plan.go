// Package sweep runs the pipeline for every site of a list.
package sweep

import (
	"context"
	"errors"
	"slices"
	"time"

	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/internal/cli/sitelist"
	"botscent/internal/run"
	"botscent/internal/run/crawl"
	"botscent/probe"
	"botscent/report"
)

// Plan is the sites to check, in the list's order, with their projects open and their secrets read.
type Plan []Task

// Task is one site of a plan.
type Task struct {
	Name string
	Job  run.Job
	// Paused and SharesURL are as in the list.
	Paused, SharesURL bool
	// Obstacle is what keeps the site from being requested. It costs that site alone.
	Obstacle error
}

// NewPlan makes no request.
func NewPlan(ctx context.Context, sites []sitelist.Site, getenv func(string) string) Plan {
	plan := make(Plan, len(sites))
	for i, site := range sites {
		plan[i] = Task{Name: site.Name, Job: run.Job{Site: site.Site}, Paused: site.Paused, SharesURL: site.SharesURL}
		if !site.Paused {
			plan[i].Job, plan[i].Obstacle = run.NewJob(ctx, site.Site, getenv)
		}
	}
	return plan
}

// Only returns the part of the plan for the sites with these names.
func (p Plan) Only(names []string) Plan {
	return slices.DeleteFunc(slices.Clone(p), func(t Task) bool { return !slices.Contains(names, t.Name) })
}

// origins returns the origins that the site's requests start at.
func (t Task) origins() []probe.Origin {
	if t.Job.Origin != nil {
		return []probe.Origin{probe.OriginOf(t.Job.URL), probe.OriginOf(t.Job.Origin)}
	}
	return []probe.Origin{probe.OriginOf(t.Job.URL)}
}

// run also returns what the site showed of its cache.
func (t Task) run(ctx context.Context, runner *run.Runner) (result report.Result, cache checks.CacheTraits) {
	switch unusable, isVariable := errors.AsType[*options.VariableError](t.Obstacle); {
	case t.Paused:
		return runner.NotRun(t.Job, report.Paused, nil), cache
	case isVariable:
		return runner.NotRun(t.Job, report.WholeInstall, checks.VariableUnusable(unusable.Shown(), unusable.State)), cache
	case t.Obstacle != nil:
		return runner.NotRun(t.Job, report.WholeInstall, checks.ProjectMissing(t.Obstacle.Error())), cache
	case t.Job.Crawl:
		result = crawl.Crawler{Runner: runner}.Run(ctx, t.Job)
		return result, checks.CacheTraits{Leaks: result.Check(report.Cache).Code == report.CacheLeak}
	default:
		began, seen := time.Now(), runner.Observe(ctx, t.Job)
		return runner.Conclude(t.Job, seen, began), seen.CacheTraits()
	}
}
