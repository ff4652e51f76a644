package report

import (
	"slices"

	"botscent/internal/redact"
)

// Lengths, in characters, to which each kind of text is cut.
const (
	maxObserved = 400
	maxAdvice   = 800
	maxDetail   = 1000
	maxURL      = 2000
	maxItem     = 300
	maxItems    = 20
)

// Redacted returns the result with all of its text cleaned. It is the one step between what was
// observed and every output format.
func (r Result) Redacted(secrets *redact.Secrets) Result {
	list := func(items []string) []string {
		items = slices.Clone(items[:min(len(items), maxItems)])
		for i, item := range items {
			items[i] = secrets.Clean(item, maxItem)
		}
		return items
	}
	r.URL = secrets.Clean(r.URL, maxURL)
	r.Head = redact.Clean(r.Head, maxItem) // --expect and queries often hold the commit id, which is no secret
	r.Checks = slices.Clone(r.Checks)
	for i := range r.Checks {
		check := &r.Checks[i]
		check.Observed = secrets.Clean(check.Observed, maxObserved)
		check.Detail = secrets.Clean(check.Detail, maxDetail)
		check.Cause = secrets.Clean(check.Cause, maxAdvice)
		check.Fix = secrets.Clean(check.Fix, maxAdvice)
		check.Snippet = list(check.Snippet)
		check.Location.File = secrets.Clean(check.Location.File, maxItem)
	}
	evidence := &r.Evidence
	evidence.Browser = secrets.Clean(evidence.Browser, maxItem)
	evidence.Diagnostics = secrets.Clean(evidence.Diagnostics, maxDetail)
	evidence.Stack, evidence.Adapters = list(evidence.Stack), list(evidence.Adapters)
	evidence.Hops = slices.Clone(evidence.Hops)
	for i := range evidence.Hops {
		hop := &evidence.Hops[i]
		hop.Entries, hop.CacheSigns = list(hop.Entries), list(hop.CacheSigns)
	}
	return r
}
