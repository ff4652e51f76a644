package checks

import (
	"crypto/rand"
	"net/url"
	"slices"
	"strings"

	"botscent/browser"
	"botscent/probe"
	"botscent/report"
)

// Identity is who a request says that it is.
type Identity int

// The identities. The check and Chrome are agents, and the others people.
const (
	AsCheck Identity = iota
	// AsAnonymous has an empty user agent, and AsDesktop that of an ordinary browser.
	AsAnonymous
	AsDesktop
	AsChrome
)

// Target is which kind of URL a request is for.
type Target int

// The targets.
const (
	// AtPage is the URL that people get, and AtUnused that with a query which no cache has seen.
	AtPage Target = iota
	AtUnused
	// AtOrigin is an unused URL of --origin.
	AtOrigin
	// AtGuard is a path of --guarded, asked for without the user's cookie.
	AtGuard
)

// CacheRequest is the Cache-Control of a request.
type CacheRequest string

// What a browser sends when a person reloads the page, and when they force that.
const (
	Reload      CacheRequest = "max-age=0"
	ForceReload CacheRequest = "no-cache"
)

// Request is one navigation to make.
type Request struct {
	As  Identity
	At  Target
	URL *url.URL
	// CacheControl is empty for an ordinary navigation.
	CacheControl CacheRequest
	// Signed adds a Web Bot Auth signature.
	Signed bool
	// Guarded is the path of --guarded that a request AtGuard is about.
	Guarded string
}

// Visit is a request with what came back.
type Visit struct {
	Step report.Step
	// Source is what a run must have for this visit to be made; it is empty for those of every run.
	Source report.Source
	Request
	probe.Visit
	// Page is what Chrome read; its document is the visit's response.
	Page *browser.Page
	// Superseded marks a try that the next visit repeats. It is listed, and no rule reads it.
	Superseded bool
}

// Visits is a run's navigations, in order.
type Visits []Visit

// Where returns the visits that pass every test.
func (all Visits) Where(tests ...func(Visit) bool) (found Visits) {
	for i := range all {
		if all[i].passes(tests) {
			found = append(found, all[i])
		}
	}
	return found
}

func (v *Visit) passes(tests []func(Visit) bool) bool {
	return !v.Superseded && !slices.ContainsFunc(tests, func(test func(Visit) bool) bool { return !test(*v) })
}

// Has reports whether a visit passes every test.
func (all Visits) Has(tests ...func(Visit) bool) bool { return all.First(tests...).Made() }

// First returns the first visit that passes every test, or one that was not made.
func (all Visits) First(tests ...func(Visit) bool) Visit {
	for i := range all {
		if all[i].passes(tests) {
			return all[i]
		}
	}
	return Visit{}
}

// firstPreferringPage is as First, but takes a visit to the page itself before any to an unused URL.
func (all Visits) firstPreferringPage(tests ...func(Visit) bool) Visit {
	if atPage := all.First(append(tests, ToPage)...); atPage.Made() {
		return atPage
	}
	return all.First(tests...)
}

// Last is as First, from the end.
func (all Visits) Last(tests ...func(Visit) bool) Visit {
	for i := len(all) - 1; i >= 0; i-- {
		if all[i].passes(tests) {
			return all[i]
		}
	}
	return Visit{}
}

// After returns the visits that followed the one with this response.
func (all Visits) After(response *probe.Response) Visits {
	if at := all.indexOf(response); at >= 0 {
		return all[at+1:]
	}
	return nil
}

func (all Visits) indexOf(response *probe.Response) int {
	return slices.IndexFunc(all, func(v Visit) bool { return response != nil && v.Response == response })
}

// Made reports whether the visit was tried at all.
func (v Visit) Made() bool { return v.Visit.Made() || v.Page != nil }

// ByCheck reports whether the check declared itself at the public site, as it does without --origin.
func ByCheck(v Visit) bool { return v.As == AsCheck && v.At != AtOrigin && !v.Signed }

// ByPerson reports whether a visit to the checked page declared no agent.
func ByPerson(v Visit) bool { return (v.As == AsAnonymous || v.As == AsDesktop) && v.At != AtGuard }

// ByChrome reports whether the browser made the visit.
func ByChrome(v Visit) bool { return v.As == AsChrome }

// ToPage reports whether a visit was to the URL that people get.
func ToPage(v Visit) bool { return v.At == AtPage }

// ToUnused reports whether a visit was to an unused URL of the public site.
func ToUnused(v Visit) bool { return v.At == AtUnused }

// ToOrigin reports whether a visit went past the hops.
func ToOrigin(v Visit) bool { return v.At == AtOrigin }

// GotEntry reports whether a visit got the site's content with an entry.
func GotEntry(v Visit) bool { return v.GotPage() && v.Decorated() }

// IsReload reports whether a visit asked caches to make sure that their copy is current.
func IsReload(v Visit) bool { return v.CacheControl == Reload }

// unusedParameter is the name of the query parameter that makes a URL new.
const unusedParameter = "botscent-check"

// NewUnusedURL returns the page's URL with a query parameter that no one has used.
func NewUnusedURL(page *url.URL) *url.URL {
	return withParameter(page, strings.ToLower(rand.Text()))
}

// KeepUnused returns a function that gives a URL the parameter of this unused one, unless it has one.
func KeepUnused(unused *url.URL) func(*url.URL) *url.URL {
	_, value, _ := strings.Cut(unused.RawQuery, unusedParameter+"=")
	return func(next *url.URL) *url.URL {
		if IsUnused(next) {
			return next
		}
		return withParameter(next, value)
	}
}

// RealURL returns the URL that people get in place of an unused one. It leaves the rest of the query as it was spelt.
func RealURL(unused *url.URL) *url.URL {
	page := *unused
	page.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(page.RawQuery, "&"), isParameter), "&")
	return &page
}

func withParameter(page *url.URL, value string) *url.URL {
	unused := RealURL(page)
	unused.RawQuery = strings.Trim(unused.RawQuery+"&"+unusedParameter+"="+value, "&")
	return unused
}

func isParameter(pair string) bool { return strings.HasPrefix(pair, unusedParameter+"=") }

// IsUnused reports whether a URL has the parameter, other than inside the value of another.
func IsUnused(u *url.URL) bool {
	return slices.ContainsFunc(strings.Split(u.RawQuery, "&"), isParameter)
}
