package checks

import (
	"reflect"
	"testing"

	"botscent/projectscan/proxy"
	"botscent/report"
)

func TestAFindingSaysWhatItRestsOn(t *testing.T) {
	decorated := served(ownEntry(), noStoreLine)
	for name, c := range map[string]struct {
		id      report.ID
		seen    Observations
		subject string
		want    report.Basis
	}{
		"the pair alone": {report.ServerHalf, healthy(), "", report.Basis{Visits: []int{0}}},
		"a leak at an unused URL": {report.Cache, healthy(unvisited, own(served()), rehearsed(decorated, served(ownEntry()))), "",
			report.Basis{Visits: []int{1}, Needs: []report.Source{report.FromUnusedURL}}},
		"a hop that strips": {report.ServerHalf, healthy(unvisited, own(served(noStoreLine)), rehearsed(served(noStoreLine)), origin(decorated)), "",
			report.Basis{Visits: []int{0, 3}, Needs: []report.Source{report.FromUnusedURL, report.FromOrigin}}},
		"the expected text":                   {report.Reachable, healthy(asked(func(a *Asked) { a.Expect = "new" })), "", report.Basis{Visits: []int{0}, Needs: []report.Source{report.FromExpect}}},
		"the page half":                       {report.PageScript, healthy(), "", report.Basis{Visits: []int{2}, Needs: []report.Source{report.FromBrowser}}},
		"a cause that the project only names": {report.ServerHalf, healthy(own(served()), importing("botscent/express")), "", report.Basis{Visits: []int{0}}},
		"a file":                              {report.Adapters, healthy(project(proxied(proxy.Replaced))), "proxy.ts", report.Basis{Needs: []report.Source{report.FromProject}}},
	} {
		if got := decide(c.seen, c.id); got.Subject != c.subject || !reflect.DeepEqual(got.Basis, c.want) {
			t.Errorf("%s: got %q on %+v", name, got.Subject, got.Basis)
		}
	}
}
