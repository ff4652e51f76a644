package checks

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"botscent/probe"
	"botscent/projectscan"
)

// Observations is all that the observers saw in one run.
type Observations struct {
	Asked  Asked
	Visits Visits
	Server StartedServer
	// NoBrowser may say why Chrome visited nothing.
	NoBrowser NoBrowser
	// Project is nil outside a project.
	Project *projectscan.Result
}

// Asked is the part of the command line that a rule or its advice depends on.
type Asked struct {
	Expect, EndsAt string
	Guarded        []string
	// NoDeep is the flag of that name.
	NoDeep bool
	// PeopleOnly says that no agent was to ask for the page itself.
	PeopleOnly bool
	// Known is what other pages of the origin have shown of its cache.
	Known         CacheTraits
	Wait, Timeout time.Duration
	// CredentialsFor is the origin that was sent credentials, if any.
	CredentialsFor probe.Origin
}

// NoBrowser is why a run has no browser.
type NoBrowser int

// The reasons; the zero value means that there is a browser.
const (
	BrowserDeclined NoBrowser = iota + 1
	BrowserNotFound
)

// PageVisit returns the visit that says whether the page is there: the check's first at the page
// itself, else a person's. A host that cannot be connected to has only the first attempt.
func (o Observations) PageVisit() Visit {
	for _, visit := range []Visit{o.Visits.First(ByCheck, ToPage), o.Visits.First(ByPerson, ToPage)} {
		if visit.Made() {
			return visit
		}
	}
	return o.Visits.First()
}

// Reached reports whether the run got the page that was meant.
func (o Observations) Reached() bool {
	return o.PageVisit().GotPage() && !o.endsElsewhere() && !o.lacksExpected()
}

func (o Observations) lacksExpected() bool {
	return o.Asked.Expect != "" && o.PageVisit().GotPage() && !o.PageVisit().Response.Contains(o.Asked.Expect)
}

func (o Observations) endsElsewhere() bool { return o.Asked.EndsAt != "" && o.isElsewhere(o.landing()) }

// landing counts a refresh, which is how a static page redirects.
func (o Observations) landing() *url.URL {
	page := o.PageVisit().Response
	return cmp.Or(page.Refresh(), page.URL)
}

// isElsewhere takes a path with and without its last slash for one page.
func (o Observations) isElsewhere(page *url.URL) bool {
	plain := func(path string) string {
		if unescaped, err := url.PathUnescape(path); err == nil {
			path = unescaped
		}
		return strings.TrimSuffix(path, "/")
	}
	return o.Asked.EndsAt != "" && plain(probe.SentPath(page)) != plain(o.Asked.EndsAt)
}

// GotSamePage reports whether a visit got the checked page, and not a block page or a health check's answer.
func (o Observations) GotSamePage(visit Visit) bool {
	return o.gotSameURL(visit) && isSameKind(visit.Response, o.PageVisit().Response)
}

func (o Observations) gotSameURL(visit Visit) bool {
	page := o.PageVisit()
	return visit.GotPage() && page.Response != nil && probe.Display(probe.WithoutSession(visit.Response.URL)) == probe.Display(probe.WithoutSession(page.Response.URL))
}

// GetsEntry reports whether an answer to the check had an entry.
func (o Observations) GetsEntry() bool { return o.Visits.Has(ByCheck, GotEntry) }

// Obstacle says why the page was not reached, in words that hold no outside text.
func (o Observations) Obstacle() string {
	switch page := o.PageVisit(); {
	case !page.GotPage():
		return refusal(page)
	case o.endsElsewhere():
		return refusal(page) + " at another path"
	default:
		return refusal(page) + " without the expected text"
	}
}
