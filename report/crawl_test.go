package report_test

import (
	"strings"
	"testing"

	"botscent/report"
	"botscent/report/actions"
	"botscent/report/junit"
	"botscent/report/markdown"
	"botscent/report/text"
)

func TestEveryViewSaysThatACrawlWasCutShort(t *testing.T) {
	for _, complete := range []bool{true, false} {
		crawl := report.Result{Crawled: report.Crawled{Coverage: report.Coverage{Complete: complete}}}
		crawl.Pages, crawl.Notes = []report.CrawledPage{{URL: "http://shop.example/", Verdict: report.Installed}}, []string{"A reason."}
		result := crawl.ConcludedCrawl(nil)
		sites := []report.Site{{Name: "shop", Result: result}}
		var xml strings.Builder
		if err := junit.Write(&xml, sites); err != nil || !strings.Contains(xml.String(), "A reason.") {
			t.Errorf("got %s, %v", &xml, err)
		}
		for view, shown := range map[string]string{
			"text": text.Result(result, text.Style{}), "block": markdown.Block(result), "step summary": actions.StepSummary(result), "annotations": actions.Annotations(result, ""),
			"JUnit": xml.String(), "sweep": text.Sweep(report.Sweep{}.Concluded(sites), text.Style{}),
		} {
			if strings.Contains(shown, "cut short") == complete || strings.Contains(shown, "on 0 of") {
				t.Errorf("the %s of a crawl with complete %t:\n%s", view, complete, shown)
			}
		}
	}
}

func TestCrawlThatMissedPagesIsUnverified(t *testing.T) {
	for _, c := range []struct {
		page    report.Verdict
		summary report.Coverage
		want    report.Verdict
	}{
		{report.Installed, report.Coverage{Complete: true}, report.Installed},
		{report.Installed, report.Coverage{Sampled: true}, report.Installed},
		{report.Installed, report.Coverage{}, report.Unverified},
		{report.Unverified, report.Coverage{Sampled: true}, report.Unverified},
		{report.Broken, report.Coverage{}, report.Broken},
	} {
		if got := (report.Result{Crawled: report.Crawled{Pages: report.Pages{{Verdict: c.page}}, Coverage: c.summary}}).ConcludedCrawl(nil); got.Verdict != c.want || got.Exit != c.want.Exit() {
			t.Errorf("a page that is %s, with %+v: got %s and exit %d", c.page, c.summary, got.Verdict, got.Exit)
		}
	}
}
