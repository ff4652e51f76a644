package text

import (
	"fmt"
	"strings"
	"testing"

	"botscent/report"
)

func resultOf(checks ...report.Check) report.Result {
	return report.Result{}.Concluded(report.WholeInstall, checks)
}

func TestWhatTheTextSaysAndHowOften(t *testing.T) {
	lost := func(fix string) report.Check {
		return report.NewCheck(report.NoStore, report.Finding{Outcome: report.Fail, Code: "a", Observed: "no-cache", Cause: "A rule.", Fix: report.Advice{Text: fix}})
	}
	var sites []report.Site
	for i, fix := range []string{"In nginx.", "In Varnish.", "In nginx."} {
		sites = append(sites, report.Site{Name: fmt.Sprint("s", i), Result: resultOf(lost(fix))})
	}
	sweep := Sweep(report.Sweep{}.Concluded(sites), Style{})
	paused := Sweep(report.Sweep{}.Concluded([]report.Site{{Result: report.Result{}.Concluded(report.Paused, nil)}}), Style{})

	harmless := report.NewCheck(report.Stack, report.Finding{Outcome: report.Unknown, Code: "b", Cause: "No mark.", AsksNothing: true})
	doubt := report.NewCheck(report.Adapters, report.Finding{Outcome: report.Unknown, Code: "c", Fix: report.Advice{Blocks: []report.CodeBlock{
		{Shell: true, Lines: []string{"git show"}}, {File: "proxy.ts", Lines: []string{"export"}},
	}}})
	doubts := resultOf(harmless, doubt)
	doubts.Evidence.Clock = &report.Clock{WaitedFor: []string{"a WebSocket"}}
	check := Result(doubts, Style{})
	for _, c := range []struct {
		text, words string
		times       int
	}{
		{sweep, "3 sites: s0, s1, s2", 1}, {sweep, "cause:  A rule.", 1}, {sweep, "s0, s2: In nginx.", 1}, {sweep, "s1: In Varnish.", 1}, {sweep, "botscent explain a", 1},
		{paused, "No site was checked", 1},
		{check, "No mark.", 0}, {check, "botscent explain b", 1}, {check, "first", 0}, {check, "In a terminal:", 1}, {check, "In proxy.ts:", 1}, {check, "a WebSocket", 1},
	} {
		if strings.Count(c.text, c.words) != c.times {
			t.Errorf("want %q %d times in:\n%s", c.words, c.times, c.text)
		}
	}
}
