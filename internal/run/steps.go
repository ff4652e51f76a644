package run

import (
	"net/url"
	"slices"
	"time"

	"botscent/internal/catalog/hop"
	"botscent/internal/checks"
	"botscent/probe"
	"botscent/report"
)

// usesBeforeStoring: some caches store a response only on its second or third use.
const usesBeforeStoring = 3

// BeforeChrome returns the steps that come before the browser's, in the order that lets a leaking cache
// show itself at an unused URL, where it harms nobody, before any agent asks for the page itself.
func BeforeChrome(job Job) []Step {
	if job.PeopleOnly {
		return []Step{Wait, AskAsPerson, Warm, Rehearse.If(reached), LookAfterLeak, AskOrigin, TryGuards}
	}
	return []Step{
		Wait, Rehearse.If(mayConnect), pair, askAsDesktop, LookAfterLeak, reload,
		Control.If(func(p Progress) bool {
			return p.Visits.Has(checks.IsReload) && !p.Visits.Has(checks.IsReload, checks.GotEntry)
		}),
		AskOrigin, askSigned, TryGuards,
	}
}

// Rehearse asks for an unused URL as the check. If that gets an entry, it asks until any cache would store it, and then as a person.
var Rehearse = rehearsal(usesBeforeStoring)

// RehearseOnce is Rehearse with one request as the check, for a page whose like was rehearsed in full.
var RehearseOnce = rehearsal(1)

func rehearsal(uses int) Step {
	return Step{"rehearse", "requesting a URL that no cache has seen", report.FromUnusedURL, func(p Progress) *Request {
		switch made := len(p.Made); {
		case made == 0 && p.Job.Known.IgnoresQueries:
			return nil
		case made == 0:
			first := ask(checks.AsCheck, checks.AtUnused, checks.NewUnusedURL(p.Job.URL))
			first.WholeBody = p.Job.Expect != ""
			return first
		case !p.Made[0].Decorated():
			return nil
		case made < uses:
			return ask(checks.AsCheck, checks.AtUnused, p.Made[0].URL)
		case made == uses:
			return ask(checks.AsDesktop, checks.AtUnused, p.Made[0].URL)
		case made == uses+1 && !p.Job.PeopleOnly && p.Made[0].GotPage() && !p.Made.Last().GotPage():
			// Browsers are refused, and the pair must not be the first to show a leak.
			return ask(checks.AsAnonymous, checks.AtUnused, p.Made[0].URL)
		default:
			return nil
		}
	}}
}

// pair is the two requests of Botscent's own check: the second follows at once, so a cache that stored the first serves it.
var pair = Step{"pair", "requesting the page", "", func(p Progress) *Request {
	switch {
	case len(p.Made) == 0 && mayConnect(p) && !leaked(p):
		own := ask(checks.AsCheck, checks.AtPage, p.Job.URL)
		own.WholeBody = true
		return own
	case len(p.Made) == 1 && (p.Reached() || p.Made[0].Decorated()):
		return ask(checks.AsAnonymous, checks.AtPage, p.Job.URL)
	default:
		return nil
	}
}}

// askAsDesktop follows the pair where a wall or a health check took the empty user agent.
var askAsDesktop = Step{"pair", "requesting the page as a desktop browser", report.FromUnusedURL, func(p Progress) *Request {
	if last := p.Visits.Last(); last.As != checks.AsAnonymous || !checks.ToPage(last) || p.GotSamePage(last) || last.Decorated() {
		return nil
	}
	return ask(checks.AsDesktop, checks.AtPage, p.Job.URL)
}}

// AskAsPerson gets the page itself without offering an entry to any cache, unless a person has asked for it last.
var AskAsPerson = Step{"person", "requesting the page", "", func(p Progress) *Request {
	if last := p.Visits.Last(); last.Made() && checks.ByPerson(last) && checks.ToPage(last) {
		return nil
	}
	page := ask(servedPerson(p), checks.AtPage, p.Job.URL)
	page.WholeBody = true
	return page
}}

// Warm follows AskAsPerson until even a cache that waits for several uses has a person's copy. One
// that ignores queries then answers an agent's unused URL from that copy, and does not store the agent's.
var Warm = Step{"person", "requesting the page", "", func(p Progress) *Request {
	if !p.Reached() || len(p.Visits.Where(checks.ByPerson, checks.ToPage)) >= usesBeforeStoring {
		return nil
	}
	return ask(checks.AsDesktop, checks.AtPage, p.Job.URL)
}}

// LookAfterLeak asks for the page as a person, to which a cache that ignores queries has given the unused URL's entry.
var LookAfterLeak = AskAsPerson.If(leaked)

// reload gets past a cache that holds a person's copy of the page, as a browser's reload does.
var reload = Step{"reload", "reloading the page", report.FromUnusedURL, func(p Progress) *Request {
	own := p.PageVisit()
	switch {
	case len(p.Made) == 0 && p.Reached() && checks.ByCheck(own) && !own.Decorated() && !leaked(p) && p.Visits.Has(checks.ByCheck, checks.GotEntry, p.GotSamePage):
		again := ask(checks.AsCheck, checks.AtPage, p.Job.URL)
		again.CacheControl, again.Pause = checks.Reload, untilAged(own.Response)
		return again
	case len(p.Made) == 1 && p.Made[0].Decorated():
		return ask(servedPerson(p), checks.AtPage, p.Job.URL)
	default:
		return nil
	}
}}

// untilAged is the pause after which a copy from this very second has an age, since no cache reloads a younger one.
// Only a cache that needs a reload to be tested is worth it, or one that may be such.
func untilAged(stored *probe.Response) time.Duration {
	signs := stored.CacheSigns()
	if slices.ContainsFunc(signs, func(sign probe.CacheReport) bool {
		return sign.Header == "Age" || sign.By != nil && !sign.By.NeedsReload
	}) {
		return 0
	}
	if stored.Header.Get("Age") != "" || signs != nil && slices.ContainsFunc(stored.Hops(), func(h *hop.Hop) bool { return h.NeedsReload }) {
		return 1100 * time.Millisecond
	}
	return 0
}

// Control asks for the rehearsal's URL as the check again. No entry shows that the cache stored the person's answer
// there, and so would have stored an agent's if it could; a new entry, that it steps aside for queries.
var Control = Step{"control", "requesting the unused URL again", report.FromUnusedURL, func(p Progress) *Request {
	person := p.Visits.First(checks.ByPerson, checks.ToUnused, checks.Visit.GotPage)
	if len(p.Made) > 0 || !person.Made() || leaked(p) {
		return nil
	}
	return ask(checks.AsCheck, checks.AtUnused, person.URL)
}}

func ask(as checks.Identity, at checks.Target, address *url.URL) *Request {
	return &Request{Request: checks.Request{As: as, At: at, URL: address}}
}

func askedFor(address *url.URL) func(checks.Visit) bool {
	return func(v checks.Visit) bool { return v.URL.String() == address.String() }
}

func reached(p Progress) bool { return p.Reached() }

func leaked(p Progress) bool { return p.Leaks() }

// mayConnect is false after an attempt that got no connection: another URL of that host would fare the same.
func mayConnect(p Progress) bool {
	last := p.Visits.Last()
	return last.Failure == nil || last.Connected
}

func namesAnother(v checks.Visit) bool {
	return v.Decorated() && v.Response.Timing().Entries[0].Name != probe.AgentName
}

// servedPerson is a desktop browser, unless the site gave the page only to the other kind of person.
func servedPerson(p Progress) checks.Identity {
	served := p.GotSamePage
	if !p.Visits.Has(checks.ToPage) {
		served = checks.Visit.GotPage
	}
	if people := p.Visits.Where(checks.ByPerson, served); len(people) > 0 && !people.Has(func(v checks.Visit) bool { return v.As == checks.AsDesktop }) {
		return checks.AsAnonymous
	}
	return checks.AsDesktop
}
