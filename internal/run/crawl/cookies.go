package crawl

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"botscent/internal/base/redact"
	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/probe"
)

// keepCookies remembers the cookies of these visits, since a URL that another page leads to may hold one.
// A cookie that is itself an address, such as the last page seen, is no reason to hide that page.
func (c *crawl) keepCookies(visits checks.Visits) {
	for _, value := range run.CookiesOf(visits) {
		plain, _ := url.QueryUnescape(value)
		isAddress := strings.HasPrefix(plain, "/") || strings.HasPrefix(plain, "http://") || strings.HasPrefix(plain, "https://")
		if !isAddress && len(value) <= maxPath {
			c.cookies.add(value)
		}
	}
}

// secrets returns those of the whole crawl, once it has ended.
func (c *crawl) secrets() *redact.Secrets {
	given := c.given
	if probe.HasOnlyContentQuery(given.URL) { // it is then a page's name
		given.URL = new(*given.URL)
		given.URL.RawQuery = ""
	}
	secrets := c.runner.Secrets(given, checks.Observations{})
	secrets.Allow(c.home + "/")
	secrets.Add(slices.Collect(maps.Keys(c.cookies.members))...)
	return secrets
}
