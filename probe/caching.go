package probe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Caching is equal for two answers whose headers show the same caches under the same rules.
type Caching string

// Caching leaves out what differs from one answer to the next: hit or miss, ages, lifetimes and the names of nodes.
func (r *Response) Caching() Caching {
	var speakers []string
	for _, row := range cacheHeaders {
		values := members(r.Header.Values(row.header))
		if len(values) > 0 && row.header != "Server-Timing" && row.header != "Age" {
			speakers = append(speakers, fmt.Sprint(row.header, len(values), slices.ContainsFunc(values, isPassedOn)))
		}
	}
	if r.Header.Get("Age") != "" && speakers == nil { // the only sign of some caches, and of others on a hit alone
		speakers = []string{"Age"}
	}
	rules := strings.Join(strings.FieldsFunc(r.CacheControl(), unicode.IsDigit), "")
	hops := (&Response{Header: r.Header}).Stack()
	return Caching(fmt.Sprint(speakers, hops, len(members(r.Header.Values("Via"))), rules, r.NoStoreOverride()))
}

// isPassedOn reports whether a cache says that it does not store this page at all.
func isPassedOn(status string) bool {
	status = strings.ToUpper(status)
	return strings.Contains(status, "PASS") || status == "DYNAMIC"
}
