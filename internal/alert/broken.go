package alert

import (
	"slices"

	"botscent/internal/history"
	"botscent/report"
)

// maxPages of a crawl's problem are remembered, so that an alert fits in the marker of an issue.
const maxPages = 20

// Failure is as much of a failing finding as it takes to tell whether a later run has tested it.
type Failure struct {
	Code    report.Code     `json:"code"`
	Subject string          `json:"subject,omitempty"`
	Needs   []report.Source `json:"needs,omitempty"`
	// Pages are the paths of a crawl that had it: a marker is published, and a host may be a private address.
	// Where they are only a sample, Crawled counts the pages of that crawl.
	Pages   []string `json:"pages,omitempty"`
	Crawled int      `json:"crawled,omitempty"`
}

func failureOf(problem report.Problem, site *report.Site) Failure {
	failure := Failure{Code: problem.Code, Subject: problem.Subject, Needs: problem.Basis.Needs}
	all, kept := len(problem.Pages), min(len(problem.Pages), maxPages)
	for i := range kept {
		failure.Pages = append(failure.Pages, report.PathOf(problem.Pages[i*(all-1)/max(kept-1, 1)]))
	}
	if kept < all {
		failure.Crawled = len(site.Pages)
	}
	return failure
}

// isSettled reports whether the site's run tested the failure's subject, and found the failure gone.
func (f Failure) isSettled(id report.ID, site *report.Site) bool {
	if site.CutShort && len(site.Pages) < f.Crawled {
		return false
	}
	finding := report.Finding{Outcome: report.Fail, Code: f.Code, Subject: f.Subject, Basis: report.Basis{Needs: f.Needs}}
	return history.Settled(report.Problem{ID: id, Finding: finding, Pages: f.Pages}, site.Result)
}

// isUnlisted reports whether the list no longer asks for the guard, the crawl or the option that showed the failure.
func (f Failure) isUnlisted(site *report.Site) bool {
	listOnly := []report.Source{report.FromProject, report.FromExpect, report.FromEndsAt}
	if guard := report.SitePath(f.Subject); f.Code == report.GuardOpen && guard != "" {
		return !isDown(site) && !slices.Contains(site.Check(report.Adapters).Subjects, guard)
	}
	return len(f.Pages) > 0 && !site.IsCrawl() ||
		slices.ContainsFunc(f.Needs, func(need report.Source) bool {
			return slices.Contains(listOnly, need) && !slices.Contains(site.Sources, need)
		})
}

// IsUnlisted reports whether no run can end the alert, since the list no longer asks for what failed.
func (a Alert) IsUnlisted(site *report.Site) bool {
	return site.Check(report.Reachable).Outcome == report.Pass && slices.ContainsFunc(a.Failures, func(f Failure) bool { return f.isUnlisted(site) })
}

// Briefly returns the alert without subjects and pages. It keeps every code, or the next run would take one for news.
func (a Alert) Briefly() Alert {
	var brief []Failure
	for _, failure := range a.Failures {
		if !slices.ContainsFunc(brief, func(f Failure) bool { return f.Code == failure.Code }) {
			brief = append(brief, Failure{Code: failure.Code, Needs: failure.Needs})
		}
	}
	a.Failures = brief
	return a
}

func isDown(site *report.Site) bool { return site.Check(report.Reachable).Fails() }

// failingProblems leaves out a required check that could not run because the site is down: that is no second fault.
func failingProblems(site *report.Site) []report.Problem {
	return slices.DeleteFunc(slices.Clone(site.AllProblems()), func(p report.Problem) bool {
		return !p.Fails() || isDown(site) && p.ID != report.Reachable && (p.Required || p.Code == report.RequiredNotTested)
	})
}

// readCheck sets one check beside what was told about it. problems are the site's, worst first.
func readCheck(site *report.Site, id report.ID, problems []report.Problem, told Alert, isOpen bool) reading {
	failing := slices.DeleteFunc(slices.Clone(problems), func(p report.Problem) bool { return p.ID != id })
	if isOpen && len(told.Failures) == 0 {
		told.Failures = []Failure{{Code: told.Code}}
	}
	unsettled := slices.DeleteFunc(slices.Clone(told.Failures), func(f Failure) bool { return f.isSettled(id, site) })
	switch news, isNew := newsAmong(failing, told); {
	case isNew: // what has left the list must not keep this problem's end from being told
		unsettled = slices.DeleteFunc(unsettled, func(f Failure) bool { return f.isUnlisted(site) })
		alert := Alert{ID: id, Code: news.Code, Failures: withFailures(unsettled, failing, site)}
		return reading{Event: Event{Kind: Broken, Alert: alert, Finding: news.Finding}}
	case len(failing) > 0:
		return reading{}
	case !isOpen:
		return reading{untested: site.Check(id).Outcome != report.Pass && !site.Check(id).Accepted}
	case len(unsettled) > 0:
		return reading{untested: true}
	default:
		return reading{Event: Event{Kind: Recovered, Alert: told}}
	}
}

// newsAmong returns the worst problem that was not told, or else the worst of all once the told code is gone.
// A second open guard is news, but a problem that spreads to more pages is not.
func newsAmong(failing []report.Problem, told Alert) (news report.Problem, isNew bool) {
	for _, problem := range failing {
		bySubject := problem.HarmsPeople
		if !slices.ContainsFunc(told.Failures, func(f Failure) bool {
			return f.Code == problem.Code && (!bySubject || f.Subject == "" || f.Subject == problem.Subject)
		}) {
			return problem, true
		}
	}
	if len(failing) == 0 || slices.ContainsFunc(failing, func(p report.Problem) bool { return p.Code == told.Code }) {
		return report.Problem{}, false
	}
	return failing[0], true
}

func withFailures(failures []Failure, failing []report.Problem, site *report.Site) []Failure {
	for _, problem := range failing {
		failures = slices.DeleteFunc(failures, func(f Failure) bool { return f.Code == problem.Code && f.Subject == problem.Subject })
		failures = append(failures, failureOf(problem, site))
	}
	return failures
}
