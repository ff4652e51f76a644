package report_test

import (
	"slices"
	"testing"

	"botscent/report"
	"botscent/report/words"
)

func TestOnlyOutcomesCodesPathsAndVersionsAreChanges(t *testing.T) {
	problem := func(code report.Code, seen string) report.Finding {
		return report.Finding{Outcome: report.Fail, Code: code, Observed: seen}
	}
	with := func(findings ...report.Finding) report.Result {
		return sample(report.NewCheck(report.Adapters, findings...))
	}
	at := func(url, library string) report.Result { return report.Result{FinalURL: url, Library: library} }
	leftOut := report.Finding{Outcome: report.Skipped, Untested: true}
	for _, c := range []struct {
		before, now report.Result
		want        []string
	}{
		{with(problem("a", "old words")), with(problem("a", "new words")), nil},
		{with(report.Finding{Outcome: report.Pass}), with(problem("a", "")), []string{"adapters went from pass to fail (a)"}},
		{with(problem("a", "")), with(problem("b", "")), []string{"adapters went from fail (a) to fail (b)"}},
		{with(problem("a", "")), with(problem("a", ""), problem("b", "")), []string{"adapters went from fail to fail (b)"}},
		{with(report.Finding{Outcome: report.Pass}), with(report.Finding{Outcome: report.Skipped}), []string{"adapters went from pass to skipped"}},
		{with(report.Finding{Outcome: report.Pass}), with(leftOut), nil},
		{with(leftOut), with(problem("a", "")), nil},
		{sample(), with(problem("a", "")), nil},
		{at("https://a.example/en", "1.0.1"), at("https://preview.example/en", ""), nil},
		{at("https://a.example/account", "1.0.1"), at("https://a.example/login", "1.1.0"), []string{"the final path went from /account to /login", "the library went from 1.0.1 to 1.1.0"}},
	} {
		var got []string
		for _, change := range c.now.Since(c.before).Changes {
			got = append(got, words.Change(change))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
