package checks

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"botscent/browser"
	"botscent/probe"
	"botscent/report"
)

const divertedFix = "Let signed-out visitors fetch the site's scripts: take their paths out of the guard, or out of the rule that redirects them."

var (
	scriptBlocked = fault("page-half-blocked",
		"The Content Security Policy blocked botscent.js.",
		"Allow the script in the policy.")
	scriptNotServed = fault("page-half-not-served",
		"The page asks for botscent.js, and does not get it.",
		"Copy node_modules/botscent/dist/botscent.js to where the tag points, and deploy it.")
	bundleBlocked = fault("page-half-bundle-blocked",
		"The Content Security Policy blocked a script, perhaps the one that holds the page half.",
		"Allow the site's own scripts in the policy; the browser's console names those that were blocked.")
	bundleFailed = fault("page-half-bundle-failed",
		"A script of the site did not load, perhaps the one that holds the page half.",
		"Find the failing script in the browser's network panel, and deploy it.")
	pageError = fault("page-half-page-error",
		"A script on the page threw an error, perhaps before the page half could start.",
		"Fix the error that the detail shows.")
	notStarted = fault("page-half-not-started",
		"The page loads the library but never calls start(), or stops it again.",
		"Call start() and leave it running, or import 'botscent/auto', which starts by itself.")
	pageHalfAbsent = fault("page-half-absent",
		"Nothing on this page loads the page half.",
		"Install the page half.")

	scriptDiverted = fault("page-half-redirected",
		"A redirect answers the request for a script with a page, as a sign-in guard does that also covers static files.",
		divertedFix)
	tagHeld = fault("page-half-held-back",
		"An optimiser has rewritten the tag for botscent.js, so that it loads only once a visitor moves or taps. An agent seldom does.",
		"Add botscent.js to the scripts that the optimiser leaves alone, then purge its cache.")
	onlyInFrame = fault("page-half-in-frame",
		"Only a frame of this page has the page half, and a frame gets neither the page's entry nor its events.",
		"Add the page half to the outer page too, or check the frame's own URL.")

	devHostRefused = doubt("dev-host-refused",
		"next dev does not hydrate a page for a host outside allowedDevOrigins, such as 127.0.0.1 when it was started on localhost.",
		"Check the URL that next dev prints, or add this host to allowedDevOrigins in the Next.js config.")
	instanceUnreadable = doubt("page-half-unreadable",
		"The page breaks a built-in that the library needs, or something else has taken its place at Symbol.for('botscent').",
		"Call diagnostics() in the browser's console to see the error, and update the library.")
	stillLoading = doubt("page-still-loading",
		"The page was still waiting for a script when its time ran out, so the page half may be yet to come.",
		"Find the slow script in the browser's network panel. If the whole page is slow, raise --timeout.")
)

// pageScript: the page half is there and runs.
func pageScript(f facts) report.Finding {
	if check, none := f.noVisit(); none {
		return check
	}
	if !f.pageRead {
		return f.unreadPage()
	}
	if instance := f.Page.Instance; instance.Started() {
		return pass("version %s started after %d ms%s", instance.Diagnostics.Version, instance.Diagnostics.StartedAt, f.elsewhere())
	}
	line := notRunning(f)
	return withDetail(line, cmp.Or(line.Detail, errorWords(f.Page.Errors)))
}

func notRunning(f facts) report.Finding {
	page := f.Page
	observed := "no page half" + f.elsewhere()
	if page.Instance != nil {
		observed = "the page half is there but not started" + f.elsewhere()
	}
	broken := slices.IndexFunc(page.Scripts, func(s browser.Script) bool {
		return s.State != browser.ScriptLoaded && s.State != browser.ScriptPending
	})
	switch {
	case page.Instance != nil && page.Instance.Diagnostics == nil:
		return instanceUnreadable.seen("an instance is there%s, but its diagnostics() threw or gave nonsense", f.elsewhere())
	case page.Instance == nil && f.blocked(browser.BlockedBotscent):
		return scriptBlocked.fixedBy("%s", f.policyFix()).seen("%s: the policy blocked botscent.js", observed)
	case page.Instance == nil && page.Document.SandboxStopsScripts():
		return scriptBlocked.because(sandboxCause).fixedBy(sandboxFix).seen("%s: the policy's sandbox lets no script run", observed)
	case page.RefusedScript != nil:
		return f.refusedChrome(page.RefusedScript, " for a script")
	case page.Instance == nil && page.DivertedScript != nil:
		return scriptDiverted.seen("%s: a redirect sends a script to %s", observed, probe.Display(page.DivertedScript))
	case page.DevHostRefused && len(page.Scripts) == 0:
		return devHostRefused.seen("%s: next dev refused the host %s", observed, page.Document.URL.Hostname())
	case page.Instance == nil && broken >= 0:
		return f.notServed(page.Scripts[broken]).seen("%s: botscent.js %s", observed, scriptTrouble(page.Scripts[broken]))
	case page.Unsettled:
		return stillLoading.seen("%s, and the page had not finished loading", observed)
	case page.Instance != nil && page.Errors.Uncaught > 0:
		return pageError.seen("%s%s", observed, errorCount(page.Errors))
	case page.Instance != nil:
		return notStarted.seen("%s", observed)
	default:
		return f.absence(observed + errorCount(page.Errors))
	}
}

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

func (f facts) notServed(script browser.Script) problem {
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
	default:
		return unserved
	}
}

// absenceCause prefers what was seen to go wrong, unless the project shows that there was nothing to load.
func absenceCause(f facts) problem {
	page := f.Page
	imported, inProject := f.pageImport()
	_, manual := f.importOf("botscent", "botscent/svelte")
	cause := pageHalfAbsent
	switch {
	case len(page.Scripts) > 0:
		return cause.because("botscent.js arrived and made no instance: it does not match the tag's integrity hash, is not the library's script build, or threw.").
			fixedBy("Compare the file with node_modules/botscent/dist/botscent.js, and with the tag's integrity attribute if it has one.")
	case f.Project != nil && !inProject && !manual:
		cause = cause.because("The project imports no page entry, and this page loads none.")
	case f.blocked(browser.BlockedScript, browser.BlockedInlineScript):
		cause = bundleBlocked
	case f.blocked(browser.BlockedDOMSink):
		cause = bundleBlocked.because(trustedTypesCause).fixedBy(trustedTypesFix)
	case page.FailedScripts > 0:
		cause = bundleFailed
	case page.Errors.Uncaught > 0:
		cause = pageError
	case inProject:
		return cause.because("%s uses %s, but this page does not run it: it is not deployed, not part of this page, or waits for consent.", imported.File, imported.Entry).
			fixedBy("Deploy this version of the project, and make sure that this page runs that file on load.")
	case manual:
		cause = cause.because("The project imports the library, but no entry that starts the page half by itself, and this page never calls start().")
	}
	switch {
	case inProject:
		return cause
	case cause.code == pageHalfAbsent.code:
		return cause.fixedBy("To install the page half, %s. For a site with the server half alone, check with --no-browser.", f.pageInstall())
	default:
		return cause.fixedBy("%s If the page half is not installed yet, %s. For a site with the server half alone, check with --no-browser.", cause.fix, f.pageInstall())
	}
}

func errorCount(errors browser.Errors) string {
	if errors.Uncaught == 0 {
		return ""
	}
	return ", and " + report.Plural(errors.Uncaught, "uncaught error")
}

func errorWords(errors browser.Errors) string {
	words := strings.Join(errors.Messages, " | ")
	if more := errors.Uncaught + errors.Logged - len(errors.Messages); more > 0 && words != "" {
		words += fmt.Sprintf(" (and %d more)", more)
	}
	return words
}
