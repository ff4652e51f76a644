package checks

import (
	"fmt"
	"slices"
	"strings"

	"botscent/browser"
	"botscent/probe"
	"botscent/report"
)

const (
	sandboxCause = "The Content Security Policy has a sandbox directive without allow-scripts, so no script runs."
	sandboxFix   = "Add allow-scripts to the sandbox directive, or remove the directive."
)

var (
	policyBlocksBotscent = fault("csp-blocks-botscent",
		"The Content Security Policy does not allow Botscent's script.",
		"Allow the script in the policy.")
	policyBlocksScript = doubt("csp-blocks-a-script",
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

// policyFix reads the policy, so as not to advise a source that it has or would ignore.
func (f facts) policyFix() string {
	document := f.Page.Document
	foreign := slices.ContainsFunc(f.Page.Scripts, func(s browser.Script) bool { return probe.OriginOf(s.URL) != probe.OriginOf(document.URL) })
	for _, policy := range document.Policies() {
		directive, sources, restricts := scriptSources(policy)
		switch {
		case !restricts:
		case slices.Contains(sources, "'strict-dynamic'"):
			return "Give the script tag the page's nonce: under 'strict-dynamic', " + directive + " ignores 'self' and hosts."
		case slices.Contains(sources, "'none'") && !foreign:
			return "Replace 'none' with 'self' in " + directive + "."
		case !slices.Contains(sources, "'self'") && !foreign:
			return "Add 'self' to " + directive + ", or give the script tag a nonce that the policy names."
		case foreign && slices.Contains(sources, "'self'"):
			return "Serve botscent.js from the site's own origin, which " + directive + " allows."
		}
	}
	return "Serve botscent.js from the site's own origin, and allow it in script-src of every policy that the page has."
}

// scriptSources returns the directive of a policy that governs script tags.
func scriptSources(policy string) (directive string, sources []string, found bool) {
	for _, directive := range []string{"script-src-elem", "script-src", "default-src"} {
		for part := range strings.SplitSeq(strings.ToLower(policy), ";") {
			if words := strings.Fields(part); len(words) > 0 && words[0] == directive {
				return directive, words[1:], true
			}
		}
	}
	return "", nil, false
}
