package report_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"time"

	"botscent/report"
	"botscent/report/actions"
	"botscent/report/junit"
	"botscent/report/markdown"
	"botscent/report/text"

	"botscent/internal/base/testkit"
)

var ranAt = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)

func sample(checks ...report.Check) report.Result {
	return report.Result{
		Version: "1.2.3", URL: "https://shop.example/", RanAt: ranAt, Summary: report.Summary{Duration: 0.412}, Head: strings.Repeat("c0ffee00", 5),
		Evidence: report.Evidence{
			Platform: "linux/amd64", Browser: "Chrome/156.0.8078.73", Stack: []string{"Next.js", "nginx"}, Adapters: []string{"botscent/next"},
		},
		Visits: []report.Visit{
			{As: report.AsCheck, Step: "pair", Path: "/", Answer: report.Answer{
				Status: 200, Redirects: 1, Entries: []report.SeenEntry{{Value: "1;botscent-check;1;a"}}, OtherMetrics: 2, NoStore: true, CacheSigns: []report.CacheSign{{Header: "Age", Value: "3"}},
			}},
			{As: report.AsCheck, Step: "origin", Path: "/", Unused: true, Origin: true},
		},
	}.Concluded(report.WholeInstall, checks)
}

func installedSample() report.Result {
	return sample(
		report.NewCheck(report.ServerHalf, report.Finding{Outcome: report.Pass, Observed: "the entry names botscent-check"}),
		report.NewCheck(report.PageScript, report.Finding{Outcome: report.Skipped, Observed: "no browser", Fix: report.Advice{Text: "Install one."}}),
		report.NewCheck(report.Probes, report.Finding{Outcome: report.Skipped, Observed: "no browser", Fix: report.Advice{Text: "Install one."}}),
	)
}

func brokenSample() report.Result {
	return sample(
		report.NewCheck(report.Reachable, report.Finding{Outcome: report.Pass, Observed: "200 OK at http://192.0.2.1/, after 1 redirect"}),
		report.NewCheck(report.ServerHalf, report.Finding{Outcome: report.Unknown, Code: "no-entry", Observed: "no entry", Cause: "The transport is off.", Fix: report.Advice{Text: "Turn it on, if no shared cache stores the HTML of this site."}}),
		report.NewCheck(report.PageScript, report.Finding{Outcome: report.Fail, Code: "page-half-page-error", Observed: "no page half", Detail: "<b>100%</b> 日本語のエラーメッセージはとても長いので折り返されます", Cause: "A script threw.", Fix: report.Advice{Text: "Fix it."}}),
		report.NewCheck(report.Adapters, report.Finding{
			Outcome: report.Fail, Code: "proxy-replaced", Observed: "apps/a,b/proxy.ts was replaced", Cause: "Its code no longer runs.", Fix: report.Advice{Text: "Wrap it:", Blocks: []report.CodeBlock{{Lines: []string{"import { withBotscent } from 'botscent/next'", "export const proxy = withBotscent(guard)"}}}}, HarmsPeople: true, Location: report.Location{File: "a,b/proxy.ts", Line: 3},
		}),
	)
}

func written(t interface{ Fatal(...any) }, write func(io.Writer) error) string {
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func asJSON[Document any](t interface{ Fatal(...any) }, document Document) string {
	return written(t, func(w io.Writer) error { return report.WriteJSON(w, document) })
}

func TestGolden(t *testing.T) {
	broken, chosen := brokenSample(), installedSample()
	chosen = chosen.Concluded(report.ChosenChecks, chosen.Checks)
	sites := []report.Site{{Name: "shop", Result: installedSample()}, {Name: "blog", Result: broken}, {Name: "old", Result: report.Result{Version: "1.2.3", URL: "https://old.example/", RanAt: ranAt}.Concluded(report.Paused, nil)}}
	sweep := report.Sweep{Version: "1.2.3", RanAt: ranAt, Summary: report.SweepSummary{Duration: 1}}.Concluded(sites)
	for name, got := range map[string]string{
		"installed.txt":   text.Result(installedSample(), text.Style{}),
		"chosen.txt":      text.Result(chosen, text.Style{}),
		"broken.txt":      text.Result(broken, text.Style{}),
		"terminal.txt":    strings.ReplaceAll(text.Result(broken, text.Style{Width: 60, Colour: true}), "\x1b", "␛"),
		"broken.json":     asJSON(t, broken),
		"block.md":        markdown.Block(broken),
		"summary.md":      actions.StepSummary(broken),
		"annotations.txt": actions.Annotations(broken, "apps"),
		"sweep.txt":       text.Sweep(sweep, text.Style{}),
		"sweep.json":      asJSON(t, sweep),
		"junit.xml":       written(t, func(w io.Writer) error { return junit.Write(w, sites) }),
	} {
		testkit.Golden(t, filepath.Join("..", "testdata", "golden", name), got)
	}
}
