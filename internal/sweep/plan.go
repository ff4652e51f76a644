// Package sweep runs the pipeline for every site of a list.
package sweep

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"botscent/internal/checks"
	"botscent/internal/headerenv"
	"botscent/internal/pipeline"
	"botscent/internal/redact"
	"botscent/internal/sitelist"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/report"
)

// Plan is the sites to check, in the list's order, with their projects open and their secrets read.
type Plan []task

type task struct {
	site sitelist.Site
	job  pipeline.Job
	// notRun holds the checks of a site that cannot be requested.
	notRun []report.Check
}

// NewPlan makes no request. Its errors are mistakes in the list at listPath.
func NewPlan(ctx context.Context, listPath string, sites []sitelist.Site, getenv func(string) string) (Plan, error) {
	plan := make(Plan, len(sites))
	for i, site := range sites {
		t := &plan[i]
		t.site = site
		t.job = pipeline.Job{URL: site.URL, Origin: site.Origin, Header: http.Header{}, Deep: site.Deep, Selection: checks.Selection{Require: site.Require}}
		if site.Paused {
			continue
		}
		if site.Project != "" {
			var err error
			if t.job.Project, err = projectscan.Open(ctx, site.Project, ""); err != nil {
				return nil, fmt.Errorf("%s:%d: the project of %s cannot be opened: %w", listPath, site.Line, site.Name, err)
			}
		}
		for _, source := range site.HeaderEnv {
			value, unusable := headerenv.Value(getenv, source.Variable)
			if unusable != "" {
				t.notRun = checks.NotRun(source.Variable, unusable)
				break
			}
			t.job.Header.Add(source.Header, value)
		}
	}
	return plan, nil
}

// Only returns the part of the plan for the sites with these names.
func (p Plan) Only(names []string) Plan {
	return slices.DeleteFunc(slices.Clone(p), func(t task) bool { return !slices.Contains(names, t.site.Name) })
}

// origins returns the origins that the site's requests start at.
func (t task) origins() []probe.Origin {
	if t.site.Origin != nil {
		return []probe.Origin{probe.OriginOf(t.site.URL), probe.OriginOf(t.site.Origin)}
	}
	return []probe.Origin{probe.OriginOf(t.site.URL)}
}

func (t task) run(ctx context.Context, settings pipeline.Settings) report.Site {
	result := pipeline.Blank(settings, t.site.URL)
	switch {
	case t.site.Paused:
		result.Verdict = report.NotGraded
	case t.notRun != nil:
		result.Checks = t.notRun
		result.Verdict, result.Exit = report.Judge(result.Checks)
	default:
		if !t.site.Browser {
			settings.Browser, settings.NoBrowser = nil, checks.BrowserDeclined
		}
		return report.Site{Name: t.site.Name, Result: pipeline.Run(ctx, settings, t.job)}
	}
	return report.Site{Name: t.site.Name, Result: result.Redacted(&redact.Secrets{})}
}
