package checks

import (
	"slices"
	"strings"

	"botscent/internal/tech"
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
	case len(f.stack) > 0:
		return pass("%s", strings.Join(f.stackNames(), ", "))
	case !f.reached:
		return unseen.because("The page was not reached, and an error page or a wall shows nothing of the site behind it.").seen("no framework or platform shows")
	default:
		return unseen.seen("no framework or platform shows")
	}
}

// wholeStack has the project's technologies first.
func (f facts) wholeStack() (found []tech.Name) {
	if f.Project != nil {
		found = slices.Clone(f.Project.Frameworks)
	}
	for _, technology := range f.site.Seen {
		if !slices.Contains(found, technology) {
			found = append(found, technology)
		}
	}
	return found
}

func (f facts) seenStack() []tech.Name {
	if !f.reached {
		return nil
	}
	found := f.Own.Response.Stack()
	// A cache may name itself on a hit only, and the origin shows what the hops hide.
	for _, visit := range f.Visits {
		if visit.GotPage() && visit.At != AtGuard && !ByChrome(visit) {
			found = append(found, visit.Response.HeaderStack()...)
		}
	}
	return found
}

func (f facts) stackNames() []string {
	names := make([]string, len(f.stack))
	for i, technology := range f.stack {
		names[i] = string(technology)
	}
	return names
}
