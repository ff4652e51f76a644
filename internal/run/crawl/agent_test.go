package crawl

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/options"
	"botscent/internal/cli/samplesite"
	"botscent/internal/run"
	"botscent/probe"
	"botscent/report"
)

// lateCache ignores no-store, and stores an answer on the given use of its key.
type lateCache struct {
	use            int
	ignoresQueries bool

	mu     sync.Mutex
	uses   map[string]int
	copies map[string]*httptest.ResponseRecorder
}

func newLateCache(use int, ignoresQueries bool) *lateCache {
	return &lateCache{use: use, ignoresQueries: ignoresQueries, uses: map[string]int{}, copies: map[string]*httptest.ResponseRecorder{}}
}

func (c *lateCache) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := r.RequestURI
	if c.ignoresQueries {
		key = r.URL.Path
	}
	answer, state := c.copies[key], "HIT"
	if answer == nil {
		answer, state = httptest.NewRecorder(), "MISS"
		samplesite.Healthy().ServeHTTP(answer, r)
		if c.uses[key]++; c.uses[key] >= c.use {
			c.copies[key] = answer
		}
	}
	maps.Copy(w.Header(), answer.Header())
	w.Header().Set("Cf-Cache-Status", state)
	_, _ = w.Write(answer.Body.Bytes())
}

func (c *lateCache) withEntry() (keys []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, stored := range c.copies {
		if stored.Header().Get("Server-Timing") != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func TestSectionBehindAnotherCacheIsTestedInFull(t *testing.T) {
	for name, others := range map[string]http.Handler{
		"no cache":       samplesite.Healthy(),
		"passed through": samplesite.WithHeader("Cf-Cache-Status", "DYNAMIC", samplesite.Healthy()),
	} {
		crawl := crawled(t, shop(3, routes{"/{$}": others, "/docs/": others, "/blog/": newLateCache(2, false)}), nil)
		if cache := crawl.Check(report.Cache); cache.Code != report.CacheLeak || !strings.HasPrefix(cache.Observed, "/blog/*, 3 pages") || crawl.Coverage.Kinds != 1 {
			t.Errorf("%s: got %s (%s), and %d kinds", name, cache.Code, cache.Observed, crawl.Coverage.Kinds)
		}
	}
}

func TestSectionWhoseCacheIgnoresQueriesGetsNoEntry(t *testing.T) {
	cache := newLateCache(2, true)
	crawl := crawled(t, shop(3, routes{"/docs/": samplesite.Healthy(), "/blog/": cache}), nil)
	if spoiled := cache.withEntry(); spoiled != nil || len(crawl.Pages) != 7 {
		t.Errorf("people get an entry at %q, after a crawl of %s", spoiled, paths(crawl))
	}
}

func TestNoAgentAsksOnceAnUnusedURLHasSpoiledAPage(t *testing.T) {
	cache := newLateCache(4, true)
	crawl := crawled(t, shop(5, routes{"/blog/": cache, "/docs/": cache}), nil)
	if found := crawl.Check(report.Cache); len(cache.withEntry()) != 1 || found.Code != report.CacheLeak || !strings.Contains(found.Fix.Text, "purge") {
		t.Errorf("people get an entry at %q, and the crawl says %s: %s", cache.withEntry(), found.Code, found.Fix.Text)
	}
}

func TestControlShowsACacheThatStepsAsideForQueries(t *testing.T) {
	skipping := func(cache http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery != "" {
				samplesite.Healthy().ServeHTTP(w, r)
				return
			}
			cache.ServeHTTP(w, r)
		})
	}
	crawl := crawled(t, shop(3, routes{"/blog/": skipping(newLateCache(1, false))}), nil)
	if found := crawl.Check(report.Cache); found.Code != "cache-skips-queries" || !strings.HasPrefix(found.Observed, "/blog/*, 3 pages") || crawl.PagesWith(report.Cache, report.Pass) != 4 {
		t.Errorf("got %s (%s)", found.Code, found.Observed)
	}
}

func TestSiteThatKeepsOnlyTheCheckWaitingStopsTheCrawl(t *testing.T) {
	start, err := probe.ParseURL(testkit.Serve(t, shop(100, routes{"/blog/": silentToTheCheck(), "/docs/": silentToTheCheck()})))
	testkit.Must(t, err)
	var crawl report.Result
	// A busy machine keeps people waiting too, and so needs a longer timeout to tell the two apart.
	for timeout := time.Second; timeout < time.Minute; timeout *= 4 {
		runner := run.NewRunner(run.Config{Timeout: timeout})
		crawl = Crawler{Runner: runner}.Run(t.Context(), run.Job{Site: options.Site{URL: start, NoBrowser: true}})
		if runner.Close(); len(crawl.Pages) > 1 && crawl.PagesWith(report.Reachable, report.Pass) == len(crawl.Pages) {
			break
		}
	}
	if wantNote(t, crawl, false, "Let the user agent botscent-check"); len(crawl.Pages) > 20 {
		t.Errorf("it waited at %d pages", len(crawl.Pages))
	}
}

func silentToTheCheck() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.UserAgent(), probe.AgentName) {
			<-r.Context().Done()
		}
		samplesite.Healthy().ServeHTTP(w, r)
	})
}

func TestCacheThatShowsNoHitsIsSeenToIgnoreQueries(t *testing.T) {
	var held sync.Map
	inner := shop(3, nil)
	crawl := crawled(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, isHeld := held.Load(r.URL.Path); isHeld || !strings.Contains(r.UserAgent(), probe.AgentName) {
			held.Store(r.URL.Path, true)
			r.Header.Del("User-Agent") // which gets what a person got
		}
		inner.ServeHTTP(w, r)
	}), nil)
	if found := crawl.Check(report.Cache); found.Code != "cache-ignores-queries" || crawl.PagesWith(report.Cache, report.Unknown) != 6 {
		t.Errorf("got %s (%s)", found.Code, found.Observed)
	}
}

func TestSquidIsTestedByTheStartPageAlone(t *testing.T) {
	behindSquid := func(site http.Handler) http.Handler {
		return samplesite.WithHeader("Via", "1.1 edge (squid/5.7)", site)
	}
	crawl := crawled(t, behindSquid(shop(3, nil)), nil)
	if wantNote(t, crawl, true, "only the start page tested it"); crawl.PagesWith(report.Cache, report.Pass) != 7 {
		t.Errorf("with an entry at the start page: %+v", crawl.Check(report.Cache))
	}
	crawl = crawled(t, behindSquid(shop(3, routes{"/{$}": samplesite.Page("")})), nil)
	if found := crawl.Check(report.Cache); found.Code != "cache-skips-queries" || crawl.PagesWith(report.Cache, report.Unknown) != 6 {
		t.Errorf("without one: %s (%s)", found.Code, found.Observed)
	}
}

func TestNoAgentFollowsTheRefreshOfAStartPageThatLeaked(t *testing.T) {
	inner := shop(1, routes{"/{$}": linking(`<meta http-equiv="refresh" content="0;url=/new">`), "/new": linking("")})
	cache := samplesite.LeakingCache(inner)
	crawl := crawled(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		map[bool]http.Handler{true: cache, false: inner}[r.URL.RawQuery == ""].ServeHTTP(w, r)
	}), nil)
	if wantNote(t, crawl, true, "entry at /. Purge"); paths(crawl) != "/ /blog/0 /docs/0 /new" || crawl.PagesWith(report.Cache, report.Fail) != 1 {
		t.Errorf("on %s: %+v", paths(crawl), crawl.Check(report.Cache))
	}
}

func TestHopThatIsAnAgentIsNoCacheWhereQueriesAreRefused(t *testing.T) {
	inner := shop(2, nil)
	crawl := crawled(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		w.Header().Set("Server-Timing", fmt.Sprintf(`botscent;desc="1;node;%d;ua.declared-agent-token"`, time.Now().UnixMilli()))
		w.Header().Set("Cache-Control", "no-store")
		r.Header.Del("User-Agent")
		inner.ServeHTTP(w, r)
	}), nil)
	if found := crawl.Check(report.Person); found.Code != "person-decorated" || crawl.PagesWith(report.Person, report.Fail) != 5 || crawl.PagesWith(report.Cache, report.Fail) > 0 {
		t.Errorf("got %s (%s), and %+v", found.Code, found.Observed, crawl.Check(report.Cache))
	}
}

func TestCacheBehindAnEdgeAdapterPasses(t *testing.T) {
	stored := samplesite.WithHeader("X-Vercel-Cache", "HIT", shop(3, nil))
	if crawl := crawled(t, stored, nil); crawl.PagesWith(report.Cache, report.Pass) != 7 {
		t.Errorf("got %+v", crawl.Check(report.Cache))
	}
}
