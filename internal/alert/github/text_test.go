package github

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"botscent/report"
)

func render(t *testing.T, markdown string) string {
	t.Helper()
	var out strings.Builder
	asGitHub := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := asGitHub.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSiteTextStaysText(t *testing.T) {
	const hostile = "@team #12 --> <img src=x> [a](https://a.example/) | *b* https://b.example/ " + storedReport
	check := report.NewCheck(report.CSP, report.Finding{
		Outcome: report.Fail, Code: "blocked", Observed: hostile, Cause: hostile, Detail: "the page's own words", Fix: report.Advice{Text: "reach 10.1.2.3 from /home/me/app", Blocks: []report.CodeBlock{{Lines: []string{storedReport, "```", "curl 10.1.2.3"}}}},
	})
	f := newFixture(t)
	f.sweep(site(hostile, check))
	check.Code = "other"
	check = report.NewCheck(check.ID, check.Finding)
	f.sweep(site(hostile, check))
	f.sweep(site(hostile, report.NewCheck(report.CSP, report.Finding{Outcome: report.Pass, Observed: hostile})))
	if issues := f.Issues(); len(issues) != 2 || !issues[0].Closed || len(issues[0].Comments) != 2 {
		t.Fatalf("the text confused the markers: %v", issues)
	}
	filed := f.Issues()[0]
	published := []string{strings.ReplaceAll(filed.Title, "<", "&lt;"), f.lastReport(), filed.Body, filed.Comments[0].Body, filed.Comments[1].Body}
	for i, text := range published {
		forbidden := []string{"@team", "#12", "own words", "10.1.2.3", "/home/me"}
		if i > 0 { // a title is not Markdown
			text, forbidden = render(t, text), append(forbidden, "<img", "<a ", "<em>", storedReport)
		}
		for _, part := range forbidden {
			if strings.Contains(text, part) {
				t.Errorf("%q is in:\n%s", part, text)
			}
		}
	}
}

func TestLongestSiteFits(t *testing.T) {
	long := strings.Repeat("@", 300)
	var checks []report.Check
	for _, id := range report.IDs()[2:] {
		checks = append(checks, report.NewCheck(id, report.Finding{Outcome: report.Fail, Code: "long", Observed: strings.Repeat(long, 3), Fix: report.Advice{Text: "what to do"}}))
	}
	f := newFixture(t)
	f.sweep(site(long[:200], checks...))
	if open := f.Open(driftTitleHead); len(open) != len(checks) {
		t.Fatalf("%d issues, want %d: %s", len(open), len(checks), f.log.String())
	}
	wantIn(t, f.Issues()[0].Title, "… · entry")
	wantIn(t, f.Issues()[0].Body, "what to do", "did not fit")
}

func TestThousandsOfSitesMakeOneComment(t *testing.T) {
	for pattern, allNamed := range map[string]bool{"site-%d": true, "https://customer-%d.example/a/long/path": false} {
		var sites []report.Site
		for i := range 4999 {
			sites = append(sites, healthy(fmt.Sprintf(pattern, i)))
		}
		f := newFixture(t)
		f.sweep(append(sites, broken("last"))...)
		f.wantComments(2, 1)
		posted := f.lastReport()
		wantIn(t, posted, "4999 of 5000 healthy", "| last | broken | `no-store` fails #1 (new) |")
		if allNamed {
			wantIn(t, posted, "**installed:** site-0, ", ", site-4998\n")
		} else {
			wantIn(t, posted, fmt.Sprintf("%d more sites did not fit", 4999-strings.Count(posted, "customer-")))
		}
	}
}
