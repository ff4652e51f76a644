package crawl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"botscent/internal/run/crawl/sitemap"
	"botscent/probe"
	"botscent/report"
)

// The limits of all the sitemaps of a crawl together.
const (
	maxSitemaps     = 500
	maxSitemapDepth = 4
	maxSitemapBytes = 3 * sitemap.MaxBytes
	maxSitemapTime  = time.Minute
	// maxSitemapNotes keeps an index of dead files from filling the result.
	maxSitemapNotes = 5
)

// sitemapReader reads a site's sitemaps, breadth first.
type sitemapReader struct {
	*crawl
	queue           []listedSitemap
	listed          map[string]bool
	bytes, troubles int
	// moved is an origin whose paths were taken for the checked one's.
	moved             string
	foundOne, pastEnd bool
}

// sitemapSource is who named a sitemap, which decides what its absence means.
type sitemapSource int

const (
	bySite sitemapSource = iota
	byUser
	// byGuess is /sitemap.xml when nothing named it, or a page's <link>, which can also mean a sitemap for people.
	byGuess
)

type listedSitemap struct {
	url    *url.URL
	depth  int
	source sitemapSource
}

// discover reads robots.txt and the sitemaps. linked are those that the start page names.
func (c *crawl) discover(ctx context.Context, linked []*url.URL) {
	named, closed := c.readRobots(ctx)
	if closed {
		return
	}
	s, root := &sitemapReader{crawl: c, listed: map[string]bool{}}, probe.NewResolver(c.urlOf("/"))
	if given := c.job.Reach.Sitemap; given != nil { // on whatever origin
		s.queue, s.listed[pathOf(given)] = []listedSitemap{{url: given, source: byUser}}, true
	} else {
		for _, location := range named {
			s.takeEntry(root, sitemap.Entry{Location: location, IsSitemap: true}, 0)
		}
		for _, file := range linked {
			s.list(listedSitemap{url: s.moveHere(file), source: byGuess})
		}
	}
	if s.readAll(ctx); !s.foundOne {
		s.list(listedSitemap{url: c.urlOf("/sitemap.xml"), source: byGuess})
		s.readAll(ctx)
	}
	if s.pastEnd {
		c.noteMissed("Not every sitemap was read: the limits are %d files, %d levels, %d MB and a minute. Name the one to read with --sitemap.", maxSitemaps, maxSitemapDepth, maxSitemapBytes>>20)
	}
	if s.troubles > maxSitemapNotes {
		c.note("%s could not be read either.", report.Plural(s.troubles-maxSitemapNotes, "more sitemap"))
	}
	if s.moved != "" {
		c.note("The sitemap names %s, so its paths were checked on %s.", s.moved, c.home)
	}
	if !s.foundOne && ctx.Err() == nil {
		c.note("There is no sitemap at /sitemap.xml, nor one that robots.txt or the start page names, so only links can lead to pages.")
	}
}

func (s *sitemapReader) readAll(ctx context.Context) {
	for began := time.Now(); len(s.queue) > 0 && ctx.Err() == nil; s.queue = s.queue[1:] {
		if s.bytes > maxSitemapBytes || time.Since(began) > maxSitemapTime {
			s.pastEnd, s.queue = true, nil
			return
		}
		s.read(ctx, s.queue[0])
	}
}

// moveHere returns a URL's path and query on the checked origin, since a sitemap often names production or localhost.
func (s *sitemapReader) moveHere(named *url.URL) *url.URL {
	if probe.OriginOf(named) != s.origin && s.moved == "" {
		s.moved = named.Scheme + "://" + named.Host
	}
	here := probe.WithoutSession(named)
	here.Scheme, here.Host = s.job.URL.Scheme, s.job.URL.Host
	return here
}

func (s *sitemapReader) takeEntry(base probe.Resolver, entry sitemap.Entry, depth int) {
	switch named, err := base.Resolve(entry.Location); {
	case err != nil || !probe.IsWeb(named):
	case entry.IsSitemap:
		s.list(listedSitemap{url: s.moveHere(named), depth: depth})
	default:
		page := s.moveHere(named)
		s.session.listed.add(pathOf(page))
		s.offer(page)
	}
}

func (s *sitemapReader) list(file listedSitemap) {
	switch path := pathOf(file.url); {
	case s.listed[path] || !s.mayFollow(file.url):
	case file.depth >= maxSitemapDepth || len(s.listed) >= maxSitemaps:
		s.pastEnd = true
	default:
		s.listed[path], s.queue = true, append(s.queue, file)
	}
}

func (s *sitemapReader) read(ctx context.Context, file listedSitemap) {
	var err error
	follows := func(next *url.URL) bool {
		return s.mayFollow(next) || probe.OriginOf(next) != s.origin && probe.OriginOf(next) == probe.OriginOf(file.url)
	}
	answer := s.fetch(ctx, file.url, follows, func(body io.Reader) {
		base := probe.NewResolver(file.url)
		var size int
		size, err = sitemap.Read(body, func(entry sitemap.Entry) { s.takeEntry(base, entry, file.depth+1) })
		s.bytes += size
	}).Response
	if ctx.Err() != nil {
		return
	}
	isThere, trouble := file.judge(answer, err)
	s.foundOne = s.foundOne || isThere
	if trouble == "" || !isThere && file.source == byGuess {
		return
	}
	words := "The sitemap %s %s, so it was passed over."
	if isThere {
		s.gaps.missedPages.Store(true)
		words = "The sitemap %s %s, so pages that it lists may be missing. Correct it, or name the one to read with --sitemap."
	}
	if s.troubles++; s.troubles <= maxSitemapNotes {
		s.note(words, probe.SentPath(file.url), trouble)
	}
}

// judge says whether a sitemap is there, and what kept it from being read. One that the user named has to be there.
func (file listedSitemap) judge(answer *probe.Response, err error) (isThere bool, trouble string) {
	guessed := file.source == byGuess
	switch {
	case answer == nil:
		return true, "gave no answer"
	case isWalled(answer):
		return true, "met a wall or a rate limit"
	case answer.Unfollowed != nil: // many sites send every unknown path to a home page or a sign-in
		return !guessed || sitemap.IsLikelyName(answer.Unfollowed.Path), "redirects to " + probe.Display(answer.Unfollowed)
	case answer.Status != http.StatusOK:
		isGone := answer.Status == http.StatusNotFound || answer.Status == http.StatusGone || guessed && answer.Status < http.StatusInternalServerError
		return !isGone || file.source == byUser, fmt.Sprint("answered ", answer.Status)
	case err != nil:
		return !guessed || !errors.Is(err, sitemap.ErrNoSitemap), "is " + err.Error()
	default:
		return true, ""
	}
}
