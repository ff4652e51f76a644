package crawl

import (
	"net/url"
	"strings"

	"botscent/internal/base/redact"
	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/probe"
)

// keepCookies remembers the cookies of these visits, since a URL that another page leads to may hold one.
func (c *crawl) keepCookies(visits checks.Visits) {
	for _, value := range run.CookiesOf(visits) {
		if len(value) <= maxPath && !startsWith(value, "/") {
			c.cookies.add(value)
		}
	}
}

func startsWith(cookie, prefix string) bool {
	plain, _ := url.QueryUnescape(cookie)
	return strings.HasPrefix(plain, prefix)
}

// secrets returns those of the whole crawl, once it has ended. A cookie that is itself an address of the site, such as
// the last page seen, is no reason to hide that page. The start page sets its cookies before the site's home is known.
func (c *crawl) secrets() *redact.Secrets {
	given := c.given
	if probe.HasOnlyContentQuery(given.URL) { // it is then a page's name
		given.URL = new(*given.URL)
		given.URL.RawQuery = ""
	}
	secrets := c.runner.Secrets(given, checks.Observations{})
	secrets.Allow(c.home + "/")
	for value := range c.cookies.members {
		if !startsWith(value, c.home+"/") {
			secrets.Add(value)
		}
	}
	return secrets
}
