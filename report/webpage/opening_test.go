package webpage

import (
	"io"
	"slices"
	"strings"
	"testing"

	"botscent/report"
)

var (
	passing  = report.Finding{Outcome: report.Pass}
	failing  = report.Finding{Outcome: report.Fail, Code: "a", Consequence: "Its own consequence."}
	harmless = report.Finding{Outcome: report.Unknown, Code: "b", AsksNothing: true}
)

// resultOf has both halves confirmed, unless the checks say otherwise.
func resultOf(checks ...report.Check) report.Result {
	for _, id := range report.HalfIDs() {
		if !slices.ContainsFunc(checks, func(c report.Check) bool { return c.ID == id }) {
			checks = append(checks, report.NewCheck(id, passing))
		}
	}
	return report.Result{Version: "1", URL: "https://shop.example/"}.Concluded(report.WholeInstall, checks)
}

// crawlOf has three pages, of which the two under /docs have this finding.
func crawlOf(complete bool, id report.ID, finding report.Finding) report.Result {
	crawl := resultOf()
	crawl.Coverage.Complete = complete
	problem := report.Problem{ID: id, Finding: finding}
	for _, path := range []string{"", "docs/a", "docs/b"} {
		own := resultOf()
		if path != "" {
			own, problem.Pages = resultOf(report.NewCheck(id, finding)), append(problem.Pages, crawl.URL+path)
		}
		page := report.CrawledPage{URL: crawl.URL + path, Verdict: own.Verdict, Outcomes: map[report.ID]report.Outcome{}}
		for _, check := range own.Checks {
			page.Outcomes[check.ID] = check.Outcome
		}
		crawl.Pages = append(crawl.Pages, page)
	}
	if finding.IsProblem() {
		crawl.Problems = []report.Problem{problem}
	}
	return crawl.ConcludedCrawl(crawl.Checks)
}

func TestTheOpeningIsTrueOfItsResult(t *testing.T) {
	with := func(result report.Result, change func(*report.Result)) report.Result {
		change(&result)
		return result
	}
	repaired := func(state report.RepairState, id report.ID) func(*report.Result) {
		return func(r *report.Result) { r.Remedies = []report.Repair{{ID: id, Code: "a", State: state}} }
	}
	known := report.Finding{Outcome: report.Fail, Code: "a", Consequence: "People suffer.", HarmsPeople: true, Accepted: true}
	sampled := func(r *report.Result) { r.CutShort = true }
	for says, c := range map[string]struct {
		result   report.Result
		tone     report.Outcome
		allClear bool
	}{
		"Botscent is working":                        {resultOf(report.NewCheck(report.Stack, harmless)), report.Pass, true},
		"Botscent is working in the browser":         {resultOf(report.NewCheck(report.ServerHalf, harmless)), report.Pass, true},
		"Botscent is working on the server":          {resultOf(report.NewCheck(report.PageScript, report.Finding{Outcome: report.Skipped, Untested: true})), report.Pass, false},
		"Its own consequence.":                       {resultOf(report.NewCheck(report.NoStore, failing)), report.Fail, false},
		"leads to /café":                             {with(resultOf(), func(r *report.Result) { r.FinalURL = r.URL + "caf%C3%A9" }), report.Pass, true},
		"made in the project, and not deployed yet":  {with(resultOf(), repaired(report.Fixed, report.Adapters)), report.Unknown, false},
		"a repair waits to be deployed":              {with(resultOf(), repaired(report.Fixed, report.Adapters)), report.Unknown, false},
		"Deploy, and check again":                    {with(resultOf(report.NewCheck(report.PageScript, failing)), repaired(report.Applied, report.PageScript)), report.Fail, false},
		"not fixed. This affects visitors. People s": {resultOf(report.NewCheck(report.Cache, known)), report.Skipped, false},
		"with 1 known fault":                         {crawlOf(true, report.Cache, known), report.Skipped, false},
		"broken on 2 of 3 pages":                     {crawlOf(true, report.NoStore, failing), report.Fail, false},
		"but only in part on /docs/*":                {crawlOf(true, report.ServerHalf, harmless), report.Unknown, false},
		"could not be checked in full":               {crawlOf(false, report.Cache, passing), report.Unknown, false},
		"cut short":                                  {with(crawlOf(true, report.Cache, passing), sampled), report.Unknown, false},
		"for /admin failed on": {with(resultOf(), func(r *report.Result) {
			r.Standing = []report.StandingFailure{{ID: report.Adapters, Subject: "/admin"}}
		}), report.Unknown, false},
		"is paused": {report.Result{}.Concluded(report.Paused, nil), report.Skipped, false},
	} {
		_, text := skeleton(t, func(w io.Writer) error { return Result(w, c.result) })
		_, text, _ = strings.Cut(text, "Botscent check")
		if tone := openingOf(c.result).Tone; !strings.Contains(text, says) || tone != c.tone || strings.Contains(text, "nothing needs doing") != c.allClear {
			t.Errorf("want %q with the tone %s, got %s:\n%s", says, c.tone, tone, text)
		}
		sweep := report.Sweep{}.Concluded([]report.Site{{Name: "shop", Result: c.result}})
		if tone := openingOfSweep(sweep, sweep.Problems()).Tone; tone != c.tone {
			t.Errorf("%q: a sweep of that site has the tone %s", says, tone)
		}
	}
}

func TestACellLeadsToTheProblemOfItsOwnRow(t *testing.T) {
	accepted := failing
	accepted.Accepted = true
	for state, c := range map[string]struct {
		id      report.ID
		finding report.Finding
		tone    report.Outcome
	}{
		"2 pages, broken":                          {report.NoStore, failing, report.Fail},
		"2 of 2 pages not confirmed on the server": {report.ServerHalf, harmless, report.Unknown},
		"2 pages, working":                         {report.NoStore, accepted, report.Skipped},
	} {
		rows, column := sectionGrid(crawlOf(true, c.id, c.finding)).Rows, slices.Index(report.IDs(), c.id)
		if docs := rows[0]; docs.Name != "/docs/*" || docs.State != state || docs.Cells[column].Tone != c.tone || docs.Cells[column].Link != "#problem-1" || rows[1].Cells[column].Link != "" {
			t.Errorf("%s: got %+v", state, rows)
		}
	}
}

func TestACheckThatHadNoEntryToReadLeadsToTheLostHalf(t *testing.T) {
	cells := sectionGrid(crawlOf(true, report.ServerHalf, failing)).Rows[0].Cells
	if cell := cells[slices.Index(report.IDs(), report.NoStore)]; cell.Link != "#problem-1" {
		t.Errorf("got %+v", cell)
	}
}

func TestASweepListsEachProblemOnceWithEachSitesOwnFix(t *testing.T) {
	var sites []report.Site
	for name, fix := range []string{"In nginx.", "In Varnish.", "In nginx."} {
		finding := failing
		finding.Fix.Text, finding.Subject = fix, string(rune('x'+name))
		sites = append(sites, report.Site{Name: string(rune('a' + name)), Result: resultOf(report.NewCheck(report.NoStore, finding))})
	}
	cards := cardsOf(report.Sweep{}.Concluded(sites).Problems(), nil)
	if len(cards) != 1 || len(cards[0].Cases()) != 3 || len(cards[0].Advice) != 2 || cards[0].Advice[0].Sites != "a, c" || cards[0].Advice[1].Fix.Text != "In Varnish." {
		t.Errorf("got %+v", cards)
	}
}
