package crawl

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/temoto/robotstxt"

	"botscent/internal/textfile"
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
	rules, sitemaps := splitRobots(text)
	robots, err := robotstxt.FromString(rules)
	if c.job.Reach.IgnoreRobots {
		return sitemaps, false
	}
	if err != nil {
		robots, _ = robotstxt.FromString(disallowAll)
		why = "robots.txt has a rule that cannot be read"
	}
	c.robots = robots.FindGroup(probe.AgentName)
	if closed = !c.robots.Test("/any-page") && !strings.Contains(strings.ToLower(rules), "\nallow:"); closed {
		c.cutShort("%s, so only the start page was checked. To crawl a preview, add --ignore-robots.", why)
	}
	return sitemaps, closed
}

// splitRobots keeps the lines that are rules: the parser refuses a whole file for one line that it does not expect.
func splitRobots(text string) (rules string, sitemaps []string) {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); {
		case key == "sitemap" && value != "":
			sitemaps = append(sitemaps, value)
		case key == "user-agent" && value != "", (key == "allow" || key == "disallow") && kept.Len() > 0:
			kept.WriteString(key + ": " + strings.ReplaceAll(value, " ", "%20") + "\n")
		}
	}
	return kept.String(), sitemaps
}
