package crawl

import (
	"context"
	"net/http"
	"time"

	"botscent/probe"
)

// maxRefusals in a row show a site that has shut the crawl out.
const maxRefusals = 15

// countRefusal stops a crawl that is shut out. A plain 403 is also what a page for members answers,
// so a row of those counts only if the start page is now refused too.
func (c *crawl) countRefusal(ctx context.Context, visit probe.Visit) {
	var shutOut bool
	switch answer := visit.Response; {
	case len(visit.Answers()) == 0 || answer != nil && answer.Wall() != nil || isThrottled(visit):
		shutOut = c.refusals.Add(1) >= maxRefusals
	case answer != nil && answer.Status == http.StatusForbidden:
		if c.forbidden.Add(1)%maxRefusals != 0 {
			return
		}
		if shutOut = c.refusesStart(ctx); !shutOut && ctx.Err() == nil && !c.notedMembers.Swap(true) {
			c.note("%d or more pages in a row answered 403 while the start page did not, and were left out as needing a sign-in. If a firewall refused them, let this machine through.", maxRefusals)
		}
	default:
		c.refusals.Store(0)
		c.forbidden.Store(0)
	}
	if shutOut {
		c.stop("The crawl stopped after %d walls or refusals in a row. Let this machine through, pass a bypass header with --header-env, or lower --jobs.", maxRefusals)
	}
}

func (c *crawl) refusesStart(ctx context.Context) bool {
	again := c.askAsPerson(ctx, c.fileJob())
	return ctx.Err() == nil && !again.Reached()
}

// giveUp names the page, since one that is closed for maintenance can ask for the pause.
func (c *crawl) giveUp(answer *probe.Response, pause time.Duration) {
	c.stop("%s answered %d and asked for a pause of %s, so the crawl stopped. Try again later with a lower --jobs, or with --exclude if only that page is closed.",
		probe.SentPath(answer.URL), answer.Status, pause.Round(time.Second))
}
