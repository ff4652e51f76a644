package report

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"botscent/internal/base/testkit"
)

var ranAt = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)

func sample(checks ...Check) Result {
	return Result{
		Version: "1.2.3", URL: "https://shop.example/", RanAt: ranAt, Summary: Summary{Duration: 0.412}, Head: strings.Repeat("c0ffee00", 5),
		Evidence: Evidence{
			Platform: "linux/amd64", Browser: "Chrome/156.0.8078.73", Stack: []string{"Next.js", "nginx"}, Adapters: []string{"botscent/next"},
			Visits: []EvidenceVisit{
				{
					Visitor: AsOwn, Target: AtPage, Answer: Answer{Status: 200, Redirects: 1, Entries: []SeenEntry{{Value: "1;botscent-check;1;a"}},
						OtherMetrics: 2, NoStore: true, CacheSigns: []CacheSign{{Header: "Age", Value: "3"}}},
				},
				{Visitor: AsOwn, Target: AtOrigin},
			},
		},
	}.Concluded(WholeInstall, checks)
}

func installedSample() Result {
	return sample(
		NewCheck(ServerHalf, Finding{Outcome: Pass, Observed: "the entry names botscent-check"}),
		NewCheck(PageScript, Finding{Outcome: Skipped, Observed: "no browser", Fix: Advice{Text: "Install one."}}),
		NewCheck(Probes, Finding{Outcome: Skipped, Observed: "no browser", Fix: Advice{Text: "Install one."}}),
	)
}

func brokenSample() Result {
	return sample(
		NewCheck(Reachable, Finding{Outcome: Pass, Observed: "200 OK at http://192.0.2.1/, after 1 redirect"}),
		NewCheck(ServerHalf, Finding{Outcome: Unknown, Code: "no-entry", Observed: "no entry", Cause: "The transport is off.", Fix: Advice{Text: "Turn it on, if no shared cache stores the HTML of this site."}}),
		NewCheck(PageScript, Finding{Outcome: Fail, Code: "page-half-page-error", Observed: "no page half", Detail: "<b>100%</b> 日本語のエラーメッセージはとても長いので折り返されます", Cause: "A script threw.", Fix: Advice{Text: "Fix it."}}),
		NewCheck(Adapters, Finding{
			Outcome: Fail, Code: "proxy-replaced", Observed: "apps/a,b/proxy.ts was replaced", Cause: "Its code no longer runs.", Fix: Advice{Text: "Wrap it:", Blocks: []CodeBlock{{Lines: []string{"import { withBotscent } from 'botscent/next'", "export const proxy = withBotscent(guard)"}}}}, HarmsPeople: true, Location: Location{"a,b/proxy.ts", 3},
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
	return written(t, func(w io.Writer) error { return WriteJSON(w, document) })
}

func TestGolden(t *testing.T) {
	broken, chosen := brokenSample(), installedSample()
	chosen = chosen.Concluded(ChosenChecks, chosen.Checks)
	sites := []Site{{"shop", installedSample()}, {"blog", broken}, {"old", Result{Version: "1.2.3", URL: "https://old.example/", RanAt: ranAt}.Concluded(Paused, nil)}}
	sweep := Sweep{Version: "1.2.3", RanAt: ranAt, Summary: SweepSummary{Duration: 1}}.Concluded(sites)
	for name, got := range map[string]string{
		"installed.txt":   installedSample().Text(Style{}),
		"chosen.txt":      chosen.Text(Style{}),
		"broken.txt":      broken.Text(Style{}),
		"terminal.txt":    strings.ReplaceAll(broken.Text(Style{Width: 60, Colour: true}), "\x1b", "␛"),
		"broken.json":     asJSON(t, broken),
		"block.md":        broken.Block(),
		"summary.md":      broken.StepSummary(),
		"annotations.txt": broken.Annotations("apps"),
		"sweep.txt":       sweep.Text(Style{}),
		"sweep.json":      asJSON(t, sweep),
		"junit.xml":       written(t, func(w io.Writer) error { return WriteJUnit(w, sites) }),
	} {
		testkit.Golden(t, filepath.Join("..", "testdata", "golden", name), got)
	}
}
