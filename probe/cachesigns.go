package probe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"botscent/internal/tech"
)

// CacheSign is a header which says that a shared cache answered with a stored copy.
type CacheSign struct {
	// Vendor is empty when many caches use the header.
	Vendor tech.Name
	Header string
	Value  string
}

func (s CacheSign) String() string { return s.Header + ": " + s.Value }

// cacheHeaders tells a hit from one member of each header. Next.js's own is left out on purpose:
// that cache sits behind the proxy, so it never holds an entry.
var cacheHeaders = []struct {
	header string
	vendor tech.Name
	isHit  func(member string) bool
}{
	{"Cf-Cache-Status", tech.Cloudflare, isStoredStatus}, // Cloudflare, "Cache responses"
	{"X-Vercel-Cache", tech.Vercel, isVercelHit},         // Vercel, "Response headers"
	{"X-Varnish", tech.Varnish, hasTwoIDs},               // measured with Varnish 7.1
	{"X-Cache-Status", tech.Nginx, isStoredStatus},       // nginx, $upstream_cache_status
	{"X-Proxy-Cache", tech.Nginx, isStoredStatus},        // the same variable under another common name
	{"Cdn-Cache", tech.Bunny, isStoredStatus},            // Bunny's header reference
	{"Akamai-Cache-Status", tech.Akamai, startsWithHit},  // Akamai Property Manager
	{"X-Litespeed-Cache", tech.LiteSpeed, startsWithHit}, // http.dev
	{"X-Cache", "", startsWithHit},                       // CloudFront, Fastly, Akamai and Azure
	{"Cache-Status", "", isStandardHit},                  // RFC 9211
	{"Server-Timing", tech.Akamai, isTimedHit},           // its cdn-cache metric, from public captures
	{"Age", "", isPositive},                              // RFC 9111; 0 proves nothing
}

// selfNamed are the caches that put their name into a header which many use.
var selfNamed = []tech.Name{tech.CloudFront, tech.Netlify, tech.Akamai, tech.Fastly, tech.Cloudflare, tech.Varnish, tech.Nginx}

// CacheSigns returns each sign that a shared cache answered. A default nginx gives none.
func (r *Response) CacheSigns() []CacheSign {
	var signs []CacheSign
	for _, row := range cacheHeaders {
		lines := r.Header.Values(row.header)
		all := members(lines)
		if hit := slices.IndexFunc(all, row.isHit); hit >= 0 {
			if row.header == "Server-Timing" {
				lines = []string{"cdn-cache; desc=HIT"} // other metrics are never copied
			}
			signs = append(signs, CacheSign{speaker(r, row.header, row.vendor, all[hit]), row.header, strings.Join(lines, ", ")})
		}
	}
	return signs
}

// MissedBy reports whether this cache says that it had no copy.
func (r *Response) MissedBy(cache tech.Name) bool {
	spoke := false
	for _, row := range cacheHeaders {
		for _, member := range members(r.Header.Values(row.header)) {
			if speaker(r, row.header, row.vendor, member) != cache {
				continue
			}
			if row.isHit(member) {
				return false
			}
			spoke = true
		}
	}
	return spoke
}

// speaker returns the cache that wrote one member of a header. Fastly and Azure do not sign their X-Cache.
func speaker(r *Response, header string, vendor tech.Name, member string) tech.Name {
	switch {
	case header == "Server-Timing" && !strings.HasPrefix(member, "cdn-cache"):
		return ""
	case header != "X-Cache" || namedIn(member) != "":
		return cmp.Or(vendor, namedIn(member))
	case r.Header.Get("X-Azure-Ref") != "" && strings.Contains(member, "_"):
		return tech.Azure
	case strings.HasPrefix(r.Header.Get("X-Served-By"), "cache-") || r.Header.Get("X-Fastly-Request-Id") != "":
		return tech.Fastly
	default:
		return ""
	}
}

func namedIn(member string) tech.Name {
	for _, cache := range selfNamed {
		if strings.Contains(strings.ToLower(member), strings.ToLower(string(cache))) {
			return cache
		}
	}
	return ""
}

// Hit reports whether the body was a stored copy. Its entry can still be fresh, from an edge adapter.
func (r *Response) Hit() bool { return len(r.CacheSigns()) > 0 }

// HitInFront reports whether a cache answered that the server half may be behind. Vercel's cache
// is behind its middleware, and also writes the Age.
func (r *Response) HitInFront() bool {
	signs := r.CacheSigns()
	atVercel := slices.ContainsFunc(signs, func(sign CacheSign) bool { return sign.Vendor == tech.Vercel })
	return slices.ContainsFunc(signs, func(sign CacheSign) bool { return !atVercel || (sign.Vendor != tech.Vercel && sign.Header != "Age") })
}

func isTimedHit(metric string) bool {
	name, desc := (&metricReader{metric}).metric()
	return name == "cdn-cache" && strings.EqualFold(desc, "HIT")
}

func isStoredStatus(status string) bool {
	return slices.Contains([]string{"HIT", "STALE", "UPDATING", "REVALIDATED"}, strings.ToUpper(status))
}

// isVercelHit leaves out REVALIDATED, which at Vercel means that the page was made anew.
func isVercelHit(status string) bool {
	return slices.Contains([]string{"HIT", "STALE", "PRERENDER"}, strings.ToUpper(status))
}

// hasTwoIDs: a hit names this request and the one that filled the cache.
func hasTwoIDs(value string) bool {
	ids := strings.Fields(value)
	return len(ids) == 2 && isPositive(ids[0]) && isPositive(ids[1])
}

// startsWithHit reads the first word only, since a host's name can follow. A remembered pass is no copy.
func startsWithHit(value string) bool {
	word, _, _ := strings.Cut(strings.ToUpper(value), " ")
	return strings.Contains(word, "HIT") && !strings.Contains(word, "MISS") && !strings.Contains(word, "PASS")
}

func isStandardHit(member string) bool {
	parts := splitUnquoted(member, ';')
	return unquote(parts[0]) != "Next.js" && slices.ContainsFunc(parts[1:], func(text string) bool {
		name, value := parameter(text)
		return ((name == "hit" || name == "collapsed") && value != "?0") || (name == "fwd-status" && value == "304")
	})
}

func isPositive(number string) bool {
	n, err := strconv.ParseUint(number, 10, 64)
	return err == nil && n > 0
}

// NoStoreOverride returns the name of a header that tells a CDN to keep the response in spite of
// no-store, or "" when there is none.
func (r *Response) NoStoreOverride() string {
	// Stock Varnish ignores Cache-Control whenever this header is there, whatever else it says.
	if lines := r.Header.Values("Surrogate-Control"); len(lines) > 0 && !strings.Contains(strings.ToLower(strings.Join(lines, ",")), "no-store") {
		return "Surrogate-Control"
	}
	for _, header := range []string{"CDN-Cache-Control", "Vercel-CDN-Cache-Control", "Cloudflare-CDN-Cache-Control", "Netlify-CDN-Cache-Control"} {
		if allowsStoring(directives(r.Header.Values(header))) {
			return header
		}
	}
	if strings.Contains(r.Header.Get("Edge-Control"), "!no-store") {
		return "Edge-Control"
	}
	if isPositive(strings.TrimPrefix(r.Header.Get("X-Accel-Expires"), "@")) {
		return "X-Accel-Expires"
	}
	return ""
}

func allowsStoring(given map[string]string) bool {
	has := func(name string) bool { _, ok := given[name]; return ok }
	switch {
	case has("no-store") || has("private") || has("no-cache"):
		return false
	case isPositive(given["stale-while-revalidate"]):
		return true
	case has("s-maxage"):
		return isPositive(given["s-maxage"])
	case has("max-age"):
		return isPositive(given["max-age"])
	default:
		return has("public")
	}
}
