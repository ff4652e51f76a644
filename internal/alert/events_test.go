package alert

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/report"
)

// with is a result in which every other check passes.
func with(checks ...report.Check) report.Result {
	for _, id := range report.IDs() {
		if !slices.ContainsFunc(checks, func(c report.Check) bool { return c.ID == id }) {
			checks = append(checks, report.NewCheck(id, report.Finding{Outcome: report.Pass}))
		}
	}
	return report.Result{Evidence: report.Evidence{LeakTested: true}}.Concluded(report.WholeInstall, checks)
}

// unseen is a result that got no further than these checks.
func unseen(untested bool, checks ...report.Check) report.Result {
	for _, id := range report.IDs() {
		if !slices.ContainsFunc(checks, func(c report.Check) bool { return c.ID == id }) {
			checks = append(checks, report.NewCheck(id, report.Finding{Outcome: report.Skipped, Untested: untested}))
		}
	}
	return report.Result{}.Concluded(report.WholeInstall, checks)
}

func fails(id report.ID, codes ...report.Code) report.Check {
	var findings []report.Finding
	for _, code := range codes {
		findings = append(findings, report.Finding{Outcome: report.Fail, Code: code, HarmsPeople: code == report.CacheLeak})
	}
	return report.NewCheck(id, findings...)
}

func unknown(id report.ID, code report.Code) report.Check {
	return report.NewCheck(id, report.Finding{Outcome: report.Unknown, Code: code})
}

func accepted(check report.Check) report.Check {
	check.Accepted = true
	return report.NewCheck(check.ID, check.Finding)
}

// guards is a result that tried these paths, of which those with a ! are open.
func guards(paths ...string) report.Result {
	findings, tried := []report.Finding{{Outcome: report.Pass}}, []string{}
	for _, path := range paths {
		path, isOpen := strings.CutSuffix(path, "!")
		if tried = append(tried, path); isOpen {
			findings = append(findings, report.Finding{Outcome: report.Fail, Code: report.GuardOpen, Subject: path, HarmsPeople: true})
		}
	}
	check := report.NewCheck(report.Adapters, findings...)
	check.Subjects = tried
	return with(check)
}

// crawl has this many pages, of which those from firstBad on have lost no-store.
func crawl(pages, firstBad int, cutShort bool) report.Result {
	result, problem := with(), report.Problem{ID: report.NoStore, Finding: fails(report.NoStore, "replaced").Finding}
	if firstBad < pages {
		result = with(fails(report.NoStore, "replaced"))
	}
	for i := range pages {
		page := report.CrawledPage{URL: fmt.Sprint("https://shop.example/", i), Outcomes: map[report.ID]report.Outcome{report.Reachable: report.Pass, report.NoStore: report.Pass}}
		if result.Pages = append(result.Pages, page); i >= firstBad {
			page.Outcomes[report.NoStore], problem.Pages = report.Fail, append(problem.Pages, page.URL)
			result.Problems = []report.Problem{problem}
		}
	}
	result.CutShort = cutShort
	return result
}

func results() map[string]report.Result {
	noChrome := report.NewCheck(report.PageScript, report.Finding{Outcome: report.Skipped, Untested: true})
	noEntry, wall := unknown(report.ServerHalf, "no-entry"), unknown(report.Reachable, "bot-wall")
	noText := unseen(false, report.NewCheck(report.Reachable, report.Finding{Outcome: report.Fail, Code: "no-text", Basis: report.Basis{Needs: []report.Source{report.FromExpect}}}))
	noText.Sources = []report.Source{report.FromExpect}
	unused := []report.Source{report.FromUnusedURL}
	deep, deepLost := with(report.NewCheck(report.ServerHalf, report.Finding{Outcome: report.Pass, Basis: report.Basis{Needs: unused}})), with(noEntry)
	deep.Sources, deepLost.Sources = unused, unused
	return map[string]report.Result{
		"ok": with(), "paused": {Verdict: report.NotGraded},
		"a": with(fails(report.NoStore, "a")), "b": with(fails(report.NoStore, "b")), "ab": with(fails(report.NoStore, "a", "b")), "ba": with(fails(report.NoStore, "b", "a")),
		"a-accepted": with(accepted(fails(report.NoStore, "a"))),
		"500":        unseen(false, fails(report.Reachable, "500")), "dns": unseen(false, fails(report.Reachable, "dns")),
		"500-required": unseen(false, fails(report.Reachable, "500"), fails(report.PageScript, report.RequiredNotTested)),
		"wall":         unseen(false, wall), "wall-accepted": unseen(false, accepted(wall)), "no-secret": unseen(true, unknown(report.Reachable, "variable-unusable")),
		"wall-no-browser": unseen(false, wall, noChrome), "wall-required": unseen(false, wall, fails(report.ServerHalf, report.RequiredNotTested)),
		"leak": with(fails(report.Cache, report.CacheLeak)), "warm": with(unknown(report.Cache, "cache-warm")),
		"page": with(noEntry), "page-accepted": with(accepted(noEntry)), "page-required": with(fails(report.ServerHalf, "no-entry")),
		"server": with(noChrome), "page-no-browser": with(noEntry, noChrome), "csp": with(fails(report.PageScript, "blocked")),
		"admin!": guards("/admin!"), "admin": guards("/admin"), "account": guards("/account"), "both!": guards("/admin!", "/account!"), "both": guards("/admin", "/account"),
		"deep": deep, "deep-lost": deepLost, "account!": guards("/account!"), "no-text": noText,
		"crawl-bad": crawl(9, 6, false), "crawl-worse": crawl(9, 2, false), "crawl-short": crawl(5, 5, true), "crawl-ok": crawl(9, 9, false),
		"capped-bad": crawl(90, 0, true), "capped-less": crawl(89, 89, true), "capped-ok": crawl(90, 90, true),
	}
}

// replay sweeps a list once for each day. A day has a word for each site: a result, "-" for a site that
// --site leaves out, or "gone". It returns each day's events, with the state kept as JSON in between.
func replay(t *testing.T, rules Rules, days []string) (told []string) {
	t.Helper()
	known, kept := results(), []byte("{}")
	for _, day := range days {
		run := Run{Listed: map[string]Rules{}}
		for i, word := range strings.Fields(day) {
			name := fmt.Sprint("s/", i)
			if rules.Paused = word == "paused"; word != "gone" {
				run.Listed[name] = rules
			}
			if result, isSwept := known[word]; isSwept {
				run.Sweep.Sites = append(run.Sweep.Sites, report.Site{Name: name, Result: result})
			} else if word != "-" && word != "gone" {
				t.Fatalf("no result is called %s", word)
			}
		}
		var earlier State
		testkit.Must(t, json.Unmarshal(kept, &earlier))
		events, next := Events(earlier, run)
		if again, _ := json.Marshal(earlier); string(again) != string(kept) {
			t.Fatalf("the earlier state was changed from %s to %s", kept, again)
		}
		var words []string
		for _, event := range events {
			words = append(words, fmt.Sprintf("%s:%s", event.Kind, event.Alert.Code))
		}
		told = append(told, strings.Join(words, "+"))
		var err error
		kept, err = json.Marshal(next)
		testkit.Must(t, err)
	}
	return told
}

func TestOneSiteDayByDay(t *testing.T) {
	twice := Rules{AlertAfter: 2, ResolveAfter: 2}
	for _, c := range []struct {
		name  string
		rules Rules
		// days has a result for each day, and after "=" what that day tells.
		days string
	}{
		{"a break and its end", Rules{}, "ok a=broken:a a ok=recovered:a ok"},
		{"another code", Rules{}, "a=broken:a b=broken:b b a=broken:a ok=recovered:a"},
		{"two codes that change places", Rules{}, "ab=broken:a ba ab b=broken:b ok=recovered:b"},
		{"a second code", Rules{}, "a=broken:a ab=broken:b ab"},
		{"a site that is down tests nothing else", Rules{}, "a=broken:a 500=broken:500 a=recovered:500 ok=recovered:a"},
		{"a required check on a site that is down", Rules{}, "ok 500-required=broken:500 ok=recovered:500"},
		{"accepted", Rules{}, "a-accepted a=broken:a a-accepted a ok=recovered:a"},
		{"paused", Rules{}, "a=broken:a paused=paused:a paused a=broken:a"},
		{"left out by --site", Rules{}, "a=broken:a - a"},
		{"gone from the list", Rules{}, "a=broken:a gone a=broken:a gone ok"},
		{"a purge ends no leak", Rules{}, "leak=broken:cache-leak warm leak ok=recovered:cache-leak"},
		{"another guard ends nothing", Rules{}, "admin!=broken:guard-open account admin=recovered:guard-open"},
		{"a second open guard", Rules{}, "admin!=broken:guard-open both!=broken:guard-open admin! admin both=recovered:guard-open"},
		{"a guard that left the list holds up no other", Rules{}, "admin!=broken:guard-open account account!=broken:guard-open account=recovered:guard-open"},
		{"nor does a text that is no longer expected", Rules{}, "no-text=broken:no-text ok 500=broken:500 ok=recovered:500"},
		{"nor a crawl that is no longer made", Rules{}, "crawl-bad=broken:replaced ok a=broken:a ok=recovered:a"},
		{"a crawl", Rules{}, "crawl-bad=broken:replaced crawl-worse crawl-short crawl-ok=recovered:replaced"},
		{"a crawl that always stops at its limit", Rules{}, "capped-bad=broken:replaced capped-less capped-ok=recovered:replaced"},

		{"flapping", twice, "500 ok 500 500=broken:500 ok 500 ok ok=recovered:500"},
		{"failing in two ways", twice, "500 dns=broken:dns 500 dns 500 500=broken:500"},
		{"a run that could not tell is not counted", twice, "a wall a=broken:a ok 500 ok=recovered:a"},
		{"harm never waits", twice, "leak=broken:cache-leak ok ok=recovered:cache-leak admin!=broken:guard-open"},
		{"a wall that comes and goes", twice, "ok wall ok wall wall=unconfirmed:bot-wall ok wall ok ok=recovered:bot-wall"},

		{"a lost half", Rules{}, "ok page=unconfirmed:no-entry page ok=recovered:no-entry"},
		{"a half that was never there", Rules{}, "page page"},
		{"a site that was never verified", Rules{}, "wall page-no-browser"},
		{"a wall is one event for both halves", Rules{}, "ok wall=unconfirmed:bot-wall no-secret page ok=recovered:bot-wall"},
		{"more is lost", Rules{}, "ok page=unconfirmed:no-entry wall=unconfirmed:bot-wall wall"},
		{"the only half, then a wall", Rules{}, "server page-no-browser=unconfirmed:no-entry wall server=recovered:no-entry"},
		{"a secret that was never set", Rules{}, "no-secret=unconfirmed:variable-unusable no-secret ok=recovered:variable-unusable"},
		{"a half that is lost while the site is down", Rules{}, "ok 500=broken:500 page=recovered:500+unconfirmed:no-entry"},
		{"down ends no loss", Rules{}, "ok page=unconfirmed:no-entry 500=broken:500 page=recovered:500"},
		{"a wall ends no break", Rules{}, "ok 500=broken:500 wall=unconfirmed:bot-wall"},
		{"--no-deep loses no half that only an unused URL shows", Rules{}, "deep page deep deep-lost=unconfirmed:no-entry"},
		{"--no-browser loses nothing", Rules{}, "ok server ok"},
		{"--no-browser, with the page half alone", Rules{}, "page page-no-browser page"},
		{"--no-browser ends no loss of the page half", Rules{}, "ok wall=unconfirmed:bot-wall server ok=recovered:bot-wall"},
		{"--no-browser adds nothing to a loss", Rules{}, "ok page=unconfirmed:no-entry page-no-browser"},
		{"a wall that only runs without a browser see", Rules{}, "ok wall-no-browser=unconfirmed:bot-wall server=recovered:bot-wall"},
		{"the same, with the page half alone", Rules{}, "page wall-no-browser=unconfirmed:bot-wall page=recovered:bot-wall"},
		{"a wall before a required half is named", Rules{}, "server wall-required=broken:required-not-tested+unconfirmed:bot-wall"},
		{"a half that fails is broken alone", Rules{}, "ok csp=broken:blocked ok=recovered:blocked page-required=broken:no-entry"},
		{"an accepted loss", Rules{}, "ok page-accepted wall-accepted wall=unconfirmed:bot-wall page-accepted=recovered:bot-wall"},
		{"accepting a loss is no recovery", Rules{}, "ok page=unconfirmed:no-entry page-accepted"},
	} {
		var days, want []string
		for day := range strings.FieldsSeq(c.days) {
			result, events, _ := strings.Cut(day, "=")
			days, want = append(days, result), append(want, events)
		}
		if got := replay(t, c.rules, days); !slices.Equal(got, want) {
			t.Errorf("%s: for %q got %q, want %q", c.name, days, got, want)
		}
	}
}

func TestAnAlertKnowsThatItsGuardHasLeftTheList(t *testing.T) {
	told := Alert{Failures: []Failure{{Code: report.GuardOpen, Subject: "/admin"}}}
	for result, want := range map[string]bool{"account": true, "ok": true, "admin!": false, "500": false, "wall": false} {
		if got := told.IsUnlisted(&report.Site{Result: results()[result]}); got != want {
			t.Errorf("after %s: got %t", result, got)
		}
	}
}

func TestASiteIsForgottenOnlyWhenAFileNoLongerListsIt(t *testing.T) {
	topic := Topic{Broken, "shop", report.NoStore}
	for _, isPiped := range []bool{false, true} {
		_, next := Events(State{Open: map[Topic]Alert{topic: {}}}, Run{Listed: map[string]Rules{"blog": {}}, Store: Store{IsPiped: isPiped}})
		if _, isKept := next.Open[topic]; isKept != isPiped {
			t.Errorf("piped: %t, and the alert is kept: %t", isPiped, isKept)
		}
	}
}

func TestOutages(t *testing.T) {
	const up, most = "ok ok ok ok ok ok", "dns dns dns 500 ok ok"
	for _, c := range []struct {
		name  string
		rules Rules
		days  [][2]string
	}{
		{"it stands for the sites until it ends", Rules{}, [][2]string{{up}, {most, "outage:dns"}, {"dns dns dns dns dns ok"}, {"500 ok ok ok ok ok", "recovered:dns+broken:500"}, {up, "recovered:500"}}},
		{"half is none", Rules{}, [][2]string{{"dns dns dns ok ok ok", "broken:dns+broken:dns+broken:dns"}}},
		{"four sites are too few", Rules{}, [][2]string{{"dns dns dns ok paused", "broken:dns+broken:dns+broken:dns"}}},
		{"five are enough", Rules{}, [][2]string{{"dns dns dns ok ok", "outage:dns"}}},
		{"sites that fail one by one", Rules{}, [][2]string{{"dns dns ok ok ok ok", "broken:dns+broken:dns"}, {"dns dns dns dns ok ok", "broken:dns+broken:dns"}}},
		{"a site that was down before", Rules{}, [][2]string{{"500 ok ok ok ok ok", "broken:500"}, {"dns dns dns dns dns dns", "outage:dns"}, {"500 ok ok ok ok ok", "recovered:dns"}}},
		{"other problems are still told", Rules{}, [][2]string{{"dns dns dns dns leak ok", "outage:dns+broken:cache-leak"}}},
		{"one site cannot end it", Rules{}, [][2]string{{most, "outage:dns"}, {"ok - - - - -"}, {"dns - - - - -"}, {"ok ok ok - - -", "recovered:dns"}}},
		{"nor can a paused list", Rules{}, [][2]string{{most, "outage:dns"}, {"paused paused paused paused paused paused"}}},
		{"it waits as its sites do", Rules{AlertAfter: 2, ResolveAfter: 2}, [][2]string{{most}, {up}, {most}, {most, "outage:dns"}, {up}, {most}, {"500 ok ok ok ok ok"}, {"500 ok ok ok ok ok", "recovered:dns+broken:500"}}},
	} {
		var days, want []string
		for _, day := range c.days {
			days, want = append(days, day[0]), append(want, day[1])
		}
		if got := replay(t, c.rules, days); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}

func TestANewDestinationLearnsFromTheSavedResults(t *testing.T) {
	lost, walled := results()["page"], results()["wall"]
	lost.Changes = []report.Change{{ID: "server-half", From: "pass", To: "unknown"}}
	walled.History = []report.Run{{Verdict: report.Installed}, {Verdict: report.Unverified}} // a dry run has seen the wall
	events, _ := Events(State{}, Run{Sweep: report.Sweep{Sites: []report.Site{{Name: "a", Result: lost}, {Name: "b", Result: walled}}}})
	if len(events) != 2 || events[0].Alert.Code != "no-entry" || events[1].Alert.Code != "bot-wall" {
		t.Errorf("got %+v", events)
	}
}
