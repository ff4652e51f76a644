package run

import (
	"cmp"
	"runtime"
	"time"

	"botscent/internal/checks"
	"botscent/probe"
	"botscent/report"
)

// Platform is the system that the command runs on.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// Conclude judges what was seen since began, and cleans the result.
func (r *Runner) Conclude(job Job, seen checks.Observations, began time.Time) report.Result {
	selection := job.Selection(began)
	job.URL = cmp.Or(seen.Server.URL, job.URL)
	decided, evidence := checks.Judge(seen, selection)
	result := r.blank(job, began)
	result.Evidence, result.Evidence.Platform = evidence, Platform
	result.Notes = checks.AcceptanceNotes(job.Accept, decided, began)
	result.Visits, result.Sources = seen.Record()
	if page := seen.PageVisit().Response; page != nil {
		result.FinalURL = probe.Display(page.URL)
	}
	if evidence.Diagnostics != nil {
		result.Library = evidence.Diagnostics.Version
	}
	if seen.Project != nil {
		result.Head = seen.Project.Head
	}
	result.Summary.Duration = report.InSeconds(time.Since(began))
	return report.Clean(result.Concluded(selection.Scope(), decided), r.Secrets(job, seen))
}

// NotRun returns the result of a job whose site was not requested, with the checks that say why.
func (r *Runner) NotRun(job Job, scope report.Scope, why []report.Check) report.Result {
	return report.Clean(r.blank(job, time.Now()).Concluded(scope, why), r.Secrets(job, checks.Observations{}))
}

func (r *Runner) blank(job Job, began time.Time) report.Result {
	result := report.Result{Version: r.config.Version, RanAt: began}
	if job.URL != nil {
		result.URL = probe.Display(job.URL)
	}
	return result
}
