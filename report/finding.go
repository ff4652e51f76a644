package report

import "cmp"

// Code is the stable name of a problem. Every fail and unknown has one.
type Code string

// The codes that a view or a run treats specially.
const (
	// RequiredNotTested is the code of a skipped check that was required.
	RequiredNotTested Code = "required-not-tested"
	// CacheLeak is the code of a cache that gives people an entry.
	CacheLeak Code = "cache-leak"
	// ProxyReplaced and GuardOpen are the codes of a guard that is gone from the project, and from the site.
	ProxyReplaced Code = "proxy-replaced"
	GuardOpen     Code = "guard-open"
	// EntryStale is the code of an entry that was written for an earlier request.
	EntryStale Code = "entry-stale"
	// GuardUntested, ScriptNotLoaded, EntryStripped and EndsElsewhere depend on a flag.
	GuardUntested   Code = "guard-untested"
	ScriptNotLoaded Code = "script-not-loaded"
	EntryStripped   Code = "entry-stripped"
	EndsElsewhere   Code = "ends-elsewhere"
	// AgentHeadersDropped is the code of a hop that keeps an agent's headers from the origin.
	AgentHeadersDropped Code = "agent-headers-dropped"
	// ProxyComposed, ProxyWrapsOther and ProxyOtherEntry are the codes of a proxy that was edited.
	ProxyComposed   Code = "proxy-composed"
	ProxyWrapsOther Code = "proxy-wraps-other"
	ProxyOtherEntry Code = "proxy-other-entry"
)

// IsOnlyAnEdit reports whether a problem's one doubt is that the guard may no longer work.
func (c Code) IsOnlyAnEdit() bool {
	return c == ProxyComposed || c == ProxyWrapsOther || c == ProxyOtherEntry
}

// Finding is one thing that a check saw.
type Finding struct {
	Outcome  Outcome `json:"outcome"`
	Code     Code    `json:"code,omitempty"`
	Observed string  `json:"observed" clean:"400"`
	// Detail is the only place for the page's own words. It is never published.
	Detail string `json:"detail,omitempty" clean:"1000"`
	Cause  string `json:"cause,omitempty" clean:"800"`
	Fix    Advice `json:"fix,omitzero"`
	// FixBlocks carries the blocks of Fix through the JSON, whose fix is one text. Read Fix.Blocks.
	FixBlocks []CodeBlock `json:"fix_blocks,omitempty"`
	Location
	// Subject is the path or file that the finding is about, where its check can have several.
	Subject string `json:"subject,omitempty" clean:"2000"`
	Basis   Basis  `json:"basis,omitzero"`
	// Consequence is what the site and its visitors suffer, in plain words, and Place where the problem is.
	Consequence string `json:"consequence,omitempty" clean:"public"`
	Place       Place  `json:"place,omitempty"`
	// AsksNothing marks an unknown that leaves the owner nothing to do.
	AsksNothing bool `json:"asks_nothing,omitempty"`
	// HarmsPeople marks a fault that visitors suffer from now; it is to be fixed first.
	HarmsPeople bool `json:"harms_people,omitempty"`
	// Untested marks a check that was left out by how the command was run, and not by the site's state.
	Untested bool `json:"untested,omitempty"`
	// Required marks an unknown that --require made a failure.
	Required bool `json:"required,omitempty"`
	// Accepted marks a known problem, which counts as neither pass nor fail.
	Accepted    bool   `json:"accepted,omitempty"`
	AcceptedFor string `json:"accepted_for,omitempty"`
	// Remedy is what --fix would do about it, if anything.
	Remedy *Remedy `json:"remedy,omitempty"`
}

// Location is a line of a file. File is relative to the project, with slashes; Line 0 is the whole file.
type Location struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// IsProblem reports whether the check failed or could not tell.
func (f Finding) IsProblem() bool { return f.Outcome == Fail || f.Outcome == Unknown }

// Fails reports whether this is a failure that nobody accepted.
func (f Finding) Fails() bool { return f.Outcome == Fail && !f.Accepted }

// NeedsAction reports whether this is a problem that leaves the owner something to do.
func (f Finding) NeedsAction() bool {
	return f.Fails() || f.Outcome == Unknown && !f.Accepted && !f.AsksNothing
}

// WorstFirst orders problems: harm to people, other failures, unknowns, then those that ask nothing; among equals, the accepted last.
func WorstFirst(a, b Finding) int { return cmp.Compare(a.rank(), b.rank()) }

func (f Finding) rank() int {
	rank := 4
	switch {
	case f.Outcome != Fail && f.AsksNothing:
		rank = 6
	case f.Outcome == Fail && f.HarmsPeople && !f.Accepted:
		rank = 0
	case f.Outcome == Fail:
		rank = 2
	}
	if f.Accepted {
		rank++
	}
	return rank
}
