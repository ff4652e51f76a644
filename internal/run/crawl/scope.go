package crawl

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"botscent/internal/run/crawl/action"
	"botscent/probe"
	"botscent/report"
)

// maxPath is the length past which a URL is a trap or a mistake.
const maxPath = 2000

// fileExtensions are those of what is never a page, and may be large.
var fileExtensions = strings.Fields(".png .jpg .jpeg .gif .webp .avif .svg .ico .pdf .zip .gz .tgz .dmg .exe .iso .mp3 .mp4 .webm .mov .woff2 .docx .xlsx .pptx")

// matchesAny takes a glob without a leading slash at any depth, as .gitignore does a name.
func matchesAny(globs []string, urlPath string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		if !strings.HasPrefix(glob, "/") {
			glob = "/**/" + glob
		}
		return doublestar.MatchUnvalidated(glob, urlPath) || doublestar.MatchUnvalidated(glob, strings.TrimSuffix(urlPath, "/"))
	})
}

// isIncluded remembers each glob that has matched.
func (c *crawl) isIncluded(page *url.URL) bool {
	included := len(c.job.Reach.Include) == 0
	for _, glob := range c.job.Reach.Include {
		if matchesAny([]string{glob}, page.Path) {
			c.usedGlobs.Store(glob, true)
			included = true
		}
	}
	return included
}

func (c *crawl) noteUnusedGlobs() {
	for _, glob := range c.job.Reach.Include {
		if _, used := c.usedGlobs.Load(glob); !used {
			c.note("--include %s matches no page that was found. Links are read only from the pages that are checked, and * stops at a slash, where ** goes on.", glob)
		}
	}
}

// mayAsk reports whether a URL is the site's, and neither the user nor the site keeps the crawl from it.
func (c *crawl) mayAsk(page *url.URL) bool {
	reach := c.job.Reach
	switch {
	case probe.OriginOf(page) != c.origin || len(page.Path)+len(page.RawQuery) > maxPath:
		return false
	case !c.isIncluded(page) || matchesAny(reach.Exclude, page.Path):
		return false
	case c.judge().URLActs(page):
		return false
	case !c.robots.Allow(pathOf(page)):
		if c.frontier.isNew(pathOf(page)) {
			c.disallowed.Add(1)
		}
		return false
	default:
		return true
	}
}

func pathOf(page *url.URL) string {
	return strings.TrimSuffix(probe.SentPath(page)+"?"+page.RawQuery, "?")
}

// urlOf takes a path that pathOf has made.
func (c *crawl) urlOf(path string) *url.URL {
	page, err := probe.ParseURL(c.home + path)
	if err != nil {
		return c.job.URL
	}
	return page
}

// offer queues a page. A link's query is dropped first, and a sitemap's is not.
func (c *crawl) offer(page *url.URL) {
	switch {
	case !c.mayAsk(page):
	case !slices.Contains(fileExtensions, strings.ToLower(path.Ext(page.Path))):
		c.frontier.add(pathOf(page))
	case c.frontier.isNew(pathOf(page)):
		c.tally.leaveOut(report.LeftOut{URL: c.shown(page), Reason: report.NotHTML})
	}
}

func (c *crawl) offerLinks(page *probe.Response) {
	for link := range page.Links() {
		if _, isDownload := link.Attribute("download"); !isDownload && !link.HasRel("nofollow") && !action.IsButton(link) && !c.judge().LinkActs(link) {
			c.offer(bare(link.URL))
		}
	}
}

func (c *crawl) judge() action.Judge { return action.Judge{SignedIn: len(c.job.Supplied) > 0} }

func bare(link *url.URL) *url.URL {
	return &url.URL{Scheme: link.Scheme, Host: link.Host, Path: link.Path, RawPath: link.RawPath}
}
