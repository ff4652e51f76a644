package crawl

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"botscent/internal/base/redact"
)

// stringSet is safe for concurrent use, and takes no more once it is full.
type stringSet struct {
	mu      sync.Mutex
	members map[string]bool
	bytes   int
}

func (s *stringSet) add(text string) {
	const maxBytes = 8 << 20
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.members == nil {
		s.members = map[string]bool{}
	}
	if !s.members[text] && s.bytes < maxBytes {
		s.members[text], s.bytes = true, s.bytes+len(text)+bytesPerEntry
	}
}

func (s *stringSet) has(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.members[text]
}

// examples names the first few paths without their queries. The link that unsubscribes or confirms often holds a token.
func (s *stringSet) examples() string {
	const most, longest = 5, 100
	var named []string
	for _, path := range slices.Sorted(maps.Keys(s.members))[:min(len(s.members), most)] {
		path, _, _ = strings.Cut(path, "?")
		segments := strings.Split(path, "/")
		for at, segment := range segments {
			if redact.LooksLikeToken(segment) {
				segments[at] = "…"
			}
		}
		named = append(named, redact.Clean(strings.Join(segments, "/"), longest))
	}
	if named = slices.Compact(named); len(s.members) > len(named) {
		return fmt.Sprintf("%s and %d more", strings.Join(named, ", "), len(s.members)-len(named))
	}
	return strings.Join(named, ", ")
}
