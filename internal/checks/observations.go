package checks

import (
	"slices"
	"strings"
	"time"

	"botscent/browser"
	"botscent/probe"
	"botscent/projectscan"
)

// Observations is all that the observers saw in one run.
type Observations struct {
	Asked Asked
	// Own is the request with the check's user agent, Person the one with none.
	Own, Person probe.Visit
	// Origin and Deep are made only when asked for.
	Origin probe.Visit
	Deep   Deep
	// Page is nil when Chrome visited nothing; NoBrowser may say why.
	Page      *browser.Page
	NoBrowser NoBrowser
	// Project is nil outside a project.
	Project *projectscan.Result
}

// Asked is the part of the command line that a rule or its advice depends on.
type Asked struct {
	Expect  string
	Wait    time.Duration
	Timeout time.Duration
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
	return visit.GotPage() && strings.Contains(visit.Response.URL.RawQuery, DeepParameter+"=")
}

// NoBrowser is why a run has no browser.
type NoBrowser int

// The reasons; the zero value means that there is a browser.
const (
	BrowserDeclined NoBrowser = iota + 1
	BrowserNotFound
)

// Reached reports whether the check's own request got the page that was meant.
func (o Observations) Reached() bool {
	return o.Own.GotPage() && (o.Asked.Expect == "" || o.Own.Response.Contains(o.Asked.Expect))
}

// Obstacle says why the page was not reached, in words that hold no outside text.
func (o Observations) Obstacle() string {
	if o.Own.GotPage() {
		return refusal(o.Own) + " without the expected text"
	}
	return refusal(o.Own)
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
	stack     []probe.Technology
}

func derive(o Observations) facts {
	f := facts{Observations: o, reached: o.Reached()}
	if f.reached {
		f.pageRead = o.Page != nil && o.Page.Trouble == nil && o.Page.Document != nil && o.Page.Document.IsPage()
		if len(o.Deep.Own) > 0 && IsUnseen(o.Deep.Own[0]) {
			f.fresh = o.Deep.Own[0].Response
		}
		for _, visit := range append([]probe.Visit{o.Own}, o.Deep.Own...) {
			if visit.Decorated() && visit.GotPage() {
				f.decorated = visit.Response
				break
			}
		}
	}
	f.stack = f.findStack()
	return f
}

func (f facts) uses(technology probe.Technology) bool { return slices.Contains(f.stack, technology) }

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

// via marks what only --deep showed.
func (f facts) via(response *probe.Response) string {
	if response == f.Own.Response || response == f.Person.Response {
		return ""
	}
	return " (with --deep)"
}
