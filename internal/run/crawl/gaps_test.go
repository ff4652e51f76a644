package crawl

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
	"botscent/internal/run"
	"botscent/probe"
	"botscent/report"
)

func signedIn(include ...string) func(*run.Job) {
	return func(job *run.Job) {
		job.Supplied, job.Reach.Include = http.Header{"Cookie": {"sid=a-signed-in-session"}}, include
	}
}

func wall() http.Handler {
	return samplesite.WithHeader("Cf-Mitigated", "challenge", status(http.StatusForbidden))
}

func (s *site) askedFor(part string) bool {
	return s.count(func(r *http.Request) bool { return strings.Contains(r.RequestURI, part) }) > 0
}

func TestCrawlWithACookieFollowsLinksOnlyUnderInclude(t *testing.T) {
	s := shop(1, routes{"/{$}": linking(`<a href="/blog/0">a</a><a href="/inbox/x9">a</a><a href="/a.pdf">a</a>`), "/inbox/": linking("")})
	crawl := crawled(t, s, signedIn())
	if wantNote(t, crawl, false, "lead to /inbox/x9. Say where"); s.askedFor("/inbox") || paths(crawl) != "/ /blog/0 /docs/0" || crawl.Verdict != report.Unverified {
		t.Errorf("%s on %s", crawl.Verdict, paths(crawl))
	}
	if crawl = crawled(t, s, signedIn("/inbox/*")); paths(crawl) != "/ /inbox/x9" || crawl.Verdict != report.Installed {
		t.Errorf("%s on %s", crawl.Verdict, paths(crawl))
	}
	if crawl = crawled(t, shop(2, routes{"/{$}": linking(`<a href="/blog/1">a</a>`)}), signedIn()); crawl.Verdict != report.Installed {
		t.Errorf("the sitemap has every link, and the notes say %q", crawl.Notes)
	}
}

func TestNothingLeadsToWhatActs(t *testing.T) {
	to := func(target string) http.Handler { return http.RedirectHandler(target, http.StatusFound) }
	s := shop(1, routes{
		"/{$}": linking(`<a href="/never-1">a</a><a href="/never-1" title="Log out"></a><a href="/never-2" data-confirm="Sure?">a</a><a href="/never-3?action=delete">a</a>
			<a href="/blog/0">Cancel</a><a href="/docs/0" data-method="delete">a</a><a href="/blog/how-to-delete-a-post">How to delete a post</a>`),
		"/robots.txt":  text("Sitemap: /never/logout\nSitemap: /moved.xml\nSitemap: /sitemap.xml"),
		"/sitemap.xml": text("/blog/0\n/docs/0\n/never-2\n/never/7/delete\n/?never&do=logout\n/a\n/b\n/c\n/d\n"),
		"/moved.xml":   to("/never/sign-out"), "/a": to("/never/logout"), "/b": to("/b?never&action=logout"), "/c": alias("/never/logout"), "/d": to("/never-1"),
		"/blog/how-to-delete-a-post": linking(""),
	})
	crawl := crawled(t, s, signedIn("/**"))
	if wantNote(t, crawl, false, "otherwise act: /, /b, /never-1"); s.askedFor("never") || paths(crawl) != "/ /blog/0 /blog/how-to-delete-a-post /docs/0" {
		t.Errorf("checked %s; asked for what acts: %t", paths(crawl), s.askedFor("never"))
	}
	for _, start := range []http.Handler{to("/logout"), alias("/logout")} {
		s = shop(1, routes{"/{$}": start})
		if wantNote(t, crawled(t, s, signedIn()), false, "nothing was checked"); s.askedFor("logout") {
			t.Error("it followed the start page to signing out")
		}
	}
}

func TestLabelBarsAURLThatIsQueuedAlready(t *testing.T) {
	s := shop(0, routes{
		"/{$}":         linking(`<a href="/kept/3" class="button add_to_cart_button" rel="nofollow">Select options</a>`),
		"/sitemap.xml": text("/kept/list\n/kept/0\n/kept/never-1\n/kept/never-2\n/kept/never-3\n/kept/1\n/kept/2\n/kept/3\n"), "/kept/": linking(""),
		"/kept/list": linking(`<a href="never-1">Delete</a><a href="never-2" data-confirm="Sure?">a</a>
			<a href="never-3" rel="nofollow">Delete</a><a href="0" rel="nofollow">Read on</a>
			<a href="1" rel="nofollow" data-method="delete">Delete</a><a href="2">Add to cart</a>`),
	})
	crawl := crawlWith(t.Context(), t, testkit.Serve(t, s), 1, nil)
	if wantNote(t, crawl, true, "otherwise act: /kept/never-1, /kept/never-2, /kept/never-3."); s.askedFor("never") || paths(crawl) != "/ /kept/0 /kept/1 /kept/2 /kept/3 /kept/list" {
		t.Errorf("checked %s; asked for what acts: %t", paths(crawl), s.askedFor("never"))
	}
	if crawl = crawlWith(t.Context(), t, testkit.Serve(t, s), 1, signedIn("/**")); strings.Contains(paths(crawl), "/kept/2") {
		t.Errorf("signed in, it checked %s", paths(crawl))
	}
}

func TestLinkToAPlaceInAPageBarsNoPage(t *testing.T) {
	s := shop(0, routes{
		"/{$}":         linking(`<a href="/kept/0">A post</a><a href="/kept/0#respond">Leave a Comment</a>`),
		"/sitemap.xml": text("/kept/list\n/kept/1\n/kept/2\n/kept/never-1\n/kept/never-2\n/kept/never-3\n"), "/kept/": linking(""),
		"/kept/list": linking(`<a href="1#respond">Leave a comment</a><a href="2#Map.delete">delete()</a><a href="never-0#respond">Leave a comment</a>
			<a href="never-1#top">Delete</a><a href="never-2#top" data-confirm="Sure?">a</a><a href="never-3" class="add-margin">Delete</a>`),
	})
	if crawl := crawlWith(t.Context(), t, testkit.Serve(t, s), 1, nil); s.askedFor("never") || paths(crawl) != "/ /kept/0 /kept/1 /kept/2 /kept/list" {
		t.Errorf("checked %s; asked for what acts: %t", paths(crawl), s.askedFor("never"))
	}
	if crawl := crawlWith(t.Context(), t, testkit.Serve(t, s), 1, signedIn("/**")); paths(crawl) != "/ /kept/list" {
		t.Errorf("signed in, it checked %s", paths(crawl))
	}
}

func TestLostSession(t *testing.T) {
	form := linking(`<input type="password">`)
	for name, c := range map[string]struct {
		after   http.Handler
		edit    func(*run.Job)
		sparing string
		words   string
	}{
		"a sign-in page":          {http.RedirectHandler("/login?next=a", http.StatusFound), signedIn(), "/", "/login. Sign in again"},
		"a form at another path":  {http.RedirectHandler("/welcome", http.StatusFound), signedIn(), "/", "/welcome"},
		"the public home page":    {http.RedirectHandler("/", http.StatusFound), signedIn(), "/", "10 of 11 URLs led to"},
		"a form in place":         {form, signedIn(), "/", "asked for a password"},
		"a 401":                   {status(http.StatusUnauthorized), signedIn(), "/", "answered 401"},
		"a bypass that ran out":   {status(http.StatusUnauthorized), nil, "", "the start page too answered 401"},
		"closing for maintenance": {http.RedirectHandler("/login", http.StatusFound), nil, "", "the start page too led to"},
	} {
		var lost atomic.Bool
		inner := shop(5, routes{"/login": linking(""), "/welcome": form})
		crawl := crawled(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if path := r.URL.Path; lost.Load() && path != c.sparing && path != "/login" && path != "/welcome" {
				c.after.ServeHTTP(w, r)
				return
			}
			lost.CompareAndSwap(false, r.URL.Path == "/sitemap.xml")
			inner.ServeHTTP(w, r)
		}), c.edit)
		if wantNote(t, crawl, false, c.words); crawl.Verdict != report.Unverified {
			t.Errorf("%s: %s", name, crawl.Verdict)
		}
	}
}

func TestRedirectsOfAHealthySiteAreNoLostSession(t *testing.T) {
	s := shop(5, routes{"/blog/1": http.RedirectHandler("/blog/2", http.StatusFound), "/docs/1": status(http.StatusForbidden)})
	if crawl := crawled(t, s, signedIn()); crawl.Verdict != report.Installed {
		t.Errorf("signed in: %q", crawl.Notes)
	}
	previewPassword := func(job *run.Job) { job.Supplied = http.Header{"Authorization": {"Basic Y2k6czNjcg=="}} }
	if crawl := crawled(t, shop(5, routes{"/blog/": http.RedirectHandler("/login", http.StatusFound), "/login": linking("")}), previewPassword); crawl.Verdict != report.Installed {
		t.Errorf("signed out: %q", crawl.Notes)
	}
}

func TestSitemapThatIsThereMustBeRead(t *testing.T) {
	elsewhere := func(path string) http.Handler {
		return http.RedirectHandler("http://localhost:1"+path, http.StatusFound)
	}
	for name, c := range map[string]struct {
		answer                 http.Handler
		whenGuessed, whenNamed bool // whether the crawl is complete
	}{
		"404":                 {status(http.StatusNotFound), true, true},
		"403":                 {status(http.StatusForbidden), true, false},
		"429":                 {samplesite.WithHeader("Retry-After", "0", status(http.StatusTooManyRequests)), false, false},
		"a wall":              {wall(), false, false},
		"500":                 {status(http.StatusInternalServerError), false, false},
		"a page":              {linking(""), true, false},
		"cut off":             {text("<urlset><url><loc>/blog/0</loc></url><ur"), false, false},
		"on another host":     {elsewhere("/sitemap.xml"), false, false},
		"another site's home": {elsewhere("/"), true, false},
	} {
		guessed := crawled(t, shop(1, routes{"/sitemap.xml": c.answer}), nil)
		named := crawled(t, shop(1, routes{"/robots.txt": text("Sitemap: /map"), "/map": c.answer}), nil)
		if guessed.Coverage.Complete != c.whenGuessed || named.Coverage.Complete != c.whenNamed || !strings.Contains(named.Notes[0], "/map") {
			t.Errorf("%s: guessed %q; named %q", name, guessed.Notes, named.Notes)
		}
	}
	address := testkit.Serve(t, shop(1, nil))
	mistyped := func(job *run.Job) { job.Reach.Sitemap, _ = probe.ParseURL(address + "stiemap.xml") }
	wantNote(t, crawlWith(t.Context(), t, address, 0, mistyped), false, "/stiemap.xml answered 404")
}

func TestOnlyALimitThatTheUserGaveIsASample(t *testing.T) {
	four := func(job *run.Job) { job.Reach.MaxPages = 4 }
	if crawl := crawled(t, shop(5, nil), four); crawl.Verdict != report.Installed || crawl.Coverage.Complete {
		t.Errorf("got %s, %+v", crawl.Verdict, crawl.Coverage)
	}
	if crawl := crawled(t, shop(5, routes{"/robots.txt": text("Sitemap: /dead\nSitemap: /sitemap.xml"), "/dead": status(http.StatusInternalServerError)}), four); crawl.Verdict != report.Unverified {
		t.Errorf("with a dead sitemap: %s", crawl.Verdict)
	}
	if crawl := crawled(t, shop(500, nil), nil); crawl.Verdict != report.Unverified || len(crawl.Pages) != 1000 {
		t.Errorf("at the default limit: %s on %d", crawl.Verdict, len(crawl.Pages))
	}
}

func TestLinksThatWereNotReadAreMissedPages(t *testing.T) {
	var dense strings.Builder
	for number := range minLinksRead + 1 {
		fmt.Fprintf(&dense, `<a href="/%d" rel="nofollow"></a>`, number)
	}
	wantNote(t, crawled(t, shop(1, routes{"/blog/0": linking(dense.String())}), nil), false, "Not every link was read at /blog/0")
	wantNote(t, crawled(t, shop(1, routes{"/blog/0": wall()}), nil), false, "answered for /blog/0")
	wantNote(t, crawled(t, shop(1, routes{"/robots.txt": wall()}), nil), false, "answered for /robots.txt")
}

func TestCookieInAnyCrawledURLIsHidden(t *testing.T) {
	const secret = "5E1A0C7B9D3F42A8"
	crawl := crawled(t, shop(1, routes{
		"/{$}":    linking(`<a href="/s/` + secret + `">a</a><a href="/old">a</a><a href="/gone/` + secret + `">a</a><a href="/?id=` + secret + `">a</a>`),
		"/s/":     status(http.StatusInternalServerError),
		"/old":    http.RedirectHandler("/s/"+secret+"/b", http.StatusFound),
		"/docs/0": samplesite.WithHeader("Set-Cookie", "sid="+secret, linking("")),
		"/blog/0": samplesite.WithHeader("Set-Cookie", "last=%2Fblog%2F0", linking("")),
	}), nil)
	if saved, err := json.Marshal(crawl); err != nil || strings.Contains(string(saved), secret) || paths(crawl) != "/ /?id=(redacted) /blog/0 /docs/0 /s/(redacted) /s/(redacted)/b" {
		t.Errorf("got %s", saved)
	}
}

func TestCookieThatNamesTheLandingPageHidesNoPage(t *testing.T) {
	landing := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "landing=http://"+r.Host+"/docs/")
		http.Redirect(w, r, "/docs/0", http.StatusFound)
	})
	if crawl := crawled(t, shop(2, routes{"/start": landing}), func(job *run.Job) { job.URL.Path = "/start" }); !strings.HasSuffix(paths(crawl), "/docs/0 /docs/1") {
		t.Errorf("got %s", paths(crawl))
	}
}

func TestCookieThatNamesAnotherSiteIsHidden(t *testing.T) {
	const secret = "https%3A%2F%2Fhooks.example%2F5E1A0C7B9D3F42A8"
	crawl := crawled(t, shop(0, routes{"/{$}": samplesite.WithHeader("Set-Cookie", "hook="+secret, linking(`<a href="/go/`+secret+`">a</a>`)), "/go/": linking("")}), nil)
	if paths(crawl) != "/ /go/(redacted)" {
		t.Errorf("got %s", paths(crawl))
	}
}

func TestSessionInEveryLinkMakesNoNewPages(t *testing.T) {
	var sessions atomic.Int64
	rewriting := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if session := fmt.Sprint(";jsessionid=", sessions.Add(1)); strings.Contains(r.URL.Path, ";") {
			linking(`<a href="/a`+session+`">a</a>`).ServeHTTP(w, r)
		} else {
			http.Redirect(w, r, r.URL.Path+session, http.StatusFound)
		}
	})
	if crawl := crawled(t, rewriting, nil); paths(crawl) != "/ /a" || crawl.PagesWith(report.Person, report.Pass) != 2 || crawl.Verdict != report.Installed {
		t.Errorf("got %s: %+v", paths(crawl), crawl.Problems)
	}
}

func TestTokenOfTheGivenSitemapIsHidden(t *testing.T) {
	const secret = "5E1A0C7B9D3F42A8"
	address := testkit.Serve(t, shop(1, routes{"/map": text("/blog/0?token=" + secret)}))
	crawl := crawlWith(t.Context(), t, address, 0, func(job *run.Job) { job.Reach.Sitemap, _ = probe.ParseURL(address + "map?token=" + secret) })
	if saved, err := json.Marshal(crawl); err != nil || strings.Contains(string(saved), secret) || paths(crawl) != "/ /blog/0?(redacted)" {
		t.Errorf("got %s", saved)
	}
}

func TestSitemapWhosePagesAreMostlyRefusedIsNotChecked(t *testing.T) {
	for _, refusal := range []http.Handler{status(http.StatusForbidden), status(http.StatusNotAcceptable), http.RedirectHandler("/login", http.StatusFound)} {
		listed := shop(3, routes{"/blog/": refusal, "/docs/": refusal, "/login": linking("")})
		wantNote(t, crawled(t, listed, nil), false, "though a sitemap lists them: /blog/0")
		members := linking(`<a href="/app/1">a</a><a href="/app/2">a</a><a href="/app/3">a</a><a href="/app/4">a</a>`)
		if crawl := crawled(t, shop(0, routes{"/{$}": members, "/app/": refusal, "/login": linking("")}), nil); !crawl.Coverage.Complete {
			t.Errorf("only links lead to the members' pages, and the notes say %q", crawl.Notes)
		}
	}
}
