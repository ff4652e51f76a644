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
		LeakTested: f.decorated != nil && cache(f).Outcome != report.Unknown || f.decorated == nil && f.fresh != nil && cache(f).Outcome == report.Pass,
	}
	for _, visit := range (Observations{Visits: f.Visits.Where(func(v Visit) bool { return v.At != AtGuard })}).record() {
		evidence.Visits = append(evidence.Visits, visit.ForEvidence())
	}
	if f.Page != nil {
		evidence.Browser, evidence.VirtualClock = f.Page.Browser, f.Page.Clock.Virtual
	}
	if f.pageRead {
		evidence.Clock = &report.Clock{Virtual: f.Page.Clock.Virtual, WaitedFor: f.Page.Clock.WaitedFor}
		evidence.Diagnostics = diagnosticsEvidence(f.Page.Instance)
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

// Record returns the visits as a result lists them, and the sources that the run had.
func (o Observations) Record() ([]report.Visit, []report.Source) { return o.record(), o.sources() }

func (o Observations) record() (visits []report.Visit) {
	for _, visit := range o.Visits {
		as := map[Identity]report.Visitor{AsCheck: report.AsCheck, AsChrome: report.AsBrowser}[visit.As]
		visits = append(visits, report.Visit{
			As: cmp.Or(as, report.AsPerson), Step: visit.Step, Path: probe.SentPath(visit.URL), Unused: IsUnused(visit.URL), Origin: ToOrigin(visit),
			Answer: answerEvidence(visit.Response),
		})
	}
	return visits
}

func answerEvidence(response *probe.Response) (seen report.Answer) {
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
