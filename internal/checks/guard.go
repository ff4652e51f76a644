package checks

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"botscent/internal/base/lazy"
	"botscent/probe"
	"botscent/report"
)

var (
	guardOpen = fault(report.Adapters, report.GuardOpen, Effect{report.AtServer, "Anyone can open a page that is meant for signed-in visitors.", true},
		"Nothing keeps a signed-out visitor from this page: its guard is gone, or no longer covers the path.",
		"Bring the guard back, and check that the proxy's config.matcher still lists the path. If the page is public, or only its scripts ask for a sign-in, take it out of --guarded.")
	guardUntested = doubt(report.Adapters, report.GuardUntested, effect(report.InChecker, "It is not known whether the page is kept private."),
		"The answer shows neither the page nor its guard.",
		"Give --guarded the path of a page that exists and that only signed-in visitors may see.")
)

const seeWhich = "Open it in a private window to see what it is, and give --guarded another private page."

var signInPath = lazy.Regexp(`(?i)/(log|sign)[-_]?in(\.\w+)?/?$`)

// IsSamePage reports whether next is the guarded page still: a slash, a locale, a host or a path beneath it makes no other.
func IsSamePage(guarded string, next *url.URL) bool {
	segments := func(path string) []string {
		return strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return r == '/' })
	}
	own := segments(guarded)
	for _, page := range withoutLocales(own) {
		for _, target := range withoutLocales(segments(next.EscapedPath())) {
			if (len(page) > 0 || len(own) == 0) && len(target) >= len(page) && slices.Equal(target[:len(page)], page) {
				return true
			}
		}
	}
	return false
}

// withoutLocales returns a path as it is, and without each segment that looks like de or pt-BR, or pair like us/en.
func withoutLocales(segments []string) [][]string {
	forms := [][]string{segments}
	for i := range segments {
		for end := i; end < min(i+2, len(segments)) && locale().MatchString(segments[end]); end++ {
			forms = append(forms, slices.Delete(slices.Clone(segments), i, end+1))
		}
	}
	return forms
}

var locale = lazy.Regexp(`^[a-z]{2}([-_].{0,4})?$`)

func (f facts) guards() (findings []report.Finding) {
	if len(f.Asked.Guarded) > 0 && !f.reached {
		return []report.Finding{guardUntested.because("The site was not reached, so a refusal would prove no guard.").
			fixedBy("Fix reachable first.").seen("%s was not tried", strings.Join(f.Asked.Guarded, ", "))}
	}
	for _, path := range f.Asked.Guarded {
		finding := f.guard(f.Visits.Last(func(v Visit) bool { return v.Guarded == path }))
		finding.Subject = path
		findings = append(findings, finding)
	}
	return findings
}

func (f facts) guard(g Visit) report.Finding {
	answer := g.Response
	if answer == nil {
		return guardUntested.fixedBy("Open the path in a private window, and run the check again.").seen("%s was not tested: %s", g.Guarded, refusal(g))
	}
	next := answer.Unfollowed
	if next == nil && answer.IsPage() {
		next = answer.Refresh()
	}
	switch passwords := answer.Passwords(); {
	case answer.Wall() != nil:
		return guardUntested.because("Protection in front of the site answered in the guard's place.").fixedBy("%s", f.wayThrough(answer.Wall())).
			seen("%s was not tested: %s", g.Guarded, refusal(g))
	case answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden:
		return pass("%s is guarded: %s", g.Guarded, status(answer))
	case next != nil && !IsSamePage(g.Guarded, next):
		return pass("%s is guarded: it leads to %s", g.Guarded, probe.SentPath(next))
	case next != nil || answer.Status >= http.StatusMultipleChoices:
		return guardUntested.seen("%s was not tested: %s", g.Guarded, status(answer))
	case passwords.Asked > 1 || passwords.New > 0:
		return guardUntested.because("A page that asks for a new password, or for several, may be a sign-up form or an open account page.").
			fixedBy(seeWhich).seen("%s asks for more than a sign-in does", g.Guarded)
	case passwords.Asked == 1:
		return pass("%s is guarded: it asks for a password", g.Guarded)
	case passwords.Idle > 0:
		return guardUntested.because("A password field that is hidden or filled in may belong to a sign-in, or to an open page.").
			fixedBy(seeWhich).seen("%s has a password field, but does not plainly ask for one", g.Guarded)
	case signInPath().MatchString(answer.URL.Path) && !signInPath().MatchString(g.Guarded):
		return guardUntested.because("It leads to a page beneath it that is named like a sign-in, and asks for no password.").
			fixedBy(seeWhich).seen("%s leads to %s", g.Guarded, probe.SentPath(answer.URL))
	case answer.BodyCut:
		return guardUntested.because("The page did not end, and a sign-in form may be in the part that was not read.").seen("%s was not read to its end", g.Guarded)
	default:
		return f.openGuard(g.Guarded).seen("a signed-out person gets %s: %s", probe.SentPath(answer.URL), status(answer))
	}
}

// openGuard does not ask for a guard back that the project may have already.
func (f facts) openGuard(path string) Problem {
	if f.Project == nil {
		return guardOpen
	}
	_, skips := f.Project.SkippingMatcher(path)
	for _, found := range f.Project.Proxies {
		if _, faulty := f.proxyProblem(found); found.Wrapped && !found.Alone && !faulty && !skips {
			return guardOpen.fixedBy("%s has code of its own. If that guards the path, the site runs another version: rebuild or deploy. Otherwise add the guard, or take a public page out of --guarded.", found.File)
		}
	}
	return guardOpen
}
