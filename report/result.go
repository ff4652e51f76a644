package report

import (
	"cmp"
	"slices"
	"time"
)

// Verdict is the judgement on the whole install.
type Verdict string

// The verdicts. A run of chosen checks has none.
const (
	Installed  Verdict = "installed"
	Broken     Verdict = "broken"
	Unverified Verdict = "unverified"
	// NotGraded is the verdict of a paused site in a sweep.
	NotGraded Verdict = "not-graded"
)

// ExitCode is the status with which the command ends.
type ExitCode int

// The exit codes.
const (
	ExitOK         ExitCode = 0
	ExitFailed     ExitCode = 1
	ExitUnverified ExitCode = 2
	ExitUsage      ExitCode = 64
)

// Result is one run against one page. Its text is safe to print once it has been through Redacted.
type Result struct {
	Version  string
	URL      string
	Checks   []Check
	Verdict  Verdict
	Exit     ExitCode
	RanAt    time.Time
	Duration time.Duration
	// Head is the project's commit, if it has one.
	Head     string
	Evidence Evidence
}

// Evidence is what a maintainer needs beside the checks to diagnose a run.
type Evidence struct {
	Platform string
	Browser  string
	Stack    []string
	Adapters []string
	Hops     []Hop
	// Diagnostics is what the page half said about itself, on one line.
	Diagnostics string
	// LeakTested is true when a leaking cache would have shown: an entry came back, or --deep got through.
	LeakTested bool
}

// Hop is the final answer to one visit.
type Hop struct {
	Name string
	// Status is 0 when there was no answer.
	Status       int
	Redirects    int
	Entries      []string
	OtherMetrics int
	NoStore      bool
	CacheSigns   []string
}

// Judge gives the verdict and exit code for all fourteen checks.
func Judge(checks []Check) (Verdict, ExitCode) {
	result := Result{Checks: checks}
	switch {
	case result.Count(Fail) > 0:
		return Broken, ExitFailed
	case result.Check(ServerHalf).Outcome == Pass || result.Check(PageScript).Outcome == Pass:
		return Installed, ExitOK
	default:
		return Unverified, ExitUnverified
	}
}

// JudgeChosen gives the exit code for some of the checks, which say nothing of the whole install.
func JudgeChosen(checks []Check) ExitCode {
	result := Result{Checks: checks}
	switch {
	case result.Count(Fail) > 0:
		return ExitFailed
	case result.Count(Pass) == len(checks):
		return ExitOK
	default:
		return ExitUnverified
	}
}

// Check returns the check with this id, or the zero Check when it was not run.
func (r Result) Check(id ID) Check {
	if i := slices.IndexFunc(r.Checks, func(c Check) bool { return c.ID == id }); i >= 0 {
		return r.Checks[i]
	}
	return Check{}
}

// Count returns how many checks have this outcome.
func (r Result) Count(outcome Outcome) int {
	count := 0
	for _, check := range r.Checks {
		if check.Outcome == outcome {
			count++
		}
	}
	return count
}

// Problems returns each fail and unknown, worst first: harm to people, other failures, then unknowns.
func (r Result) Problems() []Check {
	rank := func(c Check) int {
		switch {
		case c.Outcome == Unknown:
			return 2
		case c.HarmsPeople:
			return 0
		default:
			return 1
		}
	}
	problems := slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return !c.IsProblem() })
	slices.SortStableFunc(problems, func(a, b Check) int { return cmp.Compare(rank(a), rank(b)) })
	return problems
}
