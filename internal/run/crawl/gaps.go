package crawl

import (
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"botscent/report"
)

// gaps is what a crawl did not check or could not put right. Each becomes a note with the way on.
type gaps struct {
	// missedPages makes the crawl incomplete. sampled says that the limit which the user gave was reached.
	missedPages atomic.Bool
	sampled     bool
	// These were not requested: they act, robots.txt disallows them, or only a link leads there and the crawl has a cookie.
	actions, disallowed, withheld stringSet
	// These have links that were not read.
	walled, partlyRead stringSet
	// unopened were kept from Chrome, and stillLeaking gave the last person an entry.
	unopened, stillLeaking stringSet
	// manyForbidden says that a long row of pages answered 403 while the start page did not.
	manyForbidden atomic.Bool
	// startOnlyNote says that only the start page has tested the cache.
	startOnlyNote sync.Once
}

func (c *crawl) note(format string, args ...any) { c.tally.note(fmt.Sprintf(format, args...)) }

// noteMissed makes the crawl incomplete. Its words say how to go on.
func (c *crawl) noteMissed(format string, args ...any) {
	c.gaps.missedPages.Store(true)
	c.note(format, args...)
}

// stopped is the note that says why a crawl gave up.
type stopped string

func (s stopped) Error() string { return string(s) }

// stop ends the crawl for the first reason that it is given.
func (c *crawl) stop(reason string) { c.halt(stopped(reason)) }

// noteGaps is for when no request is under way any more. halted is what ended them early, or nil.
func (c *crawl) noteGaps(interrupted bool, halted error) {
	g := &c.gaps
	if reason, gaveUp := errors.AsType[stopped](halted); gaveUp {
		c.noteMissed("%s", reason)
	}
	switch {
	case interrupted:
		c.noteMissed("The crawl was interrupted, so this is what was known by then. Run it again for the rest.")
	case halted == nil:
		c.noteLimit()
		c.noteUnusedGlobs()
	}
	maps.DeleteFunc(g.withheld.members, func(path string, _ bool) bool { return c.frontier.knows(path) || g.actions.has(path) })
	for _, gap := range []struct {
		*stringSet
		missesPages bool
		words       string
	}{
		{&g.stillLeaking, false, "People still get an agent's entry at %s. Purge that once the cache is corrected."},
		{&g.unopened, false, "Chrome did not open %s, since the leaking cache would give its entry to people. Correct the cache, and crawl again."},
		{&g.withheld, !g.sampled, "The crawl carries a Cookie, so it followed no links: one could act in your name. Only links lead to %s. Say where links are safe to follow, as in --include '/docs/**'."},
		{&g.walled, true, "A wall or a rate limit answered for %s, so links from there are unknown. Let this machine through, pass a bypass header with --header-env, or lower --jobs."},
		{&g.partlyRead, !g.sampled, "Not every link was read at %s: the page is too large, or did not end. List its pages in a sitemap and leave it out with --exclude, or start at another."},
		{&g.actions, false, "Not requested, since it seems to sign out, delete or otherwise act: %s. If one is an ordinary page, give it to botscent check."},
	} {
		if len(gap.members) > 0 {
			g.missedPages.CompareAndSwap(false, gap.missesPages)
			c.note(gap.words, gap.examples())
		}
	}
	if g.manyForbidden.Load() {
		c.note("%d or more pages in a row answered 403 while the start page did not, and were left out as needing a sign-in. If a firewall refused them, let this machine through.", maxRefusals)
	}
	if disallowed := len(g.disallowed.members); disallowed > 0 && c.robots.AllowMost() {
		c.note("robots.txt disallows %s, which --ignore-robots would check too.", report.Plural(disallowed, "page"))
	} else if disallowed > 0 && !c.robots.AllowNothing() {
		c.noteMissed("robots.txt disallows all but a few pages, and %d were not checked. To crawl a preview, add --ignore-robots.", disallowed)
	}
}

func (c *crawl) noteLimit() {
	f := c.frontier
	switch {
	case !f.hasLeftovers():
	case f.taken < f.limit:
		c.noteMissed("The crawl met more addresses than it can keep, or too many that are no pages. Choose with --include or --exclude.")
	case c.given.Reach.MaxPages > 0:
		c.gaps.sampled = true
		c.note("The crawl stopped at --max-pages %d, with %d or more known, so this is a sample.", f.limit, f.knownPages())
	default:
		c.noteMissed("The crawl stopped at its limit of %d pages, with %d or more known. Give --max-pages, higher for all or as it is for a sample, or choose with --include.", f.limit, f.knownPages())
	}
}

func (c *crawl) noteUnusedGlobs() {
	for _, glob := range c.job.Reach.Include {
		if !c.usedGlobs.has(glob) {
			c.note("--include %s matches no page that was found. Links are read only from the pages that are checked, and * stops at a slash, where ** goes on.", glob)
		}
	}
}
