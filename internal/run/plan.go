package run

import (
	"slices"

	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/report"
)

// deepRequests: some caches store a response only on its second or third use.
const deepRequests = 3

// Identity is the user agent that a request has.
type Identity int

// The identities.
const (
	// Itself is the check, which is an agent.
	Itself Identity = iota
	// Anonymous is a person without a user agent.
	Anonymous
	// Desktop is a person with an ordinary browser, for walls that refuse an empty user agent.
	Desktop
)

// Slot is the observation that a request fills.
type Slot int

// The slots, named as in checks.Observations.
const (
	Own Slot = iota
	Person
	Origin
	DeepOwn
	DeepPerson
	Unpurged
	Guards
	AfterChrome
	// Unkept is for a request whose answer no rule needs.
	Unkept
)

// Request is one navigation of a plan.
type Request struct {
	Slot Slot
	As   Identity
	At   report.Target
	// When decides, from what was seen before, whether to make the request; nil means always.
	When func(checks.Observations) bool
}

// Plan is the requests to make, in order.
type Plan []Request

var (
	reached = checks.Observations.Reached
	// afterDeepOwn ends the requests for an unused URL with a person's.
	afterDeepOwn = Request{DeepPerson, Desktop, report.AtUnused, func(seen checks.Observations) bool { return len(seen.Deep.Own) > 0 }}
)

// CheckPlan is the order that lets a leaking cache show itself.
func CheckPlan(job Job) Plan {
	switch {
	case job.URL == nil:
		return nil
	case job.Sparing:
		return slices.Concat(PersonsPlan(job), FullPlan(job), GuardPlan())
	default:
		return append(plainPlan(job), GuardPlan()...)
	}
}

// GuardPlan tries each path of --guarded.
func GuardPlan() Plan { return Plan{{Guards, Desktop, report.AtPage, reached}} }

func plainPlan(job Job) Plan {
	plan := slices.Concat(Plan{{Own, Itself, report.AtPage, nil}, {Person, Anonymous, report.AtPage, reached}}, unpurgedPlan(job), originPlan(job))
	switch job.Depth {
	case options.DeepAlways:
		return append(plan, DeepPlan(reached)...)
	case options.DeepIfNeeded:
		required := slices.Contains(job.Require, report.ServerHalf)
		return append(plan, DeepPlan(func(seen checks.Observations) bool {
			return seen.CacheMayHideEntry() || (required && seen.Reached() && !seen.Own.Decorated())
		})...)
	default:
		return plan
	}
}

// afterChromePlan follows up on an entry that Chrome got, where the requests before it tested nothing of that copy.
func afterChromePlan(job Job, seen checks.Observations) (plan Plan) {
	if job.Sparing || job.Depth == options.DeepNever {
		return nil
	}
	if seen.ChromeMayHaveLeaked() {
		plan = Plan{{AfterChrome, Desktop, report.AtPage, nil}}
	}
	if len(seen.Deep.Own) == 0 && seen.OnlyChromeGotEntry() {
		plan = append(plan, DeepPlan(nil)...)
	}
	return plan
}

// PersonsPlan asks for the page itself as a sparing job does: as a person only, so that no cache gets an entry for it.
func PersonsPlan(job Job) Plan {
	return append(Plan{{Own, Desktop, report.AtPage, nil}}, unpurgedPlan(job)...)
}

// WarmingPlan follows PersonsPlan until even a cache that waits for several uses has a person's copy.
// One that ignores queries then answers the agent from that copy, and does not store the agent's.
func WarmingPlan() Plan {
	return slices.Repeat(Plan{{Unkept, Desktop, report.AtPage, reached}}, deepRequests-1)
}

// QuickPlan follows PersonsPlan with the agent's side, in the fewest requests that can show a leak.
func QuickPlan(job Job) Plan {
	return append(originPlan(job), Request{DeepOwn, Itself, report.AtUnused, reached}, afterDeepOwn)
}

// DeepPlan tests the cache in full on a URL of its own, so that a leak harms nobody.
func DeepPlan(when func(checks.Observations) bool) Plan {
	gotThrough := func(seen checks.Observations) bool {
		return len(seen.Deep.Own) > 0 && checks.IsUnseen(seen.Deep.Own[len(seen.Deep.Own)-1])
	}
	plan := Plan{{DeepOwn, Itself, report.AtUnused, when}}
	for range deepRequests - 1 {
		plan = append(plan, Request{DeepOwn, Itself, report.AtUnused, gotThrough})
	}
	return append(plan, afterDeepOwn)
}

// FullPlan is QuickPlan with the cache tested in full.
func FullPlan(job Job) Plan { return append(originPlan(job), DeepPlan(reached)...) }

func originPlan(job Job) Plan {
	if job.Origin == nil {
		return nil
	}
	return Plan{{Origin, Itself, report.AtOrigin, reached}}
}

// unpurgedPlan tells a stored copy of the old page from a deploy that is not live yet.
func unpurgedPlan(job Job) Plan {
	if job.Depth == options.DeepNever {
		return nil
	}
	return Plan{{Unpurged, Desktop, report.AtUnused, checks.Observations.LacksExpected}}
}
