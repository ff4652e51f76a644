package checks

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"botscent/browser"
	"botscent/probe"
	"botscent/report"
)

const (
	sandboxCause      = "The Content Security Policy has a sandbox directive without allow-scripts, so no script runs."
	trustedTypesCause = "The policy requires Trusted Types, and stopped a script that gave a plain string to the DOM, as a loader does with a script's src."
	trustedTypesFix   = "Load the page half with a script tag in the HTML or from the bundle, or give the loader a TrustedScriptURL from an allowed policy."
	sandboxFix        = "Add allow-scripts to the sandbox directive, or remove the directive."
)

var (
	policyBlocksBotscent = fault(report.CSP, "csp-blocks-botscent", pageHalfIdle,
		"The Content Security Policy does not allow Botscent's script.",
		"Allow the script in the policy.")
	policyBlocksScript = doubt(report.CSP, "csp-blocks-a-script", pageHalfUnseen,
		"There is no page half, and the policy blocked a script that may hold it.",
		"The browser's console names the blocked scripts: allow the one that holds the page half.")
)

// csp blames the policy only for Botscent's own script. Other blocks are the site's business.
func csp(f facts) report.Finding {
	if check, none := f.noVisit(); none {
		return check
	}
	switch {
	case !f.pageRead:
		return skipped("Chrome read no page", "")
	case f.blocked(browser.BlockedBotscent):
		return policyBlocksBotscent.fixedBy("%s", f.policyFix()).seen("blocked: %s", violationWords(f.Page.Violations))
	case f.Page.Instance == nil && f.Page.Document.SandboxStopsScripts():
		return policyBlocksScript.because(sandboxCause).fixedBy(sandboxFix).seen("blocked: every script (sandbox)")
	case f.Page.Instance == nil && f.blocked(browser.BlockedScript, browser.BlockedInlineScript):
		return policyBlocksScript.seen("blocked: %s", violationWords(f.Page.Violations))
	case f.Page.Instance == nil && f.blocked(browser.BlockedDOMSink):
		return policyBlocksScript.because(trustedTypesCause).fixedBy(trustedTypesFix).seen("blocked: %s", violationWords(f.Page.Violations))
	case len(f.Page.Violations) > 0:
		return pass("nothing of Botscent's was blocked; other blocks: %s", violationWords(f.Page.Violations))
	default:
		return pass("nothing was blocked")
	}
}

func (f facts) blocked(kinds ...browser.ViolationKind) bool {
	return slices.ContainsFunc(f.Page.Violations, func(v browser.Violation) bool { return slices.Contains(kinds, v.Kind) })
}

func violationWords(violations []browser.Violation) string {
	var words []string
	for _, violation := range violations {
		if violation.Kind == browser.BlockedBotscent {
			words = slices.Insert(words, 0, fmt.Sprintf("%s (%s)", violation.Kind, violation.Directive))
		} else {
			words = append(words, fmt.Sprintf("%s (%s)", report.Plural(violation.Count, string(violation.Kind)), violation.Directive))
		}
	}
	return strings.Join(words, ", ")
}

// policyFix names the policy that blocked, and advises nothing that it has or would ignore.
func (f facts) policyFix() string {
	document := f.Page.Document
	script := document.URL.ResolveReference(&url.URL{Path: "/botscent.js"})
	if len(f.Page.Scripts) > 0 {
		script = f.Page.Scripts[max(0, slices.IndexFunc(f.Page.Scripts, func(s browser.Script) bool { return s.State == browser.ScriptBlockedByPolicy }))].URL
	}
	all := document.Policies()
	blocking := slices.DeleteFunc(slices.Clone(all), func(p probe.Policy) bool { return p.Allows(script, document.URL) })
	if len(blocking) == 0 {
		return "Serve botscent.js from the site's own origin, and allow it in script-src of every policy that the page has."
	}
	// The tag may have the nonce of a policy that names one, so any other is the surer cause.
	policy := blocking[max(0, slices.IndexFunc(blocking, func(p probe.Policy) bool { return !hasNonce(p) }))]
	directive, sources := policy.ScriptSources()
	switch {
	case policy.InMarkup:
		directive += " of the policy in the page's meta tag"
	case len(all) > 1:
		directive += fmt.Sprintf(" of policy %d of the page's %d", slices.Index(all, policy)+1, len(all))
	}
	foreign := probe.OriginOf(script) != probe.OriginOf(document.URL)
	switch strict := slices.Contains(sources, "'strict-dynamic'"); {
	case strict && hasNonce(policy):
		return "Give the script tag the page's nonce: under 'strict-dynamic', " + directive + " ignores 'self' and hosts."
	case strict:
		return "Load botscent.js from a script that the policy trusts, or add a nonce to both the tag and the policy: under 'strict-dynamic', " + directive + " ignores 'self' and hosts."
	case foreign && slices.Contains(sources, "'self'"):
		return "Serve botscent.js from the site's own origin, which " + directive + " allows."
	case hasNonce(policy):
		return "Give the script tag the page's nonce, which " + directive + " asks for."
	case foreign:
		return "Serve botscent.js from the site's own origin, and allow 'self' in " + directive + "."
	case slices.Contains(sources, "'none'") && strings.HasPrefix(directive, "default-src"):
		return "Add script-src 'self' beside " + directive + ", which allows nothing."
	case slices.Contains(sources, "'none'"):
		return "Replace 'none' with 'self' in " + directive + "."
	default:
		return "Add 'self' to " + directive + "."
	}
}

func hasNonce(policy probe.Policy) bool {
	_, sources := policy.ScriptSources()
	return slices.ContainsFunc(sources, func(source string) bool { return strings.HasPrefix(source, "'nonce-") })
}
