package history

import (
	"slices"

	"botscent/report"
)

// Settled reports whether a later result has tested an earlier problem's subject again, and shows it to be over.
// A site that was not reached, an unknown, a flag that left it out, another guarded path and a crawl that did not get
// to the page settle nothing. It reads the problem's ID, Code, Subject, Basis and Pages, of which all but ID may be empty.
func Settled(earlier report.Problem, later report.Result) bool {
	now, was, places := latestOf(later), markOf(earlier.Finding), placesOf(earlier, later)
	was.Outcome = report.Fail
	half := report.ServerHalf
	if earlier.ID.IsOfBrowser() {
		half = report.PageScript
	}
	// With nothing left to test a problem is over, unless its half is gone and nobody has accepted that.
	halfIsLost := later.Half(half) != report.Confirmed && !later.Check(half).Accepted
	for _, at := range places {
		again := now.again(&sighting{ID: earlier.ID, Guard: at.guard}, at.page)
		if again == nil {
			noLongerFound := at.page != "" && isWholeCrawl(later) && now.urls[at.page] == ""
			if !now.gone[at.page] && !noLongerFound {
				return false
			}
		} else if !again.couldSee(was) || halfIsLost && again.Marks[0].seen() == report.Skipped || slices.ContainsFunc(again.Marks, was.mayLiveOnAs) {
			return false
		}
	}
	return len(places) > 0
}

// place is a page of a crawl, a guarded path, or neither.
type place struct{ page, guard string }

// placesOf returns all that the later run must have tested.
func placesOf(earlier report.Problem, later report.Result) (places []place) {
	switch {
	case earlier.Code == report.GuardOpen && earlier.Subject == "": // any of the paths may be the one
		for _, guard := range later.Check(report.Adapters).Subjects {
			places = append(places, place{guard: guard})
		}
	case earlier.ID != report.Adapters && len(earlier.Pages) > 0:
		for _, page := range earlier.Pages {
			places = append(places, place{page: report.PathOf(page)})
		}
	default:
		places = append(places, place{guard: report.SitePath(earlier.Subject)})
	}
	return places
}

// mayLiveOnAs reports whether a later mark is this failure again, or a doubt about its subject.
func (m mark) mayLiveOnAs(later mark) bool {
	sameSubject := later.Subject == m.Subject || later.Subject == "" || m.Subject == "" && (later.Code == m.Code || m.Needs == nil)
	return sameSubject && (later.seen() == report.Unknown || later.seen() == report.Fail && (later.Code == m.Code || m.Code == ""))
}
