package webpage

import (
	"io"
	"strings"
	"testing"

	"botscent/report"
)

func TestTheOpeningTellsOfAcceptedFailures(t *testing.T) {
	leak := report.Finding{Outcome: report.Fail, Code: report.CacheLeak, HarmsPeople: true, Accepted: true}
	for verdict, half := range map[report.Verdict]report.Outcome{report.Installed: report.Pass, report.Unverified: report.Skipped} {
		checks := []report.Check{report.NewCheck(report.ServerHalf, report.Finding{Outcome: half}), report.NewCheck(report.Cache, leak)}
		result := report.Result{}.Concluded(report.WholeInstall, checks)
		crawl := report.Crawl{Summary: report.CrawlSummary{Complete: true}, Result: report.Result{Crawled: report.Crawled{
			Pages:    []report.CrawledPage{{URL: "https://shop.example/", Verdict: verdict}},
			Problems: []report.Problem{{ID: report.Cache, Finding: leak, Pages: []string{"https://shop.example/"}}},
		}}}.Concluded(checks[:1])
		sweep := report.Sweep{}.Concluded([]report.Site{{Name: "shop", Result: result}})
		for kind, write := range map[string]func(io.Writer) error{
			"check": func(w io.Writer) error { return Check(w, result) },
			"crawl": func(w io.Writer) error { return Crawl(w, crawl) },
			"sweep": func(w io.Writer) error { return Sweep(w, sweep, true) },
		} {
			_, text := skeleton(t, write)
			for words, want := range map[string]bool{
				", with 1 known fault": true, "is not fixed. This affects visitors: a cache gives": true, "No fault": false, "nothing needs doing": false,
			} {
				if strings.Contains(text, words) != want {
					t.Errorf("%s, %s: %q is there: %t", kind, verdict, words, !want)
				}
			}
		}
	}
}

func TestSectionsMarkAnAcceptedFailureAsTheLegendSays(t *testing.T) {
	crawl := report.Crawl{Result: report.Result{
		Crawled: report.Crawled{Pages: []report.CrawledPage{{URL: "https://shop.example/", Outcomes: map[report.ID]report.Outcome{report.Reachable: report.Fail}}}},
		Checks:  []report.Check{report.NewCheck(report.Reachable, report.Finding{Outcome: report.Fail, Accepted: true})},
	}}
	if got, want := sectionGrid(crawl).Open[0].Cells[0], (cell{report.Skipped, "fail on 1 of 1, accepted"}); got != want {
		t.Errorf("got %+v", got)
	}
}
