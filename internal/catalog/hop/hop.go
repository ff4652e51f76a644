// Package hop knows what can stand between an application and its visitors. table.go has a row for
// each platform, proxy and cache, and walls.go one for each bot wall and deployment login. No other
// file names any of them: probe reads an answer by these rows, and the rules take their advice from them.
package hop

import (
	"net/http"
	"slices"
	"strings"
)

// Hop is a platform, a proxy or a cache.
type Hop struct {
	// Name is spelt as people know it.
	Name string
	// Marks show that it is there.
	Marks []Mark
	// Statuses are the headers of its own in which it reports a hit or a miss.
	Statuses []Status
	// Unsigned is set if it writes X-Cache without its name, and tells its values from those of others.
	Unsigned func(value string) bool
	// Age is what its hits do with the header of that name.
	Age AgeHabit
	// BuiltOn names the cache whose headers it can send.
	BuiltOn string

	// BehindMiddleware says that the platform's middleware runs before its cache, and its functions after.
	BehindMiddleware bool
	// NeedsReload says that at a URL with a query it stores a person's answer and not an agent's.
	NeedsReload bool
	// HidesAgents says that by default it keeps User-Agent and the signature headers from the origin.
	HidesAgents bool

	Advice
}

// AgeHabit tells apart caches that do not name themselves on a hit.
type AgeHabit int

// The habits; the zero value says nothing.
const (
	// OnlyAge is for a cache whose one sign is Age, even if that is 0.
	OnlyAge AgeHabit = iota + 1
	NoAge
)

// MayHaveServed reports whether a stored copy with these headers can be from this cache.
func (h *Hop) MayHaveServed(header http.Header) bool {
	switch age := header.Get("Age"); h.Age {
	case OnlyAge:
		return age != ""
	case NoAge:
		return age == "" || age == "0" // another cache writes 0 on a miss
	default:
		return h.Honour != ""
	}
}

// Advice is what to change in a hop, from its documentation. Where a field is empty, general words serve.
type Advice struct {
	// Honour makes it obey no-store, and Purge removes a page from it.
	Honour, Purge string
	// PassTiming makes it pass Server-Timing on, and KeepNoStore leave Cache-Control alone.
	PassTiming, KeepNoStore string
	// PassRequest makes it send the visitor's own headers to the origin.
	PassRequest string
	// NoRevalidation keeps it from merging the entry of a 304 into its stored copy.
	NoRevalidation string
}

// Mark is a header whose value, in lower case, contains a text.
type Mark struct{ Header, Contains string }

// Status is a header in which a cache reports on each answer.
type Status struct {
	Header string
	// IsHit takes one member of the header's list.
	IsHit func(member string) bool
}

// All returns every hop: the caches first, and last the servers that are often there without caching.
func All() []*Hop { return table }

// Named returns the hop of this name, or nil.
func Named(name string) *Hop {
	return first(func(h *Hop) bool { return h.Name == name })
}

// NamedIn returns the cache that has put its name into a header which many use, or nil.
func NamedIn(value string) *Hop {
	value = strings.ToLower(value)
	return first(func(h *Hop) bool { return h.Honour != "" && strings.Contains(value, strings.ToLower(h.Name)) })
}

func first(fits func(*Hop) bool) *Hop {
	if at := slices.IndexFunc(table, fits); at >= 0 {
		return table[at]
	}
	return nil
}

// Seen returns the hops that have left a mark on an answer.
func Seen(header http.Header) (seen []*Hop) {
	for _, h := range table {
		if slices.ContainsFunc(h.Marks, func(mark Mark) bool { return mark.IsIn(header) }) {
			seen = append(seen, h)
		}
	}
	return seen
}

// IsIn reports whether an answer has the mark.
func (m Mark) IsIn(header http.Header) bool {
	values := header[m.Header]
	return len(values) > 0 && strings.Contains(strings.ToLower(strings.Join(values, ",")), m.Contains)
}

// IsApplicationCache knows the cache that sits behind Next.js's proxy, and so never holds an entry.
func IsApplicationCache(name string) bool {
	return strings.EqualFold(strings.ReplaceAll(name, ".", ""), "nextjs")
}

// StartsWithHit reads the first word only, since a host's name can follow. A remembered pass is no copy.
func StartsWithHit(value string) bool {
	word, _, _ := strings.Cut(strings.ToUpper(value), " ")
	return strings.Contains(word, "HIT") && !strings.Contains(word, "MISS") && !strings.Contains(word, "PASS")
}

// IsStored takes the statuses of nginx, which many caches have copied.
func IsStored(status string) bool { return oneOf(status, "HIT", "STALE", "UPDATING", "REVALIDATED") }

func oneOf(status string, words ...string) bool {
	return slices.Contains(words, strings.ToUpper(status))
}
