package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"botscent/report"
)

const (
	unused  = report.FromUnusedURL
	origin  = report.FromOrigin
	browser = report.FromBrowser
	project = report.FromProject
)

// option makes a result differ from that of a plain run on a site that answers.
type option func(*report.Result)

func ran(options ...option) report.Result {
	result := report.Result{Version: "1.2.3", URL: shop.URL, RanAt: ranAt, Head: today.Head, Evidence: report.Evidence{LeakTested: true}}
	saw(report.Reachable, pass)(&result)
	saw(report.ServerHalf, pass)(&result)
	for _, apply := range options {
		apply(&result)
	}
	return result.Concluded(report.WholeInstall, result.Checks)
}

func saw(id report.ID, findings ...report.Finding) option {
	return func(r *report.Result) {
		r.Checks = append(slices.DeleteFunc(r.Checks, func(c report.Check) bool { return c.ID == id }), report.NewCheck(id, findings...))
	}
}

func had(sources ...report.Source) option { return func(r *report.Result) { r.Sources = sources } }

// warm is a run whose cache kept every entry from it.
func warm(r *report.Result) { r.Evidence.LeakTested = false }

// guards takes paths, of which those that start with ! are open.
func guards(paths ...string) option {
	return func(r *report.Result) {
		findings, subjects := []report.Finding{pass}, []string{}
		for _, path := range paths {
			path, open := strings.CutPrefix(path, "!")
			if subjects = append(subjects, path); open {
				findings = append(findings, about(path, fail(report.GuardOpen)))
			}
		}
		saw(report.Adapters, findings...)(r)
		r.Checks[len(r.Checks)-1].Subjects = subjects
	}
}

var (
	pass    = report.Finding{Outcome: report.Pass}
	skipped = report.Finding{Outcome: report.Skipped}
	leftOut = report.Finding{Outcome: report.Skipped, Untested: true}
	down    = saw(report.Reachable, fail("status-server-error"))
)

func fail(code report.Code, needs ...report.Source) report.Finding {
	return needing(report.Finding{Outcome: report.Fail, Code: code}, needs...)
}

func unknown(code report.Code) report.Finding {
	return report.Finding{Outcome: report.Unknown, Code: code}
}

func needing(f report.Finding, needs ...report.Source) report.Finding {
	f.Basis.Needs = needs
	return f
}

func about(subject string, f report.Finding) report.Finding {
	f.Subject = subject
	return f
}

// crawled takes paths, of which those that start with ! have lost no-store, those with ? too under another code, and those with - are not found.
func crawled(cutShort bool, paths ...string) report.Result {
	crawl := ran()
	crawl.Coverage.Complete = !cutShort
	var problems report.Grouping
	for _, path := range paths {
		page := report.CrawledPage{URL: "https://shop.example" + strings.TrimLeft(path, "!?-"), Verdict: report.Installed, Outcomes: map[report.ID]report.Outcome{report.NoStore: report.Pass}}
		switch path[0] {
		case '-':
			crawl.LeftOut = append(crawl.LeftOut, report.LeftOut{URL: page.URL, Reason: report.NotFound})
			continue
		case '!', '?':
			problem := problems.Of(report.NoStore, fail(map[byte]report.Code{'!': "no-store-missing", '?': "b"}[path[0]]))
			page.Verdict, page.Outcomes[report.NoStore], problem.Pages = report.Broken, report.Fail, append(problem.Pages, page.URL)
		}
		crawl.Pages = append(crawl.Pages, page)
	}
	crawl.Problems = problems.Problems
	return crawl.ConcludedCrawl([]report.Check{report.NewCheck(report.NoStore, pass)}[:min(1, len(crawl.Pages))])
}

func narrowed(r report.Result) report.Result {
	r.Narrowed = true
	return r
}

func shown(changes []report.Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(c.ID, " ", c.Subject, " ", strings.TrimPrefix(c.Page, "https://shop.example"), " ", c.From, " ", c.FromCode, " > ", c.To, " ", c.ToCode)), " "))
	}
	return strings.Join(lines, "; ")
}

func TestWhatIsAChange(t *testing.T) {
	file := func(name string, code report.Code) report.Finding { return about(name, fail(code, project)) }
	inProject := func(findings ...report.Finding) report.Result {
		return ran(had(project), saw(report.Adapters, findings...))
	}
	at := func(url, library string) report.Result { return report.Result{FinalURL: url, Library: library} }
	required, accepted := fail("no-entry"), fail("a")
	required.Required, accepted.Accepted = true, true
	for name, c := range map[string]struct {
		before, now report.Result
		want        string
	}{
		"a break":                 {ran(saw(report.NoStore, pass)), ran(saw(report.NoStore, fail("a"))), "no-store pass > fail a"},
		"another code":            {ran(saw(report.NoStore, fail("a"))), ran(saw(report.NoStore, fail("b"))), "no-store fail a > fail b"},
		"one more code":           {ran(saw(report.CSP, fail("a"))), ran(saw(report.CSP, fail("a"), fail("b"))), "csp fail > fail b"},
		"nothing left to test":    {ran(saw(report.NoStore, pass)), ran(saw(report.NoStore, skipped)), "no-store pass > skipped"},
		"a doubt becomes a fault": {ran(saw(report.Cache, unknown("a"))), ran(saw(report.Cache, fail("a"))), "cache unknown a > fail a"},
		"an outage is one":        {ran(saw(report.Stack, pass)), ran(down, saw(report.ServerHalf, skipped), saw(report.Stack, unknown("a"))), "reachable pass > fail status-server-error"},
		"a lost script is one":    {ran(saw(report.PageScript, pass), saw(report.Probes, pass)), ran(saw(report.PageScript, fail("a")), saw(report.Probes, skipped)), "page-script pass > fail a"},
		"the hop is mended":       {ran(had(origin), saw(report.ServerHalf, fail(report.EntryStripped, origin))), ran(), "server-half fail entry-stripped > pass"},
		"the guard is back":       {ran(guards("!/a", "!/b")), ran(guards("/a", "!/b")), "adapters /a fail guard-open > pass"},
		"a file breaks":           {inProject(pass), inProject(file("a.ts", "x")), "adapters a.ts pass > fail x"},
		"the fault moves":         {inProject(file("a.ts", "x")), inProject(file("b.ts", "x")), "adapters a.ts fail x > pass; adapters b.ts pass > fail x"},
		"one fault of two goes":   {inProject(fail("x", project), file("a.ts", "y")), inProject(file("a.ts", "y")), "adapters fail x > fail"},
		"pages":                   {crawled(false, "/a", "!/b", "!/c"), crawled(false, "!/a", "/b"), "no-store /a pass > fail no-store-missing; no-store /b fail no-store-missing > pass"},
		"one page of two":         {crawled(false, "!/a", "!/b"), crawled(false, "!/a", "?/b"), "no-store /b fail no-store-missing > fail b"},
		"path and library":        {at("https://a.example/a", "1.0"), at("https://b.example/b", "1.1"), "final_url /a > /b; library 1.0 > 1.1"},

		"another host":       {at("https://a.example/en", "1.0"), at("https://preview.example/en", ""), ""},
		"left out":           {ran(saw(report.Probes, fail("a"))), ran(saw(report.Probes, leftOut)), ""},
		"--no-deep":          {ran(had(unused), saw(report.Cache, fail(report.CacheLeak, unused))), ran(saw(report.Cache, pass)), ""},
		"--origin":           {ran(had(origin), saw(report.ServerHalf, fail(report.EntryStripped, origin))), ran(saw(report.ServerHalf, unknown("no-entry"))), ""},
		"a more exact cause": {ran(had(project), saw(report.ServerHalf, unknown("no-entry-transport-off"))), ran(saw(report.ServerHalf, unknown("no-entry"))), ""},
		"--project":          {ran(had(project), saw(report.Stack, needing(pass, project)), saw(report.Adapters, pass)), ran(saw(report.Stack, unknown("a")), saw(report.Adapters, skipped)), ""},
		"--require":          {ran(saw(report.Cache, required), saw(report.Entry, fail(report.RequiredNotTested))), ran(saw(report.Cache, unknown("no-entry")), saw(report.Entry, skipped)), ""},
		"--accept":           {ran(saw(report.CSP, accepted, fail("b"))), ran(saw(report.CSP, fail("a"), fail("b"))), ""},
		"another guard":      {ran(guards("!/admin")), ran(guards("/account")), ""},
		"a guard dispels":    {ran(had(project), guards("/a")), inProject(about("proxy.ts", needing(unknown("proxy-composed"), project))), ""},
		"--ends-at":          {ran(had(report.FromEndsAt), saw(report.Reachable, fail("a", report.FromEndsAt)), saw(report.ServerHalf, skipped)), ran(), ""},
		"other pages":        {crawled(false, "/a", "!/b"), crawled(true, "/a"), ""},
	} {
		if got := shown(Compare(c.now, c.before, Kept{}).Changes); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if back := Compare(c.before, c.now, Kept{}).Changes; (back == nil) != (c.want == "") {
			t.Errorf("%s, the other way round: got %q", name, shown(back))
		}
	}
}

func TestWhatSettlesAFailure(t *testing.T) {
	leak, lost := ran(had(unused), saw(report.Cache, fail(report.CacheLeak, unused))), ran(saw(report.NoStore, fail("a")))
	replaced := ran(had(project), saw(report.Adapters, about("proxy.ts", fail("a", project))))
	script, counted := ran(saw(report.PageScript, pass), saw(report.Script, fail("a"))), ran(saw(report.Person, fail("a")))
	removed := unknown("no-entry")
	removed.Accepted = true
	for name, c := range map[string]struct {
		earlier, later  report.Result
		stands, settled bool
	}{
		"a pass":                       {leak, ran(had(unused), saw(report.Cache, pass)), false, true},
		"the same again":               {leak, leak, false, false},
		"the same, seen with less":     {leak, ran(saw(report.Cache, fail(report.CacheLeak))), false, false},
		"another fault":                {lost, ran(saw(report.NoStore, fail("b"))), false, true},
		"a pass with less":             {leak, ran(saw(report.Cache, pass)), true, false},
		"a purge":                      {leak, ran(had(unused), saw(report.Cache, unknown("cache-skips-queries"))), true, false},
		"a pass from a warm cache":     {counted, ran(warm, saw(report.Person, pass)), true, false},
		"a warm cache hides its entry": {lost, ran(warm, saw(report.ServerHalf, unknown("no-entry-cached")), saw(report.NoStore, skipped)), true, false},
		"its half was taken out":       {lost, ran(saw(report.ServerHalf, removed), saw(report.NoStore, skipped)), false, true},
		"an outage":                    {lost, ran(down, saw(report.NoStore, skipped)), true, false},
		"a flag":                       {script, ran(saw(report.Script, leftOut)), true, false},
		"no script to test":            {script, ran(saw(report.PageScript, pass), saw(report.Script, skipped)), false, true},
		"its half is gone":             {lost, ran(saw(report.ServerHalf, unknown("no-entry")), saw(report.NoStore, skipped)), false, false},
		"its guard":                    {ran(guards("!/a")), ran(guards("/a", "!/b")), false, true},
		"another guard":                {ran(guards("!/a")), ran(guards("/b")), true, false},
		"no project":                   {replaced, ran(guards("/a")), true, false},
		"a doubt about its file":       {replaced, ran(had(project), saw(report.Adapters, about("proxy.ts", unknown("b")))), true, false},
		"a doubt about another":        {replaced, ran(had(project), saw(report.Adapters, about("app.ts", unknown("b")))), false, true},
		"all its pages":                {crawled(false, "/", "!/a", "!/b"), crawled(true, "/a", "-/b"), false, true},
		"one of its pages":             {crawled(false, "/", "!/a", "!/b"), crawled(true, "/a"), true, false},
		"other pages by choice":        {crawled(false, "/", "!/a"), narrowed(crawled(false, "/")), true, false},
		"its page is not listed":       {crawled(false, "/", "!/a"), crawled(false, "/"), true, true},
		"unknown pages, all seen":      {lost, crawled(false, "/"), false, true},
		"unknown pages, some seen":     {lost, crawled(true, "/"), true, false},
	} {
		stands := len(Kept{}.with(c.earlier).without(c.later).standing(today)) > 0
		if settled := Settled(c.earlier.AllProblems()[0], c.later); stands != c.stands || settled != c.settled {
			t.Errorf("%s: it stands: %t; it is settled: %t", name, stands, settled)
		}
	}
}

func TestAWarmCacheMendsNoLeakButALeakAfterItIsNews(t *testing.T) {
	leak, purged := ran(saw(report.Person, fail("a"))), ran(warm, saw(report.Person, pass))
	if got := shown(Compare(purged, leak, Kept{}).Changes); got != "" {
		t.Errorf("a purge: got %q", got)
	}
	if got := shown(Compare(leak, purged, Kept{}).Changes); got != "person pass > fail a" {
		t.Errorf("a leak: got %q", got)
	}
	if got := shown(Compare(leak, purged, Kept{}.with(leak).without(purged)).Changes); got != "" {
		t.Errorf("the same leak after a purge: got %q", got)
	}
}

func TestAResultNamesTheFreshFailuresThatItDidNotTest(t *testing.T) {
	for after, want := range map[time.Duration]int{time.Hour: 1, 2 * DefaultMaxAge: 0} {
		later := ran(guards("/b"))
		later.RanAt = ranAt.Add(after)
		if got := Compare(later, ran(guards("!/a", "!/b")), Kept{}).Standing; len(got) != want || want == 1 && got[0].Subject != "/a" {
			t.Errorf("after %s: got %+v", after, got)
		}
	}
}

func TestACodeAloneIsSettledOnlyByEverySubject(t *testing.T) {
	open := report.Problem{ID: report.Adapters, Finding: report.Finding{Code: report.GuardOpen}}
	replaced := report.Problem{ID: report.Adapters, Finding: report.Finding{Code: report.ProxyReplaced}}
	if Settled(open, ran(had(project), saw(report.Adapters, pass))) || Settled(open, ran(guards("/a", "!/b"))) || !Settled(open, ran(guards("/a"))) {
		t.Error("an open guard whose path is not known")
	}
	if Settled(replaced, ran(had(project), saw(report.Adapters, about("proxy.ts", unknown("a"))))) || !Settled(replaced, ran(had(project), saw(report.Adapters, pass))) {
		t.Error("a replaced proxy whose file is not known")
	}
}

func TestARunThatTestsLessForgetsNothing(t *testing.T) {
	withBrowser := func(library string, seen report.Finding) report.Result {
		result := ran(had(browser), saw(report.PageScript, needing(seen, browser)))
		result.Library = library
		return result
	}
	good, broken, without := withBrowser("1.0", pass), withBrowser("", fail("a")), ran(saw(report.PageScript, leftOut))
	last, kept := good, Kept{}
	for i, step := range []struct {
		now            report.Result
		changes        string
		kept, standing int
	}{
		{without, "", 1, 0}, {without, "", 1, 0}, {broken, "page-script pass > fail a", 0, 0}, {without, "", 1, 1}, {without, "", 1, 1},
		{good, "page-script fail a > pass", 0, 0}, {without, "", 1, 0}, {withBrowser("1.1", pass), "library 1.0 > 1.1", 0, 0},
	} {
		step.now.RanAt = ranAt.Add(time.Duration(i+1) * time.Hour)
		changes := Compare(step.now, last, kept).Changes
		if changes != nil && !changes[0].Since.Before(last.RanAt) || changes != nil && changes[0].Since.IsZero() {
			t.Errorf("run %d: the change is since %s", i+1, changes[0].Since)
		}
		last, kept = step.now, kept.with(last).without(step.now)
		if shown(changes) != step.changes || len(kept.Sightings) != step.kept || len(kept.standing(today)) != step.standing {
			t.Errorf("run %d: changes %q, kept %+v", i+1, shown(changes), kept)
		}
	}
}
