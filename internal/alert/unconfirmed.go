package alert

import (
	"maps"
	"slices"

	"botscent/report"
)

// install stands beside the two halves among the parts that a run can confirm and a later run lose sight of.
// Each part goes by the check that shows it. This one is confirmed while the site answers and is not unverified.
const install = report.Reachable

func isConfirmed(site *report.Site, part report.ID) bool {
	if part == install {
		return site.Verdict == report.Installed || site.Verdict == report.Broken && site.Check(report.Reachable).Outcome == report.Pass
	}
	return site.Half(part) == report.Confirmed
}

// confirmedInHistory reads the site's saved results, for a destination that has not heard of it yet.
func confirmedInHistory(site *report.Site) Confirmed {
	parts := Confirmed{}
	for _, change := range site.Changes {
		if half := report.ID(change.ID); slices.Contains(report.HalfIDs(), half) && change.From == string(report.Pass) {
			parts[half], parts[install] = nil, nil
		}
	}
	if slices.ContainsFunc(site.History, func(r report.Run) bool { return r.Verdict == report.Installed }) {
		parts[install] = nil
	}
	return parts
}

// with returns a copy that also has what this run confirmed.
func (c Confirmed) with(site *report.Site) Confirmed {
	parts := Confirmed{}
	maps.Copy(parts, c)
	for _, part := range append(report.HalfIDs(), install) {
		if isConfirmed(site, part) {
			parts[part] = site.Check(part).Basis.Needs
		}
	}
	return parts
}

func (c Confirmed) has(part report.ID) bool {
	_, has := c[part]
	return has
}

// tookMore reports whether the part was confirmed with a source that this run lacks, as behind a warm cache with --no-deep.
func (c Confirmed) tookMore(site *report.Site, part report.ID) bool {
	return slices.ContainsFunc(c[part], func(need report.Source) bool { return !slices.Contains(site.Sources, need) })
}

// readParts tells of a site once, and again only when more of it is lost.
func readParts(site *report.Site, confirmed Confirmed, told Alert, isOpen bool) reading {
	if site.Check(report.Reachable).Outcome == report.Fail {
		return reading{untested: true}
	}
	lost := lostParts(site, confirmed)
	missing := slices.DeleteFunc(slices.Clone(told.Lost), func(p report.ID) bool { return isConfirmed(site, p) })
	switch {
	case slices.ContainsFunc(lost, func(p report.ID) bool { return !slices.Contains(told.Lost, p) }):
		cause := causeOfLoss(site, lost[0])
		alert := Alert{ID: cause.ID, Code: cause.Code, Lost: slices.Compact(slices.Sorted(slices.Values(append(missing, lost...))))}
		return reading{Event: Event{Kind: Unconfirmed, Alert: alert, Finding: cause.Finding}}
	case len(lost) > 0:
		return reading{}
	case !isOpen:
		return reading{untested: slices.ContainsFunc(slices.Collect(maps.Keys(confirmed)), func(p report.ID) bool { return !isConfirmed(site, p) })}
	case len(missing) == len(told.Lost), slices.ContainsFunc(missing, func(p report.ID) bool { return !site.Check(p).Accepted }):
		return reading{untested: true}
	default:
		return reading{Event: Event{Kind: Recovered, Alert: told}}
	}
}

// lostParts returns the halves that are lost, or else install if the site has become unverified all the same.
func lostParts(site *report.Site, confirmed Confirmed) (lost []report.ID) {
	reachable := site.Check(report.Reachable)
	if reachable.Accepted {
		return nil
	}
	isReached := reachable.Outcome == report.Pass
	notRequested := !isReached && site.Check(report.ServerHalf).Untested
	explained := false
	for _, half := range report.HalfIDs() {
		switch check := site.Check(half); {
		case isConfirmed(site, half):
		case isReached && (isExplained(site, check) || confirmed.tookMore(site, half)):
			explained = true
		case confirmed.has(half) && !check.Accepted && (notRequested || !check.Untested):
			lost = append(lost, half)
		}
	}
	// A site that is never requested is worth a word even if no run has seen it work.
	if lost == nil && site.Verdict == report.Unverified && (notRequested || confirmed.has(install) && !explained) {
		return []report.ID{install}
	}
	return lost
}

// isExplained is for a half that is not confirmed: a flag left it out, that was accepted, or a failing check already tells it.
func isExplained(site *report.Site, half report.Check) bool {
	return half.Untested || half.Accepted || half.Fails() || half.Outcome == report.Pass && site.Check(report.Entry).Fails()
}

// causeOfLoss is what kept the run from the page, else the problem of the half that was lost.
func causeOfLoss(site *report.Site, first report.ID) report.Check {
	for _, id := range []report.ID{report.Reachable, first, report.ServerHalf, report.Entry, report.PageScript} {
		if check := site.Check(id); check.IsProblem() && !check.Accepted {
			return check
		}
	}
	return site.Check(first)
}
