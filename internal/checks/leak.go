package checks

import (
	"net/url"
	"slices"
	"time"

	"botscent/probe"
)

// clockSlack allows for servers behind one address whose clocks differ.
const clockSlack = 2 * time.Second

// CacheTraits is what one page's visits show of the cache in front of its origin.
type CacheTraits struct {
	// Leaks says that a person got a stored entry.
	Leaks bool
	// IgnoresQueries says that an unused URL is the page itself to the cache, and SkipsQueries that it
	// stores no agent's answer there. Either way, an unused URL tests nothing.
	IgnoresQueries, SkipsQueries bool
}

// CacheTraits returns what these visits show, with what was known before.
func (o Observations) CacheTraits() CacheTraits {
	f, known := derive(o), o.Asked.Known
	leaksAtUnused := o.Visits.Has(ToUnused, o.IsLeak)
	return CacheTraits{
		Leaks:          known.Leaks || f.leak.Made(),
		IgnoresQueries: known.IgnoresQueries || f.ignoresQueries(),
		SkipsQueries:   known.SkipsQueries || f.skipsQueries() || f.leak.Made() && !leaksAtUnused && f.fresh != nil,
	}
}

// Leaks reports whether a person got a stored entry.
func (o Observations) Leaks() bool { return o.Visits.Has(o.IsLeak) }

// IsLeak reports whether this is a person's visit that got a stored entry.
func (o Observations) IsLeak(v Visit) bool {
	return ByPerson(v) && v.Decorated() && o.storedSign(v.Response) != ""
}

// storedSign says how a person's entry shows that it was stored, and is "" for a fresh one.
func (o Observations) storedSign(response *probe.Response) string {
	entries := response.Timing().Entries
	named := slices.IndexFunc(entries, func(e probe.Entry) bool { return e.Name != "" })
	// Superseded visits count here: a page that Chrome only passed through is stored like any other.
	isShared := sharesEntryWith(response)
	switch source := slices.IndexFunc(o.Visits, func(v Visit) bool { return !ByPerson(v) && isShared(v) }); {
	case source >= 0 && ByChrome(o.Visits[source]):
		return "the very entry that Chrome got" + hitWords(response)
	case source >= 0:
		return "the very entry that the check got" + hitWords(response)
	case o.Visits.Has(isShared):
		return "the same entry twice" + hitWords(response)
	case o.isNew(response):
		return ""
	case named >= 0:
		return "an entry made for " + entries[named].Name + hitWords(response)
	case response.Hit() || o.isOld(response):
		return "an entry in a stored copy" + hitWords(response)
	default:
		return ""
	}
}

// sharesEntryWith returns a test for the other visits that got an entry of this response.
func sharesEntryWith(response *probe.Response) func(Visit) bool {
	entries := response.Timing().Entries
	return func(v Visit) bool {
		return v.Response != nil && v.Response != response && slices.ContainsFunc(v.Response.Timing().Entries, func(theirs probe.Entry) bool {
			return slices.ContainsFunc(entries, func(ours probe.Entry) bool { return ours.Raw == theirs.Raw })
		})
	}
}

// isNew reports whether an entry was written for its own request, as when a hop speaks for every visitor: no other
// visit has it, and it is named like the check's first. Where the check got none, people got several, each just written.
func (o Observations) isNew(response *probe.Response) bool {
	this := response.Timing().Entries[0]
	if !this.WellFormed() || o.Visits.Has(sharesEntryWith(response)) || o.isOld(response) {
		return false
	}
	namedAlike := func(v Visit) bool { return v.Response.Timing().Entries[0].Name == this.Name }
	if first := o.Visits.First(ByCheck, GotEntry); first.Made() {
		return namedAlike(first)
	}
	return isJustWritten(response) && o.Visits.Has(ByPerson, GotEntry, namedAlike, func(v Visit) bool { return v.Response != response && isJustWritten(v.Response) })
}

func isJustWritten(response *probe.Response) bool { return offset(response).Abs() < clockSlack }

// isOld reports whether an entry was written before its request, by the server's clock as the check's first entry shows it.
func (o Observations) isOld(response *probe.Response) bool {
	first := o.Visits.First(ByCheck, GotEntry).Response
	if first == nil || !first.Timing().Entries[0].WellFormed() || !response.Timing().Entries[0].WellFormed() {
		return false
	}
	serverAhead := first.Timing().Entries[0].Time.Sub(first.ReceivedAt)
	return offset(response) < serverAhead-clockSlack
}

// replayed reports whether a response to an agent looks like a stored copy, entry and all.
func (f facts) replayed(response *probe.Response) bool {
	// An edge adapter adds a fresh entry to a stored page; then a person's copy is a hit without one.
	edge := f.Visits.Has(ByPerson, func(v Visit) bool { return v.GotPage() && v.Response.Hit() && !v.Decorated() })
	renewed := f.Visits.Has(ByPerson, GotEntry, func(v Visit) bool { return f.isNew(v.Response) })
	return f.Visits.Has(ByPerson, sharesEntryWith(response)) || response.Hit() && !edge && !renewed
}

// StillLeaking returns the pages at which a person got a stored entry, and was not seen to get none afterwards.
func (o Observations) StillLeaking() (pages []url.URL) {
	for _, leak := range o.Visits.Where(ToPage, o.IsLeak) {
		page := *leak.Response.URL
		last := o.Visits.Last(ByPerson, ToPage, func(v Visit) bool { return v.Response != nil && *v.Response.URL == page })
		if (last.Decorated() || !last.GotPage() || last.CacheControl != "") && !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages
}

// needsPurge is also true of a stored entry that only an agent got, since nothing has removed that.
func (f facts) needsPurge() bool { return !f.leak.Made() || f.StillLeaking() != nil }

// mergedOnRevalidation reports whether the leak is of an entry that came with a 304: the reload got a stored body with it.
func (f facts) mergedOnRevalidation() bool {
	reload := f.Visits.First(IsReload, GotEntry)
	return reload.Made() && reload.Response.Hit() && f.leak.Made() && sharesEntryWith(f.leak.Response)(reload)
}

// ignoresQueries: even an unused URL got a stored copy, or the page got the entry of one.
func (f facts) ignoresQueries() bool {
	if f.fresh != nil && !f.fresh.Decorated() {
		return f.storedWithoutEntry(f.fresh)
	}
	// A cache that stores on a later use keeps another entry than the first.
	return f.Visits.Has(ByCheck, ToUnused, GotEntry, func(unused Visit) bool { return f.Visits.Has(ByPerson, ToPage, sharesEntryWith(unused.Response)) })
}

// control returns the check's visit to an unused URL after a person's there.
func (f facts) control() Visit {
	return f.Visits.After(f.Visits.First(ByPerson, ToUnused).Response).First(ByCheck, ToUnused)
}

// skipsQueries: the control got an entry again, or a reload was ignored by a cache that only a reload can test.
func (f facts) skipsQueries() bool {
	reload := f.Visits.First(IsReload)
	ignored := reload.GotPage() && !reload.Decorated() && (reload.Response.Hit() || reload.Response.Header.Get("Age") != "")
	// An entry on a stored copy is an edge adapter's, unless another cache in front of that held the page.
	steppedAside := GotEntry(f.control()) && (reload.Made() || !f.control().Response.Hit())
	return !f.leak.Made() && (steppedAside || ignored && f.cacheBehind(reload.Response).NeedsReload)
}

// CacheThatNeedsReload names a cache in front of the page that no unused URL tests, or is "".
// A server that is only sometimes a cache counts once an answer has its Age.
func (o Observations) CacheThatNeedsReload() string {
	for _, visit := range o.Visits.Where(ByPerson, Visit.GotPage) {
		for _, seen := range visit.Response.Hops() {
			if seen.NeedsReload && seen.MayHaveServed(visit.Response.Header) {
				return seen.Name
			}
		}
	}
	return ""
}

// storedWithoutEntry also knows a cache that shows no hit, by the entry that the same site gave elsewhere.
func (f facts) storedWithoutEntry(bare *probe.Response) bool {
	return f.hitBeforeAdapter(bare) || f.decorated != nil || f.originDecorated() && !bare.Missed() && (!bare.NoStore() || f.fresh == nil)
}

// hitBeforeAdapter reports whether a cache answered before the server half could. A platform's
// own does so for an application that runs as a function, and not for its middleware.
func (f facts) hitBeforeAdapter(response *probe.Response) bool {
	if response.HitInFront() || !response.Hit() || f.Project == nil {
		return response.HitInFront()
	}
	adapter, imported := f.site.Adapter()
	return imported && !adapter.BeforeCache
}
