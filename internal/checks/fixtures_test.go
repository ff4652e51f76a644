package checks

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"botscent/browser"
	"botscent/probe"
	"botscent/projectscan"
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

type change func(*Observations)

// healthy is a correct install of both halves outside a project, with changes.
func healthy(changes ...change) Observations {
	o := Observations{
		Asked:  Asked{Timeout: 20 * time.Second},
		Own:    served(ownEntry(), noStoreLine, "X-Powered-By: Express"),
		Person: served(),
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
	return o
}

func own(visit probe.Visit) change      { return func(o *Observations) { o.Own = visit } }
func asPerson(visit probe.Visit) change { return func(o *Observations) { o.Person = visit } }
func origin(visit probe.Visit) change   { return func(o *Observations) { o.Origin = visit } }

func deep(first, last probe.Visit) change {
	unseen := *first.Response
	unseen.URL = address("https://shop.example/?" + DeepParameter + "=new")
	first.Response = &unseen
	return func(o *Observations) { o.Asked.Deep, o.Deep = true, Deep{Own: []probe.Visit{first}, Person: last} }
}

func project(result projectscan.Result) change { return func(o *Observations) { o.Project = &result } }

func importing(entry string) change { return using(projectscan.Import{Entry: entry}) }

func onPage(apply func(*browser.Page)) change { return func(o *Observations) { apply(o.Page) } }

func using(use projectscan.Import, packages ...projectscan.Package) change {
	use.File, use.Line = "app.ts", 1
	return project(projectscan.Result{Imports: []projectscan.Import{use}, Packages: packages})
}
