package checks

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"botscent/browser"
	"botscent/internal/catalog"
	"botscent/internal/tech"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/report"
)

// Observations is all that the observers saw in one run.
type Observations struct {
	Asked Asked
	// Own is the request with the check's user agent, Person the one with none.
	Own, Person probe.Visit
	// Origin is made only when asked for, and Deep also when a cache may hide the server half.
	Origin probe.Visit
	Deep   Deep
	// Unpurged is a person's request for an unused URL, made when the page lacks the expected text.
	Unpurged probe.Visit
	Guards   []Guard
	// Page is nil when Chrome visited nothing; NoBrowser may say why.
	Page      *browser.Page
	NoBrowser NoBrowser
	// FreshPage is Chrome's visit to an unused URL, made when its document seemed stripped.
	FreshPage *browser.Page
	// AfterChrome is a person's request for Chrome's document, made when a cache may have stored its entry.
	AfterChrome probe.Visit
	// Project is nil outside a project.
	Project *projectscan.Result
}

// Asked is the part of the command line that a rule or its advice depends on.
type Asked struct {
	Expect, EndsAt string
	Guarded        []string
	// Deep and NoDeep are the flags of those names.
	Deep, NoDeep bool
	// Sparing says that the page itself was asked for as a person only: Own and Person are that one
	// visit, and Deep has the check's.
	Sparing bool
	// OriginLeaks says that another page of the origin gave a person a stored entry.
	OriginLeaks bool
	Wait        time.Duration
	Timeout     time.Duration
	// CredentialsFor is the origin that was sent credentials, if any.
	CredentialsFor probe.Origin
}

// Deep is the requests for a URL that no cache has seen: several as the check, then one as a person.
type Deep struct {
	Own    []probe.Visit
	Person probe.Visit
}

// DeepParameter is the name of the query parameter that makes the URL new.
const DeepParameter = "botscent-check"

// IsUnseen reports whether a visit of --deep got the page at the new URL; a redirect can drop the parameter.
func IsUnseen(visit probe.Visit) bool {
	return visit.GotPage() && IsUnused(visit.Response.URL)
}

// IsUnused reports whether a URL has the parameter.
func IsUnused(u *url.URL) bool { return strings.Contains(u.RawQuery, DeepParameter+"=") }

// NoBrowser is why a run has no browser.
type NoBrowser int

// The reasons; the zero value means that there is a browser.
const (
	BrowserDeclined NoBrowser = iota + 1
	BrowserNotFound
)

// Reached reports whether the check's own request got the page that was meant.
func (o Observations) Reached() bool {
	return o.Own.GotPage() && !o.endsElsewhere() && !o.LacksExpected()
}

// LacksExpected reports whether the page came without the text of --expect.
func (o Observations) LacksExpected() bool {
	return o.Own.GotPage() && o.Asked.Expect != "" && !o.Own.Response.Contains(o.Asked.Expect)
}

func (o Observations) endsElsewhere() bool { return o.Asked.EndsAt != "" && o.isElsewhere(o.landing()) }

// landing counts a refresh, which is how a static page redirects.
func (o Observations) landing() *url.URL {
	return cmp.Or(o.Own.Response.Refresh(), o.Own.Response.URL)
}

// isElsewhere takes a path with and without its last slash for one page.
func (o Observations) isElsewhere(page *url.URL) bool {
	plain := func(path string) string {
		if unescaped, err := url.PathUnescape(path); err == nil {
			path = unescaped
		}
		return strings.TrimSuffix(path, "/")
	}
	return o.Asked.EndsAt != "" && plain(probe.SentPath(page)) != plain(o.Asked.EndsAt)
}

// CacheMayHideEntry reports whether the check's own request got no entry, and a cache may be why.
func (o Observations) CacheMayHideEntry() bool {
	return o.Reached() && !o.Own.Decorated() && (o.Own.Response.HitInFront() || o.originDecorated())
}

func (o Observations) originDecorated() bool { return o.Origin.Decorated() && o.Origin.GotPage() }

// CacheIsSafe reports whether an agent's visit to the page was shown to leave no entry behind.
func (o Observations) CacheIsSafe() bool { return cache(derive(o)).Outcome == report.Pass }

// GetsEntry reports whether an answer to the check had an entry.
func (o Observations) GetsEntry() bool {
	return slices.ContainsFunc(o.checksVisits(), probe.Visit.Decorated)
}

// Leaks reports whether a person got a stored entry.
func (o Observations) Leaks() bool { return facts{Observations: o}.leak() != nil }

// IgnoresQueries reports whether a cache answered even an unused URL with a copy that has no entry.
func (o Observations) IgnoresQueries() bool {
	return len(o.Deep.Own) > 0 && IsUnseen(o.Deep.Own[0]) && !o.GetsEntry() && o.Deep.Own[0].Response.HitInFront()
}

// checksVisits returns the visits in which the check declared itself at the public URL.
func (o Observations) checksVisits() []probe.Visit {
	if o.Asked.Sparing {
		return o.Deep.Own
	}
	return append([]probe.Visit{o.Own}, o.Deep.Own...)
}

// Obstacle says why the page was not reached, in words that hold no outside text.
func (o Observations) Obstacle() string {
	switch {
	case !o.Own.GotPage():
		return refusal(o.Own)
	case o.endsElsewhere():
		return refusal(o.Own) + " at another path"
	default:
		return refusal(o.Own) + " without the expected text"
	}
}

// facts adds what several rules need, worked out once.
type facts struct {
	Observations
	reached bool
	// pageRead means that Chrome read the site's page, not an error or a wall.
	pageRead bool
	// fresh is the first answer to --deep, which no cache can have had; nil if it is not the page.
	fresh *probe.Response
	// decorated is the answer to the check whose entry is judged: own's, else one of --deep's.
	decorated *probe.Response
	stack     []tech.Name
	// site gives the recipes.
	site catalog.Site
}

func derive(o Observations) facts {
	f := facts{Observations: o, reached: o.Reached()}
	if f.reached {
		f.pageRead = o.Page != nil && o.Page.Trouble == nil && o.Page.Document != nil && o.Page.Document.IsPage()
		if len(o.Deep.Own) > 0 && IsUnseen(o.Deep.Own[0]) {
			f.fresh = o.Deep.Own[0].Response
		}
		for _, visit := range o.checksVisits() {
			if visit.Decorated() && visit.GotPage() {
				f.decorated = visit.Response
				break
			}
		}
	}
	f.site = catalog.Site{Project: o.Project, Seen: f.seenStack()}
	f.stack = f.wholeStack()
	return f
}

func (f facts) uses(technology tech.Name) bool { return slices.Contains(f.stack, technology) }

// importOf returns the project's first import of any of these entries.
func (f facts) importOf(entries ...string) (projectscan.Import, bool) {
	if f.Project != nil {
		for _, found := range f.Project.Imports {
			if slices.Contains(entries, found.Entry) {
				return found, true
			}
		}
	}
	return projectscan.Import{}, false
}

// via marks what only an unused URL showed.
func (f facts) via(response *probe.Response) string {
	switch response {
	case f.Own.Response, f.Person.Response:
		return ""
	case f.AfterChrome.Response:
		return " (at " + probe.SentPath(response.URL) + ", after Chrome's visit)"
	default:
		return f.deepMark()
	}
}

func (f facts) deepMark() string {
	switch {
	case f.Asked.Sparing:
		return "" // there it is the rule
	case f.Asked.Deep:
		return " (with --deep)"
	default:
		return " (under an unused URL)"
	}
}

// deepAdvice leads to the test that was not made.
func (f facts) deepAdvice() string {
	if f.Asked.Sparing {
		return "Check this page alone, with botscent check --deep."
	}
	if f.Asked.NoDeep {
		return "Leave out --no-deep, so that the check asks for a URL that no cache has seen."
	}
	return "Run again with --deep, which asks for a URL that no cache has seen."
}

// forWantOfDeep marks a doubt that a flag caused.
func (f facts) forWantOfDeep(doubt report.Finding) report.Finding {
	doubt.Untested = f.Asked.NoDeep
	return doubt
}
