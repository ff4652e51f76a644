package probe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"botscent/internal/catalog/hop"
)

// Caching is equal for two answers whose headers show the same caches under the same rules.
type Caching string

// Caching leaves out what differs from one answer to the next: hit or miss, ages, lifetimes and the names of nodes.
func (r *Response) Caching() Caching {
	var speakers []string
	for _, said := range r.cacheReports() {
		speakers = append(speakers, fmt.Sprint(said.Header, said.isPassedOn()))
	}
	if r.Header.Get("Age") != "" && speakers == nil { // the only sign of some caches, and of others on a hit alone
		speakers = []string{"Age"}
	}
	rules := strings.Join(strings.FieldsFunc(r.CacheControl(), unicode.IsDigit), "")
	var hopNames []string
	for _, seen := range r.Hops() {
		hopNames = append(hopNames, seen.Name)
	}
	return Caching(fmt.Sprint(speakers, hopNames, len(members(r.Header.Values("Via"))), rules, r.NoStoreOverride()))
}

// isPassedOn reports whether a cache says that it does not store this page at all.
func (s CacheReport) isPassedOn() bool {
	status := strings.ToUpper(s.member)
	return strings.Contains(status, "PASS") || status == "DYNAMIC"
}

// MayPassCache reports whether the headers show a hop that could store the answer. A lone one is believed when it
// says that it does not, and a platform's cache is behind its middleware.
func (r *Response) MayPassCache() bool {
	isBehind := func(cache *hop.Hop) bool { return cache != nil && cache.BehindMiddleware }
	reports := slices.DeleteFunc(r.cacheReports(), func(s CacheReport) bool { return isBehind(s.By) })
	hops := slices.DeleteFunc(r.Hops(), isBehind)
	if len(reports) == 1 && len(hops) <= 1 {
		return !reports[0].isPassedOn()
	}
	return len(reports)+len(hops) > 0 || r.Header.Get("Via") != ""
}
