package report_test

import (
	"slices"
	"testing"

	"botscent/report"
)

// lookingRun is a run with these visits and flags.
func lookingRun(asked report.Asked, visits []report.EvidenceVisit, checks ...report.Check) report.Result {
	return report.Result{RanAt: ranAt, Evidence: report.Evidence{Visits: visits, Asked: &asked}}.Concluded(report.WholeInstall, checks)
}

func found(id report.ID, outcome report.Outcome, code report.Code) report.Check {
	return report.NewCheck(id, report.Finding{Outcome: outcome, Code: code})
}

// asCrawl gives the checks to the one page of a crawl.
func asCrawl(r report.Result) report.Crawl {
	const address = "https://shop.example/a"
	crawl := report.Crawl{Result: r}
	crawl.Pages = []report.CrawledPage{{URL: address, Outcomes: map[report.ID]report.Outcome{}}}
	for _, check := range r.Checks {
		if crawl.Pages[0].Outcomes[check.ID] = check.Outcome; check.Untested {
			crawl.Untested = append(crawl.Untested, check.ID)
		}
		for _, finding := range check.Findings {
			crawl.Problems = append(crawl.Problems, report.Problem{ID: check.ID, Finding: finding, Pages: []string{address}})
		}
	}
	return crawl
}

func TestWhatOnlyAFlagShowsIsNoChange(t *testing.T) {
	entry := []report.SeenEntry{{Value: "1"}}
	bare := []report.EvidenceVisit{{Visitor: report.AsOwn, Target: report.AtPage, Answer: report.Answer{Status: 200}}, {Visitor: report.AsPerson, Target: report.AtPage, Answer: report.Answer{Status: 200}}}
	sound, leaking, hit := slices.Clone(bare), slices.Clone(bare), slices.Clone(bare)
	sound[0].Entries, leaking[0].Entries, leaking[1].Entries, hit[0].CacheSigns = entry, entry, entry, []report.CacheSign{{Header: "Age"}}
	deep := func(visits []report.EvidenceVisit) []report.EvidenceVisit {
		return append(slices.Clone(visits), report.EvidenceVisit{Visitor: report.AsOwn, Target: report.AtUnused, Answer: report.Answer{Entries: entry}})
	}
	plain := func(visits []report.EvidenceVisit, checks ...report.Check) report.Result {
		return lookingRun(report.Asked{}, visits, checks...)
	}
	leak, safe, noEntry := found(report.Cache, report.Fail, report.CacheLeak), found(report.Cache, report.Pass, ""), found(report.ServerHalf, report.Unknown, "no-entry")
	works, stripped, open := found(report.ServerHalf, report.Pass, ""), found(report.ServerHalf, report.Fail, report.EntryStripped), found(report.Adapters, report.Fail, report.GuardOpen)
	a, b, acceptedA := report.Finding{Outcome: report.Fail, Code: "a"}, report.Finding{Outcome: report.Fail, Code: "b"}, report.Finding{Outcome: report.Fail, Code: "a", Accepted: true}
	for name, c := range map[string]struct {
		one, other report.Result
		changes    int
	}{
		"--deep on a warm cache":     {plain(deep(bare), leak, works, found(report.Entry, report.Pass, "")), plain(bare, safe, noEntry, found(report.Entry, report.Skipped, "")), 0},
		"the cache is purged":        {plain(deep(bare), leak), plain(sound, safe), 1},
		"a leak at the page itself":  {plain(deep(leaking), leak), plain(sound, safe), 1},
		"--deep both times":          {plain(deep(bare), leak), plain(deep(bare), safe), 1},
		"a hit took the run deep":    {plain(deep(hit), works), plain(bare, noEntry), 1},
		"no-store at the page":       {plain(deep(sound), found(report.NoStore, report.Pass, "")), plain(sound, found(report.NoStore, report.Fail, "no-store-missing")), 1},
		"--origin":                   {lookingRun(report.Asked{Origin: true}, nil, stripped), plain(nil, noEntry), 0},
		"the hop is mended":          {lookingRun(report.Asked{Origin: true}, nil, stripped), plain(nil, works), 1},
		"--require of an unknown":    {plain(nil, report.NewCheck(report.ServerHalf, report.Finding{Outcome: report.Fail, Code: "no-entry", Required: true})), plain(nil, noEntry), 0},
		"--require of a skipped one": {plain(nil, found(report.Entry, report.Fail, report.RequiredNotTested)), plain(nil, found(report.Entry, report.Skipped, "")), 0},
		"a doubt becomes a fault":    {plain(nil, found(report.ServerHalf, report.Fail, "no-entry")), plain(nil, noEntry), 1},
		"--accept":                   {plain(nil, report.NewCheck(report.Adapters, acceptedA, b)), plain(nil, report.NewCheck(report.Adapters, a, b)), 0},
		"--guarded":                  {lookingRun(report.Asked{Guarded: 1}, nil, open), plain(nil, found(report.Adapters, report.Pass, "")), 0},
		"the guard is back":          {lookingRun(report.Asked{Guarded: 1}, nil, open), lookingRun(report.Asked{Guarded: 1}, nil, found(report.Adapters, report.Pass, "")), 1},
		"--ends-at": {
			lookingRun(report.Asked{EndsAt: true}, nil, found(report.Reachable, report.Fail, report.EndsElsewhere), found(report.Cache, report.Skipped, ""), found(report.Stack, report.Unknown, "stack-not-seen")),
			plain(nil, found(report.Reachable, report.Pass, ""), safe, found(report.Stack, report.Pass, "")), 0,
		},
		"the script in the HTML": {
			plain(nil, found(report.PageScript, report.Pass, ""), found(report.Script, report.Unknown, report.ScriptNotLoaded)),
			plain(nil, report.NewCheck(report.PageScript, report.Finding{Outcome: report.Skipped, Untested: true}), found(report.Script, report.Pass, "")), 0,
		},
	} {
		for _, changes := range [][]report.Change{
			c.one.Since(c.other).Changes, c.other.Since(c.one).Changes,
			asCrawl(c.one).Since(asCrawl(c.other)).Changes, asCrawl(c.other).Since(asCrawl(c.one)).Changes,
		} {
			if len(changes) != c.changes {
				t.Errorf("%s: got %+v", name, changes)
			}
		}
	}
}

func TestARunThatTestsLessForgetsNothing(t *testing.T) {
	t.Run("check", func(t *testing.T) {
		forgetsNothing(t, func(r report.Result) report.Result { return r }, func(now, last report.Result, kept []report.Kept[report.Result]) []report.Change {
			return now.Since(last, kept...).Changes
		})
	})
	t.Run("crawl", func(t *testing.T) {
		forgetsNothing(t, asCrawl, func(now, last report.Crawl, kept []report.Kept[report.Crawl]) []report.Change {
			return now.Since(last, kept...).Changes
		})
	})
}

func forgetsNothing[Document report.Comparable](t *testing.T, as func(report.Result) Document, since func(now, last Document, kept []report.Kept[Document]) []report.Change) {
	t.Helper()
	run := func(library string, check report.Check) Document {
		result := lookingRun(report.Asked{}, nil, check)
		result.Library = library
		return as(result)
	}
	good, broken := run("1.0.1", found(report.PageScript, report.Pass, "")), run("", found(report.PageScript, report.Fail, "page-half-absent"))
	noBrowser := run("", report.NewCheck(report.PageScript, report.Finding{Outcome: report.Skipped, Untested: true}))
	last, kept := good, []report.Kept[Document](nil)
	for i, step := range []struct {
		now                     Document
		changes, kept, standing int
	}{
		{noBrowser, 0, 1, 0}, {noBrowser, 0, 1, 0}, {broken, 1, 0, 0}, {noBrowser, 0, 1, 1}, {noBrowser, 0, 1, 1},
		{good, 1, 0, 0}, {noBrowser, 0, 1, 0}, {run("1.1.0", found(report.PageScript, report.Pass, "")), 1, 0, 0},
	} {
		changes := since(step.now, last, kept)
		last, kept = step.now, report.StillKept(step.now, last, kept)
		standing := report.StandingFailures(last, kept)
		if len(changes) != step.changes || len(kept) != step.kept || len(standing) != step.standing || len(changes) > 0 && changes[0].Since != ranAt {
			t.Errorf("run %d: changes %+v, %d kept, standing %+v", i+1, changes, len(kept), standing)
		}
	}
}
