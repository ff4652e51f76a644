package probe

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"botscent/internal/catalog/hop"
)

// CacheReport is what one cache says of an answer, in one member of a header.
type CacheReport struct {
	// By is nil when the header does not tell which cache wrote it.
	By            *hop.Hop
	Header, Value string
	// Hit says that the body was a stored copy.
	Hit bool
	// member is the part of Value that this cache wrote.
	member string
}

func (s CacheReport) String() string { return s.Header + ": " + s.Value }

// Hops returns the platforms, proxies and caches that the headers show.
func (r *Response) Hops() []*hop.Hop { return slices.Clone(r.reading().hops) }

func (r *Response) cacheReports() []CacheReport { return slices.Clone(r.reading().reports) }

// readCacheReports reads the headers of each known cache, then those that many use.
func readCacheReports(headers http.Header, hops []*hop.Hop) (reports []CacheReport) {
	read := func(header string, by *hop.Hop, isHit func(string) bool) {
		lines := headers[header]
		for _, member := range members(lines) {
			reports = append(reports, CacheReport{cmp.Or(by, writerOf(header, member, hops)), header, strings.Join(lines, ", "), isHit(member), member})
		}
	}
	for _, cache := range hop.All() {
		for _, status := range cache.Statuses {
			read(status.Header, cache, status.IsHit)
		}
	}
	read("X-Cache", nil, hop.StartsWithHit)
	read("Cache-Status", nil, isStandardHit) // RFC 9211
	for _, header := range slices.Sorted(maps.Keys(headers)) {
		name, isCache := strings.CutSuffix(header, "-Cache")
		known := slices.ContainsFunc(reports, func(s CacheReport) bool { return s.Header == header })
		if name, isOwn := strings.CutPrefix(name, "X-"); isCache && isOwn && !known && !hop.IsApplicationCache(name) {
			read(header, nil, hop.IsStored)
		}
	}
	for _, metric := range members(headers["Server-Timing"]) {
		if name, desc := (&metricReader{metric}).metric(); name == "cdn-cache" { // other metrics are never copied
			by := hop.Seen(map[string][]string{"Server-Timing": {"cdn-cache;"}})[0]
			reports = append(reports, CacheReport{by, "Server-Timing", "cdn-cache; desc=HIT", strings.EqualFold(desc, "HIT"), desc})
		}
	}
	return reports
}

func writerOf(header, member string, hops []*hop.Hop) *hop.Hop {
	if named := hop.NamedIn(member); named != nil || header != "X-Cache" {
		return named
	}
	for _, cache := range hops {
		if cache.Unsigned != nil && cache.Unsigned(member) {
			return cache
		}
	}
	return nil
}

// CacheSigns returns each header which says that a shared cache answered. Some caches give none.
func (r *Response) CacheSigns() []CacheReport {
	signs := slices.DeleteFunc(r.cacheReports(), func(s CacheReport) bool { return !s.Hit })
	signs = slices.CompactFunc(signs, func(a, b CacheReport) bool { return a.Header == b.Header })
	if ages := r.Header["Age"]; slices.ContainsFunc(members(ages), isPositive) { // RFC 9111; 0 proves nothing
		signs = append(signs, CacheReport{Header: "Age", Value: strings.Join(ages, ", "), Hit: true})
	}
	return signs
}

// MissedBy reports whether this cache says that it had no copy.
func (r *Response) MissedBy(cache *hop.Hop) bool {
	own := slices.DeleteFunc(r.cacheReports(), func(s CacheReport) bool { return s.By != cache })
	return len(own) > 0 && !slices.ContainsFunc(own, func(s CacheReport) bool { return s.Hit })
}

// Missed reports whether a cache says that it had no copy, and none that it had one.
func (r *Response) Missed() bool { return len(r.cacheReports()) > 0 && !r.Hit() }

// Hit reports whether the body was a stored copy. Its entry can still be fresh, from an edge adapter.
func (r *Response) Hit() bool { return len(r.CacheSigns()) > 0 }

// HitInFront reports whether a cache answered that even a platform's middleware is behind. The
// platform's own cache is not, and also writes the Age.
func (r *Response) HitInFront() bool {
	signs := r.CacheSigns()
	inFront := slices.DeleteFunc(slices.Clone(signs), func(s CacheReport) bool { return s.By != nil && s.By.BehindMiddleware })
	return slices.ContainsFunc(inFront, func(s CacheReport) bool { return len(inFront) == len(signs) || s.Header != "Age" })
}

func isStandardHit(member string) bool {
	parts := splitUnquoted(member, ';')
	return !hop.IsApplicationCache(unquote(parts[0])) && slices.ContainsFunc(parts[1:], func(text string) bool {
		name, value := parameter(text)
		return ((name == "hit" || name == "collapsed") && value != "?0") || (name == "fwd-status" && value == "304")
	})
}

func isPositive(number string) bool {
	return strings.Trim(number, digits) == "" && strings.Trim(number, "0") != ""
}
