package checks

import (
	"fmt"
	"net/http"

	"botscent/browser"
	"botscent/internal/catalog"
	"botscent/probe"
	"botscent/report"
)

func (f facts) absence(observed string) report.Finding {
	held, isHeld := f.Page.Document.HeldScript()
	if !isHeld && f.sameURL() { // only the start of Chrome's document is read
		held, isHeld = f.Own.Response.HeldScript()
	}
	switch {
	case len(f.Page.Scripts) > 0:
	case isHeld && (held.Type == "text/plain" || held.Type == "opt-in"):
		return pageHalfAbsent.because("The tag for botscent.js has a type that browsers do not run, as consent tools set until a visitor agrees. An agent seldom does.").
			fixedBy("Let the tag run on load: take it out of the consent tool's blocked scripts.").seen("%s", observed)
	case isHeld:
		return withDetail(tagHeld.seen("%s: its tag is held back", observed), fmt.Sprintf("the address is in %s, and the type is %q", held.Attribute, held.Type))
	case f.Page.InFrame:
		return onlyInFrame.seen("%s, but one of its frames has it", observed)
	}
	return absenceCause(f).seen("%s", observed)
}

func (f facts) notServed(script browser.Script) Problem {
	unserved := scriptNotServed.because("The page asks for botscent.js, which %s.", scriptTrouble(script))
	switch {
	case script.State == browser.ScriptPending:
		return unserved.fixedBy("Find out why the file is slow to arrive, or raise --timeout.")
	case script.State == browser.ScriptFailed:
		return unserved.fixedBy("Check the tag's src and crossorigin, and serve the file from the site's own origin.")
	case script.State == browser.ScriptWrongType && script.MediaType != "text/html":
		return unserved.fixedBy("Have the server send .js files as text/javascript.")
	case script.Status == http.StatusUnauthorized || script.Status == http.StatusForbidden:
		return unserved.fixedBy("Let every visitor fetch the file: take its path out of the access rule that covers it.")
	case f.copyPlan(script).Tasks != nil:
		return unserved.offering("", f.copyPlan(script), " Then deploy it.")
	default:
		return unserved.fixedBy("Copy botscent.js from %s to where the tag points, and deploy it.", f.site.ScriptFolder())
	}
}

// copyPlan has no tasks unless the site's own server lacks the file.
func (f facts) copyPlan(script browser.Script) catalog.Plan {
	isMissing := script.Status == http.StatusNotFound || script.State == browser.ScriptWrongType && script.MediaType == "text/html"
	if !isMissing || probe.OriginOf(script.URL) != probe.OriginOf(f.Page.Document.URL) {
		return catalog.Plan{}
	}
	return f.site.ServeScript(script.URL.Path)
}

// otherVersion points out a page that runs none of the copies that the project has installed.
func (f facts) otherVersion() (words string) {
	if f.Project == nil {
		return ""
	}
	for _, p := range f.Project.Packages {
		if p.Library.Version == f.Page.Instance.Diagnostics.Version {
			return ""
		}
		if p.Library.Version != "" {
			words = "; the project has " + p.Library.Version + " installed"
		}
	}
	return words
}

// absenceCause prefers what was seen to go wrong, unless the project shows that there was nothing to load.
// It offers the install only where that is known to be the cure.
func absenceCause(f facts) Problem {
	const serverAlone = " For a site with the server half alone, check with --no-browser."
	page, plan := f.Page, f.site.PageHalf()
	imported, inProject := f.site.PageImport()
	startsItself := f.site.CallsStart()
	cause := pageHalfAbsent
	switch {
	case len(page.Scripts) > 0:
		return cause.because("botscent.js arrived and made no instance: it does not match the tag's integrity hash, is not the library's script build, or threw.").
			fixedBy("Compare the file with the one from %s, and with the tag's integrity attribute if it has one.", f.site.ScriptFolder())
	case inProject && imported.Idle != "" && !startsItself:
		return cause.because("%s %s.", imported.File, imported.Idle).offering("To start the page half, ", plan, "")
	case f.Project != nil && !inProject && !startsItself:
		return cause.because("The project imports no page entry that starts by itself, and this page loads none.").offering("To install the page half, ", plan, serverAlone)
	case f.site.LacksPageHalf(f.pagePath()):
		return cause.because("%s starts the page half on its own page, and this page has another entry.", imported.File).offering("To start it on every page, ", plan, "")
	case f.blocked(browser.BlockedScript, browser.BlockedInlineScript):
		cause = bundleBlocked
	case f.blocked(browser.BlockedDOMSink):
		cause = bundleBlocked.because(trustedTypesCause).fixedBy(trustedTypesFix)
	case page.FailedScripts > 0:
		cause = bundleFailed
	case page.Errors.Uncaught > 0:
		cause = pageError
	case page.Unanswered != nil:
		cause = cause.because("The page had not loaded the page half, and still had no answer from %s. A loader may be waiting for it.", probe.Display(page.Unanswered)).
			fixedBy("If the page half waits for that request, start it first.")
	case startsItself && (!inProject || imported.Idle != ""):
		return cause.because("The project calls start() itself, and this page never does: it is not deployed, not part of this page, or waits for consent.").
			fixedBy("%s, and make sure that this page calls start() on load.", f.deployAdvice())
	case inProject:
		return cause.because("%s uses %s, but this page does not run it: it is not deployed, not part of this page, or waits for consent.", imported.File, imported.Entry).
			fixedBy("%s, and make sure that this page runs that file on load.", f.deployAdvice())
	default:
		return cause.following("To install the page half, ", plan, serverAlone)
	}
	if f.Project == nil {
		cause = cause.following(cause.Fix+" If the page half is not installed yet, ", plan, serverAlone)
	}
	return cause
}
