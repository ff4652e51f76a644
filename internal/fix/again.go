package fix

import (
	"context"
	"slices"
	"time"

	"botscent/internal/base/pause"
	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/probe"
	"botscent/report"
)

const (
	// A dev server compiles again after an edit; any other local server has at most a watcher.
	devServerPatience = 30 * time.Second
	loopbackPatience  = 3 * time.Second
	retryPause        = 400 * time.Millisecond
)

// Fix mends what was seen, checks again, and mends what that uncovers. It returns the last observations.
func (r *Run) Fix(ctx context.Context, runner *run.Runner, job run.Job, seen checks.Observations) checks.Observations {
	selection, patience := job.Selection(time.Now()), patienceFor(job, seen)
	for before := seen; ctx.Err() == nil && r.Mend(ctx, seen, selection); before = seen {
		runner.ForgetScans()
		if job.Server != nil { // the next check starts it again, and a new server has nothing to catch up with
			job.Server.Stop()
			patience = 0
		}
		job.Wait, job.OnRetry = 0, nil
		for deadline := time.Now().Add(patience); ctx.Err() == nil; {
			seen = runner.Observe(ctx, job)
			if r.showsEdits(before, seen, selection) || time.Now().Add(retryPause).After(deadline) {
				break
			}
			_ = pause.For(ctx, retryPause)
		}
	}
	if ctx.Err() == nil {
		r.settle(ctx, seen, selection)
	}
	return seen
}

func patienceFor(job run.Job, seen checks.Observations) time.Duration {
	switch {
	case job.Wait > 0:
		return job.Wait
	case seen.PageVisit().Response != nil && catalog.ShowsDevServer(seen.PageVisit().Response.MarkupHas):
		return devServerPatience
	case job.URL != nil && probe.IsLoopback(job.URL.Hostname()):
		return loopbackPatience
	default:
		return 0
	}
}

// showsEdits also waits for the problems that an edit has mended along the way, and for a server that is restarting.
func (r *Run) showsEdits(before, after checks.Observations, selection checks.Selection) bool {
	if before.Reached() && !after.Reached() {
		return false
	}
	decided, _ := checks.Judge(after, selection)
	awaited := mended(before, after, selection)
	for _, a := range r.attempts {
		if a.State == report.Applied {
			awaited = append(awaited, a.awaited...)
		}
	}
	return areGone(awaited, decided)
}

// mended returns the problems that had a remedy, and need none since the project changed.
func mended(before, after checks.Observations, selection checks.Selection) (problems []problem) {
	offered := checks.Remedies(after, selection)
	for _, remedy := range checks.Remedies(before, selection) {
		if had := problemOf(remedy); !had.isAmong(offered) {
			problems = append(problems, had)
		}
	}
	return problems
}

func areGone(problems []problem, decided []report.Check) bool {
	return !slices.ContainsFunc(problems, func(p problem) bool { return !p.isGone(decided) })
}

// isGone is false for a check that could not look.
func (p problem) isGone(decided []report.Check) bool {
	check := report.Result{Checks: decided}.Check(p.id)
	if check.Outcome == report.Skipped || check.Code == report.RequiredNotTested || p.id == report.PageScript && check.Outcome == report.Unknown {
		return false
	}
	return !slices.ContainsFunc(check.Findings, func(finding report.Finding) bool { return finding.Code == p.code && finding.File == p.file })
}

// settle gives each written remedy its state, here and in the ledger.
func (r *Run) settle(ctx context.Context, seen checks.Observations, selection checks.Selection) {
	decided, _ := checks.Judge(seen, selection)
	var states []report.RepairState
	for i := range r.attempts {
		if a := &r.attempts[i]; a.State == report.Applied {
			if areGone(a.awaited, decided) {
				a.State = report.Fixed
			}
			states = append(states, a.State)
		}
	}
	if states == nil {
		return
	}
	if unlock, err := r.Ledger.Lock(ctx); err == nil {
		defer unlock()
		_ = r.written.Settle(states) // the rows then stay "applied", which undo takes as well
	}
}

// Concluded returns the result of the last observations, with what became of each remedy.
func (r *Run) Concluded(runner *run.Runner, job run.Job, seen checks.Observations, began time.Time) report.Result {
	result, repairs := runner.Conclude(job, seen, began), r.Repairs()
	result.Remedies = report.Clean(repairs, runner.Secrets(job, seen))
	for i, repair := range repairs {
		result.Remedies[i].Diff = repair.Diff
		result.Remedies[i].Restarted = repair.State == report.Fixed && job.Server != nil && seen.Reached()
	}
	return result
}
