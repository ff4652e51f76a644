package checks

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"botscent/probe"
	"botscent/report"
)

var (
	guardOpen = harm(report.GuardOpen,
		"Nothing keeps a signed-out visitor from this page: its guard is gone, or no longer covers the path.",
		"Bring the guard back, and check that the proxy's config.matcher still lists the path. If the page is public, or only its scripts ask for a sign-in, take it out of --guarded.")
	guardUntested = doubt("guard-untested",
		"The answer shows neither the page nor its guard.",
		"Give --guarded the path of a page that exists and that only signed-in visitors may see.")
)

// Guard is a signed-out person's visit to a path of --guarded.
type Guard struct {
	Path string
	probe.Visit
}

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

// withoutLocales returns a path as it is, and without each segment that looks like de or pt-BR.
func withoutLocales(segments []string) [][]string {
	forms := [][]string{segments}
	for i, segment := range segments {
		language, region, _ := strings.Cut(strings.ReplaceAll(segment, "_", "-"), "-")
		if len(language) == 2 && len(region) <= len("hans") && strings.Trim(language, "abcdefghijklmnopqrstuvwxyz") == "" {
			forms = append(forms, slices.Delete(slices.Clone(segments), i, i+1))
		}
	}
	return forms
}

func (f facts) guards() (findings []report.Finding) {
	if len(f.Asked.Guarded) > 0 && !f.reached {
		return []report.Finding{guardUntested.because("The site was not reached, so a refusal would prove no guard.").
			fixedBy("Fix reachable first.").seen("%s was not tried", strings.Join(f.Asked.Guarded, ", "))}
	}
	for _, guard := range f.Guards {
		findings = append(findings, f.guard(guard))
	}
	return findings
}

func (f facts) guard(g Guard) report.Finding {
	answer := g.Response
	if answer == nil {
		return guardUntested.fixedBy("Open the path in a private window, and run the check again.").seen("%s was not tested: %s", g.Path, refusal(g.Visit))
	}
	next := answer.Unfollowed
	if next == nil && answer.IsPage() {
		next = answer.Refresh()
	}
	switch passwords, anyNew := answer.PasswordFields(); {
	case answer.Wall() != nil:
		return guardUntested.because("Protection in front of the site answered in the guard's place.").fixedBy("%s", f.wayThrough(answer.Wall())).
			seen("%s was not tested: %s", g.Path, refusal(g.Visit))
	case answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden:
		return pass("%s is guarded: %s", g.Path, status(answer))
	case next != nil && !IsSamePage(g.Path, next):
		return pass("%s is guarded: it leads to %s", g.Path, probe.SentPath(next))
	case next != nil || answer.Status >= http.StatusMultipleChoices:
		return guardUntested.seen("%s was not tested: %s", g.Path, status(answer))
	case passwords > 1 || anyNew:
		return guardUntested.because("A page that asks for a new password, or for several, may be a sign-up form or an open account page.").
			fixedBy("Open it in a private window to see which, and give --guarded another private page.").seen("%s asks for more than a sign-in does", g.Path)
	case passwords == 1:
		return pass("%s is guarded: it asks for a password", g.Path)
	case answer.BodyCut:
		return guardUntested.because("The page did not end, and a sign-in form may be in the part that was not read.").seen("%s was not read to its end", g.Path)
	default:
		return guardOpen.seen("a signed-out person gets %s: %s", probe.SentPath(answer.URL), status(answer))
	}
}
