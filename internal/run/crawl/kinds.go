package crawl

import (
	"sync/atomic"

	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/probe"
)

// kind is the pages that one visit of Chrome stands for.
type kind struct {
	probe.Shape
	getsEntry bool
}

func shapeOf(answer *probe.Response) probe.Shape { return answer.Shape(catalog.StreamMarks()) }

// cacheGroup is the pages of one shape behind the same caches. Its first page is tested in full before any other is
// asked for as an agent, and what that shows of the cache decides how the others are.
type cacheGroup struct {
	// tested is closed once the other fields are set.
	tested chan struct{}
	cache  checks.CacheTraits
	// mayHideEntries says that a hop which shows no hits may have answered the agent from a person's copy.
	mayHideEntries bool
	gotEntry       atomic.Bool
}

// settle takes the visits of the group's first page.
func (g *cacheGroup) settle(first checks.Observations) {
	g.cache = first.CacheTraits()
	g.mayHideEntries = !first.GetsEntry() && !g.cache.IgnoresQueries && first.PageVisit().Response.MayPassCache()
	g.gotEntry.Store(first.GetsEntry())
	close(g.tested)
}

// isFirstWithEntry is true once, in a group whose first page had no entry to test the cache with.
func (g *cacheGroup) isFirstWithEntry() bool { return !g.gotEntry.Swap(true) }

func (c *crawl) cacheGroupOf(shape probe.Shape, caching probe.Caching) (group *cacheGroup, isFirst bool) {
	type key struct {
		probe.Shape
		probe.Caching
	}
	found, known := c.cacheGroups.LoadOrStore(key{shape, caching}, &cacheGroup{tested: make(chan struct{})})
	return found.(*cacheGroup), !known
}

func (c *crawl) isFirstOf(k kind) bool {
	_, known := c.kinds.LoadOrStore(k, true)
	return !known
}
