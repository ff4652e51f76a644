package crawl

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"botscent/internal/base/textfile"
	"botscent/internal/run/crawl/robots"
	"botscent/probe"
)

// maxRobots is the size that RFC 9309 asks a crawler to read.
const maxRobots = 500 << 10

const disallowAll = "User-agent: *\nDisallow: /\n"

// readRobots sets the rules, and returns the sitemaps that the file names. closed means that it allows nothing.
func (c *crawl) readRobots(ctx context.Context) (sitemaps []string, closed bool) {
	var text string
	// RFC 9309 has it followed to any host. Credentials go to their own origin alone.
	follows := func(next *url.URL) bool { return probe.OriginOf(next) != c.origin || c.mayFollow(next) }
	visit := c.fetch(ctx, c.urlOf("/robots.txt"), follows, func(body io.Reader) {
		data, _ := io.ReadAll(io.LimitReader(body, maxRobots)) // the rules that arrived still hold
		text = textfile.Decode(data)
	})
	why := "robots.txt disallows every page"
	if answer := visit.Response; answer == nil || answer.Status >= http.StatusInternalServerError || answer.Status == http.StatusTooManyRequests {
		text, why = disallowAll, "robots.txt could not be read, which RFC 9309 takes to disallow every page"
	}
	if ctx.Err() != nil { // the crawl has ended for another reason
		return nil, true
	}
	if answer := visit.Response; answer != nil && answer.Wall() != nil && c.job.Reach.Sitemap == nil {
		c.gaps.walled.add("/robots.txt") // it may name sitemaps
	}
	rules, sitemaps := robots.Parse(text, probe.AgentName, "botscent")
	if c.job.Reach.IgnoreRobots {
		return sitemaps, false
	}
	c.robots = rules
	if closed = rules.AllowNothing(); closed {
		c.noteMissed("%s, so only the start page was checked. To crawl a preview, add --ignore-robots.", why)
	}
	return sitemaps, closed
}
