package checks

import (
	"cmp"
	"fmt"
	"time"

	"botscent/probe"
	"botscent/report"
)

const (
	// The window in which the page half accepts an entry, from the start of the request.
	earliestEntry = -10 * time.Second
	latestEntry   = 120 * time.Second
	// dateSlack allows for Date's whole seconds and for servers that refresh it lazily.
	dateSlack = 3 * time.Second
)

var (
	severalEntries = fault(report.Entry, "entry-duplicated", verdictDropped,
		"Two server halves run, such as one at the edge and one at the origin, and the page half rejects more than one entry.",
		"Keep the transport on in one adapter only: the one in front of the cache.")
	malformedEntry = fault(report.Entry, "entry-malformed", verdictDropped,
		"A hop rewrites Server-Timing, or something other than a current adapter writes the botscent metric. The page half discards it.",
		"Have proxies pass Server-Timing on unchanged, remove any hand-written botscent metric, and update the library.")
	hiddenEntry = fault(report.Entry, "entry-hidden", verdictDropped,
		"Chrome reads Server-Timing only up to the first metric that it cannot read, so the page never gets the entry behind it.",
		"Correct the metric that the detail shows: a name starts with a letter and has no slash or space, a quote is closed, and no line is empty or ends in a comma.")
	clockOff = fault(report.Entry, "entry-clock", verdictDropped,
		"The server's clock and this machine's disagree: Date is off by the same amount. The page half rejects such an entry.",
		"Synchronise the server's clock with NTP, or this machine's if that is the wrong one.")
	staleEntry = fault(report.Entry, report.EntryStale, effect(report.AtHop, "The page gets the verdict on an earlier visitor, not on the one who is there."),
		"The entry was written for an earlier request: a cache stored it, or it is part of a prerendered response.",
		"Make every cache honour no-store, then purge the page.")
	futureEntry = fault(report.Entry, "entry-future", verdictDropped,
		"The clock of the machine that runs the adapter is ahead, though the one that writes Date is not.",
		"Synchronise that machine's clock with NTP.")

	noStoreMissing = fault(report.NoStore, "no-store-missing", leakPossible,
		"Something after the adapter replaces Cache-Control, so a cache may keep an agent's entry and serve it to people.",
		"Find the header rule in the framework, proxy or CDN that sets Cache-Control on HTML, and let no-store through.")
)

// entry: the page half accepts exactly one entry, well-formed and fresh.
func entry(f facts) report.Finding {
	if f.decorated == nil {
		return f.nothingDecorated("no entry to read")
	}
	if culprit := f.decorated.Timing().HiddenBy; culprit != "" {
		return withDetail(hiddenEntry.seen("an earlier metric hides the entry from browsers%s", f.via(f.decorated)), "Chrome stops at: "+culprit)
	}
	if flaw, observed, flawed := f.entryFlaw(f.decorated); flawed {
		return flaw.seen("%s%s", observed, f.via(f.decorated))
	}
	return pass("one entry, written %s%s", relative(offset(f.decorated)), f.via(f.decorated))
}

func (f facts) nothingDecorated(why string) report.Finding {
	if !f.reached {
		return notReached()
	}
	return skipped(why, "")
}

// entryFlaw applies the page half's own rules to a decorated response.
func (f facts) entryFlaw(response *probe.Response) (flaw Problem, observed string, flawed bool) {
	entries := response.Timing().Entries
	switch {
	case len(entries) > 1:
		return severalEntries, fmt.Sprintf("%d entries", len(entries)), true
	case !entries[0].WellFormed():
		return malformedEntry, "the entry " + string(entries[0].Flaw), true
	}
	off := offset(response)
	observed = "the entry was written " + relative(off)
	skew, dated := response.ClockSkew()
	// A stored copy keeps its old Date too, which is no clock's fault.
	stored := off < 0 && f.replayed(response)
	switch {
	case off >= earliestEntry && off <= latestEntry:
		return Problem{}, "", false
	case dated && !stored && (skew-off).Abs() <= dateSlack+response.ReceivedAt.Sub(response.SentAt):
		return clockOff, observed, true
	case stored:
		return staleEntry.because("A cache stored the entry of an earlier request.").fixedBy("%s", f.cacheFix(response)), observed, true
	case off < 0:
		return staleEntry.fixedBy("%s If there is no cache, check the clock of the machine that runs the adapter.", f.cacheFix(response)), observed, true
	default:
		return futureEntry, observed, true
	}
}

func offset(response *probe.Response) time.Duration {
	return response.Timing().Entries[0].Time.Sub(response.SentAt)
}

func relative(off time.Duration) string {
	switch {
	case off.Abs() < time.Second:
		return "within a second of the request"
	case off < 0:
		return off.Abs().Round(time.Second).String() + " before the request"
	default:
		return off.Round(time.Second).String() + " after the request"
	}
}

// noStore: a decorated response that a cache may keep can reach a person.
func noStore(f facts) report.Finding {
	switch own := f.decorated; {
	case own == nil:
		return f.nothingDecorated("no entry, so nothing to protect")
	case own.NoStore():
		return pass("Cache-Control: %s%s", own.CacheControl(), f.via(own))
	default:
		missing := noStoreMissing.fixedBy("%s", f.noStoreFix())
		if f.originDecorated() && f.Origin.Response.NoStore() {
			missing = missing.because("The origin sends no-store and a hop replaces it, so a cache may keep an agent's entry and serve it to people.")
		}
		return missing.seen("the response has an entry, and Cache-Control: %s%s", cmp.Or(own.CacheControl(), "(none)"), f.via(own))
	}
}
