package crawl

import (
	"context"
	"io"
	"net/http"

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
	visit := c.runner.Fetch(ctx, c.fileJob(), c.urlOf("/robots.txt"), func(body io.Reader) {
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
	rules, sitemaps := robots.Parse(text, probe.AgentName, "botscent")
	if c.job.Reach.IgnoreRobots {
		return sitemaps, false
	}
	c.robots = rules
	if closed = rules.AllowNothing(); closed {
		c.cutShort("%s, so only the start page was checked. To crawl a preview, add --ignore-robots.", why)
	}
	return sitemaps, closed
}
