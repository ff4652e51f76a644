package crawl

import (
	"sync"

	"botscent/internal/checks"
	"botscent/probe"
)

// family is the pages of one shape behind the same caches. Its first page is tested in full before any other is asked for as
// an agent, and what that shows of the cache decides how the others are.
type family struct {
	// tested is closed once cache is set.
	tested chan struct{}
	cache  checks.CacheTraits
	// mayBeStored means that a cache which shows no sign of a hit may have answered the agent.
	mayBeStored bool
}

type familyKey struct {
	probe.Shape
	probe.Caching
}

// kind is the pages that one visit of Chrome stands for.
type kind struct {
	probe.Shape
	getsEntry bool
}

type kinds struct {
	mu       sync.Mutex
	families map[familyKey]*family
	seen     map[kind]bool
}

func newKinds() *kinds { return &kinds{families: map[familyKey]*family{}, seen: map[kind]bool{}} }

func (k *kinds) familyOf(key familyKey) (found *family, isFirst bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if found = k.families[key]; found == nil {
		found, isFirst = &family{tested: make(chan struct{})}, true
		k.families[key] = found
	}
	return found, isFirst
}

// isFirst reports whether no page was of this kind before.
func (k *kinds) isFirst(of kind) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	known := k.seen[of]
	k.seen[of] = true
	return !known
}
