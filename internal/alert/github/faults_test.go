package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"botscent/internal/alert/github/githubtest"
	"botscent/report"
)

// busyRun prepares a run that makes every kind of write.
func busyRun(t *testing.T) (*fixture, []report.Site) {
	f := newFixture(t)
	f.sweep(broken("fixed"), broken("changed"))
	f.Edit(3, func(i *githubtest.Issue) { i.Closed = true })
	return f, []report.Site{healthy("fixed"), site("changed", failing(report.NoStore, "dropped")), broken("new")}
}

const busyWrites = 6

func (f *fixture) wantBusyRunDoneOnce() {
	f.t.Helper()
	f.wantOpenDrifts(2, 4)
	f.wantComments(1, 1)
	f.wantComments(2, 1)
	f.wantComments(5, 1)
	if issues := f.Issues(); len(issues) != 5 {
		f.t.Errorf("%d issues, want 5", len(issues))
	}
}

func TestOneFaultAtAnyWriteRepeatsNothing(t *testing.T) {
	for name, fault := range map[string]githubtest.Interceptor{
		"502 before": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) },
		"502 after": func(w http.ResponseWriter, r *http.Request, github http.Handler) {
			github.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		},
		"hang-up after": func(_ http.ResponseWriter, r *http.Request, github http.Handler) {
			github.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		},
		"rate limit": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.WriteHeader(http.StatusTooManyRequests)
		},
	} {
		for at := 1; at <= busyWrites; at++ {
			t.Run(fmt.Sprint(name, " write ", at), func(t *testing.T) {
				f, sites := busyRun(t)
				f.onWrite(func(n int, w http.ResponseWriter, r *http.Request, github http.Handler) {
					if n == at {
						fault(w, r, github)
						return
					}
					github.ServeHTTP(w, r)
				})
				f.sweep(sites...)
				f.wantBusyRunDoneOnce()
			})
		}
	}
}

func TestRunAfterACrashRepeatsNothing(t *testing.T) {
	for done := range busyWrites {
		f, sites := busyRun(t)
		f.onWrite(func(n int, w http.ResponseWriter, r *http.Request, github http.Handler) {
			if n > done {
				panic(http.ErrAbortHandler)
			}
			github.ServeHTTP(w, r)
		})
		wantError(t, f.try(sites...), "cannot post the report", "no answer")
		f.Intercept(nil)
		f.sweep(sites...)
		f.wantBusyRunDoneOnce()
	}
}

func TestReportNamesAnIssueThatCouldNotBeWritten(t *testing.T) {
	f := newFixture(t)
	f.onWrite(func(n int, w http.ResponseWriter, r *http.Request, github http.Handler) {
		if n == 1 {
			githubtest.Refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
			return
		}
		github.ServeHTTP(w, r)
	})
	f.sweep(broken("shop"), broken("blog"))
	f.wantOpenDrifts(1)
	wantIn(t, f.lastReport(), "1 issue could not be written", "422", "| shop | broken | `no-store` fails (could not be written) |")
	wantIn(t, f.log.String(), `could not write "botscent drift: shop · no-store"`)
}

func TestRefusalsNameTheNextStep(t *testing.T) {
	for status, words := range map[int]string{
		http.StatusUnauthorized: "GITHUB_TOKEN", http.StatusForbidden: "issues: write", http.StatusNotFound: "repository's name",
		http.StatusGone: "turned off", http.StatusServiceUnavailable: "again later",
	} {
		f := newFixture(t)
		f.onWrite(func(_ int, w http.ResponseWriter, r *http.Request, _ http.Handler) {
			githubtest.Refuse(w, status, "\x1b[2J"+r.Header.Get("Authorization"))
		})
		err := f.try(manyBroken(40)...)
		wantError(t, err, strconv.Itoa(status), words, githubtest.Repo)
		if said := err.Error() + f.log.String(); strings.Contains(said, githubtest.Token) || strings.Contains(said, "\x1b") {
			t.Errorf("%d: the server's echo was printed: %q", status, said)
		}
		if writes := len(f.Writes()); writes > (maxServerErrors+1)*maxAttempts {
			t.Errorf("%d: kept trying for %d writes", status, writes)
		}
	}
}

func TestNothingIsWrittenAfterAPartialList(t *testing.T) {
	elsewhere := githubtest.New(t)
	for name, secondPage := range map[string]http.HandlerFunc{
		"error":        func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
		"empty answer": func(http.ResponseWriter, *http.Request) {},
		"web page":     func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in") },
		"redirect out": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere.URL, http.StatusFound) },
		"link out":     pageLinkingTo(elsewhere.URL),
		"loop":         pageLinkingTo("/second"),
	} {
		f := newFixture(t)
		f.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			if r.URL.Path == "/second" {
				secondPage(w, r)
				return
			}
			pageLinkingTo("/second")(w, r)
		})
		wantError(t, f.try(broken("shop")), "cannot read the issues")
		if len(f.Writes()) > 0 || len(elsewhere.Requests()) > 0 {
			t.Errorf("%s: wrote %v, and asked another origin %v", name, f.Writes(), elsewhere.Requests())
		}
	}
}

func pageLinkingTo(next string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", "<"+next+`>; rel="next"`)
		fmt.Fprint(w, "[]")
	}
}

func TestRenamedRepository(t *testing.T) {
	for status, works := range map[int]bool{http.StatusTemporaryRedirect: true, http.StatusMovedPermanently: false} {
		f := newFixture(t)
		f.options.Repo = "acme/former"
		f.Intercept(func(w http.ResponseWriter, r *http.Request, github http.Handler) {
			if target := strings.Replace(r.RequestURI, "former", "sites", 1); target != r.RequestURI {
				http.Redirect(w, r, target, status)
				return
			}
			github.ServeHTTP(w, r)
		})
		if err := f.try(broken("shop")); (err == nil) != works || (len(f.Issues()) == 2) != works {
			t.Errorf("%d: got %v and %d issues", status, err, len(f.Issues()))
		}
	}
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	exhaustedFor := func(d time.Duration) func(http.Header, time.Time) {
		return func(h http.Header, now time.Time) {
			h.Set("X-Ratelimit-Remaining", "0")
			h.Set("X-Ratelimit-Reset", strconv.FormatInt(now.Add(d).Unix(), 10))
		}
	}
	for name, c := range map[string]struct {
		status int
		header func(http.Header, time.Time)
		wait   time.Duration // 0 when the run must give up
	}{
		"Retry-After":       {http.StatusForbidden, func(h http.Header, _ time.Time) { h.Set("Retry-After", "7") }, 7 * time.Second},
		"no time named":     {http.StatusTooManyRequests, func(http.Header, time.Time) {}, time.Minute},
		"exhausted":         {http.StatusForbidden, exhaustedFor(90 * time.Second), 91 * time.Second},
		"last one allowed":  {http.StatusOK, exhaustedFor(30 * time.Second), 31 * time.Second},
		"past the patience": {http.StatusForbidden, exhaustedFor(time.Hour), 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.SetClock(func() time.Time { return f.clock.now().Add(-3 * time.Hour) })
			f.Intercept(func(w http.ResponseWriter, r *http.Request, github http.Handler) {
				if requests := f.Requests(); len(requests) == 1 {
					c.header(w.Header(), requests[0].At)
					if c.status != http.StatusOK {
						githubtest.Refuse(w, c.status, "Slow down")
						return
					}
				}
				github.ServeHTTP(w, r)
			})
			if c.wait == 0 {
				wantError(t, f.try(healthy("shop")), "rate limit", "10 minutes")
				return
			}
			f.sweep(healthy("shop"))
			if requests := f.Requests(); requests[1].At.Sub(requests[0].At) != c.wait {
				t.Errorf("waited %s, want %s", requests[1].At.Sub(requests[0].At), c.wait)
			}
		})
	}
}

func manyBroken(count int) []report.Site {
	sites := make([]report.Site, count)
	for i := range sites {
		sites[i] = broken(fmt.Sprint("site-", i))
	}
	return sites
}

func TestAMassFailureStaysWithinTheCreationLimits(t *testing.T) {
	f := newFixture(t)
	sites := manyBroken(520)
	f.sweep(sites...)
	wantIn(t, f.lastReport(), "70 issues could not be written", "hourly limit")
	writes := f.Writes()
	for i := 1; i < len(writes); i++ {
		if gap := writes[i].At.Sub(writes[i-1].At); gap != time.Second {
			t.Fatalf("write %d came after %s", i, gap)
		}
	}
	f.sweep(sites...)
	if open := len(f.Open(driftTitleHead)); open != len(sites) {
		t.Errorf("%d issues after the next run, want %d", open, len(sites))
	}
}

func TestInterruptStopsTheWrites(t *testing.T) {
	f := newFixture(t)
	repository, err := New(f.options)
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	sites := manyBroken(3)
	run := f.run(sites)
	run.Recheck = func(context.Context, []string) []report.Site {
		interrupt()
		return sites
	}
	err = repository.Deliver(ctx, run)
	if !errors.Is(err, context.Canceled) || len(f.Writes()) > 0 {
		t.Errorf("got %v after %v", err, f.Writes())
	}
}
