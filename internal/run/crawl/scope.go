package crawl

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"botscent/probe"
	"botscent/report"
)

// maxPath is the length past which a URL is a trap or a mistake.
const maxPath = 2000

// fileExtensions are those of what is never a page, and may be large.
var fileExtensions = strings.Fields(".png .jpg .jpeg .gif .webp .avif .svg .ico .pdf .zip .gz .tgz .dmg .exe .iso .mp3 .mp4 .webm .mov .woff2 .docx .xlsx .pptx")

// matchesGlob takes a glob without a leading slash at any depth, as .gitignore does a name.
func matchesGlob(glob, urlPath string) bool {
	if !strings.HasPrefix(glob, "/") {
		glob = "/**/" + glob
	}
	return doublestar.MatchUnvalidated(glob, urlPath) || doublestar.MatchUnvalidated(glob, strings.TrimSuffix(urlPath, "/"))
}

// isIncluded remembers each glob that has matched.
func (c *crawl) isIncluded(page *url.URL) bool {
	included := len(c.job.Reach.Include) == 0
	for _, glob := range c.job.Reach.Include {
		if matchesGlob(glob, page.Path) {
			c.usedGlobs.add(glob)
			included = true
		}
	}
	return included
}

// mayFollow reports whether a URL is the site's, and does not act. Every request but the start page's has passed it.
func (c *crawl) mayFollow(next *url.URL) bool {
	if probe.OriginOf(next) != c.origin || len(next.Path)+len(next.RawQuery) > maxPath {
		return false
	}
	if c.actions.URLActs(next) {
		c.gaps.actions.add(pathOf(next))
		return false
	}
	return !c.gaps.actions.has(pathOf(next))
}

// mayAsk is mayFollow for a page, which the user or robots.txt may also keep the crawl from.
func (c *crawl) mayAsk(page *url.URL) bool {
	isExcluded := slices.ContainsFunc(c.job.Reach.Exclude, func(glob string) bool { return matchesGlob(glob, page.Path) })
	if probe.OriginOf(page) != c.origin || !c.isIncluded(page) || isExcluded || !c.mayFollow(page) {
		return false
	}
	allowed := c.robots.Allow(pathOf(page))
	if !allowed {
		c.gaps.disallowed.add(pathOf(page))
	}
	return allowed
}

func isFile(page *url.URL) bool {
	return slices.Contains(fileExtensions, strings.ToLower(path.Ext(page.Path)))
}

// offer queues a page, unless it is known or may not be asked for.
func (c *crawl) offer(page *url.URL) {
	switch path := pathOf(page); {
	case c.frontier.knows(path) || !c.mayAsk(page):
	case !isFile(page):
		c.frontier.add(path)
	case c.frontier.pass(path):
		c.tally.leaveOut(report.LeftOut{URL: c.shown(page), Reason: report.NotHTML})
	}
}
