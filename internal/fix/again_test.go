package fix

import (
	"testing"

	"botscent/browser"
	"botscent/internal/checks"
	"botscent/report"
)

func TestRemedyIsFixedOnlyOnceTheSiteShowsAllOfIt(t *testing.T) {
	asBuilt := func(*checks.Observations) {}
	guardOpen := func(o *checks.Observations) {
		o.Asked.Guarded = []string{"/admin"}
		o.Visits = append(o.Visits, checks.Visit{Request: checks.Request{As: checks.AsDesktop, At: checks.AtGuard, URL: o.PageVisit().URL, Guarded: "/admin"}, Visit: o.PageVisit().Visit})
	}
	pageHalfRuns := func(o *checks.Observations) {
		o.Visits.First(checks.ByChrome).Page.Instance = &browser.Instance{Diagnostics: &browser.Diagnostics{Started: true}}
	}
	for _, c := range []struct {
		name, project string
		site          func(*checks.Observations)
		want          report.RepairState
	}{
		{"an install that is not built", "next-16", asBuilt, report.Applied},
		{"an install that is", "next-16", pageHalfRuns, report.Fixed},
		{"a guard that is still open", "replaced-with-options", guardOpen, report.Applied},
		{"a guard that was not tried", "replaced-with-options", asBuilt, report.Fixed},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := fromArchive(t, "testdata/projects/"+c.project+".txtar")
			run := w.run(false)
			run.Mend(t.Context(), w.seen(), checks.Selection{})
			after := w.seen()
			c.site(&after)
			run.settle(t.Context(), after, checks.Selection{})
			if got := run.Repairs()[0]; got.State != c.want {
				t.Errorf("%s is %s, want %s", got.Code, got.State, c.want)
			}
		})
	}
}
