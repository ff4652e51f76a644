package checks

import (
	"cmp"
	"slices"

	"botscent/browser"
	"botscent/internal/catalog/hop"
	"botscent/probe"
	"botscent/report"
)

// maxEntriesKept is more than any install writes, and bounds a header that repeats the entry.
const maxEntriesKept = 20

// evidence copies only what Botscent owns or bounds, since it is going to be published.
func (f facts) evidence() report.Evidence {
	evidence := report.Evidence{
		Stack:      f.stackNames(),
		LeakTested: f.decorated != nil || f.deepGotThrough(),
	}
	add := func(visitor report.Visitor, target report.Target, visits ...probe.Visit) {
		for _, visit := range visits {
			if visit.Made() {
				evidence.Visits = append(evidence.Visits, visitEvidence(visitor, target, visit.Response))
			}
		}
	}
	if f.Asked.Sparing {
		add(report.AsPerson, report.AtPage, f.Own)
	} else {
		add(report.AsOwn, report.AtPage, f.Own)
		add(report.AsPerson, report.AtPage, f.Person)
	}
	add(report.AsOwn, report.AtOrigin, f.Origin)
	add(report.AsOwn, report.AtUnused, f.Deep.Own...)
	add(report.AsPerson, report.AtUnused, f.Deep.Person, f.Unpurged)
	if f.Page != nil {
		evidence.Browser, evidence.VirtualClock = f.Page.Browser, f.Page.FastForwarded
		evidence.Visits = append(evidence.Visits, browserEvidence(f.Page.Document))
		if f.FreshPage != nil {
			evidence.Visits = append(evidence.Visits, browserEvidence(f.FreshPage.Document))
		}
		add(report.AsPerson, report.AtPage, f.AfterChrome)
		if f.pageRead {
			evidence.Diagnostics = diagnosticsEvidence(f.Page.Instance)
		}
	}
	if f.Project != nil {
		for _, found := range f.Project.Imports {
			if !slices.Contains(evidence.Adapters, found.Entry) {
				evidence.Adapters = append(evidence.Adapters, found.Entry)
			}
		}
	}
	return evidence
}

func browserEvidence(document *probe.Response) report.EvidenceVisit {
	if document != nil && IsUnused(document.URL) {
		return visitEvidence(report.AsBrowser, report.AtUnused, document)
	}
	return visitEvidence(report.AsBrowser, report.AtPage, document)
}

func visitEvidence(visitor report.Visitor, target report.Target, response *probe.Response) report.EvidenceVisit {
	seen := report.EvidenceVisit{Visitor: visitor, Target: target}
	if response == nil {
		return seen
	}
	timing := response.Timing()
	seen.Status, seen.Redirects, seen.OtherMetrics = response.Status, len(response.Redirects), timing.OtherMetrics
	seen.NoStore, seen.Override = response.NoStore(), response.NoStoreOverride()
	for _, entry := range timing.Entries[:min(len(timing.Entries), maxEntriesKept)] {
		if entry.WellFormed() {
			seen.Entries = append(seen.Entries, report.SeenEntry{Value: entry.Raw})
		} else {
			seen.Entries = append(seen.Entries, report.SeenEntry{Flaw: string(entry.Flaw)})
		}
	}
	for _, sign := range response.CacheSigns() {
		seen.CacheSigns = append(seen.CacheSigns, report.CacheSign{Header: sign.Header, Value: sign.Value, Vendor: cmp.Or(sign.By, &hop.Hop{}).Name})
	}
	if wall := response.Wall(); wall != nil {
		seen.Wall = wall.Vendor
	}
	for _, passed := range response.Hops() {
		seen.Hops = append(seen.Hops, passed.Name)
	}
	return seen
}

func diagnosticsEvidence(instance *browser.Instance) *report.Diagnostics {
	switch {
	case instance == nil:
		return &report.Diagnostics{Instance: report.InstanceAbsent}
	case instance.Diagnostics == nil:
		return &report.Diagnostics{Instance: report.InstanceUnreadable}
	}
	told := instance.Diagnostics
	seen := &report.Diagnostics{Instance: report.InstanceStopped, Version: told.Version, Transport: string(told.Transport)}
	if told.Started {
		seen.Instance, seen.StartedAt = report.InstanceStarted, told.StartedAt
	}
	for _, probe := range told.Probes {
		seen.Probes = append(seen.Probes, report.Probe{Name: probe.Name, State: string(probe.State)})
	}
	return seen
}
