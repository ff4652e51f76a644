package checks

import (
	"strings"

	"botscent/internal/catalog"
	"botscent/report"
)

var stackUnseen = remark(report.Stack, "stack-not-seen", effect(report.InChecker, "Nobody is affected. The advice for other problems is more general."),
	"The site shows no mark of a known framework or platform. That is no fault, but fixes can only be general.",
	"Run the check in the project's folder, or name it with --project.")

// stack: what the site is built on decides the wording of every fix.
func stack(f facts) report.Finding {
	unseen := stackUnseen
	if f.Project != nil {
		unseen = unseen.fixedBy("Nothing, unless --project names another folder than the one that declares the site's framework.")
	}
	switch {
	case len(f.stackNames()) > 0:
		return pass("%s", strings.Join(f.stackNames(), ", "))
	case !f.reached:
		return unseen.because("The page was not reached, and an error page or a wall shows nothing of the site behind it.").seen("no framework or platform shows")
	default:
		return unseen.seen("no framework or platform shows")
	}
}

func (f facts) seenStack() []string {
	if !f.reached {
		return nil
	}
	found := catalog.SeenIn(f.Own.Response.Header, f.Own.Response.MarkupHas)
	// A cache may name itself on a hit only, and the origin shows what the hops hide.
	for _, visit := range f.Visits {
		if visit.GotPage() && visit.At != AtGuard && !ByChrome(visit) {
			found = append(found, catalog.SeenIn(visit.Response.Header, func(string) bool { return false })...)
		}
	}
	return found
}

func (f facts) stackNames() []string { return f.site.Stack() }
