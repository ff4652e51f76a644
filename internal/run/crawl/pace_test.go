package crawl

import (
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"botscent/internal/base/testkit"
	"botscent/probe"
	"botscent/report"
)

// answer is a path's status, with its Retry-After.
type answer struct {
	path       string
	status     int
	retryAfter string
}

func TestWhatPausesTheWholeCrawl(t *testing.T) {
	repeated := func(times int, answers ...answer) (all []answer) {
		for range times {
			all = append(all, answers...)
		}
		return all
	}
	for name, c := range map[string]struct {
		siteAnswers bool
		answers     []answer
		paused      time.Duration
		slowed      bool
		stop        string
	}{
		"a 429":                         {true, []answer{{"/a", 429, "2"}}, 2 * time.Second, true, ""},
		"a 503 with a short pause":      {true, []answer{{"/a", 503, "2"}}, 2 * time.Second, true, ""},
		"a 503 of the whole site":       {false, []answer{{"/a", 503, ""}}, time.Second, true, ""},
		"a closed page":                 {true, repeated(2, answer{"/a", 503, ""}), 0, false, ""},
		"a page closed for an hour":     {true, []answer{{"/a", 503, "3600"}}, 0, false, ""},
		"closed pages after the first":  {true, []answer{{"/a", 503, "2"}, {"/a", 503, "2"}, {"/a", 503, "2"}, {"/b", 503, "2"}}, 2 * time.Second, false, ""},
		"a page that alone is limited":  {true, repeated(2, answer{"/a", 429, "2"}), 2 * time.Second, false, ""},
		"a 503 that passes":             {true, []answer{{"/a", 503, ""}, {"/a", 200, ""}}, 0, true, ""},
		"a site closed for an hour":     {false, []answer{{"/a", 503, "3600"}}, time.Hour, true, "a pause of 1h"},
		"pauses past their total":       {false, repeated(3, answer{"/a", 429, "50"}, answer{"/b", 200, ""}), 150 * time.Second, true, "2 minutes in all"},
		"pauses and nothing in between": {false, repeated(11, answer{"/a", 429, ""}), 11 * time.Second, true, "10 pauses in a row"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var stop string
			p := newPace(1, pushback{func() bool { return c.siteAnswers }, func() {}, func(reason string) { stop = reason }})
			for _, each := range c.answers {
				p.resumeAt = time.Time{} // any pause is over
				p.underWay <- struct{}{}
				p.Heard(probe.Visit{Response: &probe.Response{URL: &url.URL{Path: each.path}, Status: each.status, Header: http.Header{"Retry-After": {each.retryAfter}}}})
			}
			if slowed := p.limiter.Limit() < rate.Inf; p.paused != c.paused || slowed != c.slowed || !strings.Contains(stop, c.stop) || (stop == "") != (c.stop == "") {
				t.Errorf("%s: paused for %s; slowed: %t; stop: %q", name, p.paused, slowed, stop)
			}
		})
	}
}

func TestClosedSectionIsAFailureOfItsPagesAlone(t *testing.T) {
	crawl := crawled(t, shop(20, routes{"/blog/": status(http.StatusServiceUnavailable)}), nil)
	if problem := crawl.Problems[0]; !crawl.Coverage.Complete || crawl.Coverage.Installed != 21 || problem.ID != report.Reachable || problem.Where != "/blog/*" {
		t.Errorf("got %+v, and %s at %s", crawl.Coverage, problem.Code, problem.Where)
	}
}

func TestShortOutageBreaksNoPage(t *testing.T) {
	for name, c := range map[string]struct {
		jobs    int // with one, a single page meets the whole outage
		atAgent bool
	}{
		"one job, at the person's request":   {1, false},
		"one job, at the agent's request":    {1, true},
		"many jobs, at the person's request": {DefaultJobs, false},
		"many jobs, at the agent's request":  {DefaultJobs, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var outage atomic.Int64
			inner := shop(2, nil)
			crawl := crawlWith(t.Context(), t, testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				begins := r.URL.Path == "/docs/1" && strings.Contains(r.UserAgent(), probe.AgentName) == c.atAgent
				if begins && outage.CompareAndSwap(0, 1) || outage.Load() > 0 && outage.Add(1) < 12 {
					w.Header().Set("Retry-After", "0")
					w.WriteHeader(http.StatusServiceUnavailable)
					return
				}
				inner.ServeHTTP(w, r)
			})), c.jobs, nil)
			if crawl.Verdict != report.Installed || outage.Load() < 12 {
				t.Errorf("got %+v, %q", crawl.Problems, crawl.Notes)
			}
		})
	}
}
