// Package report is the model of a result: what a run found, as plain data that reads back whole from its JSON.
//
// A [Result] (result.go) is fourteen checks (check.go), each with its findings (finding.go), and the visits
// that they rest on (visit.go). A crawl is a Result with pages (crawl.go, where.go), and a [Sweep] a list of Results;
// the two share one grouping by problem (problem.go). clean.go makes every text safe to show, json.go writes and
// reads documents, and upgrade.go fills in those of earlier releases. Each view is a package beneath this one, and
// reads only these fields.
package report

import (
	"cmp"
	"slices"
)

// ID names one of the fourteen checks.
type ID string

// The ids are part of the command's stable interface.
const (
	Reachable   ID = "reachable"
	ServerHalf  ID = "server-half"
	Entry       ID = "entry"
	NoStore     ID = "no-store"
	Person      ID = "person"
	Cache       ID = "cache"
	PageScript  ID = "page-script"
	PageVerdict ID = "page-verdict"
	Transport   ID = "transport"
	Probes      ID = "probes"
	CSP         ID = "csp"
	Script      ID = "script"
	Stack       ID = "stack"
	Adapters    ID = "adapters"
)

// IDs returns every id. It alone decides the order of the checks.
func IDs() []ID {
	return []ID{Reachable, ServerHalf, Entry, NoStore, Person, Cache, PageScript, PageVerdict, Transport, Probes, CSP, Script, Stack, Adapters}
}

// IsOfBrowser reports whether the check is about what runs in the page.
func (id ID) IsOfBrowser() bool {
	return slices.Contains([]ID{PageScript, PageVerdict, Transport, Probes, CSP, Script}, id)
}

// Outcome is what a check concluded.
type Outcome string

// The outcomes.
const (
	Pass    Outcome = "pass"
	Fail    Outcome = "fail"
	Unknown Outcome = "unknown"
	Skipped Outcome = "skipped"
)

// Check is one line of the result: its worst finding, with all of them.
type Check struct {
	ID ID `json:"id"`
	Finding
	// Findings has every fail and unknown, worst first.
	Findings []Finding `json:"findings,omitempty"`
	// Subjects are the paths that the check tested one by one, whatever their outcome.
	Subjects []string `json:"subjects,omitempty" clean:"2000" items:"all"`
}

// NewCheck makes a check from at least one finding.
func NewCheck(id ID, findings ...Finding) Check {
	problems := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !f.IsProblem() })
	if len(problems) == 0 {
		return Check{ID: id, Finding: findings[0]}
	}
	for i := range problems {
		problems[i].FixBlocks = problems[i].Fix.Blocks
	}
	slices.SortStableFunc(problems, WorstFirst)
	check := Check{ID: id, Finding: problems[0], Findings: problems}
	check.Accepted = !slices.ContainsFunc(problems, func(f Finding) bool { return !f.Accepted })
	if !check.Accepted {
		check.AcceptedFor = ""
	}
	return check
}

// Lines returns the check's findings, or its own line when it has no problem.
func (c Check) Lines() []Finding {
	if len(c.Findings) == 0 {
		return []Finding{c.Finding}
	}
	return c.Findings
}

func inOrder(a, b Check) int {
	return cmp.Compare(slices.Index(IDs(), a.ID), slices.Index(IDs(), b.ID))
}
