package checks

import (
	"bytes"

	"botscent/probe"
	"botscent/report"
)

const letPeopleThrough = "Run the check from a network that the site's protection lets through, or pass its bypass header with --header-env."

var (
	personGotStored = fault(report.Person, "person-got-stored-entry", peopleMarked,
		"A shared cache gives people a copy made for an agent, so the page half reports them as agents.",
		cacheLeak.Fix)
	personDecorated = fault(report.Person, "person-decorated", peopleMarked,
		"The server half takes a person for an agent: a hop gives every request a user agent of its own, or custom code writes the entry.",
		"Have proxies pass User-Agent on unchanged, and leave writing the entry to the adapter.")
	personRefused = doubt(report.Person, "person-refused", leakUntested,
		"The site's protection refused the check's requests as a person, so what people get was not seen.",
		letPeopleThrough)
)

// person: an entry in a person's response makes the page half call that person an agent.
func person(f facts) report.Finding {
	decorated := f.Visits.First(ByPerson, Visit.Decorated)
	served := f.Visits.firstPreferringPage(ByPerson, f.GotSamePage)
	switch {
	case f.leak.Made():
		return personGotStored.fixedBy("%s", f.cacheFix(f.leak.Response)).seen("%s got %s", f.whose(f.leak), entryWords(f.leak.Response))
	case !f.reached:
		return notReached()
	case decorated.Made() && f.isNew(decorated.Response):
		return personDecorated.because(hopIsAgent).fixedBy("%s", f.requestFix("User-Agent")).seen("%s got %s, newly written", f.whose(decorated), entryWords(decorated.Response))
	case decorated.Made():
		return personDecorated.seen("%s got %s", f.whose(decorated), entryWords(decorated.Response))
	case served.Made():
		return pass("%s got no entry", f.whose(served))
	default:
		return f.unserved(personRefused)
	}
}

func (f facts) whose(visit Visit) string {
	if visit.As == AsAnonymous {
		return "the request without a user agent"
	}
	return "a desktop browser's request" + f.via(visit.Response)
}

func entryWords(response *probe.Response) string {
	if first := response.Timing().Entries[0]; first.WellFormed() {
		return "an entry for " + agent(first)
	}
	return "a malformed entry"
}

// isSameKind is false for what a load balancer tells a health check, which has no user agent either.
func isSameKind(answer, page *probe.Response) bool {
	hasMarkup := func(r *probe.Response) bool { return r.BodyCut || bytes.ContainsRune(r.Body, '<') }
	return answer.Content() == page.Content() && (hasMarkup(answer) || !hasMarkup(page) || answer.Content() != probe.HTML)
}

// unserved is the line of a check that needed a person's page and has none.
func (f facts) unserved(refused Problem) report.Finding {
	last := f.Visits.Last(ByPerson, func(v Visit) bool { return !f.GotSamePage(v) })
	line := refused.seen("%s did not get the page: %s", f.whose(last), refusal(last))
	switch {
	case last.Failure != nil:
		line.Cause = "The request as a person got no answer, so what people get was not seen."
	case f.gotSameURL(last):
		line = refused.because("Something in front of the site answers that request itself, as for a health check, so what people get was not seen.").
			seen("%s got another kind of answer than the page: %s, %s", f.whose(last), status(last.Response), last.Response.Content())
	case last.GotPage():
		line = refused.because("A redirect gave that request a page of its own, so what people get at the checked one was not seen.").
			fixedBy("Check the URL at which the check's own request ends, %s.", probe.Display(f.Own.Response.URL)).
			seen("%s was sent to another page, %s", f.whose(last), probe.Display(last.Response.URL))
	}
	return f.leftOutByNoDeep(line)
}
