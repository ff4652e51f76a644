package probe

import (
	"strings"

	"botscent/internal/catalog/hop"
)

// NoStoreOverride returns the name of a header that tells a CDN to keep the response in spite of
// no-store, or "" when there is none.
func (r *Response) NoStoreOverride() string {
	// Some caches ignore Cache-Control whenever this header is there, whatever else it says.
	if lines := r.Header.Values("Surrogate-Control"); len(lines) > 0 && !strings.Contains(strings.ToLower(strings.Join(lines, ",")), "no-store") {
		return "Surrogate-Control"
	}
	for _, header := range hop.StoringHeaders() {
		if lines := r.Header.Values(header); lines != nil && allowsStoring(directives(lines)) {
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
