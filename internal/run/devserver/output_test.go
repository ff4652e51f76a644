package devserver

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"botscent/probe"
)

const (
	namesCheck = "verdict agent botscent-check [ua.declared-agent-token]"
	namesHuman = "verdict human []"
)

func byCheck(path string) string {
	return "GET localhost:3000" + path + ` user-agent "botscent-check/1.0 (+https://botscent.example/)"`
}

func byPerson(path string) string { return "GET localhost:3000" + path + ` user-agent ""` }

// answered is a response that was asked for at that time, and whose lines can no longer come.
func answered(path string, sentAt time.Time) *probe.Response {
	page, _ := url.Parse("http://localhost:3000" + path)
	return &probe.Response{URL: page, SentAt: sentAt}
}

func TestWhichPathsTheLogProves(t *testing.T) {
	for name, test := range map[string]struct{ lines, want []string }{
		"a request and its verdict": {[]string{byCheck("/a"), "token botscent-check: botscent-check", namesCheck}, []string{"/a"}},
		"prefixes and colours": {
			[]string{"\x1b[35mweb:dev:\x1b[0m [botscent] " + byCheck("/"), "[1] 12:00:01 \x1b[2m[botscent]\x1b[22m " + namesCheck + "\r"}, []string{"/"},
		},
		"a project's log format":    {[]string{"DEBUG:botscent:" + byCheck("/a"), "DEBUG:botscent:" + namesCheck}, []string{"/a"}},
		"either spelling of a path": {[]string{byCheck("/caf%c3%a9"), namesCheck}, []string{"/café"}},
		"concurrent requests":       {[]string{byCheck("/a"), byPerson("/"), byCheck("/b"), namesCheck, namesHuman, namesCheck}, []string{"/a", "/b"}},
		"a person meanwhile":        {[]string{byCheck("/a"), byPerson("/b"), namesCheck}, []string{"/a"}},
		"no verdict":                {[]string{byCheck("/a"), byCheck("/b"), namesCheck}, []string{"/b"}},
		"no request":                {[]string{namesCheck}, nil},
		"no path":                   {[]string{byCheck(""), namesCheck}, nil},
		"a longer path":             {[]string{byCheck("/a/b"), namesCheck}, nil},
		"another method":            {[]string{strings.Replace(byCheck("/a"), "GET", "POST", 1), namesCheck}, nil},
		"taken for a person":        {[]string{byCheck("/a"), namesHuman, namesCheck}, nil},
		"another name":              {[]string{byCheck("/a"), "verdict agent botscent-checker [ua.declared-agent-token]"}, nil},
		"a verdict in a user agent": {[]string{byCheck("/a"), `GET localhost/b user-agent "` + namesCheck + `"`}, nil},
	} {
		began := time.Now()
		server := &Server{output: readAll(strings.Join(test.lines, "\n"))}
		got := slices.DeleteFunc([]string{"/", "/a", "/b", "/café"}, func(path string) bool {
			return !server.NamedTheCheck(t.Context(), answered(path+"?botscent-check=1", began))
		})
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: want %q, got %q", name, test.want, got)
		}
	}
}

func TestAnEarlierVerdictProvesNothing(t *testing.T) {
	server := &Server{output: readAll(byCheck("/") + "\n" + namesCheck)}
	if server.NamedTheCheck(t.Context(), answered("/", time.Now().Add(time.Second))) {
		t.Error("a verdict from before the request counted")
	}
}

func TestLinesThatLagAreWaitedFor(t *testing.T) {
	server, answer := &Server{output: newOutput()}, answered("/", time.Now())
	answer.ReceivedAt = time.Now().Add(time.Minute) // so that a busy machine cannot fail the test
	time.AfterFunc(50*time.Millisecond, func() { server.output.drain(strings.NewReader(byCheck("/") + "\n" + namesCheck)) })
	if !server.NamedTheCheck(t.Context(), answer) {
		t.Error("it did not wait")
	}
}

func TestASilentLogStopsHoldingUpACrawl(t *testing.T) {
	log, now := newVerdicts(), time.Now()
	answer := answered("/", now)
	answer.ReceivedAt = now
	for range maxSilences {
		if _, settled := log.lookUp(answer, now.Add(logDelay)); settled {
			t.Fatal("it gave up early")
		}
		log.lookUp(answer, now.Add(2*logDelay))
	}
	if _, settled := log.lookUp(answer, now.Add(2*shortLogDelay)); !settled {
		t.Error("it still waits the whole delay")
	}
}

func TestOutputIsKeptWithinBounds(t *testing.T) {
	var flood strings.Builder
	for i := range 3 * maxOpenRequests {
		fmt.Fprintf(&flood, "line %d\n%s\n", i, byCheck(fmt.Sprint("/", i)))
	}
	flood.WriteString(strings.Repeat("x", 10*maxLine) + "\n10%\r\x1b[31mError:\x1b[0m no such module")
	server := &Server{output: readAll(flood.String())}
	last := server.LastLines()
	if len(last) != keptLines || last[keptLines-1] != "Error: no such module" || len(last[keptLines-3]) != maxLine {
		t.Errorf("%d lines, ending in %.40q", len(last), last[len(last)-3:])
	}
	if open := len(server.output.verdicts.open); open != maxOpenRequests {
		t.Errorf("%d requests are open", open)
	}
}
