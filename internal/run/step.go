package run

import (
	"context"
	"slices"
	"time"

	"botscent/internal/base/pause"
	"botscent/internal/checks"
	"botscent/probe"
	"botscent/report"
)

// Step is one reason to visit the site.
type Step struct {
	// Name is what a result calls its visits, and Doing what a terminal shows meanwhile.
	Name  report.Step
	Doing string
	// Source is what a run needs to take the step; it is empty for the steps of every run.
	Source report.Source
	// Next returns the step's next request, or nil when it has none.
	Next func(Progress) *Request
}

// Progress is what a step decides from.
type Progress struct {
	Job Job
	checks.Observations
	// Made has the visits that the step has made so far, and Began when it did.
	Made  checks.Visits
	Began time.Time
	// Interrupted says that the run was ended before the step began. Only the clean-up is still taken then.
	Interrupted bool
}

// Request is a navigation, with how to make it.
type Request struct {
	checks.Request
	// Pause comes before it.
	Pause time.Duration
	// Timeout, if longer, takes the place of the run's.
	Timeout time.Duration
	// WholeBody is for an answer whose markup or text a rule reads.
	WholeBody bool
	// Repeats supersedes the step's last visit. NoRetry leaves a transient answer, such as a 503, to the step.
	Repeats, NoRetry bool
}

// If returns the step for when a condition holds as it begins.
func (s Step) If(holds func(Progress) bool) Step {
	next := s.Next
	s.Next = func(p Progress) *Request {
		if len(p.Made) == 0 && !holds(p) {
			return nil
		}
		return next(p)
	}
	return s
}

// Take takes the steps in order, and adds their visits to seen.
func (r *Runner) Take(ctx context.Context, job Job, seen *checks.Observations, steps ...Step) {
	if seen.Server.Failure != nil {
		return
	}
	for _, step := range steps {
		if step.Source != report.FromUnusedURL || !seen.Asked.NoDeep {
			r.take(ctx, job, seen, step)
		}
	}
	readServerLog(ctx, job, seen)
}

// cleanUpGrace is how long the clean-up goes on after an interrupt, which must not leave people with our entry.
const cleanUpGrace = 2 * time.Second

func (r *Runner) take(ctx context.Context, job Job, seen *checks.Observations, step Step) {
	progress, from := Progress{Job: job, Began: time.Now(), Interrupted: ctx.Err() != nil}, len(seen.Visits)
	if step.Name == CleanUp.Name {
		lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(cleanUpGrace, cancel) })()
		ctx = lingering
	}
	for ctx.Err() == nil || len(seen.Visits) == 0 { // a run that has ended still has a failed visit
		progress.Observations, progress.Made = *seen, seen.Visits[from:].Where()
		request := step.Next(progress)
		if request == nil {
			return
		}
		if request.Repeats {
			seen.Visits[len(seen.Visits)-1].Superseded = true
		}
		if len(seen.Visits) == 0 && job.mayCompile() {
			request.Timeout = r.config.CompileTimeout
		}
		job.stage(step.Doing)
		if length := max(request.Pause, entrySpacing(*seen)); length > 0 {
			_ = pause.For(ctx, length) // the request then fails, and so records the interrupt
		}
		for _, visit := range r.send(ctx, job, *request) {
			visit.Step, visit.Source = step.Name, step.Source
			seen.Visits = append(slices.Clip(seen.Visits), visit)
		}
	}
}

// mayCompile reports whether the first answer may be from the project's development server, which compiles
// the page first. Nothing can show that before the answer. --wait sets a bound of its own.
func (j Job) mayCompile() bool {
	return j.Opened != nil && j.Wait == 0 && !j.PeopleOnly && probe.IsLoopback(j.URL.Hostname())
}

// entrySpacing keeps two new entries from having the same millisecond, and so from looking like one
// stored copy. Only a site that writes entries for others than the check needs it.
func entrySpacing(seen checks.Observations) time.Duration {
	if seen.Visits.Has(checks.ByPerson, checks.GotEntry) || seen.Visits.Has(checks.ByCheck, namesAnother) {
		return entryGap
	}
	return 0
}

// entryGap gives the next entry a time of its own.
const entryGap = 2 * time.Millisecond
