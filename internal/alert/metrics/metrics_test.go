package metrics

import (
	"slices"
	"strings"
	"testing"
	"time"

	"botscent/internal/alert"
	"botscent/report"
)

func sweepOf(listed []string, sites ...report.Site) alert.Run {
	run := alert.Run{Listed: map[string]alert.Rules{}, Sweep: report.Sweep{RanAt: time.Unix(1900000000, 0), Sites: sites, Summary: report.SweepSummary{Duration: 1.25}}}
	for _, name := range listed {
		run.Listed[name] = alert.Rules{}
	}
	return run
}

func series(text string) []string {
	return slices.DeleteFunc(strings.Split(strings.TrimSpace(text), "\n"), func(line string) bool { return strings.HasPrefix(line, "#") })
}

func TestEverySeries(t *testing.T) {
	shop := report.Site{Name: `a "b" \c`, Result: report.Result{Verdict: report.Broken, Checks: []report.Check{
		{ID: report.ServerHalf, Finding: report.Finding{Outcome: report.Pass}},
		{ID: report.NoStore, Finding: report.Finding{Outcome: report.Fail}},
		{ID: report.Person, Finding: report.Finding{Outcome: report.Fail, Accepted: true}},
		{ID: report.Cache, Finding: report.Finding{Outcome: report.Unknown}},
		{ID: report.PageScript, Finding: report.Finding{Outcome: report.Skipped}},
	}}}
	got := strings.Join(series(text(sweepOf(nil, shop, report.Site{Name: "old", Result: report.Result{Verdict: report.NotGraded}}), "")), "\n")
	const want = `botscent_verdict{site="a \"b\" \\c",verdict="installed"} 0
botscent_verdict{site="a \"b\" \\c",verdict="broken"} 1
botscent_verdict{site="a \"b\" \\c",verdict="unverified"} 0
botscent_verdict{site="a \"b\" \\c",verdict="not-graded"} 0
botscent_verdict{site="old",verdict="installed"} 0
botscent_verdict{site="old",verdict="broken"} 0
botscent_verdict{site="old",verdict="unverified"} 0
botscent_verdict{site="old",verdict="not-graded"} 1
botscent_check_failed{check="server-half",site="a \"b\" \\c"} 0
botscent_check_failed{check="no-store",site="a \"b\" \\c"} 1
botscent_check_failed{check="person",site="a \"b\" \\c"} 0
botscent_check_failed{check="cache",site="a \"b\" \\c"} 0
botscent_half_confirmed{half="server",site="a \"b\" \\c"} 1
botscent_half_confirmed{half="page",site="a \"b\" \\c"} 0
botscent_last_run_timestamp_seconds 1900000000
botscent_run_duration_seconds 1.25`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestARunOfOneSiteKeepsTheOthersThatAreListed(t *testing.T) {
	site := func(name string, verdict report.Verdict) report.Site {
		return report.Site{Name: name, Result: report.Result{Verdict: verdict}}
	}
	const odd = `{site="a"}`
	earlier := text(sweepOf(nil, site("a", report.Broken), site(odd, report.Broken), site("gone", report.Broken)), "")
	got := text(sweepOf([]string{"a", odd}, site("a", report.Installed)), earlier)
	if want := text(sweepOf(nil, site("a", report.Installed), site(odd, report.Broken)), ""); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
