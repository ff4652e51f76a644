package probe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"botscent/internal/tech"
)

// Caching is equal for two answers whose headers show the same caches under the same rules.
type Caching string

// Caching leaves out what differs from one answer to the next: hit or miss, ages, lifetimes and the names of nodes.
func (r *Response) Caching() Caching {
	var speakers []string
	for _, row := range cacheHeaders {
		values := members(r.Header.Values(row.header))
		if len(values) > 0 && isStatusHeader(row.header) {
			speakers = append(speakers, fmt.Sprint(row.header, len(values), slices.ContainsFunc(values, isPassedOn)))
		}
	}
	if r.Header.Get("Age") != "" && speakers == nil { // the only sign of some caches, and of others on a hit alone
		speakers = []string{"Age"}
	}
	rules := strings.Join(strings.FieldsFunc(r.CacheControl(), unicode.IsDigit), "")
	return Caching(fmt.Sprint(speakers, r.HeaderStack(), len(members(r.Header.Values("Via"))), rules, r.NoStoreOverride()))
}

// isStatusHeader is false for those of cacheHeaders that are there for more than a cache's own status.
func isStatusHeader(header string) bool { return header != "Server-Timing" && header != "Age" }

// isPassedOn reports whether a cache says that it does not store this page at all.
func isPassedOn(status string) bool {
	status = strings.ToUpper(status)
	return strings.Contains(status, "PASS") || status == "DYNAMIC"
}

// MayPassCache reports whether the headers show a hop that could store the answer. A lone one is believed when it
// says that it does not, and Vercel's cache is behind its middleware.
func (r *Response) MayPassCache() bool {
	var statuses []string
	for _, row := range cacheHeaders {
		if row.vendor != tech.Vercel && isStatusHeader(row.header) {
			statuses = append(statuses, members(r.Header.Values(row.header))...)
		}
	}
	hops := slices.DeleteFunc(r.Hops(), func(name tech.Name) bool { return name == tech.Vercel })
	if len(statuses) == 1 && len(hops) <= 1 {
		return !isPassedOn(statuses[0])
	}
	return len(statuses)+len(hops) > 0 || r.Header.Get("Via") != ""
}
