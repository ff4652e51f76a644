package crawl

import (
	"net/url"
	"strings"

	"botscent/probe"
)

// pathOf returns a URL's path with its query, which is how a crawl keeps the addresses of its site.
func pathOf(page *url.URL) string {
	return strings.TrimSuffix(probe.SentPath(page)+"?"+page.RawQuery, "?")
}

// urlOf takes a path that pathOf has made.
func (c *crawl) urlOf(path string) *url.URL {
	page, err := probe.NewResolver(c.job.URL).Resolve(c.home + path)
	if err != nil {
		return c.job.URL
	}
	return page
}

func withoutQuery(link *url.URL) *url.URL {
	page := probe.WithoutSession(link)
	page.RawQuery = ""
	return page
}

// asLinked returns the page that a link stands for: it keeps its query only if all of that names content.
func asLinked(link *url.URL) *url.URL {
	if probe.HasOnlyContentQuery(link) {
		return probe.WithoutSession(link)
	}
	return withoutQuery(link)
}

// pageName is equal for the URLs of one page, and holds nothing of a visitor's.
func pageName(page *url.URL) string {
	return strings.TrimSuffix(probe.Display(probe.WithoutSession(page))+"?"+probe.ContentQuery(page), "?")
}

func isSamePage(a, b *url.URL) bool { return pageName(a) == pageName(b) }
