package checks

import (
	"fmt"
	"slices"

	"botscent/probe"
	"botscent/report"
)

// evidence copies only what Botscent owns or bounds, since it is going to be published.
func (f facts) evidence() report.Evidence {
	evidence := report.Evidence{
		Stack:      f.stackNames(),
		LeakTested: f.decorated != nil || f.deepGotThrough(),
	}
	add := func(name string, visit probe.Visit) {
		if visit.Made() {
			evidence.Hops = append(evidence.Hops, hop(name, visit.Response))
		}
	}
	add("own", f.Own)
	add("person", f.Person)
	add("origin", f.Origin)
	for i, visit := range f.Deep.Own {
		add(fmt.Sprintf("deep own %d", i+1), visit)
	}
	add("deep person", f.Deep.Person)
	if f.Page != nil {
		evidence.Browser = f.Page.Browser
		evidence.Hops = append(evidence.Hops, hop("browser", f.Page.Document))
		if f.pageRead {
			evidence.Diagnostics = diagnosticsWords(f.Page.Instance)
		}
		if f.Page.FastForwarded {
			evidence.Browser += ", virtual clock"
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

func hop(name string, response *probe.Response) report.Hop {
	if response == nil {
		return report.Hop{Name: name}
	}
	timing := response.Timing()
	seen := report.Hop{Name: name, Status: response.Status, Redirects: len(response.Redirects), OtherMetrics: timing.OtherMetrics, NoStore: response.NoStore()}
	for _, entry := range timing.Entries {
		if entry.WellFormed() {
			seen.Entries = append(seen.Entries, entry.Raw)
		} else { // a malformed value could be anybody's text
			seen.Entries = append(seen.Entries, "one that "+string(entry.Flaw))
		}
	}
	for _, sign := range response.CacheSigns() {
		seen.CacheSigns = append(seen.CacheSigns, sign.String())
	}
	if header := response.NoStoreOverride(); header != "" {
		seen.CacheSigns = append(seen.CacheSigns, header+" is set")
	}
	return seen
}
