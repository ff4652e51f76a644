// Package checks turns observations into the outcomes of the fourteen checks. It does no I/O.
//
// Observations (observations.go) hold a run's list of visits (visits.go) and the project's facts.
// Judge (checks.go) works out what the rules share (facts.go, leak.go), runs each rule, and notes what
// each finding rests on (basis.go). A rule's file is named after its check, and declares the problems
// that it can find (problem.go, effects.go). The advice files word a fix for the site at hand.
package checks

import (
	"cmp"
	"slices"

	"botscent/report"
)

// Observer is who has to have looked before a rule can decide.
type Observer int

// The observers.
const (
	// ByHTTP rules judge the plain requests.
	ByHTTP Observer = iota
	// ByBrowser rules judge Chrome's visit. The script check can do with the HTML, but sees more there.
	ByBrowser
	// ByProject rules can do with the scan alone.
	ByProject
)

type rule struct {
	decide func(facts) []report.Finding
	needs  Observer
}

var rules = map[report.ID]rule{
	report.Reachable:   {single(reachable), ByHTTP},
	report.ServerHalf:  {single(serverHalf), ByHTTP},
	report.Entry:       {single(entry), ByHTTP},
	report.NoStore:     {single(noStore), ByHTTP},
	report.Person:      {single(person), ByHTTP},
	report.Cache:       {single(cache), ByHTTP},
	report.PageScript:  {single(pageScript), ByBrowser},
	report.PageVerdict: {single(pageVerdict), ByBrowser},
	report.Transport:   {single(transport), ByBrowser},
	report.Probes:      {single(probes), ByBrowser},
	report.CSP:         {single(csp), ByBrowser},
	report.Script:      {single(script), ByBrowser},
	report.Stack:       {single(stack), ByProject},
	report.Adapters:    {adapters, ByProject},
}

// single is for a rule that always has one thing to say.
func single(decide func(facts) report.Finding) func(facts) []report.Finding {
	return func(f facts) []report.Finding { return []report.Finding{decide(f)} }
}

// ObserverOf returns who a check depends on.
func ObserverOf(id report.ID) Observer { return rules[id].needs }

// Selection is the checks to run, where none means all, those that must pass, and the problems that may stay.
type Selection struct {
	Only, Require []report.ID
	// Accept has the acceptances that are in force.
	Accept []Acceptance
}

// IDs returns the selected checks.
func (s Selection) IDs() []report.ID {
	return slices.DeleteFunc(report.IDs(), func(id report.ID) bool { return len(s.Only) > 0 && !slices.Contains(s.Only, id) })
}

// Needs reports whether a selected check depends on this observer.
func (s Selection) Needs(observer Observer) bool {
	return slices.ContainsFunc(s.IDs(), func(id report.ID) bool { return ObserverOf(id) == observer })
}

// Scope says whether the selection can give a verdict.
func (s Selection) Scope() report.Scope {
	if len(s.Only) > 0 {
		return report.ChosenChecks
	}
	return report.WholeInstall
}

// Judge decides the selected checks, and gathers the evidence.
func Judge(o Observations, selection Selection) ([]report.Check, report.Evidence) {
	f := derive(o)
	var decided []report.Check
	lesser := o.withoutEachSource()
	for _, id := range selection.IDs() {
		check := selection.weigh(id, f.based(id, rules[id].decide(f), lesser))
		if id == report.Adapters && f.reached {
			check.Subjects = o.Asked.Guarded
		}
		decided = append(decided, check)
	}
	return decided, f.evidence()
}

// weigh applies what the user said about a check. An acceptance outranks a requirement.
func (s Selection) weigh(id report.ID, findings []report.Finding) report.Check {
	for i, finding := range findings {
		if finding = s.accepted(finding); !finding.Accepted && slices.Contains(s.Require, id) {
			finding = s.accepted(required(finding))
		}
		findings[i] = finding
	}
	return report.NewCheck(id, findings...)
}

var requiredNotTested = fault(anyCheck, report.RequiredNotTested, checkCutShort,
	"The check is required, but had nothing to test.",
	"Fix the earlier check that kept it from running, or stop requiring it.")

// required fails a check that did not pass. An unknown keeps its code, cause and fix.
func required(finding report.Finding) report.Finding {
	switch finding.Outcome {
	case report.Unknown:
		finding.Outcome, finding.Required = report.Fail, true
		finding.Observed += " (required)"
	case report.Skipped:
		failed := requiredNotTested.because("The check is required, but was skipped: %s.", finding.Observed).
			fixedBy("%s", cmp.Or(finding.Fix.Text, requiredNotTested.Fix)).seen("%s (required)", finding.Observed)
		failed.Untested = finding.Untested
		return failed
	default:
	}
	return finding
}
