package checks

import (
	"botscent/browser"
	"botscent/internal/catalog"
	"botscent/probe"
	"botscent/report"
)

// facts adds the answers that several rules need of the visits, worked out once.
type facts struct {
	Observations
	// Own is the PageVisit, and Origin the check's visit past the hops.
	Own, Origin Visit
	reached     bool
	// Page is Chrome's first reading, or nil. pageRead means that it is the site's page, not an error or a wall.
	Page     *browser.Page
	pageRead bool
	// fresh is the check's first answer at an unused URL, which no cache can have had; nil if it is not the page.
	fresh *probe.Response
	// decorated is the answer to the check whose entry is judged: Own's, else the first that has one.
	decorated *probe.Response
	// leak is the first visit in which a person got a stored entry.
	leak Visit
	// site gives the recipes.
	site catalog.Site
}

func derive(o Observations) facts {
	f := facts{Observations: o, Own: o.PageVisit(), Origin: o.Visits.First(ToOrigin), reached: o.Reached(), Page: o.Visits.First(ByChrome).Page}
	f.leak = o.Visits.First(o.IsLeak)
	if f.reached {
		f.pageRead = f.Page != nil && f.Page.Trouble == nil && f.Page.Document != nil && f.Page.Document.IsPage()
	}
	if first := o.Visits.First(ByCheck, ToUnused); o.gotSameURL(first) {
		f.fresh = first.Response
	}
	if f.reached || f.leak.Made() {
		f.decorated = o.Visits.firstPreferringPage(ByCheck, GotEntry, o.gotSameURL).Response
	}
	f.site = catalog.Site{Project: o.Project, Seen: f.seenStack()}
	return f
}

func (f facts) originDecorated() bool { return GotEntry(f.Origin) }

// via says where an answer was seen, unless that was at the page itself as usual.
func (f facts) via(response *probe.Response) string {
	switch visit := f.Visits.First(func(v Visit) bool { return v.Response == response }); {
	case f.Asked.PeopleOnly:
		return "" // there the unused URL is the rule
	case ToUnused(visit):
		return " (under an unused URL)"
	case f.Page != nil && f.Visits.After(f.Page.Document).indexOf(response) >= 0:
		return " (at " + probe.SentPath(response.URL) + ", after Chrome's visit)"
	default:
		return ""
	}
}

// leftOutByNoDeep gives a doubt that only --no-deep caused its fix, and marks it as no news of the site.
func (f facts) leftOutByNoDeep(doubt report.Finding) report.Finding {
	if f.Asked.NoDeep {
		doubt.Untested, doubt.Fix.Text = true, "Leave out --no-deep, so that the check also asks as a desktop browser, and for a URL that no cache has seen."
	}
	return doubt
}
