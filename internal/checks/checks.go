// Package checks turns observations into the outcomes of the fourteen checks. It does no I/O.
package checks

import (
	"cmp"
	"slices"

	"botscent/report"
)

// rules is in the order of the output. The script check can do with the HTML, but sees more in a browser.
var rules = []struct {
	id           report.ID
	decide       func(facts) report.Check
	needsBrowser bool
}{
	{report.Reachable, reachable, false},
	{report.ServerHalf, serverHalf, false},
	{report.Entry, entry, false},
	{report.NoStore, noStore, false},
	{report.Person, person, false},
	{report.Cache, cache, false},
	{report.PageScript, pageScript, true},
	{report.PageVerdict, pageVerdict, true},
	{report.Transport, transport, true},
	{report.Probes, probes, true},
	{report.CSP, csp, true},
	{report.Script, script, true},
	{report.Stack, stack, false},
	{report.Adapters, adapters, false},
}

// Selection is the checks to run, where none means all, and those that must pass.
type Selection struct {
	Only, Require []report.ID
}

func (s Selection) includes(id report.ID) bool {
	return len(s.Only) == 0 || slices.Contains(s.Only, id)
}

// NeedsBrowser reports whether a selected check looks at Chrome's visit.
func (s Selection) NeedsBrowser() bool {
	for _, rule := range rules {
		if s.includes(rule.id) && rule.needsBrowser {
			return true
		}
	}
	return false
}

// Judge decides the selected checks, and gathers the evidence for the report block.
func Judge(o Observations, selection Selection) ([]report.Check, report.Evidence) {
	f := derive(o)
	var decided []report.Check
	for _, rule := range rules {
		if !selection.includes(rule.id) {
			continue
		}
		check := rule.decide(f)
		if slices.Contains(selection.Require, rule.id) {
			check = required(check)
		}
		check.ID = rule.id
		decided = append(decided, check)
	}
	return decided, f.evidence()
}

var requiredNotTested = fault(report.RequiredNotTested,
	"The check is required, but had nothing to test.",
	"Fix the earlier check that kept it from running, or stop requiring it.")

// required fails a check that did not pass. An unknown keeps its code, cause and fix.
func required(check report.Check) report.Check {
	switch check.Outcome {
	case report.Unknown:
		check.Outcome = report.Fail
		check.Observed += " (required)"
	case report.Skipped:
		return requiredNotTested.because("The check is required, but was skipped: %s.", check.Observed).
			fixedBy("%s", cmp.Or(check.Fix, requiredNotTested.fix)).seen("%s (required)", check.Observed)
	default:
	}
	return check
}

var secretMissing = doubt("variable-unusable",
	"A header for this site comes from an environment variable that holds no usable value, so the site was not requested.",
	"Set the variable where the sweep runs.")

// NotRun gives the checks of a site that was not requested because a variable has no usable value.
func NotRun(variable, state string) []report.Check {
	all := make([]report.Check, len(rules))
	for i, rule := range rules {
		all[i] = skipped("the site was not requested", "")
		if rule.id == report.Reachable {
			all[i] = secretMissing.fixedBy("Set %s where the sweep runs.", variable).seen("the variable %s %s", variable, state)
		}
		all[i].ID = rule.id
	}
	return all
}
