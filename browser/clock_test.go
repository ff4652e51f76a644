package browser

import (
	"io/fs"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestAPageChoosesNoWordsAndNoMoreThanItsTime(t *testing.T) {
	unwatched := step{wait: pageNotWatched, lasting: true}
	for answer, want := range map[string]step{
		`{"skipped": 1485, "wait": "", "finished": true}`:      {skipped: 1485 * time.Millisecond, finished: true},
		`{"wait": "worker", "lasting": true, "streams": true}`: {wait: "worker", lasting: true, streams: true},
		`{"skipped": 9e9, "wait": ""}`:                         {skipped: settleTime},
		`{"skipped": -5, "wait": ""}`:                          {},
		`{"wait": "run this command", "finished": true}`:       unwatched,
		`{"finished": true}`:                                   unwatched,
		``:                                                     unwatched,
	} {
		if got := parseStep(gjson.Parse(answer)); got != want {
			t.Errorf("%s: got %+v, want %+v", answer, got, want)
		}
	}
}

func TestWhatKeepsTheRealPace(t *testing.T) {
	loaded := time.Now()
	for name, c := range map[string]struct {
		now  progress
		last step
		want wait
	}{
		"nothing":                 {progress{loadedAt: loaded}, step{}, noWait},
		"no load yet":             {progress{}, step{}, forLoad},
		"about to leave":          {progress{loadedAt: loaded, leaving: true}, step{}, forNavigation},
		"a frame":                 {progress{loadedAt: loaded, frames: 1}, step{}, forFrame},
		"an open request":         {progress{loadedAt: loaded, requestOpen: true}, step{}, forRequest},
		"a body nobody reads":     {progress{loadedAt: loaded, bodyOpen: true}, step{}, noWait},
		"a body that is streamed": {progress{loadedAt: loaded, bodyOpen: true}, step{streams: true}, forRequest},
		"a script yet to run":     {progress{loadedAt: loaded, lateScriptAt: loaded.Add(time.Hour)}, step{}, forRequest},
		"a wait that lasts":       {progress{loadedAt: loaded}, step{wait: "socket", lasting: true}, "socket"},
		"a wait that may be over": {progress{loadedAt: loaded}, step{wait: "idle"}, noWait},
	} {
		if got := (&clock{last: c.last}).obstacle(c.now); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyNotableWaitsAreNamed(t *testing.T) {
	const moment = 30 * time.Millisecond
	for _, c := range []struct {
		waited  waited
		virtual bool
		want    []string
	}{
		{waited{forRequest: moment, forChanges: moment}, true, nil},
		{waited{forRequest: time.Second, forChanges: moment}, true, []string{"a request"}},
		{waited{forRequest: 600 * time.Millisecond, "worker": time.Second, forChanges: moment}, false, []string{"a worker", "a request"}},
		{waited{forFrame: 2 * moment, forChanges: moment}, false, []string{"an iframe"}},
		{waited{askedFor: settleTime}, false, nil},
	} {
		if got := c.waited.words(c.virtual); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %q, want %q", c.waited, got, c.want)
		}
	}
}

func TestEveryPartOfTheClockRunsAndEachOfItsWaitsHasWords(t *testing.T) {
	if parts, _ := fs.Glob(clockFiles, "clock/*"); len(parts) != len(clockParts) {
		t.Errorf("the folder has %q, the script %q", parts, clockParts)
	}
	named := regexp.MustCompile(`(?:forGood\(|untilSettled\(|begin\(|lasting \|\|= )'([a-z-]+)'`).FindAllStringSubmatch(clockScript(), -1)
	if len(named) == 0 {
		t.Fatal("the script names no wait")
	}
	for _, match := range named {
		if waitWords[wait(match[1])] == "" {
			t.Errorf("no words for %s", match[1])
		}
	}
}
