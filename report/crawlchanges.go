package report

import (
	"fmt"
	"slices"
)

// Since returns the crawl with what differs from an earlier one. Pages are matched by path, so the two may be of different hosts.
func (c Crawl) Since(earlier Crawl, kept ...Kept[Crawl]) Crawl {
	c.ComparedWith, c.Changes = earlier.RanAt, nil
	was, wasLeftOut := map[string]CrawledPage{}, map[string]LeftOut{}
	for _, page := range earlier.Pages {
		was[PathOf(page.URL)] = page
	}
	for _, left := range earlier.LeftOut {
		wasLeftOut[PathOf(left.URL)] = left
	}
	now, before := c.survey(), timelineOf(earlier, kept)
	var ordinary []Change
	for _, page := range c.Pages {
		path := PathOf(page.URL)
		if to := wasLeftOut[path].To; to != "" { // a guard may be gone, so this comes first
			c.Changes = append(c.Changes, Change{ID: FinalURL, From: pathOf(to), To: pathOf(page.URL), Page: page.URL})
		}
		for _, id := range IDs() {
			if change, changed := before.change(now, pageCheck{path, id}); changed {
				change.Page = page.URL
				ordinary = append(ordinary, change)
			}
		}
	}
	for _, left := range c.LeftOut {
		if _, answered := was[PathOf(left.URL)]; answered && left.To != "" {
			c.Changes = append(c.Changes, Change{ID: FinalURL, From: pathOf(left.URL), To: pathOf(left.To), Page: left.URL})
		}
	}
	if change, changed := before.libraryChange(now); changed {
		c.Changes = append(c.Changes, change)
	}
	c.Changes = append(c.Changes, ordinary...)
	if missed := c.missedOf(earlier); len(missed) > 0 {
		c.Notes = append(slices.Clone(c.Notes), fmt.Sprintf("The earlier crawl was broken on %s that this one did not get to, such as %s.", Plural(len(missed), "page"), missed[0]))
	}
	return c
}

// missedOf returns the broken paths of an earlier crawl of which one that was cut short knows nothing.
func (c Crawl) missedOf(earlier Crawl) (missed []string) {
	if c.Summary.Complete {
		return nil
	}
	asked := map[string]bool{}
	for _, page := range c.Pages {
		asked[PathOf(page.URL)] = true
	}
	for _, left := range c.LeftOut {
		asked[PathOf(left.URL)] = true
	}
	for _, page := range earlier.Pages {
		if page.Verdict == Broken && !asked[PathOf(page.URL)] {
			missed = append(missed, pathOf(page.URL))
		}
	}
	return missed
}
