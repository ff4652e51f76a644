package crawl

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"botscent/probe"
	"botscent/report"
)

// maxPath is the length past which a URL is a trap or a mistake.
const maxPath = 2000

// signOutWords end a session when a link with them is followed.
var signOutWords = []string{"logout", "signout", "logoff", "signoff", "abmelden", "ausloggen", "deconnexion", "déconnexion", "cerrarsesion", "cerrarsesión", "uitloggen"}

// fileExtensions are those of what is never a page, and may be large.
var fileExtensions = strings.Fields(".png .jpg .jpeg .gif .webp .avif .svg .ico .pdf .zip .gz .tgz .dmg .exe .iso .mp3 .mp4 .webm .mov .woff2 .docx .xlsx .pptx")

// signsOut takes a path's segment or a link's text. A longer title is an article about signing out.
func signsOut(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	for i := range words {
		if pair := strings.Join(words[i:min(i+2, len(words))], ""); slices.Contains(signOutWords, pair) && len(words) <= 3 || slices.Contains(signOutWords, words[i]) && len(words) <= 2 {
			return true
		}
	}
	return false
}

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
	case slices.ContainsFunc(strings.Split(page.Path, "/"), signsOut):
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
	for _, link := range page.Links() {
		if !signsOut(link.Label) {
			c.offer(bare(link.URL))
		}
	}
}

func bare(link *url.URL) *url.URL {
	return &url.URL{Scheme: link.Scheme, Host: link.Host, Path: link.Path, RawPath: link.RawPath}
}
