package checks

import (
	"bytes"
	"slices"

	"botscent/probe"
	"botscent/report"
)

const (
	plainRequest   = "the request without a user agent"
	desktopRequest = "a desktop browser's request"
)

var (
	personGotStored = fault(report.Person, "person-got-stored-entry", peopleMarked,
		"A shared cache gives people a copy made for an agent, so the page half reports them as agents.",
		"Make the cache honour no-store, then purge the page.")
	personDecorated = fault(report.Person, "person-decorated", peopleMarked,
		"The server half takes a person for an agent: a hop gives every request a user agent of its own, or custom code writes the entry.",
		"Have proxies pass User-Agent on unchanged, and leave writing the entry to the adapter.")
	personRefused = doubt(report.Person, "person-refused", leakUntested,
		"Many firewalls refuse a request without a user agent, so what people get was not seen.",
		"Run again with --deep, which also asks as an ordinary desktop browser.")
)

// person: an entry in a person's response makes the page half call that person an agent.
func person(f facts) report.Finding {
	if !f.reached {
		return notReached()
	}
	if leak := f.leak(); leak != nil {
		return personGotStored.fixedBy("%s", f.cacheFix(leak)).seen("%s got %s", f.whose(leak), entryWords(leak))
	}
	for _, visit := range f.people() {
		if visit.Decorated() {
			return personDecorated.seen("%s got %s", f.whose(visit.Response), entryWords(visit.Response))
		}
	}
	if served := f.servedPerson(); served != nil {
		return pass("%s got no entry", f.whose(served))
	}
	return f.unserved(personRefused)
}

// people returns the visits that declared no agent.
func (f facts) people() []probe.Visit { return []probe.Visit{f.Person, f.Deep.Person} }

func (f facts) whose(response *probe.Response) string {
	if response == f.Person.Response && !f.Asked.Sparing {
		return plainRequest
	}
	return desktopRequest + f.via(response)
}

func entryWords(response *probe.Response) string {
	if first := response.Timing().Entries[0]; first.WellFormed() {
		return "an entry for " + agent(first)
	}
	return "a malformed entry"
}

// servedPerson returns a person's response that is the page which the check got.
func (f facts) servedPerson() *probe.Response {
	for _, visit := range f.people() {
		if f.gotSamePage(visit) {
			return visit.Response
		}
	}
	return nil
}

// gotSamePage is false for a visit that a redirect sent to a page of its own, such as a block page.
func (f facts) gotSamePage(visit probe.Visit) bool {
	return f.gotSameURL(visit) && f.isSameKind(visit.Response)
}

func (f facts) gotSameURL(visit probe.Visit) bool {
	return visit.GotPage() && probe.Display(visit.Response.URL) == probe.Display(f.Own.Response.URL)
}

// isSameKind is false for what a load balancer tells a health check, which has no user agent either.
func (f facts) isSameKind(answer *probe.Response) bool {
	hasMarkup := func(r *probe.Response) bool { return r.BodyCut || bytes.ContainsRune(r.Body, '<') }
	return answer.Content() == f.Own.Response.Content() && (hasMarkup(answer) || !hasMarkup(f.Own.Response) || answer.Content() != probe.HTML)
}

// unserved is the line of a check that needed a person's page and has none.
func (f facts) unserved(refused Problem) report.Finding {
	last, who := f.Person, plainRequest
	switch {
	case f.Deep.Person.Made() && !f.gotSamePage(f.Deep.Person):
		last, who = f.Deep.Person, desktopRequest+f.deepMark()
		refused = refused.because("The site refuses this machine's requests as a person, so what people get was not seen.").
			fixedBy("Run the check from a network that the site's protection lets through, or pass its bypass header with --header-env.")
	case last.Failure != nil:
		refused = refused.because("The second request got no answer, so what people get was not seen.")
	}
	if f.gotSameURL(last) {
		return refused.because("Something in front of the site answers that request itself, as for a health check, so what people get was not seen.").
			seen("%s got another kind of answer than the page: %s, %s", who, status(last.Response), last.Response.Content())
	}
	if last.GotPage() {
		return refused.because("A redirect gave that request a page of its own, so what people get at the checked one was not seen.").
			fixedBy("Check the URL at which the check's own request ends, %s.", probe.Display(f.Own.Response.URL)).seen("%s was sent to another page, %s", who, probe.Display(last.Response.URL))
	}
	return refused.seen("%s did not get the page: %s", who, refusal(last))
}

// leak returns a person's response whose entry a cache had stored, or nil.
func (f facts) leak() *probe.Response {
	for _, visit := range append(f.people(), f.AfterChrome) {
		if visit.Decorated() && f.storedSign(visit.Response) != "" {
			return visit.Response
		}
	}
	return nil
}

// storedSign says how a person's entry shows that it was stored, and is "" for a fresh one.
func (f facts) storedSign(response *probe.Response) string {
	entries := response.Timing().Entries
	for _, own := range f.checksVisits() {
		if own.Response != nil && shareEntry(own.Response, response) {
			return "the very entry that the check got" + hitWords(response)
		}
	}
	if response == f.AfterChrome.Response && shareEntry(f.Page.Document, response) {
		return "the very entry that Chrome got" + hitWords(response)
	}
	if i := slices.IndexFunc(entries, func(e probe.Entry) bool { return e.Name != "" }); i >= 0 {
		return "an entry made for " + entries[i].Name + hitWords(response)
	}
	if response.Hit() {
		return "an entry in a stored copy" + hitWords(response)
	}
	return ""
}

func shareEntry(a, b *probe.Response) bool {
	theirs := b.Timing().Entries
	return slices.ContainsFunc(a.Timing().Entries, func(ours probe.Entry) bool {
		return slices.ContainsFunc(theirs, func(other probe.Entry) bool { return other.Raw == ours.Raw })
	})
}

// replayed reports whether a response to an agent looks like a stored copy, entry and all.
func (f facts) replayed(response *probe.Response) bool {
	if f.Person.Response != nil && response != f.Person.Response && shareEntry(response, f.Person.Response) {
		return true
	}
	// An edge adapter adds a fresh entry to a stored page; then the person's copy is a hit without one.
	edge := f.Person.GotPage() && f.Person.Response.Hit() && !f.Person.Decorated()
	return response.Hit() && !edge
}
