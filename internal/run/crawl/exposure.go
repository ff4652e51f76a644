package crawl

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"botscent/probe"
)

// maxPurgeList is what a note has room for.
const maxPurgeList = 500

// exposure is where the crawl's requests as an agent may have left an entry for people.
type exposure struct {
	mu sync.Mutex
	// asked has the path of each page that was asked for as an agent, also if the crawl ended before it was judged.
	asked map[string]bool
	// spoiled is a page at which people now get an entry.
	spoiled string
	// unconfirmed says that the crawl ended between a leak and the look at its page.
	unconfirmed bool
	// openedLeaking says that Chrome ran a page behind a leaking cache.
	openedLeaking bool
}

func (e *exposure) update(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

// confirmUnspoiled looks at a page's real URL after a leak, and ends the crawl if the entry has reached it.
func (c *crawl) confirmUnspoiled(ctx context.Context, p *page) {
	switch again := c.askAsPerson(ctx, p.job); {
	case again.Own.Decorated():
		c.exposure.update(func() { c.exposure.spoiled = probe.SentPath(p.job.URL) })
		c.record(context.WithoutCancel(ctx), p)
		c.halt()
	case ctx.Err() != nil:
		c.exposure.update(func() { c.exposure.unconfirmed = true })
	}
}

// noteExposure is for when no request is under way any more.
func (c *crawl) noteExposure() {
	switch asked := slices.Sorted(maps.Keys(c.exposure.asked)); {
	case c.exposure.spoiled != "":
		c.cutShort("The crawl stopped, since the cache ignores queries as well as no-store, and now gives people an entry at %s. Purge each page that was asked for as an agent: %s.", c.exposure.spoiled, purgeList(asked))
	case c.exposure.unconfirmed:
		c.note("The crawl ended just after it saw a leak. If the cache ignores queries, purge each page that was asked for as an agent: %s.", purgeList(asked))
	}
	if c.exposure.openedLeaking {
		c.note("Chrome is an agent too, so the leaking cache may now hold an entry in any page that an opened one frames, prefetches or moves on to. Purge the whole site once the cache is corrected.")
	}
}

// purgeList covers every path: where they are too many to name, it names more than them.
func purgeList(paths []string) string {
	var sections []string
	for _, path := range paths {
		if section := sectionOf(path); section != "" {
			path = "/" + section + "/*"
		}
		sections = append(sections, path)
	}
	for _, list := range [][]string{paths, slices.Compact(sections)} {
		if words := strings.Join(list, ", "); len(words) <= maxPurgeList {
			return words
		}
	}
	return "the whole site"
}
