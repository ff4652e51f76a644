package crawl

import (
	"context"
	"net/url"

	"botscent/internal/run/crawl/action"
	"botscent/probe"
)

// minLinksRead is how many new links are taken from one page, unless the crawl has room for more.
const minLinksRead = 10_000

// linksOf returns the new pages that a page links to. What a link shows to act is barred, wherever else it is
// listed, and also if it is queued already.
func (c *crawl) linksOf(ctx context.Context, answer *probe.Response) (pages []*url.URL) {
	newLinks, isCut := 0, answer.MarkupCut()
	for link := range answer.Links() {
		page := asLinked(link.URL)
		progress := c.frontier.stateOf(pathOf(page))
		if progress == done || probe.OriginOf(page) != c.origin {
			continue
		}
		if progress == unknown {
			newLinks++
		}
		if newLinks > max(minLinksRead, 2*c.frontier.limit) || ctx.Err() != nil {
			isCut = true
			break
		}
		switch leadsOn := progress == unknown && !link.Has("download") && !link.HasRel("nofollow"); {
		case action.IsButton(link):
		case !action.QueryActs(link.URL) && !c.actions.LinkActs(link):
			if leadsOn {
				pages = append(pages, page)
			}
		case c.actions.NamesPlaceInPage(link), !leadsOn && c.actions.IsShopButton(link):
		default:
			c.gaps.actions.add(pathOf(probe.WithoutSession(link.URL)))
		}
	}
	if isCut && ctx.Err() == nil {
		c.gaps.partlyRead.add(pathOf(answer.URL))
	}
	return pages
}

// offerLinks follows none with the user's cookie, unless --include says where: no list of what acts is complete.
func (c *crawl) offerLinks(pages []*url.URL) {
	withholds := c.carriesCookie() && len(c.job.Reach.Include) == 0
	for _, page := range pages {
		if !withholds || isFile(page) {
			c.offer(page)
		} else if c.mayAsk(page) {
			c.gaps.withheld.add(pathOf(page))
		}
	}
}
