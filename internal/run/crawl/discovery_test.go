package crawl

import (
	"net/http"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/run"
)

func TestLinkKeepsAQueryThatOnlyNamesContent(t *testing.T) {
	s := shop(0, routes{
		"/{$}":  linking(`<a href="/?page_id=2">a</a><a href="/list?page=2&lang=de">a</a><a href="/list?page=3&token=secret">a</a><a href="/?add-to-cart=5">a</a><a href="/old?p=7">a</a>`),
		"/list": linking(""), "/old": http.RedirectHandler("/list?page=4", http.StatusFound),
	})
	crawl := crawled(t, s, nil)
	if paths(crawl) != "/ /?page_id=2 /list /list?page=2&lang=de /list?page=4" || s.askedFor("token") || s.askedFor("cart") {
		t.Errorf("got %s", paths(crawl))
	}
	if crawl = crawlWith(t.Context(), t, testkit.Serve(t, s)+"?page_id=2", 0, func(job *run.Job) { job.Reach.MaxPages = 1 }); paths(crawl) != "/?page_id=2" {
		t.Errorf("from such a page: %s", paths(crawl))
	}
}

func TestSitemapThatThePageNames(t *testing.T) {
	for want, file := range map[string]http.Handler{"/ /docs/0": text("/docs/0"), "/ /blog/0 /docs/0": linking("a sitemap for people")} {
		if crawl := crawled(t, shop(1, routes{"/{$}": linking(`<link rel="sitemap" href="/map">`), "/map": file}), nil); paths(crawl) != want || !crawl.Coverage.Complete {
			t.Errorf("got %s, %q; want %s", paths(crawl), crawl.Notes, want)
		}
	}
}

func TestRobotsIsFollowedToAnotherHostWithoutCredentials(t *testing.T) {
	other := shop(0, routes{"/robots.txt": text("User-agent: *\nDisallow: /docs/")})
	s := shop(1, routes{"/robots.txt": http.RedirectHandler(testkit.Serve(t, other)+"robots.txt", http.StatusMovedPermanently)})
	crawl := crawled(t, s, signedIn())
	if paths(crawl) != "/ /blog/0" || other.total() != 1 || other.count(func(r *http.Request) bool { return r.Header.Get("Cookie") != "" }) > 0 {
		t.Errorf("checked %s, and asked the other host %d times", paths(crawl), other.total())
	}
}
