package report

import (
	"slices"
	"strings"
)

// Flags decide how far a run looks. These rules tell what only the further look shows from a change of the site.

// beyond reports whether this run tested a check further than the other did, in a way that can
// account for any difference between the two.
func (s survey) beyond(other survey, at pageCheck) bool {
	own, theirs := s.check(at), other.check(at)
	switch {
	case own.Outcome == "" || theirs.Outcome == "" || own.Untested:
		return false
	case theirs.Untested:
		return true
	case at.id == Reachable:
		return s.stoppedByFlag(other, at.path)
	case other.stoppedByFlag(s, at.path):
		return theirs.withoutRequire().outcome == Skipped || theirs.Code == GuardUntested || at.id == Stack
	case at.id == Adapters:
		return s.triesMoreGuards(other) && own.sameBesideGuards(theirs)
	case at.id == Script: // the HTML shows where the script is from, and only Chrome whether it loads
		inChrome := pageCheck{at.path, PageScript}
		return !s.check(inChrome).Untested && other.check(inChrome).Untested && (theirs.Outcome == Pass || own.Code == ScriptNotLoaded)
	default:
		return s.hasOrigin() && !other.hasOrigin() && originExplains(own, theirs) || s.evidence.deeperExplains(other.evidence, own, theirs)
	}
}

func (c Code) startsWith(prefix string) bool { return strings.HasPrefix(string(c), prefix) }

// triesMoreGuards is false where an earlier release did not say what it was asked.
func (s survey) triesMoreGuards(other survey) bool {
	return s.evidence.Asked != nil && other.evidence.Asked != nil && s.evidence.Asked.Guarded > other.evidence.Asked.Guarded
}

// stoppedByFlag reports whether --expect or --ends-at refused a page that the other run, without it, took.
func (s survey) stoppedByFlag(other survey, path string) bool {
	at, theirs := pageCheck{path, Reachable}, other.evidence.Asked
	code := s.check(at).Code
	return theirs != nil && other.check(at).Outcome == Pass &&
		(code.startsWith("expected-text-") && !theirs.Expect || code == EndsElsewhere && !theirs.EndsAt)
}

// sameBesideGuards leaves out what a guard shows, and the doubts about a proxy that a guard which holds dispels.
func (c Check) sameBesideGuards(unguarded Check) bool {
	without := func(check Check, codes ...Code) []mark {
		return slices.DeleteFunc(check.problems(), func(m mark) bool { return m.code.IsOnlyAnEdit() || slices.Contains(codes, m.code) })
	}
	return slices.Equal(without(c, GuardOpen, GuardUntested), without(unguarded)) || slices.Equal(c.problems(), unguarded.problems())
}

func (s survey) hasOrigin() bool {
	return s.evidence.Asked != nil && s.evidence.Asked.Origin || s.evidence.visit(AsOwn, AtOrigin).Visitor != ""
}

// originExplains: the origin's answer says why the public URL has no entry, and never gives it one.
func originExplains(own, theirs Check) bool {
	lacksEntry := func(c Check) bool { return c.Code == EntryStripped || c.Code.startsWith("no-entry") }
	hidden := []Code{"cache-warm", "cache-ignores-queries", "cache-deep-redirected"}
	return lacksEntry(own) && lacksEntry(theirs) || slices.Contains(hidden, own.Code) && theirs.Outcome == Pass
}

// deeperExplains holds where the page itself answered both runs alike, and only this one went on to an unused URL.
func (e Evidence) deeperExplains(other Evidence, own, theirs Check) bool {
	agent, person := e.visit(AsOwn, AtPage), e.visit(AsPerson, AtPage)
	if e.visit(AsOwn, AtUnused).Visitor == "" || other.visit(AsOwn, AtUnused).Visitor != "" || agent.Visitor == "" ||
		!agent.isLike(other.visit(AsOwn, AtPage)) || !person.isLike(other.visit(AsPerson, AtPage)) {
		return false
	}
	// A hit without an entry takes a run there with no flag.
	if len(agent.Entries) == 0 && len(agent.CacheSigns) > 0 && len(other.visit(AsOwn, AtPage).CacheSigns) == 0 {
		return false
	}
	switch own.ID {
	case Person, Cache:
		return len(person.Entries) == 0
	case ServerHalf: // without an entry on either side, the project and the origin name the cause
		return len(agent.Entries) == 0 && (!own.Code.startsWith("no-entry") || own.Code == theirs.Code || theirs.Code == "no-entry-cached")
	case Entry, NoStore:
		return len(agent.Entries) == 0
	case Transport:
		return len(agent.Entries) == 0 && theirs.Code == "transport-no-entry" && own.Code.startsWith("transport-") && own.Code != "transport-rejected"
	default:
		return false
	}
}

// visit returns the first such visit, or the zero EvidenceVisit.
func (e Evidence) visit(visitor Visitor, target Target) EvidenceVisit {
	if at := slices.IndexFunc(e.Visits, func(v EvidenceVisit) bool { return v.Visitor == visitor && v.Target == target }); at >= 0 {
		return e.Visits[at]
	}
	return EvidenceVisit{}
}

func (v EvidenceVisit) isLike(other EvidenceVisit) bool {
	return v.Status == other.Status && len(v.Entries) == len(other.Entries) && v.NoStore == other.NoStore && v.Override == other.Override
}
