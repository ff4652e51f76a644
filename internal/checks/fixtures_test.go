package checks

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"botscent/browser"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/report"
)

var sentAt = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)

const (
	noStoreLine = "Cache-Control: no-store"
	pageHTML    = `<!doctype html><title>Shop</title><script defer src="/botscent.js"></script>`
)

func address(text string) *url.URL {
	u, err := probe.ParseURL(text)
	if err != nil {
		panic(err)
	}
	return u
}

// entryLine is a Server-Timing header whose entry was written this long after the request.
func entryLine(name string, after time.Duration) string {
	return fmt.Sprintf(`Server-Timing: botscent;desc="1;%s;%d;ua.declared-agent-token"`, name, sentAt.Add(after).UnixMilli())
}

func ownEntry() string { return entryLine(probe.AgentName, 0) }

func dateLine(skew time.Duration) string { return "Date: " + sentAt.Add(skew).Format(http.TimeFormat) }

// answer is a visit that got this status and these header lines.
func answer(status int, lines ...string) probe.Visit {
	header := http.Header{}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ": ")
		header.Add(name, value)
	}
	return probe.Visit{Response: &probe.Response{
		URL: address("https://shop.example/"), Status: status, Header: header, Body: []byte(pageHTML), SentAt: sentAt, ReceivedAt: sentAt,
	}}
}

func served(lines ...string) probe.Visit { return answer(http.StatusOK, lines...) }

func failed(kind probe.FailureKind) probe.Visit {
	return probe.Visit{Failure: &probe.Failure{Kind: kind, URL: address("https://shop.example/")}}
}

// scene is a run whose visits a case can change by their part in it.
type scene struct {
	Observations
	// Rehearsal comes before the pair, Later between it and Chrome, and Last after Chrome.
	Rehearsal, Later, Last Visits
	Own, Person            probe.Visit
	Page                   *browser.Page
}

type change func(*scene)

// healthy is a correct install of both halves outside a project, with changes.
func healthy(changes ...change) Observations {
	o := scene{
		Observations: Observations{Asked: Asked{Timeout: 20 * time.Second}},
		Own:          served(ownEntry(), noStoreLine, "X-Powered-By: Express"),
		Person:       served(),
		Page: &browser.Page{
			Browser: "Chrome/156.0.8078.73", Declared: true,
			Document: served(entryLine("", 0), noStoreLine).Response,
			Scripts:  []browser.Script{{URL: address("https://shop.example/botscent.js"), State: browser.ScriptLoaded}},
			Instance: &browser.Instance{
				Diagnostics: &browser.Diagnostics{
					Version: "1.0.1", Started: true, StartedAt: 92, Transport: browser.TransportReceived,
					Probes: []browser.Probe{{Name: "dom", State: browser.ProbeOK}},
				},
				Verdict: &browser.Verdict{Agent: true, Reasons: []string{browser.WebdriverReason}},
			},
		},
	}
	for _, apply := range changes {
		apply(&o)
	}
	visits := slices.Concat(o.Rehearsal, Visits{made(AsCheck, AtPage, o.Own), made(AsAnonymous, AtPage, o.Person)}, o.Later)
	if o.Page != nil {
		visits = append(visits, opened(AtPage, o.Page))
	}
	o.Visits = append(visits, o.Last...).Where(Visit.Made)
	return o.Observations
}

// made is a visit with this answer. One to an unused URL ends at one.
func made(as Identity, at Target, visit probe.Visit) Visit {
	seen := Visit{Request: Request{As: as, At: at, URL: address("https://shop.example/")}, Visit: visit}
	if at == AtUnused || at == AtOrigin {
		seen.URL, seen.Source = withParameter(seen.URL, "new"), map[Target]report.Source{AtUnused: report.FromUnusedURL, AtOrigin: report.FromOrigin}[at]
	}
	if visit.Response != nil && at != AtPage && at != AtGuard {
		seen.Response = new(*visit.Response)
		seen.Response.URL = withParameter(visit.Response.URL, "new")
	}
	return seen
}

func opened(at Target, page *browser.Page) Visit {
	visit := made(AsChrome, at, probe.Visit{Response: page.Document})
	visit.Page, visit.Source = page, report.FromBrowser
	return visit
}

func own(visit probe.Visit) change      { return func(o *scene) { o.Own = visit } }
func asPerson(visit probe.Visit) change { return func(o *scene) { o.Person = visit } }
func origin(visit probe.Visit) change   { return later(made(AsCheck, AtOrigin, visit)) }

func later(visits ...Visit) change { return func(o *scene) { o.Later = append(o.Later, visits...) } }

var noDeep change = func(o *scene) { o.Asked.NoDeep = true }

// rehearsed has the check's answer at an unused URL, and then any of a person's.
func rehearsed(agent probe.Visit, person ...probe.Visit) change {
	return func(o *scene) {
		o.Rehearsal = Visits{made(AsCheck, AtUnused, agent)}
		for _, visit := range person {
			o.Rehearsal = append(o.Rehearsal, made(AsDesktop, AtUnused, visit))
		}
	}
}

func project(result projectscan.Result) change { return func(o *scene) { o.Project = &result } }

func importing(entry string) change { return using(projectscan.Import{Entry: entry}) }

func onPage(apply func(*browser.Page)) change { return func(o *scene) { apply(o.Page) } }

func using(use projectscan.Import, packages ...projectscan.Package) change {
	use.File, use.Line = "app.ts", 1
	return project(projectscan.Result{Imports: []projectscan.Import{use}, Packages: packages})
}

// servedFromAssets is a Worker whose pages are answered before it runs.
func servedFromAssets() change {
	bypass := &projectscan.Bypass{Code: "no-entry-static-assets", LooksCached: true, Cause: "Assets come first.", Fix: "Set run_worker_first."}
	return using(projectscan.Import{Entry: "botscent/workers"}, projectscan.Package{Dir: ".", Layout: projectscan.Layout{Bypass: bypass}})
}
