package crawl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"botscent/internal/base/limit"
	"botscent/internal/run"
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
	// maxUnreadNotes keeps an index of dead files from filling the result.
	maxUnreadNotes = 5
)

// sitemaps is the reading of a site's sitemaps, breadth first.
type sitemaps struct {
	*crawl
	queue         []listedSitemap
	listed        map[string]bool
	bytes, unread int
	// moved is an origin whose paths were taken for the checked one's.
	moved   string
	pastEnd bool
}

type listedSitemap struct {
	url   *url.URL
	depth int
	// guessed marks /sitemap.xml when nothing named it.
	guessed bool
}

// fileJob never follows a redirect to another origin.
func (c *crawl) fileJob() run.Job {
	job := c.job
	job.Follows = func(next *url.URL) bool { return probe.OriginOf(next) == c.origin }
	return job
}

func (c *crawl) discover(ctx context.Context) {
	named, closed := c.readRobots(ctx)
	if closed {
		return
	}
	s, root := &sitemaps{crawl: c, listed: map[string]bool{}}, probe.NewResolver(c.urlOf("/"))
	switch given := c.job.Reach.Sitemap; {
	case given != nil: // the user's own choice, on whatever origin
		s.queue = []listedSitemap{{url: given}}
	case named == nil:
		s.queue = []listedSitemap{{url: c.urlOf("/sitemap.xml"), guessed: true}}
	default:
		for _, location := range named {
			s.take(root, sitemap.Entry{Location: location, IsSitemap: true}, 0)
		}
	}
	for began := time.Now(); len(s.queue) > 0 && ctx.Err() == nil; s.queue = s.queue[1:] {
		if s.bytes > maxSitemapBytes || time.Since(began) > maxSitemapTime {
			s.pastEnd = true
			break
		}
		s.read(ctx, s.queue[0])
	}
	if s.pastEnd {
		c.cutShort("Not every sitemap was read: the limits are %d files, %d levels, %d MB and a minute. Name the one to read with --sitemap.", maxSitemaps, maxSitemapDepth, maxSitemapBytes>>20)
	}
	if s.unread > maxUnreadNotes {
		c.note("%s could not be read either.", report.Plural(s.unread-maxUnreadNotes, "more sitemap"))
	}
	if s.moved != "" {
		c.note("The sitemap names %s, so its paths were checked on %s.", s.moved, c.home)
	}
}

func (s *sitemaps) take(base probe.Resolver, entry sitemap.Entry, depth int) {
	named, err := base.Resolve(entry.Location)
	if err != nil || !probe.IsWeb(named) {
		return
	}
	if probe.OriginOf(named) != s.origin && s.moved == "" {
		s.moved = named.Scheme + "://" + named.Host
	}
	here := bare(named)
	here.Scheme, here.Host, here.RawQuery = s.job.URL.Scheme, s.job.URL.Host, named.RawQuery
	switch path := pathOf(here); {
	case !entry.IsSitemap:
		s.offer(here)
	case s.listed[path] || len(path) > maxPath:
	case depth >= maxSitemapDepth || len(s.listed) >= maxSitemaps:
		s.pastEnd = true
	default:
		s.listed[path], s.queue = true, append(s.queue, listedSitemap{url: here, depth: depth})
	}
}

func (s *sitemaps) read(ctx context.Context, file listedSitemap) {
	s.listed[pathOf(file.url)] = true
	var err error
	visit := s.runner.Fetch(ctx, s.fileJob(), file.url, func(body io.Reader) {
		base := probe.NewResolver(file.url)
		var size int
		size, err = sitemap.Read(body, func(entry sitemap.Entry) { s.take(base, entry, file.depth+1) })
		s.bytes += size
	})
	var trouble string
	switch answer := visit.Response; {
	case ctx.Err() != nil:
		return
	case file.guessed && answer != nil && (answer.Status == http.StatusNotFound || errors.Is(err, sitemap.ErrNoSitemap)):
		s.note("There is no sitemap at /sitemap.xml, nor one in robots.txt, so pages were found by their links alone.")
		return
	case answer == nil:
		trouble = "gave no answer"
	case answer.Unfollowed != nil:
		trouble = "redirects to another site"
	case answer.Status != http.StatusOK:
		trouble = fmt.Sprintf("answered %d", answer.Status)
	case err == nil:
		return
	default:
		trouble = "is " + err.Error()
	}
	if limit.Is(err) {
		s.incomplete.Store(true)
	}
	if s.unread++; s.unread <= maxUnreadNotes {
		s.note("The sitemap %s %s, so pages that it lists may be missing.", probe.SentPath(file.url), trouble)
	}
}
