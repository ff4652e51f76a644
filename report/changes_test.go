package report

import (
	"slices"
	"testing"
)

func TestOnlyOutcomesCodesPathsAndVersionsAreChanges(t *testing.T) {
	problem := func(code Code, words string) Finding { return Finding{Outcome: Fail, Code: code, Observed: words} }
	with := func(findings ...Finding) Result { return sample(NewCheck(Adapters, findings...)) }
	at := func(url, library string) Result { return Result{FinalURL: url, Library: library} }
	leftOut := Finding{Outcome: Skipped, Untested: true}
	for _, c := range []struct {
		before, now Result
		want        []string
	}{
		{with(problem("a", "old words")), with(problem("a", "new words")), nil},
		{with(Finding{Outcome: Pass}), with(problem("a", "")), []string{"adapters went from pass to fail (a)"}},
		{with(problem("a", "")), with(problem("b", "")), []string{"adapters went from fail (a) to fail (b)"}},
		{with(problem("a", "")), with(problem("a", ""), problem("b", "")), []string{"adapters went from fail to fail (b)"}},
		{with(Finding{Outcome: Pass}), with(Finding{Outcome: Skipped}), []string{"adapters went from pass to skipped"}},
		{with(Finding{Outcome: Pass}), with(leftOut), nil},
		{with(leftOut), with(problem("a", "")), nil},
		{sample(), with(problem("a", "")), nil},
		{at("https://a.example/en", "1.0.1"), at("https://preview.example/en", ""), nil},
		{at("https://a.example/account", "1.0.1"), at("https://a.example/login", "1.1.0"), []string{"the final path went from /account to /login", "the library went from 1.0.1 to 1.1.0"}},
	} {
		var got []string
		for _, change := range c.now.Since(c.before).Changes {
			got = append(got, change.Words())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
