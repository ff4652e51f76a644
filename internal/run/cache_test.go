package run

import (
	"context"
	"flag"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/options"
	"botscent/internal/cli/samplesite"
	"botscent/probe"
	"botscent/report"
)

func init() {
	testkit.Seed()
	_ = flag.Set("rapid.checks", "1000") // several times the number of caches that there are
}

// queryRule is what a cache does with a URL that has a query.
type queryRule string

const (
	keysQueries    queryRule = "keys"
	ignoresQueries queryRule = "ignores"
	skipsQueries   queryRule = "skips"
)

type cacheSettings struct {
	Queries queryRule
	// Uses is the use of a key on which it stores, and Warmth how many people came before the check.
	Uses, Warmth                             int
	HonoursNoStore, HonoursReloads, ShowsHit bool
}

// modelCache is a shared cache in front of the healthy sample site.
type modelCache struct {
	cacheSettings
	mu     sync.Mutex
	uses   map[string]int
	copies map[string]*httptest.ResponseRecorder
}

func newModelCache(settings cacheSettings) *modelCache {
	return &modelCache{cacheSettings: settings, uses: map[string]int{}, copies: map[string]*httptest.ResponseRecorder{}}
}

func (c *modelCache) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key, stepsAside := r.URL.RequestURI(), c.Queries == skipsQueries && r.URL.RawQuery != ""
	if c.Queries == ignoresQueries {
		key = r.URL.Path
	}
	answer, state := c.copies[key], "HIT"
	if answer == nil || c.HonoursReloads && r.Header.Get("Cache-Control") != "" {
		answer, state = httptest.NewRecorder(), "MISS"
		samplesite.Healthy().ServeHTTP(answer, r)
		if c.uses[key]++; c.uses[key] >= c.Uses && !stepsAside && (!c.HonoursNoStore || answer.Header().Get("Cache-Control") != "no-store") {
			c.copies[key] = answer
		}
	}
	if maps.Copy(w.Header(), answer.Header()); c.ShowsHit {
		w.Header().Set("X-Cache", state)
	}
	_, _ = w.Write(answer.Body.Bytes())
}

func (c *modelCache) personGetsEntry() bool {
	answer := httptest.NewRecorder()
	c.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/", nil))
	return answer.Header().Get("Server-Timing") != ""
}

func anyCache(t *rapid.T) *modelCache {
	cache := newModelCache(cacheSettings{
		Queries: rapid.SampledFrom([]queryRule{keysQueries, ignoresQueries, skipsQueries}).Draw(t, "queries"),
		Uses:    rapid.IntRange(1, usesBeforeStoring).Draw(t, "uses"), Warmth: rapid.IntRange(0, usesBeforeStoring).Draw(t, "warmth"),
		HonoursNoStore: rapid.Bool().Draw(t, "honours no-store"), HonoursReloads: rapid.Bool().Draw(t, "honours reloads"), ShowsHit: rapid.Bool().Draw(t, "shows hits"),
	})
	for range cache.Warmth {
		cache.personGetsEntry()
	}
	return cache
}

func TestACorrectCacheNeverFailsAndALeakingOneNeverPasses(t *testing.T) {
	runner := newRunner(t)
	rapid.Check(t, func(t *rapid.T) {
		cache := anyCache(t)
		server := httptest.NewServer(cache)
		defer server.Close()
		address, _ := probe.ParseURL(server.URL)
		result := runner.Check(t.Context(), Job{Site: options.Site{URL: address}})
		line, sawEntry := result.Check(report.Cache), result.Check(report.Entry).Outcome != report.Skipped
		hidden := cache.Queries == skipsQueries && cache.Uses > 1
		switch spoiled := cache.personGetsEntry(); {
		case cache.HonoursNoStore && result.Verdict == report.Broken:
			t.Fatalf("a correct cache is broken: %+v", result.Checks)
		case cache.HonoursNoStore && cache.Queries == keysQueries && line.Outcome != report.Pass:
			t.Fatalf("a correct cache that an unused URL tests does not pass: %+v", line)
		case !cache.HonoursNoStore && line.Outcome == report.Pass && sawEntry && !hidden:
			t.Fatalf("a leaking cache passes: %+v", line)
		case !cache.HonoursNoStore && cache.Queries == keysQueries && (spoiled || line.Code != report.CacheLeak):
			t.Fatalf("a leak that an unused URL shows was missed, or has reached the page: %+v", line)
		case spoiled != (line.Outcome == report.Fail && strings.Contains(line.Fix.Text, "purge")):
			t.Fatalf("people get an entry: %t, and the line is %+v", spoiled, line)
		}
	})
}

func TestInterruptDoesNotKeepTheEntryFromBeingRemoved(t *testing.T) {
	cache := newModelCache(cacheSettings{Queries: skipsQueries, Uses: 1, HonoursReloads: true})
	ctx, interrupt := context.WithCancel(t.Context())
	site := http.NewServeMux()
	site.Handle("/", cache)
	site.HandleFunc("/guard", func(http.ResponseWriter, *http.Request) { interrupt() })
	address, err := probe.ParseURL(testkit.Serve(t, site))
	testkit.Must(t, err)
	result := newRunner(t).Check(ctx, Job{Site: options.Site{URL: address, Guarded: []string{"/guard"}}})
	if line := result.Check(report.Cache); ctx.Err() == nil || line.Code != report.CacheLeak || cache.personGetsEntry() {
		t.Errorf("people get an entry: %t, and the line is %+v", cache.personGetsEntry(), line)
	}
}

func TestInterruptAtAnyRequestLeavesNoEntry(t *testing.T) {
	for _, queries := range []queryRule{keysQueries, ignoresQueries, skipsQueries} {
		for stopAt := int32(1); stopAt <= 6; stopAt++ {
			cache := newModelCache(cacheSettings{Queries: queries, Uses: 1, HonoursReloads: true})
			ctx, interrupt := context.WithCancel(t.Context())
			var requests atomic.Int32
			address, err := probe.ParseURL(testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if cache.ServeHTTP(w, r); requests.Add(1) == stopAt {
					interrupt()
					<-r.Context().Done() // the cache has its copy, and the check never gets the answer
				}
			})))
			testkit.Must(t, err)
			newRunner(t).Check(ctx, Job{Site: options.Site{URL: address}})
			if interrupt(); cache.personGetsEntry() {
				t.Errorf("a cache that %s queries gives people an entry after an interrupt at request %d", queries, stopAt)
			}
		}
	}
}
