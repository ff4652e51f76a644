package crawl

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/options"
	"botscent/internal/cli/samplesite"
	"botscent/internal/history"
	"botscent/internal/run"
	"botscent/probe"
	"botscent/report"
	"botscent/report/words"
)

// site is a shop with some routes of its own, which remembers what it was asked.
type site struct {
	http.Handler
	mu    sync.Mutex
	asked []*http.Request
}

type routes map[string]http.Handler

func shop(each int, own routes) *site {
	mux := http.NewServeMux()
	mux.Handle("/", samplesite.Shop(each, "blog", "docs"))
	for pattern, handler := range own {
		mux.Handle(pattern, handler)
	}
	return &site{Handler: mux}
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.asked = append(s.asked, r)
	s.mu.Unlock()
	s.Handler.ServeHTTP(w, r)
}

func (s *site) count(matches func(*http.Request) bool) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.asked), func(r *http.Request) bool { return !matches(r) }))
}

// total takes the lock too: a request that the crawl gave up can still arrive.
func (s *site) total() int { return s.count(func(*http.Request) bool { return true }) }

func text(body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
}

func status(code int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
}

func linking(markup string) http.Handler { return samplesite.ServerHalf(samplesite.Page(markup)) }

func crawlWith(ctx context.Context, t *testing.T, address string, jobs int, edit func(*run.Job)) report.Result {
	t.Helper()
	runner := run.NewRunner(run.Config{Version: "1.2.3", Timeout: 20 * time.Second})
	defer runner.Close()
	start, err := probe.ParseURL(address)
	testkit.Must(t, err)
	job := run.Job{Site: options.Site{URL: start, NoBrowser: true}}
	if edit != nil {
		edit(&job)
	}
	return Crawler{Runner: runner, Jobs: jobs}.Run(ctx, job)
}

func crawled(t *testing.T, handler http.Handler, edit func(*run.Job)) report.Result {
	t.Helper()
	return crawlWith(t.Context(), t, testkit.Serve(t, handler), 0, edit)
}

func paths(crawl report.Result) string {
	var found []string
	for _, page := range crawl.Pages {
		found = append(found, report.PathOf(page.URL))
	}
	return strings.Join(found, " ")
}

func wantNote(t *testing.T, crawl report.Result, complete bool, words string) {
	t.Helper()
	if crawl.Coverage.Complete != complete || !strings.Contains(strings.Join(crawl.Notes, "\n"), words) {
		t.Errorf("complete: %t, with the notes %q; want %q", crawl.Coverage.Complete, crawl.Notes, words)
	}
}

func TestAgentAsksForNoRealURLButTheFirstAndAPageCostsThreeRequests(t *testing.T) {
	s := shop(50, nil)
	crawl := crawled(t, s, nil)
	exposed := s.count(func(r *http.Request) bool {
		return strings.Contains(r.UserAgent(), probe.AgentName) && r.URL.RawQuery == "" && r.URL.Path != "/"
	})
	// The start page costs three more, each other kind's first page four, and robots.txt and the sitemap one each.
	if want := 101*3 + 3 + 2*4 + 2; exposed > 0 || s.total() != want || crawl.Coverage.Requests != want || crawl.Coverage.Installed != 101 || crawl.Coverage.Kinds != 3 {
		t.Errorf("%d exposed; %d requests, want %d; %+v", exposed, s.total(), want, crawl.Coverage)
	}
}

func TestWhatIsLeftOutAndWhatIsNeverAsked(t *testing.T) {
	other := shop(1, nil)
	s := shop(1, routes{
		"/{$}": linking(`<a href="/old">a</a><a href="/away">a</a><a href="/dead">a</a><a href="/admin">a</a><a href="/a.pdf">a</a><a href="/feed">a</a><a href="/loop">a</a>
			<a href="/exit">Sign <b>out</b></a><a href="/user/log-out.php">a</a><a href="/post" data-method="delete">a</a><a href="/private/a">a</a><a href="/to-private">a</a>
			<a href="/how-to-sign-out-of-it?secret=1">a</a>`),
		"/robots.txt": text("Disallow: /blog\nCrawl-delay: soon\nUser-agent: *\nDisallow: /private/ # ours\n"),
		"/old":        http.RedirectHandler("/new", http.StatusMovedPermanently), "/new": linking(""), "/how-to-sign-out-of-it": linking(""),
		"/away": http.RedirectHandler(testkit.Serve(t, other), http.StatusFound), "/to-private": http.RedirectHandler("/private/b", http.StatusFound),
		"/admin": status(http.StatusUnauthorized), "/feed": text("plain"), "/loop": http.RedirectHandler("/loop", http.StatusFound),
	})
	crawl := crawled(t, s, nil)
	left := leftOut(crawl)
	want := []string{"/a.pdf not-html", "/admin needs-sign-in", "/away other-site", "/dead not-found", "/feed not-html", "/old redirect", "/to-private redirect"}
	if !slices.Equal(left, want) || paths(crawl) != "/ /blog/0 /docs/0 /how-to-sign-out-of-it /loop /new" || crawl.Problems[0].Code != "redirect-loop" {
		t.Errorf("left out %q, and checked %s", left, paths(crawl))
	}
	forbidden := s.count(func(r *http.Request) bool {
		return slices.Contains([]string{"/exit", "/user/log-out.php", "/post", "/private/a", "/private/b", "/a.pdf"}, r.URL.Path) || r.URL.Query().Has("secret")
	})
	if forbidden+other.total() > 0 {
		t.Errorf("%d forbidden requests, and %d to another site", forbidden, other.total())
	}
}

func TestSitemapKeepsItsQueryAndMovesToTheSite(t *testing.T) {
	crawl := crawled(t, shop(1, routes{"/sitemap.xml": text("https://shop.example/blog/0?page=number-two\n")}), nil)
	if wantNote(t, crawl, true, "names https://shop.example"); paths(crawl) != "/ /blog/0?page=number-two" {
		t.Errorf("got %s", paths(crawl))
	}
}

func TestIndexesWithoutEndMeetALimit(t *testing.T) {
	deeper := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<sitemapindex><sitemap><loc>/sitemap.xml?%sx</loc></sitemap></sitemapindex>", r.URL.RawQuery)
	})
	wantNote(t, crawled(t, shop(1, routes{"/sitemap.xml": deeper}), nil), false, "Not every sitemap")
}

func TestRobotsThatCannotBeReadDisallows(t *testing.T) {
	s := shop(1, routes{"/robots.txt": status(http.StatusInternalServerError)})
	wantNote(t, crawled(t, s, nil), false, "--ignore-robots")
	if crawl := crawled(t, s, func(job *run.Job) { job.Reach.IgnoreRobots, job.Reach.Include = true, []string{"docs/*"} }); paths(crawl) != "/ /docs/0" {
		t.Errorf("got %s", paths(crawl))
	}
}

func TestSectionThatIsFoundLateIsNotStarved(t *testing.T) {
	release := make(chan struct{})
	var calendar atomic.Int64
	s := shop(0, routes{
		"/{$}": linking(`<a href="/days/0">a</a><a href="/slow/0">a</a>`), "/late/0": linking(""),
		"/days/": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if calendar.Add(1) == 60 {
				close(release)
			}
			linking(fmt.Sprintf(`<a href="%s0">a</a><a href="%[1]s1">a</a>`, r.URL.Path)).ServeHTTP(w, r)
		}),
		"/slow/0": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			<-release
			linking(`<a href="/late/0">a</a>`).ServeHTTP(w, r)
		}),
	})
	crawl := crawled(t, s, func(job *run.Job) { job.Reach.MaxPages = 40 })
	if wantNote(t, crawl, false, "--max-pages"); len(crawl.Pages) != 40 || crawl.Verdict != report.Installed || !strings.Contains(paths(crawl), "/late/0") {
		t.Errorf("got %s", paths(crawl))
	}
}

func TestCredentialsStayWithTheOriginThatWasNamed(t *testing.T) {
	moved := shop(1, nil)
	crawl := crawled(t, http.RedirectHandler(testkit.Serve(t, moved), http.StatusFound), func(job *run.Job) { job.Supplied = http.Header{"X-Key": {"open-sesame"}} })
	if sent := moved.count(func(r *http.Request) bool { return r.Header.Get("X-Key") != "" }); sent > 0 || len(crawl.Pages) != 3 {
		t.Errorf("%d requests had the header; the pages are %s", sent, paths(crawl))
	}
}

func TestCrawlStopsWhenItIsShutOut(t *testing.T) {
	for words, refusal := range map[string]http.Handler{
		"walls or refusals": samplesite.WithHeader("Cf-Mitigated", "challenge", status(http.StatusForbidden)),
		"a pause of 1h":     samplesite.WithHeader("Retry-After", "3600", status(http.StatusTooManyRequests)),
	} {
		s := shop(200, routes{"/blog/": refusal, "/docs/": refusal})
		if wantNote(t, crawled(t, s, nil), false, words); s.total() > 40 {
			t.Errorf("%s: %d requests", words, s.total())
		}
	}
}

func TestRateLimitCostsNoPage(t *testing.T) {
	var count atomic.Int64
	var refused sync.Map // a second refusal of one URL would be a finding
	inner := shop(10, nil)
	crawl := crawled(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := count.Add(1); n >= 30 && n < 34 {
			if _, before := refused.Swap(r.RequestURI, true); !before {
				samplesite.WithHeader("Retry-After", "0", status(http.StatusTooManyRequests)).ServeHTTP(w, r)
				return
			}
		}
		inner.ServeHTTP(w, r)
	}), nil)
	if crawl.PagesWith(report.ServerHalf, report.Pass) != 21 {
		t.Errorf("got %+v", crawl.Problems)
	}
}

func TestInterruptKeepsWhatIsKnown(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	address := testkit.Serve(t, shop(20, routes{"/docs/5": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { interrupt() })}))
	crawl := crawlWith(ctx, t, address, 1, nil)
	if wantNote(t, crawl, false, "interrupted"); crawl.Verdict != report.Unverified || len(crawl.Pages) < 10 || len(crawl.Pages) > 12 {
		t.Errorf("%s on %s", crawl.Verdict, paths(crawl))
	}
}

func TestChangesNameThePageAndAGuardThatIsGone(t *testing.T) {
	before := crawled(t, shop(3, routes{"/blog/1": http.RedirectHandler("/", http.StatusFound)}), nil)
	after := crawled(t, shop(3, routes{"/docs/": samplesite.Page(samplesite.ScriptTag)}), nil)
	lines := words.Changes(history.Compare(after, before, history.Kept{}).Changes, words.Change)
	if len(lines) != 4 || !strings.Contains(lines[0], "from / to /blog/1") || !strings.HasSuffix(lines[1], "/docs/0 and 2 more pages") {
		t.Errorf("got %q", lines)
	}
	if problem := after.Problems[0]; problem.Where != "/docs/*" || !problem.Uneven {
		t.Errorf("got %+v", problem)
	}
}

func TestPageThatAsksForALongPauseIsInTheResult(t *testing.T) {
	crawl := crawled(t, shop(10, routes{"/blog/0": samplesite.WithHeader("Retry-After", "3600", status(http.StatusTooManyRequests))}), nil)
	wantNote(t, crawl, false, "/blog/0 answered 429")
	if problem := crawl.Problems[0]; crawl.Exit == report.ExitOK || problem.ID != report.Reachable || problem.Where != "/blog/0" {
		t.Errorf("exit %d, with %s at %s", crawl.Exit, problem.Code, problem.Where)
	}
}

func TestPagesForMembersDoNotStopTheCrawl(t *testing.T) {
	address := testkit.Serve(t, shop(30, routes{"/blog/": status(http.StatusForbidden), "/docs/": status(http.StatusForbidden), "/docs/29": status(http.StatusInternalServerError)}))
	crawl := crawlWith(t.Context(), t, address, 1, nil)
	if wantNote(t, crawl, false, "in a row answered 403"); crawl.Verdict != report.Broken || len(crawl.LeftOut) != 59 {
		t.Errorf("%s on %s, with the notes %q", crawl.Verdict, paths(crawl), crawl.Notes)
	}
}

func TestBanOfTheWholeSiteStopsTheCrawl(t *testing.T) {
	var count atomic.Int64
	inner := shop(200, nil)
	crawl := crawled(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if count.Add(1) > 20 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		inner.ServeHTTP(w, r)
	}), nil)
	wantNote(t, crawl, false, "walls or refusals")
}

func TestIncludeThatMatchesNothingIsNamed(t *testing.T) {
	crawl := crawled(t, shop(1, nil), func(job *run.Job) { job.Reach.Include = []string{"/", "/doc/**", "/blog/*"} })
	if wantNote(t, crawl, true, "--include /doc/** matches no page"); len(crawl.Notes) != 1 || paths(crawl) != "/ /blog/0" {
		t.Errorf("checked %s, with the notes %q", paths(crawl), crawl.Notes)
	}
}
