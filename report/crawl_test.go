package report

import (
	"strings"
	"testing"
)

func TestEveryViewSaysThatACrawlWasCutShort(t *testing.T) {
	for _, complete := range []bool{true, false} {
		crawl := Crawl{Pages: []CrawledPage{{URL: "http://shop.example/", Verdict: Installed}}, Notes: []string{"A reason."}, Summary: CrawlSummary{Complete: complete}}.Concluded(nil)
		result := crawl.AsResult()
		sites := []Site{{Name: "shop", Result: result}}
		var junit strings.Builder
		if err := WriteJUnit(&junit, sites); err != nil || !strings.Contains(junit.String(), "A reason.") {
			t.Errorf("got %s, %v", &junit, err)
		}
		for view, text := range map[string]string{
			"text": crawl.Text(Style{}), "block": crawl.Block(), "step summary": crawl.StepSummary(), "annotations": result.Annotations(""),
			"JUnit": junit.String(), "sweep": Sweep{}.Concluded(sites).Text(Style{}),
		} {
			if strings.Contains(text, "cut short") == complete {
				t.Errorf("the %s of a crawl with complete %t:\n%s", view, complete, text)
			}
		}
	}
}

func TestCrawlThatMissedPagesIsUnverified(t *testing.T) {
	for _, c := range []struct {
		page    Verdict
		summary CrawlSummary
		want    Verdict
	}{
		{Installed, CrawlSummary{Complete: true}, Installed},
		{Installed, CrawlSummary{Sampled: true}, Installed},
		{Installed, CrawlSummary{}, Unverified},
		{Unverified, CrawlSummary{Sampled: true}, Unverified},
		{Broken, CrawlSummary{}, Broken},
	} {
		if got := (Crawl{Pages: []CrawledPage{{Verdict: c.page}}, Summary: c.summary}).Concluded(nil); got.Verdict != c.want || got.Exit != c.want.Exit() {
			t.Errorf("a page that is %s, with %+v: got %s and exit %d", c.page, c.summary, got.Verdict, got.Exit)
		}
	}
}
