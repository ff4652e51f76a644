// Package options declares, once, what can be said about checking one site. Flags and site lists
// both fill a Site (site.go) through the same table (table.go). values.go reads what is typed, and
// headers.go the headers, which can hold secrets.
package options

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"botscent/internal/checks"
	"botscent/report"
)

// Depth is when the cache is tested under a URL that it has not seen.
type Depth int

// The depths.
const (
	// DeepIfNeeded goes deep when a cache may be why the plain request got no entry.
	DeepIfNeeded Depth = iota
	DeepAlways
	DeepNever
)

// Site is how one site is checked. The zero value of every field is its default.
type Site struct {
	// URL is nil when the project alone is checked.
	URL, Origin *url.URL
	// Project is a folder, and Base a git revision of it.
	Project, Base string
	// Header and HeaderEnv go to the origins of URL and Origin only.
	Header    http.Header
	HeaderEnv []HeaderVariable
	Depth     Depth
	NoBrowser bool
	Wait      time.Duration
	Expect    string
	// EndsAt and Guarded are paths of the checked origin, encoded as a browser sends them.
	EndsAt        string
	Guarded       []string
	Only, Require []report.ID
	Accept        []checks.Acceptance
	// Crawl says that a sweep checks the whole site, within Reach.
	Crawl bool
	Reach Reach
}

// Reach is which pages a crawl takes.
type Reach struct {
	// MaxPages is 0 for DefaultPages.
	MaxPages         int
	Include, Exclude []string
	Sitemap          *url.URL
	IgnoreRobots     bool
	EveryPage        bool
}

// The pages of one crawl.
const (
	DefaultPages = 1000
	MaxPages     = 50_000
)

// HeaderVariable is a request header whose value is in an environment variable.
type HeaderVariable struct {
	Header, Variable string
}

// Clone returns a copy that can be changed without changing s.
func (s Site) Clone() Site {
	s.Header, s.HeaderEnv, s.Guarded = maps.Clone(s.Header), slices.Clone(s.HeaderEnv), slices.Clone(s.Guarded)
	s.Only, s.Require, s.Accept = slices.Clone(s.Only), slices.Clone(s.Require), slices.Clone(s.Accept)
	s.Reach.Include, s.Reach.Exclude = slices.Clone(s.Reach.Include), slices.Clone(s.Reach.Exclude)
	return s
}

// Selection returns the checks to run, with the acceptances that hold at this time.
func (s Site) Selection(now time.Time) checks.Selection {
	inForce := slices.DeleteFunc(slices.Clone(s.Accept), func(a checks.Acceptance) bool { return a.Expired(now) })
	return checks.Selection{Only: s.Only, Require: s.Require, Accept: inForce}
}

// HasCredentials reports whether the site is asked as somebody in particular.
func (s Site) HasCredentials() bool {
	return len(s.Header) > 0 || len(s.HeaderEnv) > 0 || (s.URL != nil && s.URL.User != nil)
}

// Validate finds options that contradict each other. Ignoring one would let a gate pass untested.
func (s Site) Validate() error {
	selected := checks.Selection{Only: s.Only}.IDs()
	for _, id := range s.Require {
		if !slices.Contains(selected, id) {
			return fmt.Errorf("--require names %s, which --only leaves out: add it there, or do not require it", id)
		}
	}
	if len(s.Guarded) > 0 && !slices.Contains(selected, report.Adapters) {
		return fmt.Errorf("--guarded is part of %s, which --only leaves out: add it there", report.Adapters)
	}
	if s.URL != nil {
		return nil
	}
	for _, given := range []struct {
		flag  string
		isSet bool
	}{{"origin", s.Origin != nil}, {"expect", s.Expect != ""}, {"ends-at", s.EndsAt != ""}, {"guarded", len(s.Guarded) > 0}} {
		if given.isSet {
			return fmt.Errorf("--%s needs a site to ask: give its URL, or leave the flag out", given.flag)
		}
	}
	return nil
}
