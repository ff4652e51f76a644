package checks

import (
	"cmp"
	"slices"

	"botscent/probe"
	"botscent/report"
)

// sources are the kinds of evidence that a run can lack: how to tell that it had one, and how to forget
// it. Its visits are forgotten with it.
var sources = []struct {
	report.Source
	had    func(Observations) bool
	forget func(*Observations)
}{
	{report.FromUnusedURL, func(o Observations) bool { return len(o.Visits) > 0 && !o.Asked.NoDeep }, func(o *Observations) { o.Asked.NoDeep = true }},
	{report.FromOrigin, func(o Observations) bool { return o.Visits.Has(ToOrigin) }, func(*Observations) {}},
	{report.FromBrowser, func(o Observations) bool { return len(o.Visits) > 0 && o.NoBrowser == 0 }, func(o *Observations) { o.NoBrowser = BrowserDeclined }},
	{report.FromProject, func(o Observations) bool { return o.Project != nil }, func(o *Observations) { o.Project = nil }},
	{report.FromServerLog, func(o Observations) bool { return o.Server.URL != nil }, func(o *Observations) { o.Server = StartedServer{} }},
	{report.FromExpect, func(o Observations) bool { return o.Asked.Expect != "" }, func(o *Observations) { o.Asked.Expect = "" }},
	{report.FromEndsAt, func(o Observations) bool { return o.Asked.EndsAt != "" }, func(o *Observations) { o.Asked.EndsAt = "" }},
}

func (o Observations) sources() (had []report.Source) {
	for _, source := range sources {
		if source.had(o) {
			had = append(had, source.Source)
		}
	}
	return had
}

// lesserRun is what a run would have seen without one of its sources.
type lesserRun struct {
	lacks report.Source
	facts
}

func (o Observations) withoutEachSource() (runs []lesserRun) {
	for _, source := range sources {
		if lesser := o; source.had(o) {
			source.forget(&lesser)
			lesser.Visits = o.Visits.Where(func(v Visit) bool { return v.Source != source.Source })
			runs = append(runs, lesserRun{source.Source, derive(lesser)})
		}
	}
	return runs
}

// based gives each finding its subject and basis. A finding needs a source if the rule decides otherwise
// without it, so no rule has to say so, and none can say it wrongly.
func (f facts) based(id report.ID, findings []report.Finding, lesser []lesserRun) []report.Finding {
	subject := func(finding report.Finding) string { return cmp.Or(finding.Subject, finding.File) }
	for _, run := range lesser {
		otherwise := rules[id].decide(run.facts)
		for i, finding := range findings {
			if !slices.ContainsFunc(otherwise, func(other report.Finding) bool {
				return other.Outcome == finding.Outcome && subject(other) == subject(finding)
			}) {
				findings[i].Basis.Needs = append(findings[i].Basis.Needs, run.lacks)
			}
		}
	}
	for i, finding := range findings {
		if findings[i].Subject = subject(finding); finding.Outcome != report.Skipped {
			findings[i].Basis.Visits = f.visitsBehind(id, finding)
		}
	}
	return findings
}

// visitsBehind returns the places of the visits that a rule read for a finding.
func (f facts) visitsBehind(id report.ID, finding report.Finding) (places []int) {
	judged := cmp.Or(f.decorated, f.fresh, f.Own.Response)
	for i, visit := range f.Visits {
		gave := func(response *probe.Response) bool { return response != nil && visit.Response == response }
		var read bool
		switch id {
		case report.Reachable, report.Stack:
			read = visit.Visit == f.Own.Visit
		case report.ServerHalf:
			read = gave(judged) || ToOrigin(visit) || visit.Signed
		case report.Entry, report.NoStore:
			read = gave(judged)
		case report.Person, report.Cache:
			read = gave(f.leak.Response) || !f.leak.Made() && (ByPerson(visit) || id == report.Cache && ByCheck(visit))
		case report.Adapters:
			read = visit.At == AtGuard && visit.Guarded == finding.Subject
		default:
			read = ByChrome(visit) || f.Page == nil && gave(f.Own.Response)
		}
		if read && !visit.Superseded {
			places = append(places, i)
		}
	}
	return places
}
