package report

import (
	"slices"
	"strconv"
	"time"
)

// Format is the version of the documents that this release writes. The first release wrote no number.
const Format = 3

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

// Exit returns the exit code that goes with the verdict.
func (v Verdict) Exit() ExitCode {
	return map[Verdict]ExitCode{Broken: ExitFailed, Unverified: ExitUnverified}[v]
}

// worstVerdict takes how many pages or sites have each verdict.
func worstVerdict(count func(Verdict) int) Verdict {
	for _, verdict := range []Verdict{Broken, Unverified} {
		if count(verdict) > 0 {
			return verdict
		}
	}
	return Installed
}

// Result is one run against one page or, with Crawled, one site: the model, the JSON output and what is saved. Its text is
// safe to print once it has been through Clean. docs/schema.json describes it.
type Result struct {
	Format  int    `json:"format"`
	Version string `json:"check" clean:"public"`
	URL     string `json:"url" clean:"2000"`
	// FinalURL is where the redirects ended, if anything answered.
	FinalURL string `json:"final_url,omitempty" clean:"2000"`
	// Library is the page half's version.
	Library string    `json:"library,omitempty"`
	Verdict Verdict   `json:"verdict,omitempty"`
	RanAt   time.Time `json:"ran_at"`
	// Head is the project's commit. It is no secret, though --expect and queries often hold it.
	Head    string  `json:"head,omitempty" clean:"public"`
	Checks  []Check `json:"checks"`
	Summary Summary `json:"summary"`
	Fixes   []Fix   `json:"fixes"`
	// Visits has every navigation, in order, and Sources the kinds of evidence that the run had.
	Visits  []Visit  `json:"visits,omitempty"`
	Sources []Source `json:"sources,omitempty"`
	Crawled
	// Notes are sentences about the run that belong to no check.
	Notes    []string `json:"notes,omitzero" clean:"800"`
	Evidence Evidence `json:"evidence,omitzero"`
	Past
	// Remedies is there with --fix only.
	Remedies []Repair `json:"remedies,omitzero"`
	// Report is the block to paste, when it was asked for. It is made from cleaned text.
	Report string   `json:"report,omitempty" clean:"drop"`
	Exit   ExitCode `json:"exit"`
}

// Summary counts the checks by outcome. The accepted ones are also among the fails and unknowns.
type Summary struct {
	Total    int     `json:"total"`
	Pass     int     `json:"pass"`
	Fail     int     `json:"fail"`
	Unknown  int     `json:"unknown"`
	Skipped  int     `json:"skipped"`
	Accepted int     `json:"accepted,omitempty"`
	Duration Seconds `json:"duration_s"`
}

// Fix is a problem in the list of what to do.
type Fix struct {
	ID     ID      `json:"id"`
	Code   Code    `json:"code"`
	Fix    Advice  `json:"fix"`
	Remedy *Remedy `json:"remedy,omitempty"`
}

// Seconds is a duration as outputs give it, to the millisecond.
type Seconds float64

// InSeconds rounds a duration for an output.
func InSeconds(duration time.Duration) Seconds { return Seconds(duration.Milliseconds()) / 1000 }

// Timestamp gives a time as outputs do: in UTC, to the second.
func Timestamp(at time.Time) time.Time { return at.UTC().Truncate(time.Second) }

// When gives a time for people.
func When(at time.Time) string { return at.UTC().Format("2006-01-02 15:04 UTC") }

// Plural counts a noun that takes an s.
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}

// Scope is how much of the install a run set out to test.
type Scope int

// The scopes.
const (
	WholeInstall Scope = iota
	// ChosenChecks say nothing of the whole install, so they get no verdict.
	ChosenChecks
	// Paused is a site of a list that was left out on purpose.
	Paused
)

// Concluded returns the result with these checks and all that follows from them. It is the one
// place where a result is assembled.
func (r Result) Concluded(scope Scope, checks []Check) Result {
	r.Format, r.RanAt = Format, Timestamp(r.RanAt)
	r.Checks = append([]Check{}, checks...)
	slices.SortStableFunc(r.Checks, inOrder)
	r.Summary = Summary{
		Total: len(checks), Pass: r.Count(Pass), Fail: r.Count(Fail), Unknown: r.Count(Unknown), Skipped: r.Count(Skipped),
		Accepted: Count(checks, func(c Check) bool { return c.Accepted }), Duration: r.Summary.Duration,
	}
	r.Fixes = []Fix{}
	for _, problem := range r.ProblemChecks() {
		r.Fixes = append(r.Fixes, Fix{problem.ID, problem.Code, problem.Fix, problem.Remedy})
	}
	switch scope {
	case WholeInstall:
		r.Verdict = r.verdict()
		r.Exit = r.Verdict.Exit()
	case ChosenChecks:
		r.Verdict, r.Exit = "", r.chosenExit()
	case Paused:
		r.Verdict, r.Exit = NotGraded, ExitOK
	}
	return r
}

// Scope returns what the result was concluded with.
func (r Result) Scope() Scope {
	return map[Verdict]Scope{"": ChosenChecks, NotGraded: Paused}[r.Verdict]
}

func (r Result) verdict() Verdict {
	switch worst := r.WorstVerdict(); {
	case r.IsCrawl() && worst == Installed && (len(r.Pages) == 0 || r.CutShort && !r.Coverage.Sampled):
		return Unverified
	case r.IsCrawl():
		return worst
	case r.Failures() > 0:
		return Broken
	case r.Check(ServerHalf).Outcome == Pass || r.Check(PageScript).Outcome == Pass:
		return Installed
	default:
		return Unverified
	}
}

func (r Result) chosenExit() ExitCode {
	switch {
	case r.Failures() > 0:
		return ExitFailed
	case r.Summary.Pass+r.Summary.Accepted == r.Summary.Total:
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
	return Count(r.Checks, func(c Check) bool { return c.Outcome == outcome })
}

// Failures returns how many checks failed and were not accepted.
func (r Result) Failures() int { return Count(r.Checks, Check.Fails) }

// ProblemChecks returns each check that failed or could not tell and was not accepted, worst first.
func (r Result) ProblemChecks() []Check {
	problems := slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return !c.IsProblem() || c.Accepted })
	slices.SortStableFunc(problems, func(a, b Check) int { return WorstFirst(a.Finding, b.Finding) })
	return problems
}
