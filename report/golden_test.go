package report

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var ranAt = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)

func sample(checks ...Check) Result {
	result := Result{
		Version: "1.2.3", URL: "https://shop.example/", Checks: checks, RanAt: ranAt, Duration: 412 * time.Millisecond, Head: strings.Repeat("c0ffee00", 5),
		Evidence: Evidence{
			Platform: "linux/amd64", Browser: "Chrome/156.0.8078.73", Stack: []string{"Next.js", "nginx"}, Adapters: []string{"botscent/next"},
			Hops: []Hop{{"own", 200, 1, []string{"1;botscent-check;1;a"}, 2, true, []string{"Age: 3"}}, {Name: "origin"}},
		},
	}
	result.Verdict, result.Exit = Judge(checks)
	return result
}

func installedSample() Result {
	return sample(
		Check{ID: ServerHalf, Outcome: Pass, Observed: "the entry names botscent-check"},
		Check{ID: PageScript, Outcome: Skipped, Observed: "no browser", Fix: "Install one."},
		Check{ID: Probes, Outcome: Skipped, Observed: "no browser", Fix: "Install one."},
	)
}

func brokenSample() Result {
	return sample(
		Check{ID: Reachable, Outcome: Pass, Observed: "200 OK at http://192.0.2.1/, after 1 redirect"},
		Check{ID: ServerHalf, Outcome: Unknown, Code: "no-entry", Observed: "no entry", Cause: "The transport is off.", Fix: "Turn it on, if no shared cache stores the HTML of this site."},
		Check{ID: PageScript, Outcome: Fail, Code: "page-half-page-error", Observed: "no page half", Detail: "<b>100%</b> 日本語のエラーメッセージはとても長いので折り返されます", Cause: "A script threw.", Fix: "Fix it."},
		Check{
			ID: Adapters, Outcome: Fail, Code: "proxy-replaced", Observed: "apps/a,b/proxy.ts was replaced", Cause: "Its code no longer runs.", Fix: "Wrap it:",
			Snippet: []string{"import { withBotscent } from 'botscent/next'", "export const proxy = withBotscent(guard)"}, HarmsPeople: true, Location: Location{"a,b/proxy.ts", 3},
		},
	)
}

func written(t interface{ Fatal(...any) }, write func(io.Writer) error) string {
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	broken, chosen := brokenSample(), installedSample()
	chosen.Verdict, chosen.Exit = "", JudgeChosen(chosen.Checks)
	sites := []Site{{"shop", installedSample()}, {"blog", broken}, {"old", Result{Version: "1.2.3", URL: "https://old.example/", Verdict: NotGraded, RanAt: ranAt}}}
	sweep := Sweep{Version: "1.2.3", Sites: sites, RanAt: ranAt, Duration: time.Second, Exit: JudgeSites(sites)}
	for name, got := range map[string]string{
		"installed.txt":   installedSample().Text(Style{}),
		"chosen.txt":      chosen.Text(Style{}),
		"broken.txt":      broken.Text(Style{}),
		"terminal.txt":    strings.ReplaceAll(broken.Text(Style{Width: 60, Colour: true}), "\x1b", "␛"),
		"broken.json":     written(t, func(w io.Writer) error { return broken.WriteJSON(w, false) }),
		"block.md":        broken.Block(),
		"summary.md":      broken.StepSummary(),
		"annotations.txt": broken.Annotations("apps"),
		"sweep.txt":       sweep.Text(Style{}),
		"sweep.json":      written(t, sweep.WriteJSON),
		"junit.xml":       written(t, func(w io.Writer) error { return WriteJUnit(w, sites) }),
	} {
		path := filepath.Join("..", "testdata", "golden", name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(path); got != string(want) {
			t.Errorf("%s differs; if that is meant, run go test ./report -update\n%s", name, got)
		}
	}
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		server, page, other Outcome
		verdict             Verdict
		exit, chosen        ExitCode
	}{
		{Pass, Pass, Pass, Installed, 0, 0},
		{Pass, Skipped, Unknown, Installed, 0, 2},
		{Unknown, Pass, Pass, Installed, 0, 2},
		{Unknown, Skipped, Pass, Unverified, 2, 2},
		{Pass, Pass, Fail, Broken, 1, 1},
	} {
		checks := []Check{{ID: ServerHalf, Outcome: c.server}, {ID: PageScript, Outcome: c.page}, {ID: Cache, Outcome: c.other}}
		if verdict, exit := Judge(checks); verdict != c.verdict || exit != c.exit || JudgeChosen(checks) != c.chosen {
			t.Errorf("%+v: got %s, %d, and %d when chosen", c, verdict, exit, JudgeChosen(checks))
		}
	}
}
