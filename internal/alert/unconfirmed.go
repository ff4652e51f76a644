package alert

import (
	"slices"

	"botscent/report"
)

// Part is something that a run can confirm about a site, and a later run lose sight of.
type Part string

// The parts.
const (
	ServerHalf Part = "server"
	PageHalf   Part = "page"
	// Install is confirmed while the site answers and is not unverified.
	Install Part = "install"
)

// Halves returns the two halves.
func Halves() []Part { return []Part{ServerHalf, PageHalf} }

// Check returns the check that confirms the part.
func (p Part) Check() report.ID {
	switch p {
	case ServerHalf:
		return report.ServerHalf
	case PageHalf:
		return report.PageScript
	default:
		return report.Reachable
	}
}

func (p Part) isConfirmed(site *report.Site) bool {
	if p == Install {
		return site.Verdict == report.Installed || site.Verdict == report.Broken && site.Check(report.Reachable).Outcome == report.Pass
	}
	return site.Half(p.Check()) == report.Confirmed
}

// confirmedBefore falls back on the site's saved results, for a destination that has not heard of it yet.
func confirmedBefore(site *report.Site, known map[string][]Part) []Part {
	parts, isKnown := known[site.Name]
	if isKnown {
		return parts
	}
	for _, half := range Halves() {
		if slices.ContainsFunc(site.Changes, func(c report.Change) bool {
			return string(c.ID) == string(half.Check()) && c.From == string(report.Pass)
		}) {
			parts = append(parts, half)
		}
	}
	if len(parts) > 0 || slices.ContainsFunc(site.History, func(r report.Run) bool { return r.Verdict == report.Installed }) {
		parts = append(parts, Install)
	}
	return parts
}

func confirmedSince(site *report.Site, before []Part) []Part {
	return slices.DeleteFunc(append(Halves(), Install), func(p Part) bool { return !slices.Contains(before, p) && !p.isConfirmed(site) })
}

// readParts tells of a site once, and again only when more of it is lost.
func readParts(site *report.Site, confirmed []Part, told Alert, isOpen bool) reading {
	if site.Check(report.Reachable).Outcome == report.Fail {
		return reading{untested: true}
	}
	lost := lostParts(site, confirmed)
	missing := slices.DeleteFunc(slices.Clone(told.Lost), func(p Part) bool { return p.isConfirmed(site) })
	switch {
	case slices.ContainsFunc(lost, func(p Part) bool { return !slices.Contains(told.Lost, p) }):
		cause := causeOfLoss(site, lost[0])
		alert := Alert{ID: cause.ID, Code: cause.Code, Lost: slices.Compact(slices.Sorted(slices.Values(append(missing, lost...))))}
		return reading{Event: Event{Kind: Unconfirmed, Alert: alert, Finding: cause.Finding}}
	case len(lost) > 0:
		return reading{}
	case !isOpen:
		return reading{untested: slices.ContainsFunc(confirmed, func(p Part) bool { return !p.isConfirmed(site) })}
	case len(missing) == len(told.Lost), slices.ContainsFunc(missing, func(p Part) bool { return !site.Check(p.Check()).Accepted }):
		return reading{untested: true}
	default:
		return reading{Event: Event{Kind: Recovered, Alert: told}}
	}
}

// lostParts returns the halves that are lost, or else Install if the site has become unverified all the same.
func lostParts(site *report.Site, confirmed []Part) (lost []Part) {
	reachable := site.Check(report.Reachable)
	if reachable.Accepted {
		return nil
	}
	isReached := reachable.Outcome == report.Pass
	notRequested := !isReached && site.Check(report.ServerHalf).Untested
	explained := false
	for _, half := range Halves() {
		switch check := site.Check(half.Check()); {
		case half.isConfirmed(site):
		case isReached && isExplained(site, check):
			explained = true
		case slices.Contains(confirmed, half) && !check.Accepted && (notRequested || !check.Untested):
			lost = append(lost, half)
		}
	}
	// A site that is never requested is worth a word even if no run has seen it work.
	if lost == nil && site.Verdict == report.Unverified && (notRequested || slices.Contains(confirmed, Install) && !explained) {
		return []Part{Install}
	}
	return lost
}

// isExplained is for a half that is not confirmed: a flag left it out, that was accepted, or a failing check already tells it.
func isExplained(site *report.Site, half report.Check) bool {
	return half.Untested || half.Accepted || half.Fails() || half.Outcome == report.Pass && site.Check(report.Entry).Fails()
}

// causeOfLoss is what kept the run from the page, else the problem of the half that was lost.
func causeOfLoss(site *report.Site, first Part) report.Check {
	for _, id := range []report.ID{report.Reachable, first.Check(), report.ServerHalf, report.Entry, report.PageScript} {
		if check := site.Check(id); check.IsProblem() && !check.Accepted {
			return check
		}
	}
	return site.Check(first.Check())
}
