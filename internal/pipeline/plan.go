package pipeline

import (
	"botscent/internal/checks"
	"botscent/internal/options"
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

// CheckPlan is the order that lets a leaking cache show itself.
func CheckPlan(job Job) Plan {
	if job.URL == nil {
		return nil
	}
	reached := checks.Observations.Reached
	plan := Plan{{Own, Itself, report.AtPage, nil}, {Person, Anonymous, report.AtPage, reached}}
	if job.Origin != nil {
		plan = append(plan, Request{Origin, Itself, report.AtOrigin, reached})
	}
	if job.Depth == options.DeepAlways {
		plan = append(plan, deepPlan(reached)...)
	}
	return plan
}

// deepPlan tests the cache on a URL of its own, so that a leak harms nobody.
func deepPlan(when func(checks.Observations) bool) Plan {
	begun := func(seen checks.Observations) bool { return len(seen.Deep.Own) > 0 }
	gotThrough := func(seen checks.Observations) bool {
		return begun(seen) && checks.IsUnseen(seen.Deep.Own[len(seen.Deep.Own)-1])
	}
	plan := Plan{{DeepOwn, Itself, report.AtUnused, when}}
	for range deepRequests - 1 {
		plan = append(plan, Request{DeepOwn, Itself, report.AtUnused, gotThrough})
	}
	return append(plan, Request{DeepPerson, Desktop, report.AtUnused, begun})
}
