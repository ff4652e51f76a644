package report

import (
	"slices"
	"testing"
)

// lookingRun is a run with these visits and flags.
func lookingRun(asked Asked, visits []EvidenceVisit, checks ...Check) Result {
	return Result{RanAt: ranAt, Evidence: Evidence{Visits: visits, Asked: &asked}}.Concluded(WholeInstall, checks)
}

func found(id ID, outcome Outcome, code Code) Check {
	return NewCheck(id, Finding{Outcome: outcome, Code: code})
}

// asCrawl gives the checks to the one page of a crawl.
func asCrawl(r Result) Crawl {
	const address = "https://shop.example/a"
	crawl := Crawl{RanAt: r.RanAt, Library: r.Library, Evidence: r.Evidence, Pages: []CrawledPage{{URL: address, Outcomes: map[ID]Outcome{}}}}
	for _, check := range r.Checks {
		if crawl.Pages[0].Outcomes[check.ID] = check.Outcome; check.Untested {
			crawl.Untested = append(crawl.Untested, check.ID)
		}
		for _, finding := range check.Findings {
			crawl.Problems = append(crawl.Problems, Problem{ID: check.ID, Finding: finding, Pages: []string{address}})
		}
	}
	return crawl
}

func TestWhatOnlyAFlagShowsIsNoChange(t *testing.T) {
	entry := []SeenEntry{{Value: "1"}}
	bare := []EvidenceVisit{{Visitor: AsOwn, Target: AtPage, Answer: Answer{Status: 200}}, {Visitor: AsPerson, Target: AtPage, Answer: Answer{Status: 200}}}
	sound, leaking, hit := slices.Clone(bare), slices.Clone(bare), slices.Clone(bare)
	sound[0].Entries, leaking[0].Entries, leaking[1].Entries, hit[0].CacheSigns = entry, entry, entry, []CacheSign{{Header: "Age"}}
	deep := func(visits []EvidenceVisit) []EvidenceVisit {
		return append(slices.Clone(visits), EvidenceVisit{Visitor: AsOwn, Target: AtUnused, Answer: Answer{Entries: entry}})
	}
	plain := func(visits []EvidenceVisit, checks ...Check) Result { return lookingRun(Asked{}, visits, checks...) }
	leak, safe, noEntry := found(Cache, Fail, CacheLeak), found(Cache, Pass, ""), found(ServerHalf, Unknown, "no-entry")
	works, stripped, open := found(ServerHalf, Pass, ""), found(ServerHalf, Fail, EntryStripped), found(Adapters, Fail, GuardOpen)
	a, b, acceptedA := Finding{Outcome: Fail, Code: "a"}, Finding{Outcome: Fail, Code: "b"}, Finding{Outcome: Fail, Code: "a", Accepted: true}
	for name, c := range map[string]struct {
		one, other Result
		changes    int
	}{
		"--deep on a warm cache":     {plain(deep(bare), leak, works, found(Entry, Pass, "")), plain(bare, safe, noEntry, found(Entry, Skipped, "")), 0},
		"the cache is purged":        {plain(deep(bare), leak), plain(sound, safe), 1},
		"a leak at the page itself":  {plain(deep(leaking), leak), plain(sound, safe), 1},
		"--deep both times":          {plain(deep(bare), leak), plain(deep(bare), safe), 1},
		"a hit took the run deep":    {plain(deep(hit), works), plain(bare, noEntry), 1},
		"no-store at the page":       {plain(deep(sound), found(NoStore, Pass, "")), plain(sound, found(NoStore, Fail, "no-store-missing")), 1},
		"--origin":                   {lookingRun(Asked{Origin: true}, nil, stripped), plain(nil, noEntry), 0},
		"the hop is mended":          {lookingRun(Asked{Origin: true}, nil, stripped), plain(nil, works), 1},
		"--require of an unknown":    {plain(nil, NewCheck(ServerHalf, Finding{Outcome: Fail, Code: "no-entry", Required: true})), plain(nil, noEntry), 0},
		"--require of a skipped one": {plain(nil, found(Entry, Fail, RequiredNotTested)), plain(nil, found(Entry, Skipped, "")), 0},
		"a doubt becomes a fault":    {plain(nil, found(ServerHalf, Fail, "no-entry")), plain(nil, noEntry), 1},
		"--accept":                   {plain(nil, NewCheck(Adapters, acceptedA, b)), plain(nil, NewCheck(Adapters, a, b)), 0},
		"--guarded":                  {lookingRun(Asked{Guarded: 1}, nil, open), plain(nil, found(Adapters, Pass, "")), 0},
		"the guard is back":          {lookingRun(Asked{Guarded: 1}, nil, open), lookingRun(Asked{Guarded: 1}, nil, found(Adapters, Pass, "")), 1},
		"--ends-at": {
			lookingRun(Asked{EndsAt: true}, nil, found(Reachable, Fail, EndsElsewhere), found(Cache, Skipped, ""), found(Stack, Unknown, "stack-not-seen")),
			plain(nil, found(Reachable, Pass, ""), safe, found(Stack, Pass, "")), 0,
		},
		"the script in the HTML": {
			plain(nil, found(PageScript, Pass, ""), found(Script, Unknown, ScriptNotLoaded)),
			plain(nil, NewCheck(PageScript, Finding{Outcome: Skipped, Untested: true}), found(Script, Pass, "")), 0,
		},
	} {
		for _, changes := range [][]Change{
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
		forgetsNothing(t, func(r Result) Result { return r }, func(now, last Result, kept []Kept[Result]) []Change { return now.Since(last, kept...).Changes })
	})
	t.Run("crawl", func(t *testing.T) {
		forgetsNothing(t, asCrawl, func(now, last Crawl, kept []Kept[Crawl]) []Change { return now.Since(last, kept...).Changes })
	})
}

func forgetsNothing[Document Comparable](t *testing.T, as func(Result) Document, since func(now, last Document, kept []Kept[Document]) []Change) {
	t.Helper()
	run := func(library string, check Check) Document {
		result := lookingRun(Asked{}, nil, check)
		result.Library = library
		return as(result)
	}
	good, broken := run("1.0.1", found(PageScript, Pass, "")), run("", found(PageScript, Fail, "page-half-absent"))
	noBrowser := run("", NewCheck(PageScript, Finding{Outcome: Skipped, Untested: true}))
	last, kept := good, []Kept[Document](nil)
	for i, step := range []struct {
		now                     Document
		changes, kept, standing int
	}{
		{noBrowser, 0, 1, 0}, {noBrowser, 0, 1, 0}, {broken, 1, 0, 0}, {noBrowser, 0, 1, 1}, {noBrowser, 0, 1, 1},
		{good, 1, 0, 0}, {noBrowser, 0, 1, 0}, {run("1.1.0", found(PageScript, Pass, "")), 1, 0, 0},
	} {
		changes := since(step.now, last, kept)
		last, kept = step.now, StillKept(step.now, last, kept)
		standing := StandingFailures(last, kept)
		if len(changes) != step.changes || len(kept) != step.kept || len(standing) != step.standing || len(changes) > 0 && changes[0].Since != ranAt {
			t.Errorf("run %d: changes %+v, %d kept, standing %+v", i+1, changes, len(kept), standing)
		}
	}
}
