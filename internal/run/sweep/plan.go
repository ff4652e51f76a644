// Package sweep runs the pipeline for every site of a list.
package sweep

import (
	"context"
	"errors"
	"slices"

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

func (t Task) run(ctx context.Context, runner *run.Runner) report.Result {
	switch unusable, isVariable := errors.AsType[*options.VariableError](t.Obstacle); {
	case t.Paused:
		return runner.NotRun(t.Job, report.Paused, nil)
	case isVariable:
		return runner.NotRun(t.Job, report.WholeInstall, checks.VariableUnusable(unusable.Shown(), unusable.State))
	case t.Obstacle != nil:
		return runner.NotRun(t.Job, report.WholeInstall, checks.ProjectMissing(t.Obstacle.Error()))
	case t.Job.Crawl:
		return crawl.Crawler{Runner: runner}.Run(ctx, t.Job).Result
	default:
		return runner.Check(ctx, t.Job)
	}
}
