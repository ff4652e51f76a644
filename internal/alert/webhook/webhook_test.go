package webhook

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"botscent/internal/alert"
	"botscent/internal/base/testkit"
	"botscent/report"
)

const secretPath = "services/hush-hush"

// listener is a webhook that gives these answers in turn, and 200 after them.
type listener struct {
	t       *testing.T
	hook    *Webhook
	run     alert.Run
	answers []int
	got     []message
	said    strings.Builder
}

func listen(t *testing.T) *listener {
	l := &listener{t: t}
	address := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var posted message
		if err := json.NewDecoder(r.Body).Decode(&posted); err != nil || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("got %s %v: %v", r.Method, r.Header, err)
		}
		if l.got = append(l.got, posted); len(l.answers) > 0 {
			w.Header().Set("Retry-After", "0")
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(l.answers[0])
			l.answers = l.answers[1:]
			_, _ = io.WriteString(w, r.URL.Path)
		}
	}))
	var err error
	l.hook, err = New("HOOK", address+secretPath+"\n", &l.said)
	testkit.Must(t, err)
	l.run.Listed = map[string]alert.Rules{"shop": {}}
	l.run.Store = alert.Store{Dir: t.TempDir(), Warn: func(format string, args ...any) { fmt.Fprintf(&l.said, format, args...) }}
	return l
}

// sweep returns the kinds of events in each POST, and the error's text.
func (l *listener) sweep(outcome report.Outcome) (posts []string, failure string) {
	finding := report.Finding{Outcome: outcome, Code: "down", Fix: report.Advice{Text: "Start it."}}
	l.run.Sweep.RanAt = l.run.Sweep.RanAt.Add(time.Hour)
	l.run.Sweep.Sites = []report.Site{{Name: "shop", Result: report.Result{URL: "https://shop.example/", Checks: []report.Check{report.NewCheck(report.Reachable, finding)}}}}
	l.got = nil
	if err := l.hook.Deliver(l.t.Context(), l.run); err != nil {
		failure = err.Error()
	}
	if strings.Contains(failure+l.said.String(), "hush") || strings.Contains(failure, "127.0.0.1") {
		l.t.Errorf("the address is in %q or %q", failure, l.said.String())
	}
	for _, posted := range l.got {
		var kinds []string
		for _, e := range posted.Events {
			kinds = append(kinds, string(e.Kind))
		}
		posts = append(posts, strings.Join(kinds, "+"))
	}
	return posts, failure
}

func (l *listener) want(outcome report.Outcome, want ...string) {
	l.t.Helper()
	if got, failure := l.sweep(outcome); !slices.Equal(got, want) || failure != "" {
		l.t.Errorf("got %q and %q, want %q", got, failure, want)
	}
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		answers []int
		posts   int
		failure string
	}{
		{[]int{204}, 1, ""},
		{[]int{429, 503}, 3, ""},
		{[]int{500, 500, 500}, 3, "the webhook in HOOK did not get 1 event, which the next run sends again: it answered 500"},
		{[]int{404}, 1, "it answered 404"},
		{[]int{307}, 1, "a redirect is not followed"},
	} {
		l := listen(t)
		l.answers = c.answers
		if posts, failure := l.sweep(report.Fail); len(posts) != c.posts || !strings.Contains(failure, c.failure) || (failure == "") != (c.failure == "") {
			t.Errorf("%v: got %q and %q", c.answers, posts, failure)
		}
	}
}

func TestNoAnswerNamesTheVariableAlone(t *testing.T) {
	l := listen(t)
	var err error
	l.hook, err = New("HOOK", testkit.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))+secretPath, io.Discard)
	testkit.Must(t, err)
	if _, failure := l.sweep(report.Fail); !strings.Contains(failure, "HOOK") || !strings.Contains(failure, "the connection failed") {
		t.Errorf("got %q", failure)
	}
}

func TestWhatWasNotDeliveredIsSentNextAndOnce(t *testing.T) {
	l := listen(t)
	l.answers = []int{400}
	l.sweep(report.Fail)
	l.want(report.Pass, "broken+recovered")
	const want = "botscent sweep\n\nBroken (on 0001-01-01 at 01:00 UTC): reachable (down) on shop\nFix: Start it.\n\nRecovered: reachable (down) on shop"
	if got := l.got[0].Text; got != want {
		t.Errorf("got %q", got)
	}
	l.want(report.Pass)
}

func TestADryRunPrintsTheMessageAndKeepsNothing(t *testing.T) {
	l := listen(t)
	l.run.Dry = true
	l.want(report.Fail)
	if files, _ := os.ReadDir(l.run.Store.Dir); len(files) > 0 || !strings.Contains(l.said.String(), `"fix": "Start it."`) {
		t.Errorf("wrote %v, and said %s", files, l.said.String())
	}
	l.run.Dry = false
	l.want(report.Fail, "broken")
}

func TestWithoutAStoreNothingWaits(t *testing.T) {
	l := listen(t)
	l.run.Store.Dir, l.run.Listed["shop"] = "", alert.Rules{AlertAfter: 3}
	l.want(report.Fail, "broken")
	if !strings.Contains(l.said.String(), "without a store") {
		t.Errorf("said %q", l.said.String())
	}
}

func TestNewRepeatsNoValue(t *testing.T) {
	for _, value := range []string{"", " \n", "hush", "hooks.example/hush", "ftp://hooks.example/hush", `"https://hooks.example/hush"`} {
		if _, err := New("HOOK", value, io.Discard); err == nil || !strings.Contains(err.Error(), "HOOK") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v", value, err)
		}
	}
}

func TestTextGroupsByProblemWithHarmFirst(t *testing.T) {
	got := messageOf("Clients", []event{
		{Kind: alert.Recovered, Site: "a", ID: report.CSP, Code: "blocked"},
		{Kind: alert.Broken, Site: "b", ID: report.NoStore, Code: "replaced", Fix: "Keep it."},
		{Kind: alert.Unconfirmed, Site: "c", ID: report.Reachable, Code: "variable-unusable", Fix: "Set C."},
		{Kind: alert.Unconfirmed, Site: "d", ID: report.Reachable, Code: "variable-unusable", Fix: "Set D."},
		{Kind: alert.Broken, Site: "e", ID: report.NoStore, Code: "replaced", Fix: "Keep it."},
		{Kind: alert.Broken, Site: "f", ID: report.Cache, Code: report.CacheLeak, Fix: "Purge.", HarmsPeople: true},
		{Kind: alert.Outage, Down: []string{"g", "h"}, Observed: "2 of 3 sites cannot be reached", Code: "dns", Fix: "Look."},
	}).Text
	const want = `botscent sweep: Clients

Broken, and visitors are affected: cache (cache-leak) on f
Fix: Purge.

Outage: 2 of 3 sites cannot be reached: g, h
Fix: Look.

Broken: no-store (replaced) on b, e
Fix: Keep it.

Unconfirmed: reachable (variable-unusable) on c, d
Fix: see the sweep's output, or run botscent explain variable-unusable

Recovered: csp (blocked) on a`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestTextFitsAndMentionsNoOne(t *testing.T) {
	const hostile = "<!channel> <@U1> <users/all> @everyone &lt;!here&gt; [a](https://a.example/)"
	var events []event
	for i := range 5000 {
		events = append(events, event{Kind: alert.Broken, Site: fmt.Sprint(hostile, i), ID: report.CSP, Code: report.Code(fmt.Sprint("code-", i%50)), Fix: hostile})
	}
	text := messageOf(hostile, events).Text
	if len(text) > 3000 || !strings.Contains(text, " more\n") || !strings.Contains(text, "00 more events did not fit") {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
	for _, live := range []string{"<", ">", "@everyone", "&lt;", "]("} {
		if strings.Contains(text, live) {
			t.Errorf("%s is in:\n%s", live, text)
		}
	}
}
