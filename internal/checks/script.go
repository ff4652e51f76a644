package checks

import (
	"fmt"
	"net/url"

	"botscent/browser"
	"botscent/probe"
	"botscent/report"
)

var (
	scriptForeign = doubt(report.Script, "script-other-origin", effect(report.InPage, "Where the other origin is blocked or down, agents that drive a browser go unnoticed."),
		"A script from another origin can be stopped by content blockers and policies, and can change without a deploy.",
		"Copy node_modules/botscent/dist/botscent.js into the site, and load it from there.")
	scriptDidNotLoad = doubt(report.Script, report.ScriptNotLoaded, pageHalfIdle,
		"The page asks for botscent.js and does not get it, so where it comes from was not seen.",
		"Make the tag's src lead to the file.")
)

// script: the script build should come from the site itself.
func script(f facts) report.Finding {
	if !f.reached {
		return notReached()
	}
	if !f.pageRead {
		return f.scriptInHTML(f.Own.Response)
	}
	if len(f.Page.Scripts) == 0 {
		return noScriptBuild()
	}
	for _, loaded := range f.Page.Scripts {
		if f.Page.DivertedScript != nil && loaded.State != browser.ScriptLoaded {
			return scriptDidNotLoad.fixedBy(divertedFix).seen("a redirect sends a script to %s", probe.Display(f.Page.DivertedScript))
		}
		if probe.OriginOf(loaded.URL) != probe.OriginOf(f.Page.Document.URL) {
			return f.foreignScript(loaded.URL)
		}
		if loaded.State == browser.ScriptBlockedByPolicy {
			return scriptDidNotLoad.fixedBy("%s", f.policyFix()).seen("botscent.js %s", scriptTrouble(loaded))
		}
		if loaded.State != browser.ScriptLoaded {
			return scriptDidNotLoad.fixedBy("%s", f.notServed(loaded).Fix).seen("botscent.js %s", scriptTrouble(loaded))
		}
	}
	return pass("botscent.js comes from the page's own origin")
}

func (f facts) scriptInHTML(own *probe.Response) report.Finding {
	tags := own.ScriptTags()
	for _, source := range tags {
		if probe.OriginOf(source) != probe.OriginOf(own.URL) {
			return f.foreignScript(source)
		}
	}
	switch {
	case len(tags) > 0 && own.BodyCut:
		return pass("the HTML loads botscent.js from its own origin; the page is past 8 MiB or did not end, and the rest was not read")
	case len(tags) > 0:
		return pass("the HTML loads botscent.js from its own origin")
	case own.BodyCut:
		return leftOut("the page is past 8 MiB or did not end, and the part that was read does not load botscent.js", "")
	default:
		// Chrome might see a script load it.
		return leftOut(noScriptBuild().Observed, "")
	}
}

func noScriptBuild() report.Finding {
	return skipped("the page does not load botscent.js; a bundled page half needs none", "")
}

func (f facts) foreignScript(source *url.URL) report.Finding {
	return scriptForeign.fixedBy("Copy botscent.js from %s into the site, and load it from there.", f.site.ScriptFolder()).
		seen("botscent.js comes from another origin, %s://%s", source.Scheme, source.Host)
}

// scriptTrouble is worded to follow "botscent.js".
func scriptTrouble(script browser.Script) string {
	switch script.State {
	case browser.ScriptErrorStatus:
		return fmt.Sprintf("answered %d", script.Status)
	case browser.ScriptWrongType:
		if script.MediaType == "text/html" {
			return "answered with HTML, as a fallback route does for a missing file"
		}
		return "came as " + script.MediaType + ", a type that Chrome does not run"
	case browser.ScriptBlockedByPolicy:
		return "was blocked by the policy"
	case browser.ScriptPending:
		return "was still loading"
	default:
		return "did not load (" + script.Error + ")"
	}
}
